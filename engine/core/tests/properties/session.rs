//! Two clients at any frame rate, on a link that loses packets and has short outages.

use crate::trial::link;
use cinderkeep_engine::*;
use proptest::prelude::*;
use std::ops::Range;
use std::time::Duration;

/// The first client's name.
pub const ACTOR: &str = "actor";
/// Both clients are playing by then.
pub const START_MS: u32 = 3_000;
/// Presses, outages and mispredictions fall within this time of the start.
pub const PLAY_MS: u32 = 3_000;
const SETTLING_MS: u32 = 4_000;

#[derive(Clone, Debug)]
pub struct Conditions {
    pub seed: u64,
    pub tick_hz: u32,
    pub fps: u32,
    pub link: LinkProfile,
    /// Of the first client's link, in ms from the start. They make its presses late.
    pub outages: Vec<Range<u32>>,
}

pub fn any_conditions() -> impl Strategy<Value = Conditions> {
    let tick_hz = prop::sample::select(&[20, 60, 60, 128][..]);
    let fps = prop_oneof![prop::sample::select(&[30, 60, 144, 240][..]), 20..500u32];
    let outage = |from: u32| (from..from + 500, 0..250u32).prop_map(|(start, length)| start..start + length);
    let outages = [outage(300), outage(2_000)].prop_map(Vec::from);
    (any::<u64>(), tick_hz, fps, link(120, &[0, 0, 10]), outages)
        .prop_map(|(seed, tick_hz, fps, link, outages)| Conditions { seed, tick_hz, fps, link, outages })
}

/// What the callbacks logged.
#[derive(Debug)]
pub struct Logs<T> {
    pub server: Vec<T>,
    pub clients: [Vec<T>; 2],
}

impl Conditions {
    /// `input` gives the first client's, from the ms since the start. The second is idle.
    pub fn play<G: Game, T>(
        &self,
        (game, netcode): (G, Netcode),
        watch: &mut Watch<Vec<T>>,
        mut input: impl FnMut(u32) -> G::Input,
    ) -> (Sandbox<G>, Logs<T>) {
        let mut config = ServerConfig::new(netcode);
        config.tick_rate = TickRate::new(self.tick_hz).unwrap();
        let mut sandbox = Sandbox::new(Server::new(game, config).unwrap(), self.seed);
        [ACTOR, "onlooker"].into_iter().for_each(|name| _ = sandbox.join(JoinRequest::new(name), self.link));
        let mut logs = Logs { server: Vec::new(), clients: Default::default() };
        let cut = "loss=100".parse().unwrap();
        // By the server's ticks, since a match that waits for inputs takes longer.
        let end = Tick((START_MS + PLAY_MS + SETTLING_MS) * self.tick_hz / 1_000);
        for frame in 0.. {
            if sandbox.server().tick() >= end {
                break;
            }
            let ms = (frame * 1_000 / self.fps).checked_sub(START_MS);
            assert!(ms < Some(60_000), "the match has stalled");
            let is_cut = ms.is_some_and(|ms| self.outages.iter().any(|outage| outage.contains(&ms)));
            sandbox.set_link(0, if is_cut { cut } else { self.link });
            sandbox.advance(Duration::from_secs(1) / self.fps);
            watch.dispatch(sandbox.server_mut().scene(), &mut logs.server);
            let inputs = [ms.map(&mut input).unwrap_or_default(), G::Input::default()];
            for (client, log) in logs.clients.iter_mut().enumerate() {
                sandbox.frame(client, &inputs[client]).inspect(|scene| watch.dispatch(scene, log));
            }
        }
        assert!((0..2).all(|client| sandbox.client(client).stats().desyncs == 0));
        (sandbox, logs)
    }
}

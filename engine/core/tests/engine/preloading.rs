//! The next world's attachment, downloaded while the present one is played.

use crate::arena::*;
use crate::downloads::{finish, requests};
use crate::map_game::*;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::*;

fn playing(netcode: Netcode, text: &str) -> Sandbox<MapGame> {
    let mut sandbox = started(random_map(1, 1_000), ServerConfig::new(netcode), &[]);
    sandbox.join_downloading(JoinRequest::new("downloader"), link(text));
    assert_playing(&mut sandbox, 0);
    events(&mut sandbox);
    sandbox
}

/// Loads `map`, and gives the seconds until the client draws it.
fn load(sandbox: &mut Sandbox<MapGame>, map: &MapGame) -> f64 {
    sandbox.server_mut().load(map.clone()).unwrap();
    finish(sandbox, 0, |_| {})
}

fn is_downloading(sandbox: &Sandbox<MapGame>) -> bool {
    sandbox.server().people().any(|it| it.is_downloading)
}

#[test]
fn a_map_that_was_downloaded_during_play_begins_at_once_and_then_reaches_the_cache() {
    for &netcode in Netcode::ALL {
        let (mut sandbox, next) = (playing(netcode, "rtt=40,kbps=2000"), random_map(2, 1_500_000));
        sandbox.client_mut(0).poll_downloaded();
        sandbox.server_mut().preload(&next).unwrap();
        let (frames, tick) = (sandbox.client(0).stats().frames, sandbox.server().tick());
        for _ in 0..50 {
            idle(&mut sandbox, 0.1);
            assert!(is_downloading(&sandbox) && sandbox.client(0).download().is_none(), "{netcode}");
            assert!(sandbox.queueing(0) < seconds(0.1), "{netcode}: {:?}", sandbox.queueing(0));
        }
        let (frames, ticks) =
            (sandbox.client(0).stats().frames - frames, sandbox.server().tick().since(tick));
        assert!(frames >= 300 && ticks >= 270, "{netcode}: {frames} frames, {ticks} ticks");
        idle(&mut sandbox, 5.0);
        assert!(!is_downloading(&sandbox) && sandbox.client_mut(0).poll_downloaded().is_none(), "{netcode}");

        let wait = load(&mut sandbox, &next);
        assert!(wait < 0.5, "{netcode}: {wait} s");
        assert_eq!(sandbox.client_mut(0).poll_downloaded().map(|it| it.1), next.0, "{netcode}");
        assert!(matches!(events(&mut sandbox)[..], [ServerEvent::Downloading { bytes: 1_500_000, .. }]));
        assert_playing(&mut sandbox, 0);
    }
}

#[test]
fn preloading_for_ten_seconds_saves_nearly_as_long_on_a_4_mb_map_at_2_mbit() {
    let [cold, preloaded] = [false, true].map(|is_preloaded| {
        let (mut sandbox, next) = (playing(Netcode::Snapshots, "rtt=40,kbps=2000"), random_map(2, 4_000_000));
        if is_preloaded {
            sandbox.server_mut().preload(&next).unwrap();
        }
        idle(&mut sandbox, 10.0);
        let wait = load(&mut sandbox, &next);
        assert_eq!(requests(&mut sandbox).iter().sum::<usize>(), 4_000_000, "it is counted once");
        wait
    });
    println!("4 MB at 2 Mbit/s: {cold:.1} s of the match missed, or {preloaded:.1} s after a preload");
    assert!(preloaded < cold - 8.5, "{preloaded} s against {cold} s");
}

#[test]
fn any_order_of_preloads_loads_and_reconnections_leaves_the_client_on_the_last_map() {
    let maps = [BUILT_IN, random_map(1, 0), random_map(2, 900), random_map(3, 60_000), random_map(4, 60_000)];
    for (netcode, seed) in netcodes_with(0..8) {
        let (mut random, mut sandbox) =
            (Random::new(seed), started(BUILT_IN, ServerConfig::new(netcode), &[]));
        sandbox.server_mut().issue_tickets([1; 32]);
        sandbox.join_downloading(JoinRequest::new("downloader"), link("rtt=120,jitter=40,loss=10,kbps=500"));
        for _ in 0..24 {
            idle(&mut sandbox, [0.0, 0.01, 0.1, 0.3, 1.5][random.below(5) as usize]);
            let map = &maps[random.below(5) as usize];
            match random.below(8) {
                0 => sandbox.reconnect(0),
                1..4 => sandbox.server_mut().load(map.clone()).unwrap(),
                _ => sandbox.server_mut().preload(map).unwrap(),
            }
        }
        idle(&mut sandbox, 5.0);
        assert_playing(&mut sandbox, 0);
    }
}

#[test]
fn a_map_that_the_client_has_is_not_sent_ahead_either() {
    let (mut sandbox, next) = (playing(Netcode::Snapshots, ""), random_map(2, 5_000));
    sandbox.server_mut().preload(&next).unwrap();
    sandbox.advance(seconds(0.1));
    assert!(sandbox.client_mut(0).supply_attachment(next.0.clone().unwrap()));
    idle(&mut sandbox, 1.0);
    load(&mut sandbox, &next);
    assert_eq!(events(&mut sandbox), []);
}

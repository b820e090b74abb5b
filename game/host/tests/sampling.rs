//! A client's replay of what it was sent.

use cinderkeep_engine::replay::{Encoder, Sampler};
use cinderkeep_engine::{JoinRequest, Netcode, Sandbox, Vec2};
use cinderkeep_host::{GameHeader, MatchSettings, Replay};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter, PlayerSession};
use std::{collections::BTreeMap, io::Cursor, time::Duration};

#[test]
fn a_guests_replay_has_every_kill_and_the_servers_positions_at_any_frame_rate() {
    for (netcode, frame_ms) in [(Netcode::Snapshots, 7), (Netcode::Snapshots, 37), (Netcode::ALL[1], 16)] {
        let server = MatchSettings::default_server_config(netcode);
        let mut sandbox =
            Sandbox::new(MatchSettings { bots: 6, server, ..Default::default() }.start().unwrap(), 1);
        let seat = sandbox
            .join(JoinRequest::new("Ada").spectating(true), "rtt=80,jitter=10,loss=2".parse().unwrap());
        let (game, rate) = (sandbox.server().game().clone(), sandbox.server().info().tick_rate);
        let mut encoder =
            Encoder::new::<Cinderkeep>(rate, &GameHeader::new(&game, 0), game.map().package()).unwrap();
        let (mut sampler, mut truth) = (Sampler::default(), BTreeMap::<_, Vec2>::new());
        for elapsed_ms in 1..=30_000 {
            sandbox.advance(Duration::from_millis(1));
            let server = sandbox.server();
            truth.extend(
                server
                    .world()
                    .iter::<PlayerCharacter>()
                    .map(|(id, it)| ((server.tick(), id.id()), it.position)),
            );
            if elapsed_ms % frame_ms == 0
                && let Some(scene) = sandbox.frame(seat, &Input::default())
            {
                sampler.sample(scene).iter().for_each(|frame| encoder.push(frame).unwrap());
            }
        }

        let mut replay = Replay::read(Cursor::new(encoder.finish()), "guest".as_ref()).unwrap();
        let mut errors = Vec::new();
        for index in 0..replay.ticks() {
            let step = replay.time_of(index) - replay.position();
            let scene = replay.advance(step);
            let characters = scene.world().iter::<PlayerCharacter>();
            errors.extend(
                characters
                    .filter_map(|(id, it)| Some(truth.get(&(scene.tick(), id.id()))?.distance(it.position))),
            );
        }
        errors.sort_by(f32::total_cmp);
        assert!(
            errors.len() > 5_000 && errors[errors.len() * 9 / 10] < 0.05,
            "{netcode}, {frame_ms} ms: {:?}",
            [5, 9].map(|it| errors[errors.len() * it / 10])
        );
        let deaths: u32 = replay.scene().world().iter::<PlayerSession>().map(|(_, it)| it.deaths).sum();
        assert!(deaths > 3 && replay.kills().len() == deaths as usize, "{netcode}, {frame_ms} ms: {deaths}");
    }
}

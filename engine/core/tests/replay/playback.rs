//! What a replay shows.

use crate::helpers::*;
use cinderkeep_engine::replay::{Encoder, Player, ReplayError};
use cinderkeep_engine::{PlayerId, Random, Server, ServerConfig, Tick, TickRate, Watch};
use std::io::Cursor;
use std::time::Duration;

/// One moth at x = its tick, and a flash of each tick's number.
fn gliding_moth(ticks: u32) -> Player {
    let (bytes, _) = record(MothGame, ticks, |tick, context| {
        let found = context.world().iter::<Moth>().next().map(|(id, _)| id);
        match found {
            Some(id) => context.get_mut(id).unwrap().position.x = tick as f32,
            None => _ = context.spawn(moth(1.0)),
        }
        context.emit(Flash(tick));
    });
    open::<MothGame>(&bytes).unwrap()
}

fn flashes(player: &mut Player, by: Duration) -> Vec<u32> {
    let mut seen = Vec::new();
    Watch::<Vec<u32>>::new()
        .on_event(|seen, flash: &Flash, _| seen.push(flash.0))
        .dispatch(player.advance(by), &mut seen);
    seen
}

#[test]
fn every_tick_comes_back_exactly_in_order_and_after_any_seek() {
    for seed in 0..20 {
        let (bytes, live) = record_moths(seed, 200);
        let (mut player, mut random) = (open::<MothGame>(&bytes).unwrap(), Random::new(seed));
        assert_eq!(hashes(&mut player), live, "seed {seed}");
        for index in [0, 199, 59, 60].into_iter().chain((0..10).map(|_| random.below(200))) {
            player.seek(player.time_of(index));
            let scene = player.advance(Duration::ZERO);
            assert!(scene.is_first());
            assert_eq!((scene.tick(), scene.world().hash()), (Tick(index + 1), live[index as usize]));
        }
    }
}

#[test]
fn between_two_ticks_smooth_fields_blend_also_across_blocks() {
    let mut player = gliding_moth(100);
    for (micros, x) in [(25_000, 2.5), (987_500, 60.25), (60_000_000, 100.0)] {
        player.seek(Duration::from_micros(micros));
        let (_, moth) = player.advance(Duration::ZERO).world().iter::<Moth>().next().unwrap();
        assert_eq!(moth.position.x, x);
    }
}

#[test]
fn each_event_shows_once_at_any_speed_and_none_from_before_a_seek() {
    for step_ms in [4, 17, 133, 1_500] {
        let (mut player, mut seen) = (gliding_moth(200), Vec::new());
        for _ in 0..1_000 {
            seen.extend(flashes(&mut player, Duration::from_millis(step_ms)));
            seen.extend(flashes(&mut player, Duration::ZERO));
        }
        assert_eq!(seen, Vec::from_iter(1..=200), "{step_ms} ms");
        player.seek(Duration::from_millis(1_005));
        assert!(flashes(&mut player, Duration::ZERO).is_empty());
        assert_eq!(flashes(&mut player, Duration::from_millis(30)), [62, 63]);
        assert!(!player.scene().is_first());
    }
}

#[test]
fn a_scan_finds_every_event_with_its_time() {
    let mut found = Vec::new();
    gliding_moth(130).scan(|time, Flash(tick)| found.push((time.as_millis(), tick))).unwrap();
    assert_eq!((found.len(), found[0], found[120]), (130, (0, 1), (2_000, 121)));
}

#[test]
fn owner_only_fields_and_broadcast_rpcs_are_recorded_but_no_private_rpc_or_unrecorded_type() {
    let (bytes, _) = record(MothGame, 1, |_, context| {
        context.spawn(moth(0.0));
        context.spawn(Unrecorded(5));
        context.broadcast(&Chat("to \"all\"".to_owned())).unwrap();
        context.send([PlayerId(1)], &Chat("whispered".to_owned())).unwrap();
        context.send(vec![PlayerId(1), PlayerId(2)], &Chat("whispered".to_owned())).unwrap();
    });
    let (mut player, mut heard) = (open::<MothGame>(&bytes).unwrap(), Vec::new());
    let scene = player.advance(Duration::ZERO);
    Watch::<Vec<String>>::new().on_rpc(|heard, Chat(text), _| heard.push(text)).dispatch(scene, &mut heard);
    assert_eq!(heard, ["to \"all\""]);
    assert!(!String::from_utf8_lossy(&bytes).contains("whispered"));
    assert_eq!(scene.world().iter::<Moth>().next().unwrap().1.secret, 7);
    assert_eq!((scene.world().iter::<Unrecorded>().count(), scene.local_player()), (0, None));
}

#[test]
fn the_description_the_attachment_and_the_constants_come_back() {
    let (bytes, _) = record_moths(1, 121);
    let (player, about, attachment) = Player::open::<MothGame, String>(Cursor::new(&bytes)).unwrap();
    assert_eq!((&*about, &*attachment), ("about", &b"attached"[..]));
    let mut player = player.with_constants(9.5f32);
    player.seek(Duration::from_secs(1));
    assert_eq!(player.advance(Duration::ZERO).world().recorded(), Some(&9.5f32));
    let summary = summary(&bytes).unwrap();
    assert_eq!((&*summary.about, summary.duration), ("about", Duration::from_secs(2)));
    assert!(summary.is_complete);
}

#[test]
fn a_crowd_makes_shorter_blocks_that_still_play() {
    let (bytes, live) = record(MothGame, 20, |tick, context| {
        (0..if tick == 1 { 3_000 } else { 1 }).for_each(|at| _ = context.spawn(moth(at as f32)));
    });
    assert_eq!(hashes(&mut open::<MothGame>(&bytes).unwrap()), live);
}

#[test]
fn a_skipped_tick_and_a_tick_past_the_limit_are_refused() {
    let (mut server, (sender, frames)) =
        (Server::new(MothGame, ServerConfig::default()).unwrap(), std::sync::mpsc::channel());
    server.observe(move |_, _, frame| sender.send(frame).unwrap());
    for tick in 1..=3 {
        server.edit(|context| (0..if tick == 2 { 30_000 } else { 0 }).for_each(|_| context.emit(Flash(1))));
        while server.tick().0 < tick {
            server.advance(server.deadline());
        }
    }
    let mut encoder = Encoder::new::<MothGame>(TickRate::default(), &"", &[]).unwrap();
    let outcomes: Vec<_> = frames.try_iter().map(|frame| encoder.push(&frame)).collect();
    let refusals = ["one tick holds over 262,144 words", "a tick is missing"].map(ReplayError::Unrecordable);
    assert_eq!(outcomes, [Ok(()), Err(refusals[0].clone()), Err(refusals[1].clone())]);
    assert_eq!(open::<MothGame>(&encoder.finish()).unwrap().ticks(), 1);
}

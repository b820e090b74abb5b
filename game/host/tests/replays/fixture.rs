//! A replay of format 1, which every later build must play as it was. Never record it again.

use cinderkeep_engine::{Scene, Watch};
use cinderkeep_host::recording::Replay;
use cinderkeep_sim::{ChatLine, Firebomb, Flights, Kill, Mode, Pickup, PlayerCharacter, PlayerSession};
use cinderkeep_sim::{Prop, Round, Scored, Shot, WeaponKind};
use std::fmt::Write;
use std::fs;
use std::time::Duration;

const REPLAY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.ckreplay");
/// What [`transcribe`] made of the live match, and the line of chat that was sent in it.
const TRANSCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.txt");

/// Every kill, goal and line of chat, and the world every five seconds.
fn transcribe(scene: &Scene, text: &mut String) {
    let (world, mut lines) = (scene.world(), Vec::new());
    Watch::<Vec<String>>::new()
        .on_rpc(|lines, it: ChatLine, _| lines.push(format!("{} says {}", it.nickname, it.text)))
        .on_event(|lines, it: &Scored, _| lines.push(format!("{} scores against {}", it.scorer, it.against)))
        .on_event(|lines, it: &Kill, _| {
            lines.push(format!("{:?} kills {} by {:?} at {}", it.killer, it.victim, it.cause, it.position));
        })
        .dispatch(scene, &mut lines);
    if scene.tick().0.is_multiple_of(300) {
        lines.extend(
            Round::of(world).map(|it| format!("{:?} until {:?}, {:?}", it.phase, it.ends_at, it.scores)),
        );
        for (_, it) in world.iter::<PlayerSession>() {
            lines.push(format!("{} is {}, {}, {} kills", it.player, it.nickname, it.team, it.kills));
        }
        for (_, it) in world.iter::<PlayerCharacter>() {
            let (aim, weapon) = (it.aim.degrees(), it.weapon.kind.name());
            lines
                .push(format!("{} at {}, {} health, {weapon} at {aim:.1}", it.owner, it.position, it.health));
        }
        for (_, it) in world.iter::<Prop>() {
            lines.push(format!("{:?} at {}, held by {:?}", it.kind, it.motion.position, it.custody.owner()));
        }
        lines
            .extend(world.iter::<Pickup>().map(|(_, it)| format!("{} back at {:?}", it.kind, it.returns_at)));
        let mut flights = Flights::default();
        flights.advance(scene, 0.0);
        lines.extend(flights.iter().map(|(_, it)| format!("firebomb at {:.2}", it.position())));
    }
    lines.iter().for_each(|line| writeln!(text, "{}: {line}", scene.tick()).unwrap());
}

#[test]
fn the_first_format_plays_as_the_match_went() {
    let (mut replay, mut text) = (Replay::open(REPLAY).unwrap(), String::new());
    let (map, terms) = (replay.game().map(), replay.game().terms());
    assert_eq!((map.name(), map.goals().len()), ("court", 4));
    assert_eq!((terms.mode, terms.score_limit, terms.time_limit_s), (Mode::Goals, Some(20), Some(480)));
    assert!(replay.is_complete() && replay.ticks() == 1_200);
    for index in 0..replay.ticks() {
        transcribe(replay.advance(replay.time_of(index) - replay.position()), &mut text);
    }
    let expected = fs::read_to_string(TRANSCRIPT).unwrap();
    assert_eq!(text.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
    assert_eq!(replay.kills().len(), expected.matches(" by Weapon").count());
}

/// The replay as a build with other tuning, and a header with a field more, would have written it.
fn retuned(changes: &[(&str, &str)]) -> Replay {
    let bytes = fs::read(REPLAY).unwrap();
    let end = 25 + u32::from_le_bytes(bytes[13..17].try_into().unwrap()) as usize;
    let mut header = String::from_utf8(bytes[25..end].to_vec()).unwrap();
    for (was, is) in changes {
        assert!(header.contains(was), "{was} in {header}");
        header = header.replace(was, is);
    }
    let numbers = [header.len() as u32, crc32fast::hash(header.as_bytes())].map(u32::to_le_bytes);
    let head = [b"H", numbers.as_flattened()].concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    let parts =
        [&bytes[..12], &head, &crc32fast::hash(&head).to_le_bytes(), header.as_bytes(), &bytes[end..]];
    fs::write(&file, parts.concat()).unwrap();
    Replay::open(file.path()).unwrap()
}

#[test]
fn firebombs_and_pellets_are_drawn_with_the_recorded_tuning() {
    let mut replay =
        retuned(&[("per_s2\":30.0", "per_s2\":-8.0,\"wind\":1"), ("\"count\":7", "\"count\":3")]);
    let (map, mut bombs, mut pellets) = (replay.game().map().clone(), 0, Vec::new());
    let mut watch = Watch::<Vec<usize>>::new();
    watch.on_event(move |pellets, shot: &Shot, scene| {
        pellets.extend(
            (shot.weapon == WeaponKind::Scattergun).then(|| shot.tracers(&map, scene.world()).count()),
        );
    });
    for _ in 0..200 {
        let (scene, mut flights) = (replay.advance(Duration::from_millis(100)), Flights::default());
        watch.dispatch(scene, &mut pellets);
        flights.advance(scene, 0.0);
        for (id, flight) in flights.iter() {
            let Firebomb { origin, velocity, launched, flight_s, .. } = flight.bomb;
            let age_s = scene.seconds_since(id, launched).unwrap().min(flight_s);
            assert!(
                (flight.position().y - (origin.y + velocity.y * age_s - 4.0 * age_s * age_s)).abs() < 1e-3
            );
            bombs += u32::from(age_s > 0.1);
        }
    }
    assert!(
        bombs > 0 && !pellets.is_empty() && pellets.iter().all(|count| *count == 3),
        "{bombs} {pellets:?}"
    );
}

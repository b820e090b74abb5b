//! A replay of format 1, which every later build must play as it was. Never record it again.

use crate::{files, recorded, run};
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_host::Replay;
use cinderkeep_native::recording::open_replay;
use cinderkeep_native::start_match;
use cinderkeep_sim::{
    ChatLine, Firebomb, FirebombTracker, Kill, Mode, Pickup, PlayerCharacter, PlayerSession,
};
use cinderkeep_sim::{MatchState, Prop, Scored, Shot, WeaponKind};
use serde_json::Value;
use std::collections::BTreeSet;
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
            MatchState::of(world).map(|it| format!("{:?} until {:?}, {:?}", it.phase, it.ends_at, it.scores)),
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
            lines.push(format!("{:?} at {}, held by {:?}", it.kind, it.motion.position, it.custody.holder()));
        }
        lines
            .extend(world.iter::<Pickup>().map(|(_, it)| format!("{} back at {:?}", it.kind, it.returns_at)));
        let mut firebombs = FirebombTracker::default();
        firebombs.advance(scene, 0.0);
        lines.extend(firebombs.iter().map(|(_, it)| format!("firebomb at {:.2}", it.position())));
    }
    lines.iter().for_each(|line| writeln!(text, "{}: {line}", scene.tick()).unwrap());
}

#[test]
fn the_first_format_plays_as_the_match_went() {
    let (mut replay, mut text) = (open_replay(REPLAY).unwrap(), String::new());
    let (map, rules) = (replay.game().map(), replay.game().rules());
    assert_eq!((map.name(), map.goals().len()), ("court", 4));
    assert_eq!((rules.mode, rules.score_limit, rules.time_limit_s), (Mode::Goals, Some(20), Some(480)));
    assert!(replay.is_complete() && replay.ticks() == 1_200);
    for index in 0..replay.ticks() {
        transcribe(replay.advance(replay.time_of(index) - replay.position()), &mut text);
    }
    let expected = fs::read_to_string(TRANSCRIPT).unwrap();
    assert_eq!(text.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
    assert_eq!(replay.kills().len(), expected.matches(" by Weapon").count());
}

fn header_of(bytes: &[u8]) -> &str {
    str::from_utf8(&bytes[25..][..u32::from_le_bytes(bytes[13..17].try_into().unwrap()) as usize]).unwrap()
}

/// The replay as a build with other tuning, and a header with a field more, would have written it.
fn retuned(changes: &[(&str, &str)]) -> Replay {
    let bytes = fs::read(REPLAY).unwrap();
    let mut header = header_of(&bytes).to_owned();
    let end = 25 + header.len();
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
    open_replay(file.path()).unwrap()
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
        let (scene, mut firebombs) = (replay.advance(Duration::from_millis(100)), FirebombTracker::default());
        watch.dispatch(scene, &mut pellets);
        firebombs.advance(scene, 0.0);
        for (id, tracked) in firebombs.iter() {
            let Firebomb { origin, velocity, launched, flight_s, .. } = tracked.bomb;
            let age_s = scene.seconds_since(id, launched).unwrap().min(flight_s);
            assert!(
                (tracked.position().y - (origin.y + velocity.y * age_s - 4.0 * age_s * age_s)).abs() < 1e-3
            );
            bombs += u32::from(age_s > 0.1);
        }
    }
    assert!(
        bombs > 0 && !pellets.is_empty() && pellets.iter().all(|count| *count == 3),
        "{bombs} {pellets:?}"
    );
}

#[test]
fn pellets_stop_at_bodies_and_props_of_the_recorded_sizes() {
    let reach = |body: f32, prop: f32| {
        let sizes = format!(r#"{{"body_tiles":[{body},{body}],"crate_tiles":{prop},"orb_tiles":{prop}}}"#);
        let mut replay = retuned(&[("\"max_health\"", &format!("\"half_sizes\":{sizes},\"max_health\""))]);
        let (map, mut watch, mut tiles) = (replay.game().map().clone(), Watch::<f32>::new(), 0.0);
        watch.on_event(move |tiles, shot: &Shot, scene| {
            *tiles += shot.tracers(&map, scene.world()).map(|it| it.end.distance(shot.origin)).sum::<f32>();
        });
        (0..200).for_each(|_| watch.dispatch(replay.advance(Duration::from_millis(100)), &mut tiles));
        tiles
    };
    assert!(reach(0.1, 0.1) > reach(2.0, 0.1).max(reach(0.1, 2.0)));
}

#[test]
fn every_mode_of_the_first_format_keeps_its_name() {
    for (name, mode) in [("deathmatch", Mode::Deathmatch), ("teams", Mode::Teams)] {
        assert_eq!(retuned(&[("\"goals\"", &format!("\"{name}\""))]).game().rules().mode, mode);
    }
}

/// Every type, field and variant, such as `/Round/game/phase/WarmUp`.
fn collect_names(schema: &Value, path: &str, names: &mut BTreeSet<String>) {
    match schema {
        Value::Array(items) => match &items[..] {
            [Value::String(name), shape] => {
                names.insert(format!("{path}/{name}"));
                collect_names(shape, &format!("{path}/{name}"), names);
            }
            _ => items.iter().for_each(|item| collect_names(item, path, names)),
        },
        Value::Object(parts) => parts.values().for_each(|part| collect_names(part, path, names)),
        _ => {}
    }
}

/// Old replays show zeros for what is renamed. A name that is dropped on purpose needs an exception here.
#[test]
fn no_type_field_or_variant_of_the_first_format_is_renamed_unawares() {
    let dir = tempfile::tempdir().unwrap();
    run(&mut start_match(&recorded(dir.path(), 1)).unwrap(), 1);
    let [first, present] = [REPLAY.into(), files(dir.path()).remove(0)].map(|path| {
        let header: Value = serde_json::from_str(header_of(&fs::read(path).unwrap())).unwrap();
        let mut names = BTreeSet::new();
        ["objects", "events"].iter().for_each(|types| collect_names(&header[types], "", &mut names));
        names
    });
    assert!(first.contains("/Round/game/phase/WarmUp"));
    assert_eq!(Vec::from_iter(first.difference(&present)), [""; 0]);
}

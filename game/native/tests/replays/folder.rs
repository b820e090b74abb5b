//! Which files a recorder makes and deletes.

use crate::{files, recorded, run, size};
use cinderkeep_engine::{JoinRequest, Sandbox, Tick};
use cinderkeep_host::Replay;
use cinderkeep_host::{MatchSettings, RecordingSettings};
use cinderkeep_native::recording::{ReplayList, list, open_replay};
use cinderkeep_native::start_match;
use cinderkeep_sim::{Cinderkeep, Mode};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

fn capped(dir: &Path, max_bytes: u64) -> MatchSettings {
    MatchSettings {
        record: Some(RecordingSettings { dir: dir.to_owned(), max_bytes: Some(max_bytes) }),
        ..recorded(dir, 6)
    }
}

/// Waits for the writer's thread to have put that many ticks in the first file.
fn wait_for_ticks(dir: &Path, ticks: u32) -> Replay {
    let began = Instant::now();
    loop {
        match files(dir).first().map(open_replay) {
            Some(Ok(replay)) if replay.ticks() == ticks => return replay,
            _ => assert!(began.elapsed() < Duration::from_secs(60), "the ticks never reached the file"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn each_match_has_a_file_and_they_sort_and_are_listed_by_time() {
    let dir = tempfile::tempdir().unwrap();
    let mut server = start_match(&recorded(dir.path(), 1)).unwrap();
    for next in ["keep", "foundry"] {
        run(&mut server, 121);
        server.load(Cinderkeep::on_built_in(next).unwrap()).unwrap();
    }
    run(&mut server, 61);
    drop(server);
    let paths = files(dir.path());
    let first_tick = |path| open_replay(path).unwrap().advance(Duration::ZERO).tick();
    assert_eq!(paths.iter().map(first_tick).collect::<Vec<_>>(), [Tick(1), Tick(122), Tick(243)]);

    fs::write(dir.path().join("notes.ckreplay"), "not a replay").unwrap();
    fs::write(dir.path().join("future.CKREPLAY"), b"CKREPLAY\x09\0\0\0").unwrap();
    let ReplayList { replays: listed, unreadable } = list(dir.path());
    let reasons = Vec::from_iter(unreadable.iter().map(|it| &it.reason()[..15]));
    assert_eq!(reasons, ["a newer version", "it is not a rep"]);
    assert!(listed.iter().map(|it| &it.path).eq(paths.iter().rev()));
    let rows: Vec<_> = listed.iter().map(|it| (&*it.map, it.duration.as_millis())).collect();
    assert_eq!(rows, [("foundry", 1_000), ("keep", 2_000), ("keep", 2_000)]);
    assert!(listed.iter().all(|it| it.is_complete && it.mode == Mode::Deathmatch));
}

#[test]
fn recorders_that_share_a_folder_overwrite_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let mut servers: Vec<_> = (0..4).map(|_| start_match(&recorded(dir.path(), 1)).unwrap()).collect();
    for _ in 0..5 {
        servers.iter_mut().for_each(|server| run(server, 1));
        servers.iter_mut().for_each(|server| server.load(server.game().clone()).unwrap());
    }
    drop(servers);
    assert_eq!(files(dir.path()).iter().filter(|path| open_replay(path).unwrap().is_complete()).count(), 20);
}

#[test]
fn a_match_is_recorded_from_when_somebody_is_in_it_until_a_minute_after() {
    let dir = tempfile::tempdir().unwrap();
    let mut sandbox = Sandbox::new(start_match(&recorded(dir.path(), 0)).unwrap(), 1);
    sandbox.advance(Duration::from_secs(30));
    sandbox.join(JoinRequest::new("Ada"), Default::default());
    sandbox.run(Duration::from_secs(1), |_, _| Default::default());
    sandbox.client_mut(0).leave();
    sandbox.advance(Duration::from_secs(300));
    sandbox.server_mut().load(Cinderkeep::on_built_in("keep").unwrap()).unwrap();
    sandbox.advance(Duration::from_secs(30));
    drop(sandbox);
    let listed = list(dir.path()).replays;
    assert_eq!(files(dir.path()).len(), 1);
    assert!((60..=61).contains(&listed[0].duration.as_secs()) && listed[0].is_complete, "{listed:?}");
}

#[test]
fn the_last_ticks_of_a_match_that_stands_still_reach_the_file() {
    let dir = tempfile::tempdir().unwrap();
    let mut server = start_match(&recorded(dir.path(), 1)).unwrap();
    run(&mut server, 75);
    assert!(!wait_for_ticks(dir.path(), 75).is_complete());
    run(&mut server, 10);
    drop(server);
    assert!(wait_for_ticks(dir.path(), 85).is_complete());
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error_at_the_start() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let dir = file.path().join("replays");
    let error = start_match(&recorded(&dir, 0)).err().unwrap().to_string();
    assert!(error.starts_with(&format!("cannot record in {dir:?}: ")), "{error}");
}

#[test]
fn the_cap_bounds_an_endless_match_and_spares_other_files_and_those_being_written() {
    const CAP: u64 = 60_000;
    let dir = tempfile::tempdir().unwrap();
    let mut other_room = start_match(&recorded(dir.path(), 1)).unwrap();
    run(&mut other_room, 60);
    wait_for_ticks(dir.path(), 60);
    let being_written = files(dir.path()).remove(0);
    let kept = ["0 best.ckreplay", "2001-01-01_00-00-00-000_keep.txt"].map(|name| dir.path().join(name));
    let oldest = dir.path().join("2001-01-01_00-00-00-000_keep.ckreplay");
    kept.iter().chain([&oldest]).for_each(|path| _ = fs::copy(&being_written, path).unwrap());

    run(&mut start_match(&capped(dir.path(), CAP)).unwrap(), 3_600);
    assert!(!oldest.exists() && being_written.exists() && kept.iter().all(|path| path.exists()));
    let mut ours = files(dir.path());
    ours.retain(|path| !kept.contains(path));
    let total: u64 = ours.iter().map(|path| size(path)).sum();
    assert!((CAP / 3..=CAP).contains(&total), "{total} bytes");
    let mut newest = open_replay(ours.last().unwrap()).unwrap();
    assert!(newest.is_complete() && newest.ticks() < 3_600);
    assert_eq!(newest.advance(Duration::MAX).tick(), Tick(3_600));
}

#[test]
fn a_cap_too_small_for_the_map_records_and_deletes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    run(&mut start_match(&recorded(dir.path(), 1)).unwrap(), 10);
    let before = files(dir.path());
    run(&mut start_match(&capped(dir.path(), 1_000)).unwrap(), 70);
    assert_eq!(files(dir.path()), before);
}

#[test]
fn what_is_no_replay_is_refused_by_name() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("photo.png");
    fs::write(&path, b"\x89PNG and so on").unwrap();
    let refusal = |path: &Path| open_replay(path).err().unwrap().to_string();
    assert_eq!(refusal(&path), format!("cannot play {path:?}: it is not a replay"));
    assert!(refusal(dir.path()).ends_with("it is not a file"));
}

#[test]
fn a_cap_of_0_mb_is_none() {
    let bytes = |max_mb| cinderkeep_host::RecordingSettings::capped("replays".into(), max_mb).max_bytes;
    assert_eq!([0, 2].map(bytes), [None, Some(2_000_000)]);
}

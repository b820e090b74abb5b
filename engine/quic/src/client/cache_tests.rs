//! Downloads and the cache, over real connections on loopback.

use crate::loopback::{PATIENCE, listener};
use crate::{ConnectOptions, Hosted, Remote, Trust};
use bytes::Bytes;
use cinderkeep_engine::transport::{AttachmentId, MAX_ATTACHMENT_BYTES};
use cinderkeep_engine::{ClientStatus, JoinRequest, Random};
use cinderkeep_session::EmptyGame;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

fn serve(size: usize) -> (Hosted, Bytes) {
    let mut random = Random::new(1);
    let bytes: Bytes = (0..size / 8).flat_map(|_| random.bits().to_le_bytes()).collect();
    (listener().spawn(EmptyGame::server(bytes.clone())).unwrap(), bytes)
}

/// Joins, checks the game value and leaves. Returns whether it came from the server.
fn downloads(server: &(Hosted, Bytes), cache_dir: &Path) -> bool {
    enter(&mut connect(&server.0, cache_dir), &server.1)
}

fn connect(hosted: &Hosted, cache_dir: &Path) -> Remote<EmptyGame> {
    let options = ConnectOptions::new(hosted.local_addr().to_string(), JoinRequest::new("Ada"), Trust::Any);
    Remote::connect(ConnectOptions { cache_dir: Some(cache_dir.into()), ..options })
}

fn enter(remote: &mut Remote<EmptyGame>, bytes: &Bytes) -> bool {
    let (start, mut showed_progress) = (Instant::now(), false);
    while remote.frame(&()).is_none() {
        let status = remote.client().status();
        assert!(*status == ClientStatus::Connecting && start.elapsed() < PATIENCE, "{status:?}");
        showed_progress |= remote.client().download().is_some();
        thread::sleep(Duration::from_millis(5));
    }
    assert!(remote.client().game().unwrap().0 == bytes);
    assert_eq!(showed_progress, remote.client().stats().bytes_received > bytes.len() as u64);
    showed_progress
}

#[test]
fn the_largest_attachment_is_downloaded_once_and_kept_under_its_hash() {
    let (server, folder) = (serve(MAX_ATTACHMENT_BYTES), tempfile::tempdir().unwrap());
    let dir = folder.path().join("not/made/yet");
    assert_eq!([downloads(&server, &dir), downloads(&server, &dir)], [true, false]);
    let names: Vec<_> = fs::read_dir(dir).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(names, [format!("{}.attachment1", AttachmentId::of(&server.1)).as_str()]);
}

#[test]
fn a_damaged_entry_is_downloaded_again_and_replaced() {
    let (server, folder) = (serve(100_000), tempfile::tempdir().unwrap());
    let path = folder.path().join(format!("{}.attachment1", AttachmentId::of(&server.1)));
    for damaged in [vec![0; 100_000], server.1[..50_000].to_vec(), [&server.1[..], b"more"].concat()] {
        fs::write(&path, damaged).unwrap();
        assert!(downloads(&server, folder.path()));
        assert!(fs::read(&path).unwrap() == server.1);
    }
}

#[test]
fn a_cache_that_cannot_be_written_does_not_stop_play() {
    let (server, file) = (serve(100_000), tempfile::NamedTempFile::new().unwrap());
    assert!(downloads(&server, file.path()) && downloads(&server, file.path()));
}

#[test]
fn frames_go_on_and_the_server_supplies_the_attachment_while_the_disk_does_not_answer() {
    let (server, folder) = (serve(100_000), tempfile::tempdir().unwrap());
    assert!(downloads(&server, folder.path()));
    let mut remote = connect(&server.0, folder.path());
    let (_disk, answer) = std::sync::mpsc::channel::<()>();
    remote.cache.as_mut().unwrap().enqueue(move |_| _ = answer.recv_timeout(PATIENCE));
    assert!(enter(&mut remote, &server.1));
}

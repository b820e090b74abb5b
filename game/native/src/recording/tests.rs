//! Stopping and resuming, with the writer on the test's thread and a disk of the test's choosing.

use super::folder::ReplayFolder;
use super::recorder::{MAX_QUEUED_BYTES, Recorder};
use super::space::DiskSpace;
use super::status::RecorderStatus;
use super::writer::{ReplayWriter, WriterCommand};
use super::{RecordingMonitor, list, open_replay};
use cinderkeep_engine::Server;
use cinderkeep_host::{MatchSettings, RecordingSettings};
use cinderkeep_sim::Cinderkeep;
use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::{fs, time::Duration};
use tempfile::TempDir;

const DISK_BYTES: u64 = 2_000_000;
const RESERVE: u64 = DISK_BYTES / 20;

fn bytes_in(dir: &Path) -> u64 {
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}

/// Six bots, recorded on a disk that holds their replays and `other_bytes`.
struct RecordedMatch {
    server: Server<Cinderkeep>,
    writer: ReplayWriter,
    commands: mpsc::Receiver<WriterCommand>,
    queued_bytes: Arc<AtomicUsize>,
    other_bytes: Arc<AtomicU64>,
    monitor: RecordingMonitor,
    dir: TempDir,
}

impl RecordedMatch {
    fn new(available: u64) -> Self {
        let (dir, other_bytes) =
            (tempfile::tempdir().unwrap(), Arc::new(AtomicU64::new(DISK_BYTES - available)));
        let others = other_bytes.clone();
        let space = move |dir: &Path| {
            Ok(DiskSpace { total: DISK_BYTES, available: DISK_BYTES - others.load(Relaxed) - bytes_in(dir) })
        };
        let folder =
            ReplayFolder::new(RecordingSettings { dir: dir.path().into(), max_bytes: None }, Box::new(space));
        let (status, monitor) = (RecorderStatus::new(dir.path().into()), RecordingMonitor::default());
        monitor.add("main", &status);
        let ((sender, commands), queued_bytes) = (mpsc::channel(), Arc::<AtomicUsize>::default());
        let mut server = MatchSettings { bots: 6, ..MatchSettings::default() }.start().unwrap();
        Recorder::with_writer(sender, mpsc::channel().1, queued_bytes.clone(), status.clone())
            .attach(&mut server);
        Self {
            server,
            writer: ReplayWriter::new(folder, status),
            commands,
            queued_bytes,
            other_bytes,
            monitor,
            dir,
        }
    }

    fn tick(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.server.advance(self.server.deadline()));
    }

    fn play(&mut self, seconds: u32) {
        for _ in 0..seconds {
            self.tick(60);
            for command in self.commands.try_iter() {
                self.writer.handle(command, |bytes| _ = self.queued_bytes.fetch_sub(bytes, Relaxed));
            }
        }
    }

    fn available(&self) -> u64 {
        DISK_BYTES - self.other_bytes.load(Relaxed) - bytes_in(self.dir.path())
    }

    fn set_available(&self, bytes: u64) {
        self.other_bytes.store(DISK_BYTES - bytes - bytes_in(self.dir.path()), Relaxed);
    }

    fn stop_cause(&self) -> Option<String> {
        self.monitor.stopped().remove("main")
    }

    /// The whole seconds in each file, the oldest first. Each must play to its end.
    fn replay_seconds(&self) -> Vec<u32> {
        let listing = list(self.dir.path());
        assert_eq!(listing.unreadable, []);
        let mut paths: Vec<_> = listing.replays.into_iter().map(|it| it.path).collect();
        paths.sort();
        let play = |path| {
            let mut replay = open_replay(path).unwrap();
            while replay.position() < replay.duration() {
                replay.advance(Duration::from_millis(500));
                assert!(replay.damage().is_none() && replay.fault().is_none());
            }
            replay.ticks() / 60
        };
        paths.iter().map(play).collect()
    }
}

#[test]
fn recording_stops_at_the_reserve_keeps_what_it_has_and_resumes_in_the_same_match() {
    let mut game = RecordedMatch::new(RESERVE + 30_000);
    game.play(60);
    assert!(game.stop_cause().unwrap().contains("the disk is nearly full"));
    assert!((RESERVE..RESERVE + 10_000).contains(&game.available()), "{}", game.available());
    let before = game.replay_seconds();
    assert!(matches!(before[..], [3..50]), "{before:?}");

    game.set_available(RESERVE + RESERVE / 4);
    game.play(10);
    assert!(game.stop_cause().is_some(), "just above the reserve, it would soon stop again");
    assert_eq!(game.replay_seconds(), before);

    game.set_available(DISK_BYTES / 2);
    game.play(10);
    assert_eq!(game.stop_cause(), None);
    let after = game.replay_seconds();
    assert!(matches!(after[..], [first, 8..=10] if first == before[0]), "{after:?}");
}

#[test]
fn a_disk_without_room_for_one_second_gets_no_file_match_after_match() {
    let mut large_disk = RecordedMatch::new(DISK_BYTES);
    large_disk.play(1);
    for available in [0, RESERVE, RESERVE + bytes_in(large_disk.dir.path()) - 1] {
        let mut game = RecordedMatch::new(available);
        for _ in 0..3 {
            game.play(3);
            assert!(game.stop_cause().is_some() && game.available() == available);
            game.server.load(game.server.game().clone()).unwrap();
        }
        assert_eq!(fs::read_dir(game.dir.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_sleeping_room_stops_reporting_a_disk_that_has_room_again() {
    let mut game = RecordedMatch::new(0);
    game.play(1);
    game.writer.handle_timeout();
    assert!(game.stop_cause().is_some());
    game.set_available(DISK_BYTES / 2);
    game.writer.handle_timeout();
    assert_eq!((game.stop_cause(), game.replay_seconds()), (None, vec![]));
}

#[test]
fn a_folder_that_cannot_be_written_is_tried_again_each_minute() {
    let mut game = RecordedMatch::new(DISK_BYTES);
    fs::remove_dir(game.dir.path()).unwrap();
    fs::write(game.dir.path(), "a file in the folder's place").unwrap();
    game.play(70);
    assert!(game.stop_cause().is_some());
    fs::remove_file(game.dir.path()).unwrap();
    game.play(60);
    assert_eq!(game.stop_cause(), None);
    assert!(matches!(game.replay_seconds()[..], [9..=10]), "{:?}", game.replay_seconds());
}

#[test]
fn a_stuck_disk_holds_up_no_tick_and_a_bounded_queue_and_recording_resumes_once_that_is_written() {
    const BACKLOG: usize = MAX_QUEUED_BYTES - 300_000;
    let mut game = RecordedMatch::new(DISK_BYTES);
    game.queued_bytes.store(BACKLOG, Relaxed);
    game.tick(1_200);
    assert!(game.queued_bytes.load(Relaxed) <= MAX_QUEUED_BYTES);
    game.play(2);
    assert_eq!(game.stop_cause().unwrap(), "the disk does not keep up");
    assert!(matches!(&list(game.dir.path()).replays[..], [only] if !only.is_complete));

    game.queued_bytes.fetch_sub(BACKLOG, Relaxed);
    game.play(2);
    assert_eq!(game.stop_cause(), None);
    assert!(matches!(game.replay_seconds()[..], [..10, 2]), "{:?}", game.replay_seconds());
}

#[test]
fn a_room_that_has_closed_is_no_longer_reported() {
    let mut game = RecordedMatch::new(0);
    game.play(1);
    let monitor = game.monitor.clone();
    assert_eq!(monitor.stopped().len(), 1);
    drop(game);
    assert!(monitor.stopped().is_empty());
}

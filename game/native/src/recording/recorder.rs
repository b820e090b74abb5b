//! The part of recording that runs in the tick. It queues frames for the writer, and never waits for the disk.

use super::folder::ReplayFolder;
use super::space::DiskSpace;
use super::status::{RecorderStatus, RecordingMonitor};
use super::writer::{ReplayWriter, WriterCommand};
use cinderkeep_engine::replay::Frame;
use cinderkeep_engine::{Server, TickRate, World};
use cinderkeep_host::{HostError, RecordingSettings};
use cinderkeep_sim::{Cinderkeep, PlayerSession};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

/// The frames that may wait for the disk: over a minute of 16 players.
pub(super) const MAX_QUEUED_BYTES: usize = 32 << 20;
/// How long an empty match is still recorded, so that players who come and go do not make many small files.
const LINGER_S: u32 = 60;
/// How long the end of a program waits for a disk that is stuck.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RecorderState {
    /// Until somebody is in the match.
    Waiting,
    Recording {
        empty_ticks: u32,
    },
    /// Frames are dropped until the writer has emptied the queue.
    Overflowed,
}

/// Saves each of a server's matches as a file, from when the first player or bot is in it.
/// Dropping the server finishes the last.
pub struct Recorder {
    commands: Option<Sender<WriterCommand>>,
    queued_bytes: Arc<AtomicUsize>,
    /// Disconnects when the writer has ended.
    writer_alive: Receiver<()>,
    state: RecorderState,
    status: Arc<RecorderStatus>,
}

impl Recorder {
    /// Starts the writer's thread. It does not touch the disk, so a room can open while the disk is failing.
    pub(super) fn new(recording: &RecordingSettings) -> std::io::Result<Self> {
        let status = RecorderStatus::new(recording.dir.clone());
        let writer =
            ReplayWriter::new(ReplayFolder::new(recording.clone(), Box::new(DiskSpace::of)), status.clone());
        let ((commands, inbox), (alive, writer_alive)) = (mpsc::channel(), mpsc::channel());
        let queued_bytes = Arc::<AtomicUsize>::default();
        let queued = Arc::clone(&queued_bytes);
        let room = tracing::Span::current();
        let write = move || {
            let _inside = room.enter();
            writer.run(&inbox, |bytes| _ = queued.fetch_sub(bytes, Ordering::Relaxed));
            drop(alive);
        };
        let thread = std::thread::Builder::new().name("recorder".to_owned());
        thread.spawn(write)?;
        Ok(Self::with_writer(commands, writer_alive, queued_bytes, status))
    }

    pub(super) fn with_writer(
        commands: Sender<WriterCommand>,
        writer_alive: Receiver<()>,
        queued_bytes: Arc<AtomicUsize>,
        status: Arc<RecorderStatus>,
    ) -> Self {
        Self { commands: Some(commands), queued_bytes, writer_alive, state: RecorderState::Waiting, status }
    }

    /// A recorder that `monitor` reports on, under the name `room`.
    pub fn watched(
        recording: &RecordingSettings,
        monitor: &RecordingMonitor,
        room: &str,
    ) -> Result<Self, HostError> {
        let recorder = Self::new(recording).map_err(|cause| recording.error(cause))?;
        monitor.add(room, &recorder.status);
        Ok(recorder)
    }

    /// For a room that sleeps while it is empty, and so has no empty ticks to count.
    pub fn finish_when_asleep(&self) {
        self.send(WriterCommand::SetIdleTimeout(Duration::from_secs(LINGER_S.into())));
    }

    /// Records `server` from its next tick on.
    pub fn attach(mut self, server: &mut Server<Cinderkeep>) {
        let rate = server.info().tick_rate;
        server.observe(move |game, world, frame| self.on_tick(game, world, rate, frame));
    }

    /// Takes the next tick, of a server or of what a client draws.
    pub fn on_tick(&mut self, game: &Cinderkeep, world: &World, rate: TickRate, frame: Frame) {
        let is_empty = world.iter::<PlayerSession>().next().is_none();
        if let RecorderState::Recording { empty_ticks } = &mut self.state {
            *empty_ticks = if is_empty { *empty_ticks + 1 } else { 0 };
            if *empty_ticks > LINGER_S * rate.hz() || frame.is_first_after_load() {
                self.send(WriterCommand::Finish);
                self.state = RecorderState::Waiting;
            }
        } else if self.state == RecorderState::Overflowed && self.queued_bytes.load(Ordering::Relaxed) == 0 {
            self.status.set_queue_full(false);
            self.state = RecorderState::Waiting;
        }
        if self.state == RecorderState::Overflowed || (self.state == RecorderState::Waiting && is_empty) {
            return;
        }
        if self.queued_bytes.load(Ordering::Relaxed) + frame.size() > MAX_QUEUED_BYTES {
            self.status.set_queue_full(true);
            if std::mem::replace(&mut self.state, RecorderState::Overflowed) != RecorderState::Waiting {
                self.send(WriterCommand::Truncate);
            }
            return;
        }
        if self.state == RecorderState::Waiting {
            self.send(WriterCommand::Begin(Box::new(game.clone()), rate, SystemTime::now()));
            self.state = RecorderState::Recording { empty_ticks: 0 };
        }
        self.queued_bytes.fetch_add(frame.size(), Ordering::Relaxed);
        self.send(WriterCommand::Tick(frame));
    }

    fn send(&self, command: WriterCommand) {
        // This fails only if the writer has panicked. The queue's limit then stops the recording.
        if let Some(commands) = &self.commands {
            let _ = commands.send(command);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.send(WriterCommand::Finish);
        self.commands = None;
        if self.writer_alive.recv_timeout(SHUTDOWN_TIMEOUT) == Err(RecvTimeoutError::Timeout) {
            tracing::warn!("the last replay is left unfinished: the disk does not answer");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::open_replay;
    use cinderkeep_host::MatchSettings;

    #[test]
    fn a_long_sleep_finishes_the_replay_and_waking_begins_another() {
        let folder = tempfile::tempdir().unwrap();
        let recorder =
            Recorder::new(&RecordingSettings { dir: folder.path().into(), max_bytes: None }).unwrap();
        let commands = recorder.commands.clone().unwrap();
        let mut server = MatchSettings { bots: 2, ..MatchSettings::default() }.start().unwrap();
        recorder.attach(&mut server);
        for files in 1..=2 {
            commands.send(WriterCommand::SetIdleTimeout(Duration::from_secs(3600))).unwrap();
            (0..90).for_each(|_| server.advance(server.deadline()));
            commands.send(WriterCommand::SetIdleTimeout(Duration::ZERO)).unwrap();
            let finished = || {
                let replays = crate::recording::list(folder.path()).replays;
                replays.iter().filter(|it| open_replay(&it.path).is_ok_and(|it| it.is_complete())).count()
            };
            let mut tries = (0..6_000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
            assert!(tries.any(|_| finished() == files));
        }
        drop(commands);
    }
}

//! The tick's side of recording, which never waits for the disk.

use super::folder::Folder;
use super::space::DiskSpace;
use super::status::RecorderStatus;
use super::writer::{Order, Writer};
use cinderkeep_engine::internal::replay::Frame;
use cinderkeep_engine::{Server, TickRate, World};
use cinderkeep_sim::{Cinderkeep, PlayerSession};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

/// The frames that may wait for the disk: over a minute of 16 players.
pub(super) const MAX_QUEUED_BYTES: usize = 32 << 20;
/// How long a deserted match is still recorded, so that coming and going makes no heap of files.
const LINGER_S: u32 = 60;
/// How long the end of a program waits for a disk that is stuck.
const PATIENCE: Duration = Duration::from_secs(10);

/// Where replays go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    /// The folder, which is made if need be.
    pub dir: PathBuf,
    /// The most that its replays may come to. The oldest are deleted to make room.
    pub max_bytes: Option<u64>,
}

impl Recording {
    /// With the cap as people give it, where 0 is none.
    pub fn capped(dir: PathBuf, max_mb: u32) -> Self {
        Self { dir, max_bytes: (max_mb > 0).then(|| u64::from(max_mb) * 1_000_000) }
    }

    /// Makes the folder if need be, and finds out whether it can be written.
    pub(crate) fn check(&self) -> Result<(), RecordError> {
        Folder::probe(&self.dir).map_err(|error| self.error(&error))
    }

    fn error(&self, cause: &std::io::Error) -> RecordError {
        RecordError { dir: self.dir.clone(), reason: cause.to_string() }
    }
}

/// Why recording cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot record in {dir:?}: {reason}")]
pub struct RecordError {
    dir: PathBuf,
    reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// Until somebody is in the match.
    Waiting,
    Recording {
        deserted_ticks: u32,
    },
    /// Until the writer has emptied the queue.
    GivenUp,
}

/// Saves each of a server's matches as a file, from when the first player or bot is in it.
/// Dropping the server finishes the last.
pub(crate) struct Recorder {
    orders: Option<Sender<Order>>,
    queued_bytes: Arc<AtomicUsize>,
    /// Disconnects when the writer has ended.
    writer_lives: Receiver<()>,
    state: State,
    status: Arc<RecorderStatus>,
}

impl Recorder {
    /// Starts the writer's thread. It does not touch the disk, so a room opens whatever has become of that.
    ///
    /// # Errors
    /// If there can be no more threads.
    pub fn new(recording: &Recording) -> Result<Self, RecordError> {
        let status = RecorderStatus::new(recording.dir.clone());
        let writer = Writer::new(Folder::new(recording.clone(), Box::new(DiskSpace::of)), status.clone());
        let ((orders, inbox), (alive, writer_lives)) = (mpsc::channel(), mpsc::channel());
        let queued_bytes = Arc::<AtomicUsize>::default();
        let queued = Arc::clone(&queued_bytes);
        let room = tracing::Span::current();
        let write = move || {
            let _inside = room.enter();
            writer.run(&inbox, |bytes| _ = queued.fetch_sub(bytes, Ordering::Relaxed));
            drop(alive);
        };
        let thread = std::thread::Builder::new().name("recorder".to_owned());
        thread.spawn(write).map_err(|error| recording.error(&error))?;
        Ok(Self::with_writer(orders, writer_lives, queued_bytes, status))
    }

    pub(super) fn with_writer(
        orders: Sender<Order>,
        writer_lives: Receiver<()>,
        queued_bytes: Arc<AtomicUsize>,
        status: Arc<RecorderStatus>,
    ) -> Self {
        Self { orders: Some(orders), queued_bytes, writer_lives, state: State::Waiting, status }
    }

    pub fn status(&self) -> Arc<RecorderStatus> {
        self.status.clone()
    }

    /// For a match that stands still while nobody is there, and so sends no deserted ticks to count.
    pub fn finish_when_asleep(&self) {
        self.send(Order::FinishAfterPauses(Duration::from_secs(LINGER_S.into())));
    }

    /// Records `server` from its next tick on.
    pub fn attach(mut self, server: &mut Server<Cinderkeep>) {
        let rate = server.info().tick_rate;
        server.observe(move |game, world, frame| self.take(game, world, rate, frame));
    }

    fn take(&mut self, game: &Cinderkeep, world: &World, rate: TickRate, frame: Frame) {
        let is_deserted = world.iter::<PlayerSession>().next().is_none();
        if let State::Recording { deserted_ticks } = &mut self.state {
            *deserted_ticks = if is_deserted { *deserted_ticks + 1 } else { 0 };
            if *deserted_ticks > LINGER_S * rate.hz() || frame.is_first_after_load() {
                self.send(Order::Finish);
                self.state = State::Waiting;
            }
        } else if self.state == State::GivenUp && self.queued_bytes.load(Ordering::Relaxed) == 0 {
            self.status.set_queue_full(false);
            self.state = State::Waiting;
        }
        if self.state == State::GivenUp || (self.state == State::Waiting && is_deserted) {
            return;
        }
        if self.queued_bytes.load(Ordering::Relaxed) + frame.size() > MAX_QUEUED_BYTES {
            self.status.set_queue_full(true);
            if std::mem::replace(&mut self.state, State::GivenUp) != State::Waiting {
                self.send(Order::BreakOff);
            }
            return;
        }
        if self.state == State::Waiting {
            self.send(Order::Begin(Box::new(game.clone()), rate, SystemTime::now()));
            self.state = State::Recording { deserted_ticks: 0 };
        }
        self.queued_bytes.fetch_add(frame.size(), Ordering::Relaxed);
        self.send(Order::Tick(frame));
    }

    fn send(&self, order: Order) {
        // Only a writer that has panicked is gone, and then the queue's bound ends the recording.
        if let Some(orders) = &self.orders {
            let _ = orders.send(order);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.send(Order::Finish);
        self.orders = None;
        if self.writer_lives.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            tracing::warn!("the last replay is left unfinished: the disk does not answer");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MatchSettings, recording::Replay};

    #[test]
    fn a_long_sleep_finishes_the_replay_and_waking_begins_another() {
        let folder = tempfile::tempdir().unwrap();
        let recorder = Recorder::new(&Recording { dir: folder.path().into(), max_bytes: None }).unwrap();
        let orders = recorder.orders.clone().unwrap();
        let mut server = MatchSettings { bots: 2, ..MatchSettings::default() }.start().unwrap();
        recorder.attach(&mut server);
        for files in 1..=2 {
            orders.send(Order::FinishAfterPauses(Duration::from_secs(3600))).unwrap();
            (0..90).for_each(|_| server.advance(server.deadline()));
            orders.send(Order::FinishAfterPauses(Duration::ZERO)).unwrap();
            let finished = || {
                let replays = crate::recording::list(folder.path()).replays;
                replays.iter().filter(|it| Replay::open(&it.path).is_ok_and(|it| it.is_complete())).count()
            };
            let mut tries = (0..6_000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
            assert!(tries.any(|_| finished() == files));
        }
        drop(orders);
    }
}

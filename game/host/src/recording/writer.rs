//! The thread that encodes frames and writes them.

use super::about::About;
use super::folder::Folder;
use super::names::milliseconds;
use cinderkeep_engine::TickRate;
use cinderkeep_engine::internal::replay::{Encoder, Frame};
use cinderkeep_sim::Cinderkeep;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

/// The longest that a tick waits for its block to fill. A little over a block's length, so that
/// only a match that runs slow or stands still has short ones.
const FLUSH_AFTER: Duration = Duration::from_millis(1_200);
/// A match goes on in a new file at this size, or at half the folder's cap.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// Room under the cap is made in steps, since that lists the folder.
const STEPS_IN_A_CAP: u64 = 32;
const MAX_STEP_BYTES: u64 = 1 << 20;

pub(super) enum Order {
    Begin(Box<Cinderkeep>, TickRate, SystemTime),
    Tick(Frame),
    Finish,
    /// Ticks were dropped, so the file must not pass for complete.
    BreakOff,
    /// From now on a file is finished when no tick has come for so long, and the next tick begins another.
    FinishAfterPauses(Duration),
}

struct Output {
    path: PathBuf,
    file: File,
    written: u64,
    /// The size that the folder has room for.
    allowed: u64,
}

impl Output {
    fn write(&mut self, folder: &Folder, bytes: &[u8]) -> io::Result<()> {
        let size = self.written + bytes.len() as u64;
        if let Some(cap) = folder.recording.max_bytes.filter(|_| size > self.allowed) {
            self.allowed = size + (cap / STEPS_IN_A_CAP).min(MAX_STEP_BYTES);
            folder.make_room(self.allowed - self.written, &self.path)?;
        }
        self.file.write_all(bytes)?;
        self.written = size;
        Ok(())
    }
}

pub(super) struct Writer {
    folder: Folder,
    /// The latest match, which goes on in a new file after a pause. `None` after a failure, until the next.
    game: Option<(Box<Cinderkeep>, TickRate)>,
    open: Option<(Encoder, Output)>,
    flush_at: Option<Instant>,
    longest_pause: Option<Duration>,
}

impl Writer {
    pub fn new(folder: Folder) -> Self {
        Self { folder, game: None, open: None, flush_at: None, longest_pause: None }
    }

    /// Works until the sender is dropped. `note_taken` is told the size of each frame that leaves the queue.
    pub fn run(mut self, orders: &Receiver<Order>, note_taken: impl Fn(usize)) {
        loop {
            let flush = self.flush_at.map(|at| at.saturating_duration_since(Instant::now()));
            let wait = flush.or(self.longest_pause.filter(|_| self.open.is_some())).unwrap_or(Duration::MAX);
            let outcome = match orders.recv_timeout(wait) {
                Ok(Order::Begin(game, rate, started)) => {
                    self.game = Some((game, rate));
                    self.begin(started)
                }
                Ok(Order::Tick(frame)) => {
                    note_taken(frame.size());
                    self.record(&frame)
                }
                Ok(Order::Finish) => self.finish(),
                Ok(Order::BreakOff) => self.flush().map(|()| self.open = None),
                Ok(Order::FinishAfterPauses(pause)) => {
                    self.longest_pause = Some(pause);
                    Ok(())
                }
                Err(RecvTimeoutError::Timeout) if flush.is_some() => self.flush(),
                Err(RecvTimeoutError::Timeout) => self.finish(),
                Err(RecvTimeoutError::Disconnected) => break,
            };
            self.stop_on_failure(outcome);
        }
    }

    fn stop_on_failure(&mut self, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            let dir = &self.folder.recording.dir;
            tracing::warn!("recording in {dir:?} has stopped until the next match: {error}");
            (self.game, self.open, self.flush_at) = (None, None, None);
        }
    }

    fn begin(&mut self, started: SystemTime) -> io::Result<()> {
        let Some((game, rate)) = &self.game else { return Ok(()) };
        let (map, started_ms) = (game.map(), milliseconds(started));
        let mut encoder = Encoder::new::<Cinderkeep>(*rate, &About::new(game, started_ms), map.package())
            .map_err(io::Error::other)?;
        let header = encoder.take_bytes();
        if self.folder.recording.max_bytes.is_some_and(|cap| cap / 4 < header.len() as u64) {
            let least = header.len() * 4;
            return Err(io::Error::other(format!("replays of this map need a cap of {least} bytes or more")));
        }
        let (path, file) = self.folder.create(started_ms, map.name())?;
        let mut output = Output { path, file, written: 0, allowed: 0 };
        if let Err(error) = output.write(&self.folder, &header) {
            drop(output.file);
            let _ = fs::remove_file(output.path);
            return Err(error);
        }
        tracing::info!("recording to {:?}", output.path);
        self.open = Some((encoder, output));
        Ok(())
    }

    fn record(&mut self, frame: &Frame) -> io::Result<()> {
        let limit = self.folder.recording.max_bytes.map_or(MAX_FILE_BYTES, |cap| MAX_FILE_BYTES.min(cap / 2));
        if self.open.as_ref().is_none_or(|(_, output)| output.written >= limit) {
            self.finish()?;
            self.begin(SystemTime::now())?;
        }
        let Some((encoder, output)) = &mut self.open else { return Ok(()) };
        encoder.push(frame).map_err(io::Error::other)?;
        let bytes = encoder.take_bytes();
        self.flush_at =
            bytes.is_empty().then(|| self.flush_at.unwrap_or_else(|| Instant::now() + FLUSH_AFTER));
        output.write(&self.folder, &bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush_at = None;
        let Some((encoder, output)) = &mut self.open else { return Ok(()) };
        encoder.flush();
        output.write(&self.folder, &encoder.take_bytes())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.flush_at = None;
        let Some((encoder, mut output)) = self.open.take() else { return Ok(()) };
        output.write(&self.folder, &encoder.finish())
    }
}

//! The thread that encodes frames and writes them.

use super::folder::ReplayFolder;
use super::names::milliseconds;
use super::space::LowSpace;
use super::status::RecorderStatus;
use cinderkeep_engine::TickRate;
use cinderkeep_engine::replay::{Encoder, Frame};
use cinderkeep_host::GameHeader;
use cinderkeep_sim::Cinderkeep;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

/// The longest that a frame stays unwritten while its block fills. It is a little over a block's length, so only a
/// slow or paused match gets short blocks.
const FLUSH_AFTER: Duration = Duration::from_millis(1_200);
/// A match goes on in a new file at this size, or at half the folder's cap.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// Room under the cap is made in steps, since that lists the folder.
const STEPS_PER_CAP: u64 = 32;
const MAX_STEP_BYTES: u64 = 1 << 20;
/// How often a disk that was nearly full is measured again.
const SPACE_RETRY_S: u32 = 1;
/// How long after any other failure a new file is tried, unless a new match comes first.
const FAILURE_RETRY_S: u32 = 60;

pub(super) enum WriterCommand {
    Begin(Box<Cinderkeep>, TickRate, SystemTime),
    Tick(Frame),
    Finish,
    /// Ticks were dropped, so the file must not pass for complete.
    Truncate,
    /// From now on a file is finished when no tick has come for so long, and the next tick begins another.
    SetIdleTimeout(Duration),
}

/// Why recording has stopped.
#[derive(Debug, thiserror::Error)]
enum StopReason {
    #[error(transparent)]
    LowSpace(#[from] LowSpace),
    #[error(transparent)]
    Failed(#[from] io::Error),
}

struct OpenFile {
    path: PathBuf,
    file: File,
    written: u64,
    /// The size up to which room has been made under the folder's cap.
    allowed: u64,
    has_ticks: bool,
}

impl OpenFile {
    fn write(&mut self, folder: &ReplayFolder, bytes: &[u8]) -> Result<(), StopReason> {
        let size = self.written + bytes.len() as u64;
        if let Some(cap) = folder.recording.max_bytes.filter(|_| size > self.allowed) {
            self.allowed = size + (cap / STEPS_PER_CAP).min(MAX_STEP_BYTES);
            folder.make_room(self.allowed - self.written, &self.path)?;
        }
        folder.space().map_or(Ok(()), |space| space.check(bytes.len() as u64))?;
        self.file.write_all(bytes)?;
        self.written = size;
        Ok(())
    }

    /// Closes the file after a failure. Without a tick it cannot be played, and retries would pile such files up.
    fn abandon(self) {
        drop(self.file);
        if !self.has_ticks {
            let _ = fs::remove_file(self.path);
        }
    }
}

pub(super) struct ReplayWriter {
    folder: ReplayFolder,
    status: Arc<RecorderStatus>,
    /// The latest match, which goes on in a new file after a pause or a stop.
    game: Option<(Box<Cinderkeep>, TickRate)>,
    encoder: Option<Encoder>,
    output: Option<OpenFile>,
    flush_at: Option<Instant>,
    idle_timeout: Option<Duration>,
    low_space: Option<LowSpace>,
    /// The ticks that are dropped before the next try.
    retry_in: u32,
}

impl ReplayWriter {
    pub fn new(folder: ReplayFolder, status: Arc<RecorderStatus>) -> Self {
        let (game, encoder, output, flush_at, idle_timeout, low_space, retry_in) = Default::default();
        Self { folder, status, game, encoder, output, flush_at, idle_timeout, low_space, retry_in }
    }

    /// Works until the sender is dropped. `on_dequeued` is told the size of each frame that leaves the queue.
    pub fn run(mut self, commands: &Receiver<WriterCommand>, on_dequeued: impl Fn(usize)) {
        loop {
            let flush = self.flush_at.map(|at| at.saturating_duration_since(Instant::now()));
            let pause = self.idle_timeout.filter(|_| self.output.is_some());
            let measure = self.low_space.map(|_| Duration::from_secs(SPACE_RETRY_S.into()));
            match commands.recv_timeout(flush.or(pause).or(measure).unwrap_or(Duration::MAX)) {
                Ok(command) => self.handle(command, &on_dequeued),
                Err(RecvTimeoutError::Timeout) => self.handle_timeout(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }

    pub fn handle(&mut self, command: WriterCommand, on_dequeued: impl Fn(usize)) {
        let outcome = match command {
            WriterCommand::Begin(game, rate, started) => {
                (self.game, self.retry_in) = (Some((game, rate)), 0);
                self.begin(started)
            }
            WriterCommand::Tick(frame) => {
                on_dequeued(frame.size());
                self.record(&frame)
            }
            WriterCommand::Finish => self.finish(),
            WriterCommand::Truncate => self.flush().map(|()| (self.encoder, self.output) = (None, None)),
            WriterCommand::SetIdleTimeout(pause) => {
                self.idle_timeout = Some(pause);
                Ok(())
            }
        };
        self.stop_on_failure(outcome);
    }

    /// No command has come for as long as [`Self::run`] waited.
    pub fn handle_timeout(&mut self) {
        self.recheck_space();
        let outcome = if self.flush_at.is_some() { self.flush() } else { self.finish() };
        self.stop_on_failure(outcome);
    }

    /// The file stays without its end mark, so that it shows as cut off.
    fn stop_on_failure(&mut self, outcome: Result<(), StopReason>) {
        let Err(stop) = outcome else { return };
        (self.encoder, self.flush_at) = (None, None);
        if let Some(output) = self.output.take() {
            output.abandon();
        }
        self.status.set_write_error(Some(stop.to_string()));
        match stop {
            StopReason::LowSpace(low) => self.low_space = Some(low),
            StopReason::Failed(_) => self.retry_after(FAILURE_RETRY_S),
        }
    }

    fn retry_after(&mut self, seconds: u32) {
        self.retry_in = self.game.as_ref().map_or(0, |(_, rate)| seconds * rate.hz());
    }

    fn recheck_space(&mut self) {
        let has_ended =
            |low: &mut LowSpace| self.folder.space().is_none_or(|it| it.available >= low.resume_at);
        if self.low_space.take_if(has_ended).is_some() {
            self.retry_in = 0;
            self.status.set_write_error(None);
        }
    }

    fn begin(&mut self, started: SystemTime) -> Result<(), StopReason> {
        self.recheck_space();
        if self.low_space.is_some() {
            self.retry_after(SPACE_RETRY_S);
            return Ok(());
        }
        let Some((game, rate)) = &self.game else { return Ok(()) };
        let (map, started_ms) = (game.map(), milliseconds(started));
        let mut encoder =
            Encoder::new::<Cinderkeep>(*rate, &GameHeader::new(game, started_ms), map.package())
                .map_err(io::Error::other)?;
        let header = encoder.take_bytes();
        if self.folder.recording.max_bytes.is_some_and(|cap| cap / 4 < header.len() as u64) {
            let least = header.len() * 4;
            return Err(
                io::Error::other(format!("replays of this map need a cap of {least} bytes or more")).into()
            );
        }
        let (path, file) = self.folder.create(started_ms, map.name())?;
        let output = self.output.insert(OpenFile { path, file, written: 0, allowed: 0, has_ticks: false });
        output.write(&self.folder, &header)?;
        tracing::info!("recording to {:?}", output.path);
        self.encoder = Some(encoder);
        Ok(())
    }

    fn record(&mut self, frame: &Frame) -> Result<(), StopReason> {
        self.retry_in = self.retry_in.saturating_sub(1);
        let limit = self.folder.recording.max_bytes.map_or(MAX_FILE_BYTES, |cap| MAX_FILE_BYTES.min(cap / 2));
        if self.retry_in == 0 && self.output.as_ref().is_none_or(|output| output.written >= limit) {
            self.finish()?;
            self.begin(SystemTime::now())?;
        }
        let Some(encoder) = &mut self.encoder else { return Ok(()) };
        encoder.push(frame).map_err(io::Error::other)?;
        let bytes = encoder.take_bytes();
        self.flush_at =
            bytes.is_empty().then(|| self.flush_at.unwrap_or_else(|| Instant::now() + FLUSH_AFTER));
        self.write_ticks(&bytes)
    }

    fn flush(&mut self) -> Result<(), StopReason> {
        self.flush_at = None;
        let Some(encoder) = &mut self.encoder else { return Ok(()) };
        encoder.flush();
        let bytes = encoder.take_bytes();
        self.write_ticks(&bytes)
    }

    fn finish(&mut self) -> Result<(), StopReason> {
        self.flush_at = None;
        let Some(encoder) = self.encoder.take() else { return Ok(()) };
        self.write_ticks(&encoder.finish())?;
        self.output = None;
        Ok(())
    }

    fn write_ticks(&mut self, bytes: &[u8]) -> Result<(), StopReason> {
        let Some(output) = self.output.as_mut().filter(|_| !bytes.is_empty()) else { return Ok(()) };
        output.write(&self.folder, bytes)?;
        // Only writing a tick clears the error, since a header may fit where no tick does.
        if !std::mem::replace(&mut output.has_ticks, true) {
            self.status.set_write_error(None);
        }
        Ok(())
    }
}

//! Counts the lines that never reach the log, and logs that count once it can.

use super::{Format, line::Fields};
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tracing::Level;
use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};

const MAX_UNREAD_LINES: usize = 4_096;

#[derive(Default)]
pub struct LostLines {
    /// The lines that found the queue full.
    dropped: OnceLock<ErrorCounter>,
    /// The lines that could not be written, as on a full disk.
    failed: AtomicU64,
}

impl LostLines {
    pub fn count(&self) -> u64 {
        self.failed.load(Relaxed) + self.dropped.get().map_or(0, |it| it.dropped_lines() as u64)
    }
}

/// A queue of lines, which another thread writes to `output` until the guard is dropped.
pub fn queue(
    output: impl Write + Send + 'static,
    format: Format,
    losses: &Arc<LostLines>,
) -> (NonBlocking, WorkerGuard) {
    let output = CountingOutput { output, format, losses: losses.clone(), reported: 0, has_failed: false };
    let (queue, guard) = NonBlockingBuilder::default().buffered_lines_limit(MAX_UNREAD_LINES).finish(output);
    losses.dropped.get_or_init(|| queue.error_counter());
    (queue, guard)
}

struct CountingOutput<W> {
    output: W,
    format: Format,
    losses: Arc<LostLines>,
    reported: u64,
    /// Whether the last write failed, and so may have left half a line.
    has_failed: bool,
}

impl<W: Write> CountingOutput<W> {
    fn write_line(&mut self, line: &[u8]) -> bool {
        let start: &[u8] = if self.has_failed { b"\n" } else { b"" };
        self.has_failed = self.output.write_all(&[start, line].concat()).is_err();
        !self.has_failed
    }
}

impl<W: Write> Write for CountingOutput<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if !self.write_line(line) {
            self.losses.failed.fetch_add(1, Relaxed);
        }
        Ok(line.len())
    }

    /// The queue calls this each time that it has been emptied.
    fn flush(&mut self) -> io::Result<()> {
        let lost = self.losses.count();
        if lost > self.reported {
            let message = "lines of the log were lost, since it was not read or could not be written";
            let line =
                self.format.line(&Fields::with_count(message, "lines", lost - self.reported), Level::ERROR);
            if self.write_line(line.as_bytes()) {
                self.reported = lost;
            }
        }
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parking_lot::Mutex;
    use serde_json::Value;
    use std::sync::mpsc;
    use std::time::Duration;

    /// Accepts as many bytes as the mutex's number says, and blocks while the mutex is locked.
    struct Output(Arc<Mutex<usize>>, mpsc::Sender<Vec<u8>>);

    impl Write for Output {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let mut room = self.0.lock();
            let taken = bytes.len().min(*room);
            *room -= taken;
            self.1.send(bytes[..taken].into()).map_err(io::Error::other)?;
            Ok(taken)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn every_line_of_a_log_that_was_not_read_is_either_written_or_counted_in_it() {
        const LINES: usize = MAX_UNREAD_LINES + 500;
        let (room, (sender, written), losses) =
            (Arc::new(Mutex::new(usize::MAX)), mpsc::channel(), Arc::default());
        let (mut log, _guard) = queue(Output(room.clone(), sender), Format::Json, &losses);
        let unread = room.lock();
        (0..LINES).for_each(|_| log.write_all(b"{}\n").unwrap());
        drop(unread);
        let next =
            || serde_json::from_slice::<Value>(&written.recv_timeout(Duration::from_secs(60)).unwrap());
        let mut lines = std::iter::repeat_with(next).enumerate();
        let (kept, lost) = lines.find_map(|(at, line)| Some((at, line.unwrap()["lines"].as_u64()?))).unwrap();
        assert_eq!((kept + lost as usize, losses.count()), (LINES, lost));
    }

    #[test]
    fn lines_that_a_full_disk_refused_are_counted_once_and_the_next_starts_a_line_of_its_own() {
        let (room, (sender, written)) = (Arc::new(Mutex::new(6)), mpsc::channel());
        let (output, losses) = (Output(room.clone(), sender), Arc::default());
        let mut log = CountingOutput { output, format: Format::Text, losses, reported: 0, has_failed: false };
        let mut write = |line: &str| log.write_all(line.as_bytes()).and_then(|()| log.flush()).unwrap();
        ["one\n", "two\n", "three\n"].into_iter().for_each(&mut write);
        *room.lock() = usize::MAX;
        ["four\n", "five\n"].into_iter().for_each(write);
        let text = String::from_utf8(written.try_iter().flatten().collect()).unwrap();
        let lines: Vec<_> = text.lines().collect();
        assert!(
            matches!(lines[..], ["one", "tw", "four", lost, "five"] if lost.ends_with(" lines=2")),
            "{text}"
        );
    }
}

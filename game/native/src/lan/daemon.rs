//! Keeps an mDNS daemon running, and its memory bounded.

use mdns_sd::ServiceDaemon;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// The daemon caches every record for as long as its sender asks. Past this many it is restarted.
const MAX_RECORDS_AND_TIMERS: i64 = 20_000;
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_secs(5);
const REPLY_TIMEOUT: Duration = Duration::from_secs(1);

/// Advertising or browsing.
pub(super) trait DaemonTask: Send + 'static {
    /// Called for every new daemon.
    fn start(&mut self, daemon: &ServiceDaemon) -> mdns_sd::Result<()>;

    /// Handles the daemon's events. Gives the time until the next poll, or `None` if it expects no events.
    fn poll(&mut self) -> Option<Duration> {
        None
    }

    fn fail(&mut self, problem: String);
}

/// Its thread stops soon after it is dropped.
#[derive(Debug)]
pub(super) struct Daemon {
    running: Option<(mpsc::Sender<()>, thread::JoinHandle<()>)>,
}

impl Daemon {
    pub fn start(task: impl DaemonTask) -> std::io::Result<Self> {
        let (running, stop) = mpsc::channel();
        let thread = thread::Builder::new().name("lan".into()).spawn(move || run(task, &stop))?;
        Ok(Self { running: Some((running, thread)) })
    }

    /// Returns once what was announced has been withdrawn.
    pub fn stop(&mut self) {
        if let Some((running, thread)) = self.running.take() {
            drop(running);
            let _ = thread.join();
        }
    }
}

fn run(mut task: impl DaemonTask, stop: &mpsc::Receiver<()>) {
    loop {
        let outcome = ServiceDaemon::new().and_then(|daemon| {
            let outcome = task.start(&daemon).map(|()| supervise(&daemon, &mut task, stop));
            if let Ok(stopped) = daemon.shutdown() {
                let _ = stopped.recv_timeout(REPLY_TIMEOUT);
            }
            outcome
        });
        if let Err(error) = outcome {
            task.fail(error.to_string());
        }
        if is_stopped_within(RETRY, stop) {
            return;
        }
    }
}

/// Runs until it is told to stop, or the daemon has died or grown too large.
fn supervise(daemon: &ServiceDaemon, task: &mut impl DaemonTask, stop: &mpsc::Receiver<()>) {
    let mut checked = Instant::now();
    while !is_stopped_within(task.poll().unwrap_or(CHECK_INTERVAL), stop) {
        if checked.elapsed() >= CHECK_INTERVAL {
            checked = Instant::now();
            if !is_healthy(daemon) {
                return;
            }
        }
    }
}

fn is_healthy(daemon: &ServiceDaemon) -> bool {
    let counters = daemon.get_metrics().ok().and_then(|answer| answer.recv_timeout(REPLY_TIMEOUT).ok());
    counters.is_some_and(|counters| {
        let held = counters.iter().filter(|(name, _)| name.starts_with("cached-") || *name == "timer");
        held.map(|(_, count)| count).sum::<i64>() <= MAX_RECORDS_AND_TIMERS
    })
}

fn is_stopped_within(wait: Duration, stop: &mpsc::Receiver<()>) -> bool {
    stop.recv_timeout(wait) != Err(RecvTimeoutError::Timeout)
}

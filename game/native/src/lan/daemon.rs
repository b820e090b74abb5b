//! Keeps an mDNS daemon running, and its memory bounded.

use mdns_sd::ServiceDaemon;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// The daemon caches whatever it hears, for as long as the sender likes. Past this it starts afresh.
const MAX_RECORDS_AND_TIMERS: i64 = 20_000;
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_secs(5);
const LONGEST_ANSWER: Duration = Duration::from_secs(1);

/// What a daemon is run for.
pub(super) trait Errand: Send + 'static {
    /// Called for every new daemon.
    fn begin(&mut self, daemon: &ServiceDaemon) -> mdns_sd::Result<()>;

    /// Takes in the news. Gives the time until it wants to again, if it expects any.
    fn listen(&mut self) -> Option<Duration> {
        None
    }

    fn fail(&mut self, problem: String);
}

/// It stops soon after it is dropped.
#[derive(Debug)]
pub(super) struct Daemon {
    running: Option<(mpsc::Sender<()>, thread::JoinHandle<()>)>,
}

impl Daemon {
    pub fn start(errand: impl Errand) -> std::io::Result<Self> {
        let (running, stop) = mpsc::channel();
        let thread = thread::Builder::new().name("lan".into()).spawn(move || run(errand, &stop))?;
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

fn run(mut errand: impl Errand, stop: &mpsc::Receiver<()>) {
    loop {
        let outcome = ServiceDaemon::new().and_then(|daemon| {
            let outcome = errand.begin(&daemon).map(|()| tend(&daemon, &mut errand, stop));
            if let Ok(stopped) = daemon.shutdown() {
                let _ = stopped.recv_timeout(LONGEST_ANSWER);
            }
            outcome
        });
        if let Err(error) = outcome {
            errand.fail(error.to_string());
        }
        if is_stopped_within(RETRY, stop) {
            return;
        }
    }
}

/// Until it is told to stop, or the daemon has died or grown too large.
fn tend(daemon: &ServiceDaemon, errand: &mut impl Errand, stop: &mpsc::Receiver<()>) {
    let mut checked = Instant::now();
    while !is_stopped_within(errand.listen().unwrap_or(CHECK_INTERVAL), stop) {
        if checked.elapsed() >= CHECK_INTERVAL {
            checked = Instant::now();
            if !is_sound(daemon) {
                return;
            }
        }
    }
}

fn is_sound(daemon: &ServiceDaemon) -> bool {
    let counters = daemon.get_metrics().ok().and_then(|answer| answer.recv_timeout(LONGEST_ANSWER).ok());
    counters.is_some_and(|counters| {
        let held = counters.iter().filter(|(name, _)| name.starts_with("cached-") || *name == "timer");
        held.map(|(_, count)| count).sum::<i64>() <= MAX_RECORDS_AND_TIMERS
    })
}

fn is_stopped_within(wait: Duration, stop: &mpsc::Receiver<()>) -> bool {
    stop.recv_timeout(wait) != Err(RecvTimeoutError::Timeout)
}

//! Stops the server when a drain's time is up.

use cinderkeep_quic::rooms::Control;
use cinderkeep_session::SHUT_DOWN;
use cinderkeep_sim::Cinderkeep;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

/// Dropping it cancels the stop.
pub struct DrainTimer {
    started: Instant,
    limit: Duration,
    _cancel: mpsc::Sender<()>,
}

impl DrainTimer {
    pub fn start(control: Control<Cinderkeep>, limit: Duration) -> io::Result<Self> {
        let (cancel, cancelled) = mpsc::channel();
        thread::Builder::new().name("drain".into()).spawn(move || {
            if cancelled.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                tracing::info!("stopping, since the drain's time is up");
                control.stop(SHUT_DOWN);
            }
        })?;
        Ok(Self { started: Instant::now(), limit, _cancel: cancel })
    }

    /// Counts down in whole seconds.
    pub fn time_left(&self) -> Duration {
        self.limit.saturating_sub(Duration::from_secs(self.started.elapsed().as_secs()))
    }
}

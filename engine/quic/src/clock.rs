//! The wall clock as the session layer takes it: the time since one origin for the whole process.

use std::sync::{Arc, LazyLock};
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};
use tokio::sync::Notify;

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(crate) fn origin() -> Instant {
    *ORIGIN
}

pub(crate) fn now() -> Duration {
    ORIGIN.elapsed()
}

pub(crate) fn time_of(instant: Instant) -> Duration {
    instant.saturating_duration_since(*ORIGIN)
}

/// With no deadline it never ends.
pub(crate) async fn sleep_until(deadline: Option<Duration>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until((*ORIGIN + deadline).into()).await,
        None => std::future::pending().await,
    }
}

/// Lets a task wait for a state machine's deadline or its waker, whichever comes first.
#[derive(Default)]
pub(crate) struct Wakeup(Notify);

impl Wakeup {
    pub fn new() -> (Arc<Self>, Waker) {
        let wakeup = Arc::<Self>::default();
        (wakeup.clone(), wakeup.into())
    }

    /// A wake since the last wait ends this one at once.
    pub async fn wait(&self, deadline: Option<Duration>) {
        tokio::select! {
            biased;
            () = sleep_until(deadline) => {}
            () = self.0.notified() => {}
        }
    }
}

impl Wake for Wakeup {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

//! Polls a state machine only when a real driver would, so that tests notice a missing wake-up or deadline.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Wake, Waker};
use std::time::Duration;

pub(super) struct PollSchedule {
    pub deadline: Option<Duration>,
    was_woken: Arc<WakeFlag>,
}

struct WakeFlag(AtomicBool);

impl Wake for WakeFlag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl PollSchedule {
    /// The first poll is due at once.
    pub fn new() -> Self {
        Self { deadline: None, was_woken: Arc::new(WakeFlag(true.into())) }
    }

    pub fn waker(&self) -> Waker {
        self.was_woken.clone().into()
    }

    pub fn is_due(&self, now: Duration) -> bool {
        self.was_woken.0.swap(false, Relaxed) || self.deadline.is_some_and(|deadline| deadline <= now)
    }
}

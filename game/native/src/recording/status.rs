//! Whether recording has stopped, and why.

use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

/// One recorder's state, which its tick and its writer both set. It logs each stop and each resumption once.
#[derive(Debug)]
pub(crate) struct RecorderStatus {
    dir: String,
    /// Names the room, whichever thread logs.
    span: tracing::Span,
    causes: Mutex<StopCauses>,
}

#[derive(Debug, Default)]
struct StopCauses {
    is_queue_full: bool,
    write_error: Option<String>,
}

impl StopCauses {
    fn first(&self) -> Option<&str> {
        self.write_error.as_deref().or(self.is_queue_full.then_some("the disk does not keep up"))
    }
}

impl RecorderStatus {
    pub(super) fn new(dir: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            dir: dir.display().to_string(),
            span: tracing::Span::current(),
            causes: Mutex::default(),
        })
    }

    pub(super) fn set_queue_full(&self, is_full: bool) {
        self.update(|causes| causes.is_queue_full = is_full);
    }

    pub(super) fn set_write_error(&self, error: Option<String>) {
        self.update(|causes| causes.write_error = error);
    }

    pub(super) fn stop_cause(&self) -> Option<String> {
        self.causes.lock().first().map(String::from)
    }

    fn update(&self, change: impl FnOnce(&mut StopCauses)) {
        let (mut causes, _room) = (self.causes.lock(), self.span.enter());
        let was_stopped = causes.first().is_some();
        change(&mut causes);
        match (was_stopped, causes.first()) {
            (false, Some(cause)) => tracing::warn!(folder = self.dir, "recording has stopped: {cause}"),
            (true, None) => tracing::info!(folder = self.dir, "recording has resumed"),
            _ => {}
        }
    }
}

/// Tells which rooms' recordings have stopped. Clones share their state, and reading never waits for a disk.
#[derive(Clone, Debug, Default)]
pub struct RecordingMonitor(Arc<Mutex<BTreeMap<String, Weak<RecorderStatus>>>>);

impl RecordingMonitor {
    pub(crate) fn add(&self, room: &str, status: &Arc<RecorderStatus>) {
        let mut rooms = self.0.lock();
        rooms.retain(|_, status| status.strong_count() > 0);
        rooms.insert(room.into(), Arc::downgrade(status));
    }

    /// Each such room's name, with the cause. A room that has closed is not among them.
    pub fn stopped(&self) -> BTreeMap<String, String> {
        let rooms = self.0.lock();
        let cause = |status: &Weak<RecorderStatus>| status.upgrade()?.stop_cause();
        rooms.iter().filter_map(|(room, status)| cause(status).map(|cause| (room.clone(), cause))).collect()
    }
}

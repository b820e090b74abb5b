//! Spreads the rooms that are awake over the cores.

use parking_lot::Mutex;
use std::num::NonZeroUsize;
use std::sync::{Arc, mpsc};
use std::{io, thread};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::oneshot;

/// The first is the network's own, so a lone room's packets never change threads. Another is
/// started only when all have a room.
pub(super) struct RoomThreads {
    most: NonZeroUsize,
    started: Mutex<Vec<Thread>>,
}

struct Thread {
    runtime: Handle,
    /// Each room on the thread holds a clone.
    rooms: Arc<()>,
    _ends_on_drop: Option<oneshot::Sender<()>>,
}

impl Thread {
    fn start(number: usize) -> io::Result<Self> {
        let ((runtime_sender, runtime_receiver), (ends_on_drop, dropped)) =
            (mpsc::channel::<Runtime>(), oneshot::channel());
        // The thread comes first. If that failed second, the unused runtime would be dropped inside another, which panics.
        thread::Builder::new()
            .name(format!("rooms-{number}"))
            .spawn(move || runtime_receiver.recv().map(|runtime| runtime.block_on(dropped)))?;
        let runtime = Builder::new_current_thread().enable_time().build()?;
        let handle = runtime.handle().clone();
        let _ = runtime_sender.send(runtime);
        Ok(Self { runtime: handle, rooms: Arc::default(), _ends_on_drop: Some(ends_on_drop) })
    }

    fn rooms(&self) -> usize {
        Arc::strong_count(&self.rooms) - 1
    }
}

impl RoomThreads {
    /// Call it inside the network's runtime. With `None` there is up to one for each core.
    pub fn new(most: Option<NonZeroUsize>) -> Self {
        let most = most.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let own = Thread { runtime: Handle::current(), rooms: Arc::default(), _ends_on_drop: None };
        Self { most, started: Mutex::new(vec![own]) }
    }

    /// Runs a room on the thread that has the fewest.
    pub async fn run<T: Send + 'static>(&self, room: impl Future<Output = T> + Send + 'static) -> Option<T> {
        let (runtime, _counted) = self.choose();
        runtime.spawn(room).await.ok()
    }

    fn choose(&self) -> (Handle, Arc<()>) {
        let mut started = self.started.lock();
        if started.len() < self.most.get() && started.iter().all(|it| it.rooms() > 0) {
            match Thread::start(started.len()) {
                Ok(thread) => started.push(thread),
                Err(error) => tracing::warn!(%error, "cannot start another thread for rooms"),
            }
        }
        // Among busy ones the network's comes last, since it has work of its own.
        let idle = started.iter().find(|it| it.rooms() == 0);
        let chosen = idle.or(started.iter().rev().min_by_key(|it| it.rooms())).unwrap_or(&started[0]);
        (chosen.runtime.clone(), chosen.rooms.clone())
    }
}

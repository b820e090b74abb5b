//! Spreads the rooms that are awake over the cores.

use cinderkeep_engine::internal::Workers;
use parking_lot::Mutex;
use std::num::NonZeroUsize;
use std::sync::{Arc, mpsc};
use std::{io, thread};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{Semaphore, oneshot};

/// The first is the network's own, so a lone room's packets never change threads. Another is
/// started only when all have a room.
pub(super) struct RoomThreads {
    most: NonZeroUsize,
    started: Mutex<Vec<Thread>>,
    /// How many more rooms may have a pool. On a saturated machine every room looks heavy.
    heavy_rooms: Semaphore,
}

/// Each thread repeats some of the encoding, so more would gain little.
const MAX_THREADS_PER_ROOM: usize = 8;

/// The pool that the calling thread belongs to. A job that no other thread has begun is taken back, so a tick does not
/// wait for a thread that has no core.
struct CurrentThreadPool;

impl Workers for CurrentThreadPool {
    fn threads(&self) -> usize {
        rayon_core::current_thread_index().map_or(1, |_| rayon_core::current_num_threads())
    }

    fn run(&self, job: &(dyn Fn() + Sync)) {
        match self.threads() {
            1 => job(),
            threads => rayon_core::scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| job()));
                job();
            }),
        }
    }
}

struct Thread {
    runtime: Handle,
    /// Each room on the thread holds a clone.
    rooms: Arc<()>,
    _ends_on_drop: Option<oneshot::Sender<()>>,
}

impl Thread {
    fn start(number: usize) -> io::Result<Self> {
        Self::start_with(|main| thread::Builder::new().name(format!("rooms-{number}")).spawn(main).map(drop))
    }

    /// The pool ends with the thread.
    fn start_in_pool(threads: usize) -> io::Result<Self> {
        let pool = rayon_core::ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(|number| format!("heavy-room-{number}"));
        Self::start_with(|main| pool.build().map(|pool| pool.spawn(main)).map_err(io::Error::other))
    }

    fn start_with(spawn: impl FnOnce(Box<dyn FnOnce() + Send>) -> io::Result<()>) -> io::Result<Self> {
        let ((runtime_sender, runtime_receiver), (ends_on_drop, dropped)) =
            (mpsc::channel::<Runtime>(), oneshot::channel());
        // The thread comes first. If that failed second, the unused runtime would be dropped inside another, which panics.
        spawn(Box::new(move || _ = runtime_receiver.recv().map(|runtime| runtime.block_on(dropped))))?;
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
        let allows_one_thread = most == Some(NonZeroUsize::MIN);
        let most = most.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let own = Thread { runtime: Handle::current(), rooms: Arc::default(), _ends_on_drop: None };
        Self {
            most,
            started: Mutex::new(vec![own]),
            heavy_rooms: Semaphore::new(if allows_one_thread {
                0
            } else {
                most.get().min(Semaphore::MAX_PERMITS)
            }),
        }
    }

    /// They help only a room that is [run](Self::run) as heavy.
    pub fn workers() -> Arc<dyn Workers> {
        Arc::new(CurrentThreadPool)
    }

    /// Runs a room on the thread that has the fewest. A heavy one gets a pool of its own, even if there are then more
    /// threads than cores: the system runs the other rooms' short ticks in the middle of its long ones.
    pub async fn run<T: Send + 'static>(
        &self,
        is_heavy: bool,
        room: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        if is_heavy && let Ok(permit) = self.heavy_rooms.try_acquire() {
            match Thread::start_in_pool(self.most.get().min(MAX_THREADS_PER_ROOM)) {
                Ok(thread) => return thread.runtime.spawn(room).await.ok(),
                Err(error) => {
                    tracing::warn!(%error, "cannot start threads for a heavy room");
                    // Or the room would ask again at every tick.
                    permit.forget();
                }
            }
        }
        let (runtime, _counted) = self.choose();
        runtime.spawn(room).await.ok()
    }

    /// Whether the room that calls it should be [run](Self::run) anew: out of its pool, or in one that has become free.
    pub fn should_move(&self, is_heavy: bool) -> bool {
        match rayon_core::current_thread_index() {
            Some(_) => !is_heavy,
            None => is_heavy && self.heavy_rooms.available_permits() > 0,
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_heavy_room_without_a_pool_moves_once_one_is_free_and_leaves_it_when_light() {
        let threads = Arc::new(RoomThreads::new(NonZeroUsize::new(2)));
        let moves_if_light_and_if_heavy = || {
            let within = threads.clone();
            threads.run(true, async move { [false, true].map(|is_heavy| within.should_move(is_heavy)) })
        };
        let other_rooms = threads.heavy_rooms.acquire_many(2).await.unwrap();
        assert_eq!(moves_if_light_and_if_heavy().await, Some([false, false]));
        drop(other_rooms);
        assert!(threads.should_move(true));
        assert_eq!(moves_if_light_and_if_heavy().await, Some([true, false]));
    }
}

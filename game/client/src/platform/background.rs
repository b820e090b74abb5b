//! Runs blocking work (disk, locks, network) on other threads, so that no frame waits for it.
//!
//! A browser has neither such work nor threads, so there it runs at once.

use super::system::{enqueue, spawn};
use std::ops::{Deref, DerefMut};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Work on a thread of its own. Dropping it abandons the result.
pub struct BackgroundTask<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> BackgroundTask<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        spawn(move || _ = sender.send(work()));
        Self(result)
    }

    /// Returns the result if it is ready, and only once.
    pub fn poll(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// As [`Self::poll`], but it waits up to `time`, and tells of work that has panicked.
    pub fn wait_for(&self, time: Duration) -> Result<T, RecvTimeoutError> {
        // The second call reads the standard clock, which a browser lacks. There the first always has the result.
        self.0.try_recv().or_else(|_| self.0.recv_timeout(time))
    }

    /// `None` if it was taken already, or the work panicked.
    pub fn wait(self) -> Option<T> {
        self.0.recv().ok()
    }
}

/// A value whose `drop` may wait, as a connection's does for the server. All are dropped on one thread, in order.
pub struct DeferredDrop<T: Send + 'static>(Option<T>);

impl<T: Send> From<T> for DeferredDrop<T> {
    fn from(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T: Send> Deref for DeferredDrop<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only drop takes it")
    }
}

impl<T: Send> DerefMut for DeferredDrop<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("only drop takes it")
    }
}

impl<T: Send> Drop for DeferredDrop<T> {
    fn drop(&mut self) {
        let value = self.0.take();
        enqueue(Box::new(move || drop(value)));
    }
}

/// Waits until the deferred drops so far are done: goodbyes sent, ports free and replays complete.
pub fn finish_drops() {
    let (done, wait) = mpsc::channel::<()>();
    enqueue(Box::new(move || drop(done)));
    let _ = wait.recv();
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its drop blocks until it receives a number, and then sends that on.
    struct Slow(mpsc::Receiver<u8>, mpsc::Sender<u8>);

    impl Drop for Slow {
        fn drop(&mut self) {
            self.1.send(self.0.recv().unwrap()).unwrap();
        }
    }

    #[test]
    fn deferred_drops_do_not_block_keep_their_order_and_can_be_waited_for() {
        let (log, dropped) = mpsc::channel();
        let releases = [(); 2].map(|()| {
            let (release, released) = mpsc::channel();
            drop(DeferredDrop::from(Slow(released, log.clone())));
            release
        });
        [1, 0].into_iter().for_each(|index| releases[usize::from(index)].send(index).unwrap());
        finish_drops();
        assert_eq!(Vec::from_iter(dropped.try_iter()), [0, 1]);
    }
}

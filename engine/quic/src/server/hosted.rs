//! The handle of a server on a thread of its own.

use super::error::ListenError;
use std::{net::SocketAddr, thread::JoinHandle};
use tokio::sync::oneshot::Sender;

type Thread = JoinHandle<Result<(), ListenError>>;

/// A server that runs on its own thread. Dropping it tells the clients and frees the port.
#[derive(Debug)]
#[must_use = "dropping it stops the server"]
pub struct Hosted {
    address: SocketAddr,
    running: Option<(Sender<String>, Thread)>,
}

impl Hosted {
    pub(super) fn new(address: SocketAddr, stopper: Sender<String>, thread: Thread) -> Self {
        Self { address, running: Some((stopper, thread)) }
    }

    /// The bound address.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// False once the server has failed. [`Self::stop`] then says why.
    pub fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Tells the clients `reason`, and waits until the port is free.
    ///
    /// # Errors
    /// If the socket had failed, or the game's rules had panicked.
    pub fn stop(mut self, reason: &str) -> Result<(), ListenError> {
        self.end(reason)
    }

    fn end(&mut self, reason: &str) -> Result<(), ListenError> {
        let Some((stopper, thread)) = self.running.take() else { return Ok(()) };
        let _ = stopper.send(reason.to_owned());
        thread.join().unwrap_or(Err(ListenError::MatchFailed))
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        // A failure has been logged, and the clients have been told.
        let _ = self.end("the host ended the match");
    }
}

//! What the accept loop of each transport needs of the session layer.

use crate::clock;
use cinderkeep_session::{
    AccessControl, ConnectionPermit, JoinProgress, JoiningClient, PendingJoin, ServerStatus, Transport,
};
use std::{sync::Arc, time::Duration};
use tokio::sync::mpsc;

/// It works from any thread.
#[derive(Clone)]
pub(crate) struct SessionHandle {
    pub access: AccessControl,
    pub status: Arc<dyn Fn() -> Arc<ServerStatus> + Send + Sync>,
    /// The limit on connections bounds it.
    pub to_router: mpsc::UnboundedSender<JoiningClient>,
}

impl SessionHandle {
    /// Waits for the client's hello, and gives it to the router. `readable` waits for `transport` to receive something.
    pub async fn join<F: Future<Output = ()>>(
        &self,
        transport: impl Transport + Send + 'static,
        permit: ConnectionPermit,
        deadline: Duration,
        readable: impl Fn() -> F,
    ) {
        let mut pending = PendingJoin::new(transport, permit, deadline, clock::now());
        loop {
            pending = match pending.poll(clock::now()) {
                JoinProgress::Waiting(pending) => pending,
                JoinProgress::Ready(client) => return drop(self.to_router.send(client)),
                JoinProgress::Ended => return,
            };
            tokio::select! {
                () = readable() => {}
                () = clock::sleep_until(Some(deadline)) => {}
            }
        }
    }

    /// When a connection that begins now must have sent its hello.
    pub fn handshake_deadline(&self) -> Duration {
        clock::now() + Duration::from_secs(self.access.limits().handshake_seconds.into())
    }
}

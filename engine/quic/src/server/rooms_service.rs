//! A game's rooms as a [`Service`].

use crate::service::{Admitted, Service};
use crate::{clock, network::Connection, requests::query};
use cinderkeep_directory::Code;
use cinderkeep_session::{
    AccessControl, JoinProgress, JoiningClient, PendingJoin, Refusal, ServerStatus, Transport,
};
use serde_json::{Value, json};
use std::{net::IpAddr, sync::Arc};
use tokio::sync::mpsc;

#[derive(Clone)]
pub(crate) struct RoomsService {
    pub access: AccessControl,
    pub status: Arc<dyn Fn() -> Arc<ServerStatus> + Send + Sync>,
    /// The limit on connections bounds it.
    pub to_router: mpsc::UnboundedSender<JoiningClient>,
}

impl Service for RoomsService {
    fn access(&self) -> &AccessControl {
        &self.access
    }

    async fn describe(&self, _: Option<Code>, _: IpAddr) -> Result<Value, Refusal> {
        let status = (self.status)();
        Ok(json!({ "name": status.name, "build": status.build, "needs_password": status.needs_password }))
    }

    async fn answer(&self, connection: &Connection, _: IpAddr) -> Result<(), Refusal> {
        query::answer(connection, &*self.status).await
    }

    /// Waits for the client's hello, and gives it to the router.
    async fn join<F: Future<Output = ()> + Send>(
        &self,
        client: Admitted<impl Transport + Send + 'static, impl Fn() -> F + Send + Sync + 'static>,
    ) {
        let Admitted { transport, readable, permit, deadline, .. } = client;
        let mut pending =
            PendingJoin::new(transport, permit, crate::random::secret(), deadline, clock::now());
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
}

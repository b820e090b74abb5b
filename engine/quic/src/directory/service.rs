//! A directory as a [`Service`]: what it tells pages, its list, and its gateway for browsers.

use super::{gateway, relay::Relay};
use crate::service::{Admitted, Service};
use crate::{clock, network::Connection, requests::list};
use cinderkeep_directory::{self as directory, ClientKind, Code, ListQuery, RelayedClient};
use cinderkeep_engine::Packet;
use cinderkeep_session::{AccessControl, Refusal, RefusalKind, Transport, TransportKind};
use serde_json::{Value, json};
use std::{net::IpAddr, sync::Arc};
use tokio::sync::watch;

pub(super) const STOPPED: &str = "the directory has stopped";

#[derive(Clone)]
pub(super) struct DirectoryService {
    pub access: AccessControl,
    pub relay: Arc<Relay>,
    /// Each browser's gateway holds a receiver.
    pub is_stopping: watch::Sender<bool>,
}

impl Service for DirectoryService {
    const VALIDATES_EVERY_ADDRESS: bool = true;

    fn access(&self) -> &AccessControl {
        &self.access
    }

    /// Under a code are the same files as at the root.
    fn split_path(path: &str) -> (Option<Code>, &str) {
        let inside = path.strip_prefix('/').unwrap_or(path);
        let (first, rest) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
        match first.parse() {
            Ok(code) => (Some(code), if rest.is_empty() { "/" } else { rest }),
            Err(_) => (None, path),
        }
    }

    async fn describe(&self, code: Option<Code>, ip: IpAddr) -> Result<Value, Refusal> {
        let Some(code) = code else { return Ok(json!({ "is_directory": true })) };
        let server = self.relay.directory.lock().look_up(code, ip, clock::now()).map_err(explain)?;
        let listing = &server.listing;
        let host = json!({ "code": code, "key": server.identity.key, "fingerprint": server.fingerprint() });
        Ok(
            json!({ "name": listing.name, "build": listing.build, "needs_password": listing.needs_password, "host": host }),
        )
    }

    async fn list(&self, query: ListQuery, base: String, ip: IpAddr) -> Result<Option<String>, Refusal> {
        let servers = self.relay.directory.lock().list(ip, clock::now()).map_err(explain)?;
        // A search takes milliseconds, for which relayed packets must not wait.
        Ok(tokio::task::spawn_blocking(move || query.run(&servers, &base).to_json()).await.ok())
    }

    async fn answer(&self, connection: &Connection, ip: IpAddr) -> Result<(), Refusal> {
        let json =
            self.list(list::read_query(connection).await?, String::new(), ip).await?.unwrap_or_default();
        self.access.check_download(ip, json.len(), clock::now())?;
        connection.reply(json.into()).await;
        Ok(())
    }

    async fn join<F: Future<Output = ()> + Send>(
        &self,
        client: Admitted<impl Transport + Send + 'static, impl Fn() -> F + Send + Sync + 'static>,
    ) {
        let Admitted { mut transport, readable, permit, code, .. } = client;
        let Some(code) = code else { return transport.abort("this is a directory: open a host's link") };
        let kind = if transport.kind() == TransportKind::WebSocket {
            ClientKind::WebSocket
        } else {
            ClientKind::WebTransport
        };
        let (relay, mut is_stopping) = (self.relay.clone(), self.is_stopping.subscribe());
        tokio::spawn(async move {
            let client = RelayedClient { address: permit.address(), kind };
            let last = tokio::select! {
                last = gateway::run(&relay, (code, client), &mut transport, readable) => last,
                _ = is_stopping.wait_for(|it| *it) => Packet::Lost(STOPPED.into()),
            };
            transport.send(last);
            transport.flush();
            drop(permit);
        });
    }
}

fn explain(refusal: directory::Refusal) -> Refusal {
    let is_rate = matches!(refusal, directory::Refusal::LookupRate | directory::Refusal::ListRate);
    (if is_rate { RefusalKind::QueryRate } else { RefusalKind::NotJoined })
        .because(format!("the directory {refusal}"))
}

//! Real connections on loopback, for this crate's tests.

use crate::server::{self, Network};
use crate::trust::PinVerifier;
use crate::wire::{Purpose, settings};
use bytes::Bytes;
use cinderkeep_engine::{Game, Schedule, Schema, Server, ServerConfig};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, Endpoint, TokioRuntime};
use std::net::{SocketAddr, UdpSocket};
use std::{sync::Arc, time::Duration};

/// Only stops a broken test.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A game with no rules, whose attachment is these bytes.
pub struct Parcel(pub Bytes);

impl Parcel {
    pub fn server(attachment: Bytes) -> Server<Self> {
        Server::new(Self(attachment), ServerConfig::default()).unwrap()
    }
}

impl Game for Parcel {
    const NAME: &'static str = "parcel";
    type Input = ();
    type Setup = ();

    fn schema(_: &mut Schema) {}

    fn schedule() -> Schedule<Self> {
        Schedule::new()
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Err("the parcel is missing".into())
    }

    fn attachment(&self) -> Option<Bytes> {
        Some(self.0.clone())
    }

    fn from_setup_and_attachment((): (), attachment: Bytes) -> Result<Self, String> {
        Ok(Self(attachment))
    }
}

pub fn server_config(tls: Arc<QuicServerConfig>) -> quinn::ServerConfig {
    let mut config = quinn::ServerConfig::with_crypto(tls);
    config.transport_config(settings::server_transport());
    config
}

pub fn server(tls: Arc<QuicServerConfig>) -> Endpoint {
    Endpoint::new(settings::server_endpoint(), Some(server_config(tls)), socket(), Arc::new(TokioRuntime))
        .unwrap()
}

pub fn socket() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").unwrap()
}

/// The real server's end, which is driven until the test's runtime ends.
pub fn network() -> (Network, SocketAddr) {
    let socket = socket();
    let address = socket.local_addr().unwrap();
    let network = Network::new(socket, server_config(crate::Identity::ephemeral().unwrap().tls)).unwrap();
    tokio::spawn(network.clone().drive());
    (network, address)
}

pub async fn accept(network: &Network) -> server::Connection {
    let connection = network.accept(network.next_incoming().await).unwrap();
    connection.established().await.unwrap();
    connection
}

pub async fn connect(address: SocketAddr) -> Connection {
    let client = Endpoint::new(settings::client_endpoint(), None, socket(), Arc::new(TokioRuntime)).unwrap();
    connect_from(client, address).await
}

pub async fn connect_from(client: Endpoint, address: SocketAddr) -> Connection {
    let mut config = quinn::ClientConfig::new(Arc::new(PinVerifier::new(None).tls(Purpose::Play).unwrap()));
    config.transport_config(settings::client_transport());
    client.connect_with(config, address, settings::SERVER_NAME).unwrap().await.unwrap()
}

//! Real connections on loopback, for this crate's tests.

use crate::network::{self, Network};
use crate::trust::PinVerifier;
use crate::wire::{Purpose, settings};
use crate::{Identity, Listener};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, Endpoint, TokioRuntime};
use std::net::{SocketAddr, UdpSocket};
use std::{sync::Arc, time::Duration};

/// Only stops a broken test.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn listener() -> Listener {
    Listener::bind(([127, 0, 0, 1], 0).into(), &Identity::ephemeral().unwrap()).unwrap()
}

pub fn server(tls: Arc<QuicServerConfig>) -> Endpoint {
    Endpoint::new(settings::server_endpoint(), Some(settings::server(tls)), socket(), Arc::new(TokioRuntime))
        .unwrap()
}

pub fn socket() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").unwrap()
}

/// The real server's end, which is driven until the test's runtime ends.
pub fn network() -> (Network, SocketAddr) {
    let socket = socket();
    let address = socket.local_addr().unwrap();
    let network = Network::new(socket, settings::server(Identity::ephemeral().unwrap().tls)).unwrap();
    tokio::spawn(network.clone().drive());
    (network, address)
}

pub async fn accept(network: &Network) -> network::Connection {
    let connection = network::Connection::accept(network, network.next_incoming().await).unwrap();
    connection.established().await.unwrap();
    connection
}

pub async fn connect(address: SocketAddr) -> Connection {
    let client = Endpoint::new(settings::client_endpoint(), None, socket(), Arc::new(TokioRuntime)).unwrap();
    connect_from(client, address).await
}

pub async fn connect_from(client: Endpoint, address: SocketAddr) -> Connection {
    let config = PinVerifier::new(None).quic_config(Purpose::Play).unwrap();
    client.connect_with(config, address, settings::SERVER_NAME).unwrap().await.unwrap()
}

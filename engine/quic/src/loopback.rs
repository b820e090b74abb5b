//! Real connections on loopback, for this crate's tests.

use crate::trust::PinVerifier;
use crate::wire::{Purpose, settings};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, Endpoint, TokioRuntime};
use std::{net::UdpSocket, sync::Arc, time::Duration};

/// Only stops a broken test.
pub const PATIENCE: Duration = Duration::from_secs(60);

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

/// The client's and the server's end of one connection.
pub async fn pair() -> (Connection, Connection) {
    let server = server(crate::Identity::ephemeral().unwrap().tls);
    let client = Endpoint::new(settings::client_endpoint(), None, socket(), Arc::new(TokioRuntime)).unwrap();
    let mut config = quinn::ClientConfig::new(Arc::new(PinVerifier::new(None).tls(Purpose::Play).unwrap()));
    config.transport_config(settings::client_transport());
    let connecting =
        client.connect_with(config, server.local_addr().unwrap(), settings::SERVER_NAME).unwrap();
    tokio::try_join!(connecting, async { server.accept().await.unwrap().await }).unwrap()
}

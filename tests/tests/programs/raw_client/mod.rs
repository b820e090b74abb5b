//! A client that speaks QUIC, and as much of the game's protocol as a test wants.

mod any_server;

use cinderkeep_engine::{Client, JoinRequest, Packet, Random};
use cinderkeep_session::{Destination, framing::Deframer, greeting};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::PATIENCE;
use quinn::{Connecting, Connection, ConnectionError, Endpoint, RecvStream, SendStream, TransportConfig};
use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub type Fallible<T> = Result<T, Box<dyn Error>>;

/// Starts a handshake from `127.0.0.from`.
pub fn dial(server: SocketAddr, from: u8, transport: TransportConfig) -> (Endpoint, Connecting) {
    dial_with_alpn(b"cinderkeep/1", server, from, transport)
}

pub fn dial_with_alpn(
    alpn: &[u8],
    server: SocketAddr,
    from: u8,
    transport: TransportConfig,
) -> (Endpoint, Connecting) {
    assert!(server.ip().is_loopback());
    #[allow(deprecated, reason = "the build has one provider, which is all that this needs")]
    let mut tls = rustls::ClientConfig::builder()
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(any_server::AnyServer))
        .with_no_client_auth();
    tls.alpn_protocols = vec![alpn.into()];
    let tls = quinn::crypto::rustls::QuicClientConfig::try_from(tls).unwrap();
    let mut config = quinn::ClientConfig::new(Arc::new(tls));
    config.transport_config(Arc::new(transport));
    let endpoint = Endpoint::client((Ipv4Addr::new(127, 0, 0, from), 0).into()).unwrap();
    let connecting = endpoint.connect_with(config, server, "test").unwrap();
    (endpoint, connecting)
}

/// The packet that starts a handshake, from a client that is gone.
pub async fn first_packet(transport: TransportConfig) -> Vec<u8> {
    let (catcher, mut packet) = (tokio::net::UdpSocket::bind("127.0.0.1:0").await.unwrap(), vec![0; 2048]);
    let _client = dial(catcher.local_addr().unwrap(), 1, transport);
    let length = catcher.recv(&mut packet).await.unwrap();
    packet[..length].into()
}

pub struct RawClient {
    pub endpoint: Endpoint,
    pub connection: Connection,
    pub send: SendStream,
    pub receive: RecvStream,
}

impl RawClient {
    pub async fn open(
        server: SocketAddr,
        from: u8,
        transport: TransportConfig,
    ) -> Result<Self, ConnectionError> {
        let (endpoint, connecting) = dial(server, from, transport);
        let connection = connecting.await?;
        let (send, receive) = connection.open_bi().await?;
        Ok(Self { endpoint, connection, send, receive })
    }

    pub async fn connect(server: SocketAddr) -> Self {
        Self::open(server, 1, TransportConfig::default()).await.unwrap()
    }

    pub async fn join(server: SocketAddr, name: &str) -> Self {
        Self::join_from(server, 1, JoinRequest::new(name)).await.unwrap()
    }

    /// Says a proper hello and waits for the start of the welcome, or gives the reason for a refusal.
    pub async fn join_from(server: SocketAddr, from: u8, request: JoinRequest) -> Result<Self, String> {
        Self::open(server, from, TransportConfig::default())
            .await
            .map_err(close_reason)?
            .ask_to_join(request)
            .await
    }

    pub async fn ask_to_join(mut self, request: JoinRequest) -> Result<Self, String> {
        let _ = self.send.write_all(&hello(request)).await;
        match self.receive.read_exact(&mut [0; 4]).await {
            Ok(()) => Ok(self),
            Err(_) => Err(self.closed_for().await),
        }
    }

    pub async fn send_message(&mut self, message: &[u8]) {
        self.send.write_all(&framed(message)).await.unwrap();
    }

    /// Joins and plays as a real client does, until `is_done`.
    pub async fn play_until(
        &mut self,
        is_done: impl Fn(&Client<Cinderkeep>) -> bool,
    ) -> Fallible<Client<Cinderkeep>> {
        let (mut client, mut stream, start) =
            (Client::new(JoinRequest::new("Raw")), Deframer::default(), Instant::now());
        self.send.write_all(&framed(&greeting::encode(&Destination::Any))).await?;
        loop {
            assert!(start.elapsed() < PATIENCE, "the client is stuck as {:?}", client.status());
            client.frame(start.elapsed(), &Input::default());
            while let Some(packet) = client.poll_transmit() {
                match packet {
                    Packet::Datagram(bytes) => self.connection.send_datagram(bytes)?,
                    Packet::Message(bytes) => self.send.write_all(&framed(&bytes)).await?,
                    last => panic!("the client gave up: {last:?}"),
                }
            }
            if is_done(&client) {
                return Ok(client);
            }
            tokio::select! {
                biased;
                chunk = self.receive.read_chunk(usize::MAX, true) => stream.push(&chunk?.ok_or("no stream")?.bytes),
                bytes = self.connection.read_datagram() => client.handle(start.elapsed(), Packet::Datagram(bytes?)),
                () = tokio::time::sleep(Duration::from_millis(10)) => {}
            }
            while let Some(message) = stream.pop()? {
                if greeting::decode_reply(&message).is_none() {
                    client.handle(start.elapsed(), Packet::Message(message));
                }
            }
        }
    }

    pub async fn closed_for(&self) -> String {
        close_reason(tokio::time::timeout(PATIENCE, self.connection.closed()).await.unwrap())
    }
}

#[track_caller]
fn close_reason(error: ConnectionError) -> String {
    match error {
        ConnectionError::ApplicationClosed(close) => String::from_utf8_lossy(&close.reason).into(),
        other => panic!("the server gave no reason: {other}"),
    }
}

pub fn framed(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_be_bytes(), message].concat()
}

/// The greeting and the hello, as they go on the stream.
pub fn hello(request: JoinRequest) -> Vec<u8> {
    match Client::<Cinderkeep>::new(request).poll_transmit() {
        Some(Packet::Message(hello)) => {
            [framed(&greeting::encode(&Destination::Any)), framed(&hello)].concat()
        }
        _ => panic!("a client starts with a message"),
    }
}

pub fn noise(random: &mut Random, max_bytes: u64) -> Vec<u8> {
    (0..random.bits() % (max_bytes + 1)).map(|_| random.bits() as u8).collect()
}

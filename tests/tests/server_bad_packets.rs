//! A client that speaks QUIC but not the game's protocol costs an honest player nothing.

use cinderkeep_engine::{Client, JoinRequest, Packet, Random};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::{PATIENCE, Player, ServerProcess};
use quinn::{Connection, ConnectionError, Endpoint, RecvStream, SendStream};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, Error, SignatureScheme};
use std::{net::UdpSocket, sync::Arc, time::Duration};

#[derive(Debug)]
struct AnyServer;

impl ServerCertVerifier for AnyServer {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ECDSA_NISTP256_SHA256]
    }
}

struct RawClient {
    connection: Connection,
    send: SendStream,
    receive: RecvStream,
}

impl RawClient {
    async fn connect(server: &ServerProcess) -> Self {
        #[allow(deprecated, reason = "the build has one provider, which is all that this needs")]
        let mut tls = rustls::ClientConfig::builder()
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(AnyServer))
            .with_no_client_auth();
        tls.alpn_protocols = vec![b"cinderkeep/1".into()];
        let tls = quinn::crypto::rustls::QuicClientConfig::try_from(tls).unwrap();
        let endpoint = Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
        let connecting =
            endpoint.connect_with(quinn::ClientConfig::new(Arc::new(tls)), server.address(), "test");
        let connection = connecting.unwrap().await.unwrap();
        let (send, receive) = connection.open_bi().await.unwrap();
        Self { connection, send, receive }
    }

    /// Says a proper hello, and waits for the start of the welcome.
    async fn join(server: &ServerProcess, name: &str) -> Self {
        let mut client = Self::connect(server).await;
        let Some(Packet::Message(hello)) = Client::<Cinderkeep>::new(JoinRequest::new(name)).poll_transmit()
        else {
            panic!("a client starts with a message");
        };
        client.send_message(&hello).await;
        client.receive.read_exact(&mut [0; 4]).await.unwrap();
        client
    }

    async fn send_message(&mut self, message: &[u8]) {
        self.send.write_all(&[&(message.len() as u32).to_be_bytes(), message].concat()).await.unwrap();
    }

    async fn closed_for(&self) -> String {
        match tokio::time::timeout(PATIENCE, self.connection.closed()).await.unwrap() {
            ConnectionError::ApplicationClosed(close) => String::from_utf8_lossy(&close.reason).into(),
            other => panic!("the server gave no reason: {other}"),
        }
    }
}

fn noise(random: &mut Random, max_bytes: u64) -> Vec<u8> {
    (0..random.bits() % (max_bytes + 1)).map(|_| random.bits() as u8).collect()
}

/// Ada plays on, alone, and a newcomer still gets in.
fn assert_unharmed(server: &ServerProcess, mut ada: Player) {
    let _bo = Player::join(server.address(), "Bo");
    ada.see_players(&["Ada", "Bo"]);
    let tick = ada.play_until("a frame", &Input::default(), |scene| Some(scene.tick()));
    ada.play_until("more ticks", &Input::default(), |scene| (scene.tick() > tick + 30).then_some(()));
    assert!(!server.log().contains("panicked"));
}

#[tokio::test]
async fn malformed_streams_end_only_their_own_connection() {
    let server = ServerProcess::start(&[]);
    let ada = Player::join(server.address(), "Ada");
    let mut random = Random::new(1);

    let mut huge = RawClient::connect(&server).await;
    huge.send.write_all(&u32::MAX.to_be_bytes()).await.unwrap();
    assert!(huge.closed_for().await.contains("over the limit"));

    let mut cut_short = RawClient::join(&server, "Cut").await;
    cut_short.send.write_all(&[0, 0, 0, 9, 1]).await.unwrap();
    cut_short.send.finish().unwrap();
    assert!(cut_short.closed_for().await.contains("stream was ended"));

    for _ in 0..20 {
        let mut no_hello = RawClient::connect(&server).await;
        no_hello.send_message(&noise(&mut random, 200)).await;
        no_hello.closed_for().await;
    }
    assert_unharmed(&server, ada);
}

#[tokio::test]
async fn clients_that_never_finish_their_hello_are_closed_and_keep_nobody_out() {
    let server = ServerProcess::start(&["--max-players", "1"]);
    // Enough that the later ones, and the player, must prove their addresses.
    let mut stalled = Vec::new();
    for _ in 0..24 {
        stalled.push(RawClient::connect(&server).await);
    }
    stalled[0].send.write_all(&[0, 0]).await.unwrap();
    let address = server.address();
    tokio::task::spawn_blocking(move || drop(Player::join(address, "Ada"))).await.unwrap();
    for client in &stalled {
        assert!(!client.closed_for().await.is_empty());
    }
}

#[tokio::test]
async fn malformed_datagrams_do_not_affect_another_player() {
    let server = ServerProcess::start(&[]);
    let ada = Player::join(server.address(), "Ada");
    let mut random = Random::new(2);
    let not_quic = UdpSocket::bind("127.0.0.1:0").unwrap();
    for max_bytes in [4, 40, 1100].repeat(3) {
        let client = RawClient::join(&server, "Noise").await;
        for _ in 0..100 {
            let _ = client.connection.send_datagram(noise(&mut random, max_bytes).into());
            not_quic.send_to(&noise(&mut random, 1400), server.address()).unwrap();
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        client.connection.close(0u32.into(), b"");
        // Lets the close go out.
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert_unharmed(&server, ada);
}

#[tokio::test]
async fn a_flooding_client_is_closed() {
    let server = ServerProcess::start(&[]);
    let ada = Player::join(server.address(), "Ada");
    let client = RawClient::join(&server, "Flood").await;
    let flood = async {
        while (0..500).all(|_| client.connection.send_datagram(Vec::new().into()).is_ok()) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(PATIENCE, flood).await.unwrap();
    let reason = client.closed_for().await;
    assert!(reason.contains("too many packets"), "{reason}");
    assert_unharmed(&server, ada);
}

#[tokio::test]
async fn a_players_text_cannot_forge_a_line_of_the_log() {
    let server = ServerProcess::start(&[]);
    let client = RawClient::join(&server, "A\nforged\x1b[2J").await;
    client.connection.close(0u32.into(), b"bye\nforged\x1b[2J\xff");
    tokio::time::sleep(Duration::from_millis(20)).await;
    server.wait_for_log("bye");
    let log = server.log();
    assert!(!log.contains("\nforged") && !log.contains('\x1b'));
}

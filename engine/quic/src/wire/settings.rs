//! QUIC tuned for a game. quinn's defaults suit file transfer, where late data is still wanted.

use cinderkeep_session::{AcceptFilter, IDLE_TIMEOUT};
use quinn::congestion::{Controller, ControllerFactory};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{AckFrequencyConfig, EndpointConfig, ServerConfig, TransportConfig, VarInt};
use quinn_proto::RandomConnectionIdGenerator;
use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Certificates are pinned, not named, but TLS wants a name.
pub(crate) const SERVER_NAME: &str = "cinderkeep.invalid";

pub(crate) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest that a close waits for the messages before it to be acknowledged. QUIC would discard them.
pub(crate) const LINGER: Duration = Duration::from_secs(2);
/// The longest that a stopping server stays to repeat its last messages and its close to clients who missed them.
pub(crate) const CONNECTION_CLOSE_TIMEOUT: Duration = LINGER.saturating_add(Duration::from_secs(1));
/// A page is sent a keep-alive after this long with nothing else.
pub(crate) const BROWSER_KEEP_ALIVE: Duration = Duration::from_millis(400);
const KEEP_ALIVE: Duration = Duration::from_secs(2);

/// This holds one tick's burst. Any more would be sent stale after an outage; the oldest are dropped instead.
const DATAGRAM_SEND_BYTES: usize = 16 * 1200;
const DATAGRAM_RECEIVE_BYTES: usize = 128 * 1024;
const UP_STREAM_BYTES: u32 = 128 * 1024;
/// The most of an attachment that the engine has under way.
const DOWN_STREAM_BYTES: u32 = 512 * 1024;
/// Holds full bursts at 60 Hz over a round trip of 350 ms, with acknowledgements 100 ms late.
const CONGESTION_WINDOW_BYTES: u64 = 512 * 1024;

pub(crate) fn server_endpoint() -> EndpointConfig {
    endpoint(4)
}

pub(crate) fn server(tls: Arc<QuicServerConfig>) -> ServerConfig {
    let mut config = ServerConfig::with_crypto(tls);
    config
        .transport_config(server_transport())
        .max_incoming(AcceptFilter::MAX_HANDSHAKES)
        .incoming_buffer_size(16 << 10)
        .incoming_buffer_size_total(1 << 20);
    config
}

/// A client has a socket for each connection, so packets to it need no connection id.
pub(crate) fn client_endpoint() -> EndpointConfig {
    endpoint(0)
}

fn endpoint(connection_id_bytes: usize) -> EndpointConfig {
    let mut config = EndpointConfig::default();
    config.cid_generator(move || Box::new(RandomConnectionIdGenerator::new(connection_id_bytes)));
    // The fixed bit tells QUIC's packets from a directory's.
    config.grease_quic_bit(false);
    config
}

pub(crate) fn server_transport() -> Arc<TransportConfig> {
    transport(1, DOWN_STREAM_BYTES, UP_STREAM_BYTES).into()
}

/// A browser gives up unless it may open HTTP/3's three unidirectional streams from the start, which is before the
/// purpose of a connection is known. Its two others are the CONNECT request's and the game's.
pub(crate) fn server_transport_for_browsers() -> Arc<TransportConfig> {
    let mut config = transport(2, DOWN_STREAM_BYTES, UP_STREAM_BYTES);
    config.max_concurrent_uni_streams(VarInt::from_u32(3));
    config.into()
}

pub(crate) fn client_transport() -> Arc<TransportConfig> {
    transport(0, UP_STREAM_BYTES, DOWN_STREAM_BYTES).into()
}

fn transport(streams_the_peer_may_open: u32, send_bytes: u32, receive_bytes: u32) -> TransportConfig {
    // Acknowledgements are piggybacked on the game's own packets instead of doubling their number.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(10))
        .max_ack_delay(Some(Duration::from_millis(100)))
        .reordering_threshold(VarInt::from_u32(0));

    let mut config = TransportConfig::default();
    config
        .congestion_controller_factory(Arc::new(FixedWindow))
        .ack_frequency_config(Some(acks))
        .datagram_send_buffer_size(DATAGRAM_SEND_BYTES)
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BYTES))
        .max_concurrent_bidi_streams(streams_the_peer_may_open.into())
        .max_concurrent_uni_streams(VarInt::from_u32(0))
        .stream_receive_window(receive_bytes.into())
        .receive_window(receive_bytes.into())
        .send_window(send_bytes.into())
        // Sets the first retransmission: the default of 333 ms leaves few tries before the time-out.
        .initial_rtt(Duration::from_millis(100))
        // The engine's datagrams fit QUIC's smallest packet, so probing for more gains nothing.
        .mtu_discovery_config(None)
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT.as_millis() as u32).into()))
        .keep_alive_interval(Some(KEEP_ALIVE));
    config
}

/// A congestion window that ignores loss. A shrinking window holds snapshots back until they are
/// seconds old, so how much to send is left to the engine.
#[derive(Clone, Copy)]
struct FixedWindow;

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _now: Instant, _mtu: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _now: Instant, _sent: Instant, _persistent: bool, _lost_bytes: u64) {}

    fn on_mtu_update(&mut self, _mtu: u16) {}

    fn window(&self) -> u64 {
        CONGESTION_WINDOW_BYTES
    }

    fn initial_window(&self) -> u64 {
        CONGESTION_WINDOW_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

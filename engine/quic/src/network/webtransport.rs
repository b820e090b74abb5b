//! As much of HTTP/3 as one WebTransport session needs (draft-ietf-webtrans-http3).
//!
//! The browser's first bidirectional stream is the CONNECT request, and its second carries the game's messages. Its
//! unidirectional streams, with its settings and QPACK's state, are never read: flow control bounds them.

use super::{Connection, ConnectionState};
use crate::wire::{FINAL_CLOSE, handshake_failed};
use bytes::Bytes;
use cinderkeep_session::{Refusal, RefusalKind};
use quinn_proto::{Dir, ReadError, StreamId};
use web_transport_proto::{ConnectError, ConnectRequest, ConnectResponse, Settings};

/// The session's id is that of its CONNECT stream, so always 0. Each datagram begins with a quarter of it.
const DATAGRAM_HEADER: [u8; 1] = [0];
/// The type of a WebTransport stream, 0x41, as a variable-length integer, and then the session's id.
const STREAM_HEADER: [u8; 3] = [0x40, 0x41, 0];
const MAX_REQUEST_BYTES: usize = 4096;

pub(super) fn add_datagram_header(payload: &[u8]) -> Bytes {
    [&DATAGRAM_HEADER, payload].concat().into()
}

/// A datagram of another session is left empty, so that it still counts toward the limit on packets.
pub(super) fn strip_datagram_header(datagram: &Bytes) -> Bytes {
    datagram.strip_prefix(&DATAGRAM_HEADER).map(|payload| datagram.slice_ref(payload)).unwrap_or_default()
}

impl Connection {
    /// Answers the browser's CONNECT request, and waits until it has opened the stream for messages. Gives the
    /// request's path.
    pub async fn accept_webtransport(&self) -> Result<String, Refusal> {
        self.queue(send_settings);
        self.flush();
        let path = self.read_connect_request().await?;
        let mut response = Vec::new();
        ConnectResponse::OK.encode(&mut response).map_err(not_webtransport)?;
        self.write(response, false);
        self.with(|state| {
            state.connect_stream = state.stream.take();
            state.accept_stream();
        });
        match self.read_up_to(STREAM_HEADER.len()).await.map_err(handshake_failed)? == STREAM_HEADER {
            true => Ok(path),
            false => Err(not_webtransport("its second stream is not the session's")),
        }
    }

    async fn read_connect_request(&self) -> Result<String, Refusal> {
        let mut request = Vec::new();
        while request.len() < MAX_REQUEST_BYTES
            && let Some(chunk) = self.read_chunk(MAX_REQUEST_BYTES).await.map_err(handshake_failed)?
        {
            request.extend_from_slice(&chunk);
            match ConnectRequest::decode(&mut &request[..]) {
                Err(ConnectError::UnexpectedEnd) => {}
                decoded => return decoded.map(|it| it.url.path().into()).map_err(not_webtransport),
            }
        }
        Err(not_webtransport("its request is cut off or too long"))
    }
}

fn send_settings(state: &mut ConnectionState) {
    let (mut settings, mut bytes) = (Settings::default(), Vec::new());
    settings.enable_webtransport(1);
    settings.encode(&mut bytes);
    let stream = state.quic.streams().open(Dir::Uni);
    if stream.and_then(|it| state.quic.send_stream(it).write(&bytes).ok()) != Some(bytes.len()) {
        state.close(FINAL_CLOSE, "there is no room for HTTP/3's settings");
    }
}

/// Whether the browser has ended the CONNECT stream, and with it the session. Chromium leaves QUIC open then.
pub(super) fn has_session_ended(quic: &mut quinn_proto::Connection, connect_stream: StreamId) -> bool {
    let mut stream = quic.recv_stream(connect_stream);
    let Ok(mut chunks) = stream.read(true) else { return true };
    // It carries only capsules, and a closing one is followed by the stream's end.
    let last = std::iter::repeat_with(|| chunks.next(usize::MAX)).find(|it| !matches!(it, Ok(Some(_))));
    let _ = chunks.finalize();
    !matches!(last, Some(Err(ReadError::Blocked)))
}

fn not_webtransport(cause: impl std::fmt::Display) -> Refusal {
    RefusalKind::Handshake.because(format!("it is not WebTransport: {cause}"))
}

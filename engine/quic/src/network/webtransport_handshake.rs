//! Opens a [WebTransport](super::webtransport) session on an established connection.

use super::{connection::Connection, connection_state::ConnectionState, webtransport::STREAM_HEADER};
use crate::wire::{FINAL_CLOSE, handshake_failed};
use cinderkeep_session::{Refusal, RefusalKind};
use quinn_proto::Dir;
use web_transport_proto::{ConnectError, ConnectRequest, ConnectResponse, Settings};

const MAX_REQUEST_BYTES: usize = 4096;

impl Connection {
    /// Answers the browser's CONNECT request, and waits until it has opened the stream for messages. Gives the
    /// request's path.
    pub async fn accept_webtransport(&self) -> Result<String, Refusal> {
        self.queue(send_settings);
        self.flush();
        let path = self.read_connect_request().await?;
        let mut response = Vec::new();
        ConnectResponse::OK.encode(&mut response).map_err(not_webtransport)?;
        self.write(response);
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

fn not_webtransport(cause: impl std::fmt::Display) -> Refusal {
    RefusalKind::Handshake.because(format!("it is not WebTransport: {cause}"))
}

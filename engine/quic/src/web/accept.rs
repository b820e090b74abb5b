//! From a TCP connection to HTTP, with or without TLS.

use super::peer::{TcpInfo, charged_address};
use super::routes::Site;
use super::slots::{ConnectionSlots, Slot};
use crate::{clock, service::Service};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::net::SocketAddr;
use std::{io, sync::Arc, time::Duration};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

/// The first byte of a TLS handshake, with which no HTTP method begins.
const TLS_HANDSHAKE: u8 = 0x16;
const MAX_REQUEST_BYTES: usize = 16 << 10;
/// Enough for a bundle of 4 MB at 60 kbit/s. A WebSocket has no such limit.
const MAX_CONNECTION_TIME: Duration = Duration::from_secs(600);
/// After a failure to accept, such as for want of file descriptors.
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// Serves until the server stops and every WebSocket has closed.
pub(super) async fn run(
    socket: std::net::TcpListener,
    tls: TlsAcceptor,
    site: Site<impl Service>,
) -> io::Result<()> {
    let (listener, site) = (TcpListener::from_std(socket)?, Arc::new(site));
    tokio::select! {
        never = accept(listener, tls, &site) => never,
        _ = site.stop_reason() => site.websockets.closed().await,
    }
    Ok(())
}

async fn accept(listener: TcpListener, tls: TlsAcceptor, site: &Arc<Site<impl Service>>) -> ! {
    let mut slots = ConnectionSlots::default();
    loop {
        // Lets the WebSockets be served during a flood.
        tokio::task::yield_now().await;
        let Ok((stream, remote)) = listener.accept().await else {
            tokio::time::sleep(RETRY_DELAY).await;
            continue;
        };
        let (remote, now) = (crate::wire::canonical(remote), clock::now());
        // A proxy's clients are counted one by one, as their requests name them.
        if !site.is_proxy(remote.ip())
            && let Err(refusal) = site.service.access().check_handshake(charged_address(remote.ip()), now)
        {
            site.service.access().record(remote, &refusal, now);
            continue;
        }
        let (slot, tls, site) = (slots.take(remote.ip()), tls.clone(), site.clone());
        tokio::spawn(async move {
            tokio::select! {
                _ = timeout(MAX_CONNECTION_TIME, serve(stream, remote, tls, site, slot.clone())) => {}
                () = slot.evicted() => {}
            }
        });
    }
}

async fn serve(
    stream: TcpStream,
    remote: SocketAddr,
    tls: TlsAcceptor,
    site: Arc<Site<impl Service>>,
    slot: Slot,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (mut first_byte, limit) = ([0], site.service.handshake_timeout());
    timeout(limit, stream.peek(&mut first_byte)).await??;
    let tcp = TcpInfo { remote, local: stream.local_addr()?, is_tls: first_byte == [TLS_HANDSHAKE] };
    match tcp.is_tls {
        true => serve_http(timeout(limit, tls.accept(stream)).await??, tcp, site, slot).await,
        false => serve_http(stream, tcp, site, slot).await,
    }
}

async fn serve_http(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    tcp: TcpInfo,
    site: Arc<Site<impl Service>>,
    slot: Slot,
) -> io::Result<()> {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(site.service.handshake_timeout())
        .max_buf_size(MAX_REQUEST_BYTES);
    let service = service_fn(move |request| {
        let (site, slot) = (site.clone(), slot.clone());
        async move { Ok::<_, Infallible>(site.answer(request, tcp, slot).await) }
    });
    http.serve_connection(TokioIo::new(stream), service).with_upgrades().await.map_err(io::Error::other)
}

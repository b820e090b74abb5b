//! HTTP for a scraper and a probe, with a bound on all that a client can hold.

use hyper::header::{ALLOW, CONTENT_TYPE};
use hyper::server::conn::http1;
use hyper::{Method, Request, StatusCode, body::Incoming, service::service_fn};
use hyper_util::rt::TokioIo;
use std::collections::VecDeque;
use std::{future::ready, io, sync::Arc, thread, time::Duration};
use tokio::{net::TcpListener, task::JoinHandle};

/// Past this the oldest is closed, so that idle connections cannot lock a probe out.
const MAX_CONNECTIONS: usize = 64;
const MAX_REQUEST_BYTES: usize = 8 << 10;
/// For the request and the answer together.
const TIMEOUT: Duration = Duration::from_secs(5);
/// After a failure to accept, such as for want of file descriptors.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

pub type Response = hyper::http::Result<hyper::Response<String>>;

pub fn response(status: StatusCode, content_type: &str, body: String) -> Response {
    let headers = hyper::Response::builder().header(CONTENT_TYPE, content_type).header(ALLOW, "GET, HEAD");
    headers.status(status).body(body)
}

pub fn text(status: StatusCode, line: &str) -> Response {
    response(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

/// Answers one request a connection, all on one new thread, for as long as the program runs.
/// `answer` gets the path, and must not block.
pub fn spawn(
    listener: std::net::TcpListener,
    answer: impl Fn(&str) -> Response + Send + Sync + 'static,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    let serve = move || runtime.block_on(accept(listener, Arc::new(answer)));
    thread::Builder::new().name("metrics".into()).spawn(serve).map(drop)
}

async fn accept(listener: TcpListener, answer: Arc<impl Fn(&str) -> Response + Send + Sync + 'static>) {
    let service = service_fn(move |request: Request<Incoming>| match *request.method() {
        Method::GET | Method::HEAD => ready(answer(request.uri().path())),
        _ => ready(text(StatusCode::METHOD_NOT_ALLOWED, "use GET")),
    });
    let mut http = http1::Builder::new();
    // A probe such as `nc` may close its side once it has sent the request.
    http.keep_alive(false).half_close(true).max_buf_size(MAX_REQUEST_BYTES);
    let mut open = VecDeque::<JoinHandle<_>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
            continue;
        };
        open.retain(|task| !task.is_finished());
        if open.len() >= MAX_CONNECTIONS {
            open.pop_front().inspect(JoinHandle::abort);
        }
        let connection = http.serve_connection(TokioIo::new(stream), service.clone());
        open.push_back(tokio::spawn(tokio::time::timeout(TIMEOUT, connection)));
        // Let the new task read, and the aborted one close, before accepting more of a flood.
        tokio::task::yield_now().await;
    }
}

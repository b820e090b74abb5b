//! Just enough HTTP for a scraper and a probe, with a bound on all that a client can hold.
//!
//! tiny_http starts a thread for each connection and buffers a header of any length.

use std::collections::VecDeque;
use std::{io, sync::Arc, thread, time::Duration};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

/// Past this the oldest is closed, so that idle connections cannot lock a probe out.
const MAX_CONNECTIONS: usize = 64;
const MAX_REQUEST_BYTES: usize = 8 << 10;
const MAX_HEADERS: usize = 64;
/// For the request and the answer together.
const TIMEOUT: Duration = Duration::from_secs(5);
/// After a failure to accept, such as for want of file descriptors.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

pub struct Response {
    pub status: &'static str,
    pub content_type: &'static str,
    pub body: String,
}

impl Response {
    pub fn text(status: &'static str, line: &str) -> Self {
        Self { status, content_type: "text/plain; charset=utf-8", body: format!("{line}\n") }
    }

    fn to_bytes(&self, has_body: bool) -> Vec<u8> {
        let Self { status, content_type, body } = self;
        let headers = format!("Content-Type: {content_type}\r\nContent-Length: {}", body.len());
        let body = if has_body { body.as_str() } else { "" };
        format!("HTTP/1.1 {status}\r\n{headers}\r\nAllow: GET, HEAD\r\nConnection: close\r\n\r\n{body}")
            .into()
    }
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
        let answer = answer.clone();
        open.push_back(tokio::spawn(async move {
            tokio::time::timeout(TIMEOUT, serve_connection(stream, &*answer)).await
        }));
        // Let the new task read, and the aborted one close, before accepting more of a flood.
        tokio::task::yield_now().await;
    }
}

async fn serve_connection(mut stream: TcpStream, answer: &impl Fn(&str) -> Response) -> io::Result<()> {
    let (mut buffer, mut length) = (vec![0; MAX_REQUEST_BYTES], 0);
    let reply = loop {
        if let Some(reply) = reply_to(&buffer[..length], answer) {
            break reply;
        }
        match stream.read(&mut buffer[length..]).await? {
            0 => return Ok(()),
            read => length += read,
        }
    };
    stream.write_all(&reply).await
}

/// `None` while more of the request is to come.
fn reply_to(bytes: &[u8], answer: &impl Fn(&str) -> Response) -> Option<Vec<u8>> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let response = match request.parse(bytes) {
        Ok(httparse::Status::Partial) if bytes.len() < MAX_REQUEST_BYTES => return None,
        Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
            Response::text("431 Request Header Fields Too Large", "the request is too large")
        }
        Err(_) => Response::text("400 Bad Request", "this port speaks plain HTTP/1"),
        Ok(_) if matches!(request.method, Some("GET" | "HEAD")) => answer(request.path?.split('?').next()?),
        Ok(_) => Response::text("405 Method Not Allowed", "use GET"),
    };
    Some(response.to_bytes(request.method != Some("HEAD")))
}

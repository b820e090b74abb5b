//! Prometheus metrics and a health check, over HTTP.

mod collector;
mod directory;
mod exposition;
mod http;
#[cfg(test)]
mod tests;

use anyhow::Context;
use cinderkeep_directory::Counters;
use cinderkeep_native::Host;
use cinderkeep_session::AccessControl;
use collector::ServerCollector;
use directory::DirectoryCollector;
use http::Response;
use prometheus_client::{collector::Collector, registry::Registry};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, atomic::AtomicBool};
use std::{thread, time::Duration};

const WATCH_INTERVAL: Duration = Duration::from_secs(1);
const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

pub fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).with_context(|| format!("cannot serve metrics on {address}"))
}

/// Serves from threads of its own, which only read counters and so never make a tick wait.
/// Gives the address with its real port.
pub fn serve(
    socket: TcpListener,
    host: &Host,
    access: AccessControl,
    has_unsaved_bans: Arc<AtomicBool>,
) -> anyhow::Result<SocketAddr> {
    let collector = ServerCollector { host: host.clone(), access, has_unsaved_bans };
    let (control, watched) = (host.control().clone(), host.control().clone());
    // The health check times a stall from the previous check, and probes may be far apart, so check each second.
    let watch = move || {
        while !watched.has_stopped() {
            watched.is_healthy();
            thread::sleep(WATCH_INTERVAL);
        }
    };
    thread::Builder::new().name("health".into()).spawn(watch).context("cannot serve metrics")?;
    serve_collector(socket, collector, move || control.is_healthy())
}

/// The same for a directory, which is healthy for as long as it runs.
pub fn serve_directory(
    socket: TcpListener,
    counters: impl Fn() -> Counters + Send + Sync + 'static,
) -> anyhow::Result<SocketAddr> {
    serve_collector(socket, DirectoryCollector(Box::new(counters)), || true)
}

fn serve_collector(
    socket: TcpListener,
    collector: impl Collector,
    is_healthy: impl Fn() -> bool + Send + Sync + 'static,
) -> anyhow::Result<SocketAddr> {
    let mut registry = Registry::default();
    registry.register_collector(Box::new(collector));
    let answer = move |path: &str| match path {
        "/metrics" => metrics(&registry),
        "/health" | "/healthz" if is_healthy() => Response::text("200 OK", "ok"),
        "/health" | "/healthz" => {
            Response::text("503 Service Unavailable", "the server is stuck or has stopped")
        }
        _ => Response::text("404 Not Found", "there are /metrics and /health"),
    };
    socket
        .local_addr()
        .and_then(|address| http::spawn(socket, answer).map(|()| address))
        .context("cannot serve metrics")
}

fn metrics(registry: &Registry) -> Response {
    let mut body = String::new();
    match prometheus_client::encoding::text::encode(&mut body, registry) {
        Ok(()) => Response { status: "200 OK", content_type: PROMETHEUS_TEXT, body },
        Err(_) => Response::text("500 Internal Server Error", "the metrics cannot be written"),
    }
}

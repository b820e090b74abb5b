//! Answers one request: a file of the bundle, how to connect, the list of servers, or a WebSocket.

use super::bundle::{Bundle, Content};
use super::peer::{Peer, TcpInfo, charged_address};
use super::webtransport_certificates::RotatingCertificates;
use super::{slots::Slot, websocket};
use crate::{clock, service::Service};
use cinderkeep_directory::{Code, ListQuery};
use cinderkeep_session::{Refusal, RefusalKind, SHUT_DOWN};
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};
use std::net::IpAddr;
use std::sync::{Arc, Once};
use std::time::SystemTime;
use tokio::sync::watch;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

/// The least that any request counts toward its address's downloads, since each costs the server time.
const MIN_REQUEST_BYTES: usize = 10_000;
const NO_BUNDLE: &str =
    "this directory does not serve the game to browsers: paste the link into the game's Join page";

/// What all of the web server's connections share.
pub(super) struct Site<S> {
    pub service: S,
    /// Each open WebSocket holds a receiver.
    pub websockets: watch::Sender<()>,
    bundle: Option<Bundle>,
    certificates: Arc<RotatingCertificates>,
    proxies: Vec<IpAddr>,
    stopping: watch::Receiver<Option<String>>,
    unnamed_proxy_warning: Once,
}

impl<S: Service> Site<S> {
    pub fn new(
        service: S,
        bundle: Option<Bundle>,
        certificates: Arc<RotatingCertificates>,
        proxies: Vec<IpAddr>,
        stopping: watch::Receiver<Option<String>>,
    ) -> Self {
        let proxies = proxies.iter().map(IpAddr::to_canonical).collect();
        let (websockets, unnamed_proxy_warning) = (watch::Sender::default(), Once::new());
        Self { service, websockets, bundle, certificates, proxies, stopping, unnamed_proxy_warning }
    }

    pub fn is_proxy(&self, ip: IpAddr) -> bool {
        self.proxies.contains(&ip)
    }

    /// Waits until the server stops.
    pub async fn stop_reason(&self) -> String {
        let mut stopping = self.stopping.clone();
        let reason = stopping.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        reason.unwrap_or(SHUT_DOWN.into())
    }

    pub async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
        tcp: TcpInfo,
        slot: Slot,
    ) -> Response<Content> {
        let peer = Peer::of(tcp, request.headers(), &self.proxies);
        if peer.is_forwarded && tcp.remote.ip().is_loopback() && !self.is_proxy(tcp.remote.ip()) {
            self.unnamed_proxy_warning.call_once(|| {
                tracing::warn!(address = %tcp.remote.ip(), "a proxy that is not named forwards players, who share its limits and bans");
            });
        }
        let mut response = self.route(request, tcp, &peer, slot).await.unwrap_or_else(|refusal| {
            self.service.access().record(peer.address, &refusal, clock::now());
            let is_rate = matches!(refusal.kind, RefusalKind::QueryRate | RefusalKind::DownloadRate);
            let status = if is_rate { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::FORBIDDEN };
            let mut response = text(status, &refusal.reason);
            // Tells the page that this is the game's server, and not a static host that forbids what it lacks.
            response
                .headers_mut()
                .insert("x-cinderkeep-refusal", HeaderValue::from_static(refusal.kind.name()));
            response
        });
        let is_error = response.status().is_client_error();
        let headers = response.headers_mut();
        // A client that goes on must connect again, which is limited.
        headers.extend(is_error.then_some((header::CONNECTION, HeaderValue::from_static("close"))));
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
        response
    }

    async fn route(
        self: &Arc<Self>,
        request: Request<Incoming>,
        tcp: TcpInfo,
        peer: &Peer,
        slot: Slot,
    ) -> Result<Response<Content>, Refusal> {
        let (access, charged) = (self.service.access(), charged_address(peer.address.ip()));
        let uri = request.uri().clone();
        let (code, path) = S::split_path(uri.path());
        if path != "/play" {
            access.check_download(charged, MIN_REQUEST_BYTES, clock::now())?;
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let mut response = text(StatusCode::METHOD_NOT_ALLOWED, "use GET");
            response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
            return Ok(response);
        }
        if !request.body().is_end_stream() {
            return Ok(text(StatusCode::PAYLOAD_TOO_LARGE, "no request has a body here"));
        }
        match path {
            "/play" if peer.is_exposed => {
                Err(RefusalKind::Unencrypted.because("open the link with https://"))
            }
            // A page cannot read a refusal of the upgrade, so bans and limits are checked after it.
            "/play" => Ok(self.upgrade(request, code, tcp, peer, slot)),
            _ if peer.is_exposed => Ok(redirect_to_https(&request, peer)),
            "/server.json" => {
                access.check_ban(peer.address.ip())?;
                access.check_query(charged, clock::now())?;
                let description = self.service.describe(code, peer.address.ip()).await?;
                Ok(self.describe_server(description, tcp, peer))
            }
            "/servers.json" => {
                let query = match ListQuery::parse(uri.query().unwrap_or_default()) {
                    Ok(query) => query,
                    Err(problem) => return Ok(text(StatusCode::BAD_REQUEST, &problem)),
                };
                let list = self.service.list(query, peer.base_url(tcp), peer.address.ip()).await?;
                let response =
                    list.map_or_else(not_found, |it| respond(StatusCode::OK, "application/json", it));
                self.count_download(charged, response)
            }
            path => {
                access.check_ban(peer.address.ip())?;
                let Some(bundle) = &self.bundle else { return Ok(text(StatusCode::NOT_FOUND, NO_BUNDLE)) };
                self.count_download(
                    charged,
                    bundle.get(path, request.headers()).await.unwrap_or_else(not_found),
                )
            }
        }
    }

    fn count_download(&self, ip: IpAddr, response: Response<Content>) -> Result<Response<Content>, Refusal> {
        let bytes = response.body().size_hint().lower().try_into().unwrap_or(usize::MAX);
        self.service.access().check_download(ip, bytes, clock::now()).map(|()| response)
    }

    fn upgrade(
        self: &Arc<Self>,
        request: Request<Incoming>,
        code: Option<Code>,
        tcp: TcpInfo,
        peer: &Peer,
        slot: Slot,
    ) -> Response<Content> {
        let Ok(response) = create_response_with_body(&request, Content::default) else {
            return text(
                StatusCode::BAD_REQUEST,
                "this is a WebSocket; a proxy must pass on Upgrade and Connection",
            );
        };
        let (site, address, is_counted) = (self.clone(), peer.address, !self.is_proxy(tcp.remote.ip()));
        tokio::spawn(async move {
            let (_open, access) = (site.websockets.subscribe(), site.service.access());
            let upgraded =
                tokio::time::timeout(site.service.handshake_timeout(), hyper::upgrade::on(request)).await;
            let Ok(Ok(stream)) = upgraded else { return };
            let (charged, now) = (charged_address(address.ip()), clock::now());
            let counted = if is_counted { Ok(()) } else { access.check_handshake(charged, now) };
            let permit = counted.and_then(|()| access.admit_charging(address, charged, now));
            let permit = permit.inspect_err(|refusal| access.record(address, refusal, now));
            websocket::serve(stream, permit, code, &site.service, slot.evicted(), site.stop_reason()).await;
        });
        response
    }

    /// A page asks for this at each join, so its link outlasts any certificate.
    fn describe_server(&self, mut description: Value, tcp: TcpInfo, peer: &Peer) -> Response<Content> {
        // A forwarded port, as of a container, has one number outside for TCP and UDP. A proxy's does not.
        let outside_port = peer.host.as_ref().filter(|_| !peer.is_forwarded).and_then(|it| it.port_u16());
        let local_ip = tcp.local.ip().to_canonical();
        description["port"] = json!(outside_port.unwrap_or(tcp.local.port()));
        // Chromium tries only the first address of `localhost`, where the server may not listen.
        description["localhost"] = json!(if local_ip.is_ipv6() { "[::1]" } else { "127.0.0.1" });
        description["certificate_hashes"] = json!(self.certificates.hashes(SystemTime::now()));
        respond(StatusCode::OK, "application/json", description.to_string())
    }
}

fn redirect_to_https(request: &Request<Incoming>, peer: &Peer) -> Response<Content> {
    let path = request.uri().path_and_query().map_or("/", |it| it.as_str());
    let location = peer.host.as_ref().and_then(|host| format!("https://{host}{path}").parse().ok());
    let status = if location.is_some() { StatusCode::TEMPORARY_REDIRECT } else { StatusCode::BAD_REQUEST };
    let mut response = text(status, "open this address with https://");
    response.headers_mut().extend(location.map(|it| (header::LOCATION, it)));
    response
}

fn not_found() -> Response<Content> {
    text(StatusCode::NOT_FOUND, "there is no such file")
}

fn text(status: StatusCode, line: &str) -> Response<Content> {
    respond(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

fn respond(status: StatusCode, content_type: &'static str, body: String) -> Response<Content> {
    let mut response = Response::new(Content::Text(body));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

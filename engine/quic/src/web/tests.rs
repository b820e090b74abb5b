//! The web server on loopback, with plain sockets in a browser's place.

use super::slots::MAX_CONNECTIONS;
use crate::loopback::{PATIENCE, listener};
use crate::trust::PinVerifier;
use crate::{Fingerprint, Hosted, Limits, Listener, TlsFiles, WebOptions};
use cinderkeep_engine::{Client, JoinRequest, Packet, Server, ServerConfig};
use cinderkeep_session::{Destination, EmptyGame, close_message, greeting};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::{fs, path::Path, sync::Arc};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket, client::IntoClientRequest};

struct Site {
    hosted: Hosted,
    /// It holds the bundle, `web`.
    _folder: TempDir,
}

fn bundle() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("web/v-1")).unwrap();
    for name in [
        "web/index.html",
        "web/v-1/game.wasm",
        "web/v-1/game.wasm.gz",
        "web/identity.toml",
        "web/.hidden.txt",
        "secret.txt",
    ] {
        fs::write(folder.path().join(name), format!("<{name}>")).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret.txt", folder.path().join("web/link.txt")).unwrap();
    folder
}

impl Site {
    fn start(adjust: impl FnOnce(&mut WebOptions, &Listener)) -> Self {
        let (folder, mut listener) = (bundle(), listener());
        let mut options = WebOptions::new(folder.path().join("web"));
        adjust(&mut options, &listener);
        listener.enable_web(options).unwrap();
        let mut config = ServerConfig::default();
        config.password = Some("sesame".into());
        Self {
            hosted: listener.spawn(Server::new(EmptyGame(Default::default()), config).unwrap()).unwrap(),
            _folder: folder,
        }
    }

    fn with_limits(change: impl FnOnce(&mut Limits)) -> Self {
        let mut limits = Limits::default();
        change(&mut limits);
        Self::start(|_, listener| listener.access().set_limits(limits))
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.hosted.local_addr()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn get(&self, path: &str, headers: &str) -> String {
        exchange(self.connect(), &format!("GET {path} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n"))
    }

    fn websocket(&self, forwarded_for: &str) -> WebSocket<TcpStream> {
        let mut request = "ws://localhost/play".into_client_request().unwrap();
        request.headers_mut().insert("x-forwarded-for", forwarded_for.parse().unwrap());
        tungstenite::client(request, self.connect()).unwrap().0
    }

    /// The socket, with the room that let it in or else the reason for its refusal.
    fn join(&self, forwarded_for: &str, password: &str) -> (WebSocket<TcpStream>, Result<String, String>) {
        let mut client =
            Client::<EmptyGame>::new(JoinRequest::new("Ada").with_password(Some(password.into())));
        let Some(Packet::Message(hello)) = client.poll_transmit() else { panic!("no hello") };
        let mut socket = self.websocket(forwarded_for);
        for message in [greeting::encode(&Destination::Any), hello] {
            socket.send(Message::binary([&[1], &message[..]].concat())).unwrap();
        }
        let outcome = next_message(&mut socket, |packet| match packet {
            Packet::Message(message) => greeting::decode_reply(&message).map(Ok),
            Packet::Close(reason) => Some(Err(reason)),
            _ => None,
        });
        (socket, outcome)
    }
}

fn exchange(mut stream: impl Read + Write, request: &str) -> String {
    let mut response = Vec::new();
    // The server may close before it has read all of a request.
    let _ = stream.write_all(request.as_bytes());
    let _ = stream.read_to_end(&mut response);
    String::from_utf8_lossy(&response).to_lowercase()
}

fn next_message<T>(socket: &mut WebSocket<TcpStream>, pick: impl Fn(Packet) -> Option<T>) -> T {
    let frames = std::iter::repeat_with(|| socket.read().unwrap());
    let messages = frames.filter(Message::is_binary).map(Message::into_data).filter(|it| it[0] == 1);
    messages.map(|it| close_message::decode(it.slice(1..))).find_map(pick).unwrap()
}

fn close_reason(socket: &mut WebSocket<TcpStream>) -> String {
    next_message(socket, |packet| if let Packet::Close(reason) = packet { Some(reason) } else { None })
}

#[test]
fn files_are_compressed_for_those_who_take_it_and_only_versioned_ones_are_cached_unasked() {
    let site = Site::start(|_, _| {});
    let index = site.get("/?name=Ada", "");
    assert!(index.ends_with("<web/index.html>") && index.contains("cache-control: no-cache"), "{index}");
    let tag = index.lines().find_map(|it| it.strip_prefix("etag: ")).unwrap();
    assert!(site.get("/", &format!("If-None-Match: {tag}\r\n")).starts_with("http/1.1 304"));
    for (accepted, is_compressed) in [("br, gzip", true), ("gzip;q=0", false), ("identity", false)] {
        let game = site.get("/v-1/game.wasm", &format!("Accept-Encoding: {accepted}\r\n"));
        assert!(game.contains("application/wasm") && game.contains("immutable"), "{game}");
        assert_eq!([game.ends_with(".gz>"), game.contains("content-encoding: gzip")], [is_compressed; 2]);
    }
}

#[test]
fn nothing_is_served_from_outside_the_bundle_nor_a_secret_that_has_strayed_into_it() {
    let site = Site::start(|_, _| {});
    let outside = [
        "/../secret.txt",
        "/v-1/../../secret.txt",
        "/%2e%2e/secret.txt",
        "/..\\secret.txt",
        "//etc/passwd.txt",
    ];
    for path in outside.into_iter().chain(["/link.txt", "/identity.toml", "/.hidden.txt", "/v-1", "/v-1/"]) {
        let response = site.get(path, "");
        assert!(response.starts_with("http/1.1 4") && !response.contains('<'), "{path}: {response}");
    }
}

#[test]
fn oversized_slow_and_odd_requests_are_ended() {
    let site = Site::start(|_, _| {});
    assert!(!site.get("/", &format!("Cookie: {}\r\n", "a".repeat(40_000))).contains("index.html"));
    assert!(site.get("/", "Content-Length: 999999999\r\n").starts_with("http/1.1 413"));
    assert!(exchange(site.connect(), "PUT / HTTP/1.0\r\n\r\n").contains(" 405 "));
    assert!(site.get("/play", "").starts_with("http/1.1 400"));
    let stalled = [&b""[..], b"GET / HT", b"\x16\x03"].map(|start| {
        let mut stream = site.connect();
        stream.write_all(start).unwrap();
        stream
    });
    for mut stream in stalled {
        stream.read_to_end(&mut Vec::new()).expect("the server ends it");
    }
}

#[test]
fn connections_that_stall_keep_nobody_out_and_cost_no_player_their_socket() {
    let site = Site::with_limits(|limits| limits.handshake_seconds = 600);
    let (mut player, joined) = site.join("", "sesame");
    let mut stalled: Vec<_> = (0..MAX_CONNECTIONS + 10).map(|_| site.connect()).collect();
    assert!(joined.is_ok() && site.get("/", "").starts_with("http/1.1 200"));
    assert_eq!(stalled[0].read(&mut [0]).unwrap(), 0);
    std::thread::scope(|scope| {
        scope.spawn(|| site.hosted.stop("good night").unwrap());
        assert_eq!(close_reason(&mut player), "good night");
        drop(player);
    });
}

#[test]
fn a_plain_request_from_the_internet_is_sent_to_https_and_gets_no_websocket() {
    let site = Site::start(|options, _| options.proxies = vec![[127, 0, 0, 1].into()]);
    let headers = "Host: keep.example:7777\r\nX-Forwarded-For: 203.0.113.5\r\nX-Forwarded-Proto: http\r\n";
    assert!(site.get("/?room=a", headers).contains("location: https://keep.example:7777/?room=a"));
    assert!(site.get("/play", headers).starts_with("http/1.1 403"));
}

#[test]
fn a_ban_follows_the_forwarded_address_only_behind_a_named_proxy() {
    for (proxies, expected) in
        [(vec![[127, 0, 0, 1].into()], Err("go away".into())), (vec![], Ok("main".into()))]
    {
        let site = Site::start(|options, listener| {
            options.proxies = proxies;
            listener.access().set_bans(|ip| (!ip.is_loopback()).then(|| "go away".into()));
        });
        assert_eq!(site.join("203.0.113.5", "sesame").1, expected);
        assert_eq!(site.get("/", "X-Forwarded-For: 203.0.113.5\r\n").contains("go away"), expected.is_err());
    }
}

#[test]
fn passwords_cannot_be_guessed_without_end_through_a_proxy_that_nobody_has_named() {
    let site = Site::with_limits(|limits| limits.wrong_passwords_per_minute = 1);
    let refusals = ["203.0.113.1", "203.0.113.2"].map(|claimed| site.join(claimed, "guess").1.unwrap_err());
    assert!(refusals[0].contains("is wrong") && refusals[1].contains("too many wrong"), "{refusals:?}");
}

#[test]
fn a_websocket_that_sends_nonsense_or_too_much_is_told_why_it_is_closed() {
    let site = Site::start(|_, _| {});
    for (bytes, reason) in
        [(vec![], "not a packet"), (vec![0; 2_000], "not a packet"), (vec![1; 20_000], "too long")]
    {
        let mut socket = site.websocket("");
        socket.send(Message::binary(bytes)).unwrap();
        assert!(close_reason(&mut socket).contains(reason));
    }
}

#[test]
fn a_player_who_floods_with_fragments_of_a_message_that_never_ends_is_dropped() {
    let site = Site::with_limits(|limits| limits.packets_per_second = 10);
    let (mut socket, _) = site.join("", "sesame");
    // Empty masked frames without FIN: a binary one, and then continuations.
    let fragments = [&[2, 0x80, 0, 0, 0, 0][..], &[0, 0x80, 0, 0, 0, 0].repeat(20_000)].concat();
    socket.get_mut().write_all(&fragments).unwrap();
    assert_eq!(close_reason(&mut socket), "too many packets were sent");
}

fn write_certificate(folder: &Path) -> (TlsFiles, Fingerprint) {
    let made = rcgen::generate_simple_self_signed(["keep.example".into()]).unwrap();
    let files = TlsFiles { certificate: folder.join("cert.pem"), key: folder.join("key.pem") };
    fs::write(&files.certificate, format!("\u{feff}{}", made.cert.pem().replace('\n', "\r\n"))).unwrap();
    fs::write(&files.key, made.signing_key.serialize_pem()).unwrap();
    (files, Fingerprint::of(made.cert.der()))
}

fn is_served_with(address: SocketAddr, fingerprint: Fingerprint) -> bool {
    let config = PinVerifier::new(Some(fingerprint)).tls_config().unwrap();
    let tls = rustls::ClientConnection::new(Arc::new(config), "keep.example".try_into().unwrap()).unwrap();
    let stream = rustls::StreamOwned::new(tls, TcpStream::connect(address).unwrap());
    exchange(stream, "GET / HTTP/1.0\r\n\r\n").contains("index.html")
}

#[test]
fn https_takes_up_a_renewed_certificate_and_keeps_the_last_while_the_files_are_broken() {
    let folder = tempfile::tempdir().unwrap();
    let (files, first) = write_certificate(folder.path());
    let site = Site::start(|options, _| options.tls = Some(files.clone()));
    let address = site.hosted.local_addr();
    fs::write(&files.key, "half written").unwrap();
    assert!(is_served_with(address, first));
    let (_, second) = write_certificate(folder.path());
    assert_eq!([first, second].map(|it| is_served_with(address, it)), [false, true]);
}

#[test]
fn a_missing_bundle_or_a_wrong_key_is_named_and_leaves_no_tcp_port_open() {
    let (folder, other, mut listener) = (bundle(), tempfile::tempdir().unwrap(), listener());
    let mut mismatched = WebOptions::new(folder.path().join("web"));
    mismatched.tls =
        Some(TlsFiles { key: write_certificate(other.path()).0.key, ..write_certificate(folder.path()).0 });
    for (options, problem) in
        [(WebOptions::new(folder.path()), "index.html"), (mismatched, "is not the key of")]
    {
        let error = listener.enable_web(options).unwrap_err().to_string();
        assert!(error.contains(problem) && !error.contains("PRIVATE"), "{error}");
        assert!(listener.web_url().is_none() && TcpStream::connect(listener.local_addr()).is_err());
    }
}

//! `--metrics`, as a scraper and a probe see it.

use super::operator::{assert_fails, options};
use cinderkeep_engine::JoinRequest;
use cinderkeep_session::Destination;
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{PATIENCE, Player, ServerProcess, program, refusal, wait_for};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

pub fn start(flags: &[&str]) -> (ServerProcess, SocketAddr) {
    let server = ServerProcess::start(&[&["--metrics", "127.0.0.1:0"], flags].concat());
    let address = server.metrics_address();
    (server, address)
}

pub fn join_quick_match(server: &ServerProcess) -> Player {
    let mut options = options(server.address(), "Bo");
    options.destination = Destination::QuickMatch(None);
    Player::join_with(options)
}

fn send(address: SocketAddr, bytes: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(bytes).unwrap();
    stream
}

fn ask(address: SocketAddr, request: &str) -> String {
    let mut answer = String::new();
    send(address, request.as_bytes()).read_to_string(&mut answer).unwrap();
    answer
}

/// By name and labels, without the prefix.
pub fn scrape(address: SocketAddr) -> BTreeMap<String, f64> {
    let response = ask(address, "GET /metrics HTTP/1.1\r\nHost: here\r\n\r\n");
    assert!(
        response.starts_with("HTTP/1.1 200 ") && response.contains("# TYPE cinderkeep_ticks_total counter\n"),
        "{response}"
    );
    let samples = response.lines().filter_map(|line| line.strip_prefix("cinderkeep_")?.split_once(' '));
    samples.map(|(name, value)| (name.into(), value.parse().unwrap())).collect()
}

#[test]
fn the_metrics_follow_the_match_and_gain_no_series() {
    let (server, address) = start(&["--password", "sesame", "--bots", "2"]);
    let before = scrape(address);
    assert_eq!([before["players"], before["rooms"], before["sent_bytes_total"]], [0.0, 1.0, 0.0]);

    let with_password = |password: &str| {
        let mut options = options(server.address(), "Ada");
        options.request = JoinRequest::new("Ada").with_password(Some(password.into()));
        options
    };
    refusal::<Cinderkeep>(with_password("guess"));
    let mut ada = Player::join_with(with_password("sesame"));
    ada.idle_until("the metrics to move", |_| {
        let now = scrape(address);
        let moving = [
            "ticks_total",
            "tick_seconds_sum",
            "round_trip_seconds_count",
            "sent_bytes_total",
            "received_bytes_total",
        ];
        [now["players"], now["bots"]] == [1.0, 2.0] && moving.iter().all(|name| now[*name] > 0.0)
    });
    let after = scrape(address);
    assert_eq!(after[r#"refusals_total{cause="wrong_password"}"#], 1.0);
    assert_eq!(after[r#"tick_seconds_bucket{le="+Inf"}"#], after["tick_seconds_count"]);
    assert!(
        after["late_ticks_total"] <= after["ticks_total"]
            && after["lost_packets_total"] < after["sent_packets_total"]
    );
    assert!(after.keys().eq(before.keys()));
}

#[test]
fn a_quick_match_room_has_series_only_while_it_is_open_and_the_totals_keep_its_ticks() {
    let (server, address) = start(&[]);
    let before = scrape(address);
    let bo = join_quick_match(&server);
    let ticks = wait_for("the room's ticks", || {
        scrape(address).remove(r#"room_ticks_total{room="goals-1"}"#).filter(|ticks| *ticks > 0.0)
    });
    drop(bo);
    let after =
        wait_for("its series to go", || Some(scrape(address)).filter(|it| it.keys().eq(before.keys())));
    assert!(after["ticks_total"] >= ticks && after["lost_log_lines_total"] == 0.0);
}

#[test]
fn each_request_gets_its_status() {
    let (_server, address) = start(&[]);
    let endless = format!("GET /{}", "a".repeat((8 << 10) - 5));
    for (request, status) in [
        ("GET /health HTTP/1.0\r\n\r\n", "200"),
        ("GET /metrics?x=1 HTTP/1.1\r\n\r\n", "200"),
        ("GET /secrets HTTP/1.1\r\n\r\n", "404"),
        ("POST /metrics HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", "405"),
        ("\u{16}\u{3}\u{1}", "400"),
        (&endless, "431"),
    ] {
        assert!(ask(address, request).starts_with(&format!("HTTP/1.1 {status} ")), "{status}");
    }
    assert!(ask(address, "HEAD /metrics HTTP/1.1\r\n\r\n").ends_with("\r\n\r\n"));
}

#[test]
fn clients_that_never_finish_are_closed_and_keep_nobody_out() {
    let (server, address) = start(&[]);
    let slow: Vec<_> = (0..200).map(|_| send(address, b"GET /metrics HTTP/1.1\r\nX: ")).collect();
    assert!(ask(address, "GET /health HTTP/1.1\r\n\r\n").ends_with("ok\n"));
    let is_open = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    };
    assert!(slow.iter().filter(|stream| is_open(stream)).count() <= 64);
    Player::join(server.address(), "Ada").idle_until("the rest to be closed", |_| !slow.iter().any(is_open));
}

#[test]
fn a_port_in_use_is_one_line_and_status_1() {
    let (folder, taken) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap().to_string();
    let flags = ["--bind", "127.0.0.1:0", "--metrics", &address, "--data-dir"];
    assert_fails(program("cinderkeep-server").args(flags).arg(folder.path()), 1, &address);
}

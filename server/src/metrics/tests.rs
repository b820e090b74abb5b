use super::*;
use cinderkeep_host::{HostSettings, MatchSettings};
use cinderkeep_native::Host;
use cinderkeep_quic::{Identity, Listener};
use std::io::{Read, Write};
use std::{net::TcpStream, sync::mpsc, time::Instant};

#[track_caller]
fn wait_for_health(address: SocketAddr, status: &str) {
    let start = Instant::now();
    loop {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        stream.write_all(b"GET /health HTTP/1.1\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        if answer.starts_with(&format!("HTTP/1.1 {status} ")) {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "{answer}");
        thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn health_fails_while_a_room_is_stuck_and_recovers_with_it() {
    let (rooms, host) = Host::start(&HostSettings::single("test", MatchSettings::default())).unwrap();
    let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
    let listener = Listener::bind(loopback, &Identity::ephemeral().unwrap()).unwrap();
    let address = serve(super::bind(loopback).unwrap(), &host, listener.access(), Arc::default()).unwrap();
    let _hosted = listener.spawn_rooms(rooms).unwrap();
    wait_for_health(address, "200");

    let (release, released) = mpsc::channel::<()>();
    assert!(host.control().with_server("main", move |_| released.recv()).is_err());
    wait_for_health(address, "503");
    drop(release);
    wait_for_health(address, "200");
}

//! Clients come and go over the browsers' transports, directly and through a relay, and most send damaged bytes.
//! `CHURN_ROUNDS` makes it a soak.
#![cfg(target_os = "linux")]

use crate::raw_client::{Fallible, dial_with_alpn, framed, noise};
use cinderkeep_directory::seal;
use cinderkeep_engine::{Client, JoinRequest, Packet, Random};
use cinderkeep_quic::address::InviteLink;
use cinderkeep_session::{Destination, close_message, greeting};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{ServerProcess, run_to_end, wait_for};
use serde_json::Value;
use std::{fs, net::SocketAddr, time::Duration};
use tokio::{io::AsyncWriteExt, net::TcpStream, time::timeout};
use web_transport_proto::ConnectRequest;

/// A round has a client on each route. This pace stays under the limit on new connections.
const ROUND: Duration = Duration::from_millis(100);
const DATAGRAMS: usize = 6;

#[derive(Clone)]
struct Route {
    is_websocket: bool,
    address: SocketAddr,
    path: String,
    /// The host's key, if the route is through the relay.
    seals_for: Option<[u8; 32]>,
}

impl Route {
    /// What a page sends: its request, its messages, and then datagrams, which here are noise.
    fn script(&self, name: &str, random: &mut Random) -> Vec<Vec<u8>> {
        let Some(Packet::Message(hello)) = Client::<Cinderkeep>::new(JoinRequest::new(name)).poll_transmit()
        else {
            panic!("a client starts with a message")
        };
        let hello = self.seals_for.map_or(hello.to_vec(), |key| seal(&hello, &key, &[7; 32]));
        let mut messages = vec![greeting::encode(&Destination::Any).to_vec(), hello];
        if name.is_empty() && random.chance(0.5) {
            messages.push(close_message::encode("bye", false).to_vec());
        }
        let datagrams = (0..DATAGRAMS).map(|_| [vec![0], noise(random, 60)].concat());
        let Self { address, path, .. } = self;
        if self.is_websocket {
            let request = format!(
                "GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
                 Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
            );
            // Binary, with a 16-bit length and a mask of zeros.
            let frame =
                |it: Vec<u8>| [&[0x82, 0xfe], &(it.len() as u16).to_be_bytes()[..], &[0; 4], &it].concat();
            let messages = messages.into_iter().flat_map(|it| frame([vec![1], it].concat())).collect();
            return [request.into(), messages].into_iter().chain(datagrams.map(frame)).collect();
        }
        let mut request = Vec::new();
        ConnectRequest::new(url::Url::parse(&format!("https://{address}{path}")).unwrap())
            .encode(&mut request)
            .unwrap();
        let stream = [0x40, 0x41, 0].into_iter().chain(messages.iter().flat_map(|it| framed(it))).collect();
        [request, stream].into_iter().chain(datagrams).collect()
    }

    /// Sends `script`, and stays connected until it is dropped.
    async fn send(self, script: Vec<Vec<u8>>) -> Fallible<()> {
        if self.is_websocket {
            let mut socket = TcpStream::connect(self.address).await?;
            socket.write_all(&script[0]).await?;
            socket.readable().await?;
            socket.write_all(&script[1..].concat()).await?;
            return std::future::pending().await;
        }
        let (_endpoint, connecting) = dial_with_alpn(b"h3", self.address, 1, <_>::default());
        let (connection, mut streams) = (connecting.await?, Vec::new());
        for bytes in &script[..2] {
            streams.push_mut(connection.open_bi().await?).0.write_all(bytes).await?;
        }
        script[2..].iter().try_for_each(|it| connection.send_datagram(it.clone().into()))?;
        std::future::pending().await
    }
}

fn damage(script: &mut [Vec<u8>], random: &mut Random) {
    let part = &mut script[random.bits() as usize % 3];
    let at = random.bits() as usize % part.len();
    match random.bits() % 5 {
        0 => {}
        1 => part.truncate(at),
        2 => part[at] ^= 1 << (random.bits() % 8),
        3 => part[at] = 0xff,
        _ => _ = part.splice(at..at, noise(random, 300)),
    }
}

fn routes(host: &ServerProcess, directory: &ServerProcess) -> Vec<Route> {
    let code = host.invite().parse::<InviteLink>().unwrap().code;
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let description = agent.get(format!("{}{code}/server.json", directory.directory_url())).call().unwrap();
    let description: Value = serde_json::from_reader(description.into_body().into_reader()).unwrap();
    let key = serde_json::from_value(description["host"]["key"].clone()).unwrap();
    let ways = [
        (host.address(), "/play".to_owned(), None),
        (directory.address(), format!("/{code}/play"), Some(key)),
    ];
    let with_transports = |(address, path, seals_for): (_, String, _)| {
        [true, false].map(|is_websocket| Route { is_websocket, address, path: path.clone(), seals_for })
    };
    ways.into_iter().flat_map(with_transports).collect()
}

async fn assert_joinable(routes: &[Route], host: &ServerProcess, name: &str) {
    for (number, route) in routes.iter().enumerate() {
        let name = format!("{name}{number}");
        let joined = async {
            while !host.log().contains(&name) {
                tokio::time::sleep(ROUND).await;
            }
        };
        tokio::select! {
            ended = route.clone().send(route.script(&name, &mut Random::new(0))) => panic!("{name}: {ended:?}"),
            joined = timeout(cinderkeep_tests::PATIENCE, joined) => joined.expect(&name),
        }
    }
}

fn open_files(process: &ServerProcess) -> usize {
    fs::read_dir(format!("/proc/{}/fd", process.id())).unwrap().count()
}

fn private_memory(process: &ServerProcess) -> String {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    status.lines().find_map(|it| it.strip_prefix("RssAnon:")).unwrap().trim().into()
}

#[tokio::test]
async fn browsers_that_send_damaged_bytes_or_vanish_leave_no_seat_or_socket_and_keep_nobody_out() {
    let rounds: u32 = std::env::var("CHURN_ROUNDS").map_or(50, |it| it.parse().unwrap());
    let bundle = tempfile::tempdir().unwrap();
    fs::write(bundle.path().join("index.html"), "the page").unwrap();
    let web = ["--web", bundle.path().to_str().unwrap()];
    let directory = ServerProcess::start(&[&["directory"][..], &web].concat());
    // Browsers are not exempt from the limits on loopback, and each that vanishes holds a seat until it times out.
    let limits =
        "--max-players 1024 --reconnect-seconds 1 --joins-per-minute 10000 --connections-per-address 1024";
    let url = directory.directory_url();
    let flags = Vec::from_iter(limits.split(' ').chain(web).chain(["--directory", &url]));
    let host = ServerProcess::start(&flags);
    let (routes, processes) = (routes(&host, &directory), [&host, &directory]);
    let (files_before, mut random) = (processes.map(open_files), Random::new(1));

    assert_joinable(&routes, &host, "Early").await;
    for round in 1..=rounds {
        let [first, second, third, fourth] = std::array::from_fn(|at| {
            let mut script = routes[at].script("", &mut random);
            damage(&mut script, &mut random);
            timeout(Duration::from_millis(random.bits() % 100), routes[at].clone().send(script))
        });
        let _ = tokio::join!(first, second, third, fourth, tokio::time::sleep(ROUND));
        if round.is_multiple_of(rounds.div_ceil(6)) {
            println!(
                "{round} rounds: the host's and the relay's private memory is {:?}",
                processes.map(private_memory)
            );
        }
    }
    // A soak uses up the directory's allowance of joins from one address, which refills at one a second.
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_joinable(&routes, &host, "Late").await;

    // The clients' runtime has yet to send their closes.
    tokio::time::sleep(ROUND).await;
    wait_for("every seat to be free", || {
        let status: Value =
            serde_json::from_slice(&run_to_end(&mut host.admin(&["status", "--json"])).stdout).unwrap();
        std::thread::sleep(ROUND);
        status["people"].as_array().unwrap().is_empty().then_some(())
    });
    for (process, before) in processes.into_iter().zip(files_before) {
        wait_for("every socket to be closed", || (open_files(process) <= before).then_some(()));
        assert!(!process.log().contains("panicked"));
    }
}

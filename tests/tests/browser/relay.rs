//! The path to a server: TCP passes untouched, and UDP on the same port through a simulated link.

use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{LinkProfile, Packet};
use std::collections::HashMap;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{
    io::{self, Read, Write},
    thread,
};

#[derive(Default)]
struct Outages {
    blocks_udp: bool,
    /// The clients' sockets so far, and whether each has been cut off.
    flows: HashMap<SocketAddr, bool>,
}

/// Its threads end with the test's process.
pub struct Relay {
    pub address: SocketAddr,
    outages: Arc<Mutex<Outages>>,
    uploads: Arc<Mutex<Vec<Upload>>>,
}

/// What a client has sent on one TCP connection.
type Upload = Arc<Mutex<Vec<u8>>>;

impl Relay {
    pub fn to(server: SocketAddr, link: LinkProfile) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, outages) = (listener.local_addr().unwrap(), Arc::<Mutex<Outages>>::default());
        let (socket, shared) = (udp_socket(address), outages.clone());
        thread::spawn(move || forward_udp(&socket, server, link, &shared));
        let uploads = Arc::<Mutex<Vec<Upload>>>::default();
        let shared = uploads.clone();
        thread::spawn(move || {
            for upload in listener.incoming().filter_map(|client| forward_tcp(client.ok()?, server).ok()) {
                shared.lock().unwrap().push(upload);
            }
        });
        Self { address, outages, uploads }
    }

    pub fn tcp_uploads(&self) -> Vec<Vec<u8>> {
        self.uploads.lock().unwrap().iter().map(|it| it.lock().unwrap().clone()).collect()
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn block_udp(&self, is_blocked: bool) {
        self.outages.lock().unwrap().blocks_udp = is_blocked;
    }

    /// As a router that has forgotten its mappings. New connections pass.
    pub fn cut_udp_flows(&self) {
        self.outages.lock().unwrap().flows.values_mut().for_each(|is_cut| *is_cut = true);
    }
}

fn forward_tcp(client: TcpStream, server: SocketAddr) -> io::Result<Upload> {
    let (server, upload) = (TcpStream::connect(server)?, Upload::default());
    let ways = [(client.try_clone()?, server.try_clone()?, Some(upload.clone())), (server, client, None)];
    for (mut from, mut to, record) in ways {
        to.set_nodelay(true)?;
        thread::spawn(move || {
            let mut buffer = [0; 16_384];
            while let Ok(length @ 1..) = from.read(&mut buffer)
                && to.write_all(&buffer[..length]).is_ok()
            {
                record.iter().for_each(|it| it.lock().unwrap().extend(&buffer[..length]));
            }
            let _ = to.shutdown(Shutdown::Write);
        });
    }
    Ok(upload)
}

fn udp_socket(address: SocketAddr) -> UdpSocket {
    let socket = UdpSocket::bind(address).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

fn forward_udp(inside: &UdpSocket, server: SocketAddr, link: LinkProfile, outages: &Mutex<Outages>) {
    let (start, mut buffer) = (Instant::now(), [0; 2_048]);
    let mut clients = HashMap::<SocketAddr, (UdpSocket, [Link; 2])>::new();
    loop {
        thread::sleep(Duration::from_millis(1));
        let now = start.elapsed();
        let enter = |client, link: &mut Link, bytes: &[u8]| {
            let mut outages = outages.lock().unwrap();
            if !*outages.flows.entry(client).or_default() && !outages.blocks_udp {
                link.send(now, Packet::Datagram(bytes.to_vec().into()));
            }
        };
        while let Ok((length, client)) = inside.recv_from(&mut buffer) {
            let open = || (udp_socket((server.ip(), 0).into()), [1, 2].map(|seed| Link::new(link, seed)));
            enter(client, &mut clients.entry(client).or_insert_with(open).1[0], &buffer[..length]);
        }
        for (&client, (outside, [up, down])) in &mut clients {
            while let Ok(length) = outside.recv(&mut buffer) {
                enter(client, down, &buffer[..length]);
            }
            for (link, socket, to) in [(up, &*outside, server), (down, inside, client)] {
                while let Some((_, Packet::Datagram(bytes))) = link.receive(now) {
                    let _ = socket.send_to(&bytes, to);
                }
            }
        }
    }
}

//! The path to a server: TCP passes untouched, and UDP on the same port through a simulated link.

use cinderkeep_engine::internal::Link;
use cinderkeep_engine::{LinkProfile, Packet};
use std::collections::HashMap;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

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
}

impl Relay {
    pub fn to(server: SocketAddr, link: LinkProfile) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, outages) = (listener.local_addr().unwrap(), Arc::<Mutex<Outages>>::default());
        let (socket, shared) = (udp_socket(address), outages.clone());
        thread::spawn(move || forward_udp(&socket, server, link, &shared));
        thread::spawn(move || {
            listener.incoming().for_each(|client| _ = client.and_then(|it| forward_tcp(it, server)))
        });
        Self { address, outages }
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

fn forward_tcp(client: TcpStream, server: SocketAddr) -> io::Result<()> {
    let server = TcpStream::connect(server)?;
    for (mut from, mut to) in [(client.try_clone()?, server.try_clone()?), (server, client)] {
        to.set_nodelay(true)?;
        thread::spawn(move || _ = (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write)));
    }
    Ok(())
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

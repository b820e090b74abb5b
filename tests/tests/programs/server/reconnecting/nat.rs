//! A home router on loopback, which gives each client socket an outside socket of its own.

use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

struct NatState {
    outside_ip: Ipv4Addr,
    is_cut: bool,
    /// `None` for a client socket whose packets go nowhere.
    mappings: HashMap<SocketAddr, Option<UdpSocket>>,
}

/// It stops when dropped.
pub struct Nat {
    pub address: SocketAddr,
    state: Arc<Mutex<NatState>>,
}

fn bind(ip: Ipv4Addr) -> UdpSocket {
    let socket = UdpSocket::bind((ip, 0)).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

impl Nat {
    pub fn to(server: SocketAddr) -> Self {
        let (inside, outside_ip) = (bind(Ipv4Addr::LOCALHOST), Ipv4Addr::LOCALHOST);
        let state = Arc::new(Mutex::new(NatState { outside_ip, is_cut: false, mappings: HashMap::new() }));
        let (address, shared) = (inside.local_addr().unwrap(), Arc::downgrade(&state));
        std::thread::spawn(move || {
            while let Some(state) = shared.upgrade() {
                state.lock().unwrap().forward(&inside, server);
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        Self { address, state }
    }

    pub fn cut(&self, is_cut: bool) {
        self.state.lock().unwrap().is_cut = is_cut;
    }

    /// Forgets every mapping, and makes new ones on `ip`.
    pub fn move_to(&self, ip: Ipv4Addr) {
        let mut state = self.state.lock().unwrap();
        state.outside_ip = ip;
        state.mappings.clear();
    }

    /// The client's sockets so far reach nothing any more.
    pub fn break_mappings(&self) {
        self.state.lock().unwrap().mappings.values_mut().for_each(|it| *it = None);
    }
}

impl NatState {
    fn forward(&mut self, inside: &UdpSocket, server: SocketAddr) {
        let mut buffer = [0; 2_048];
        while let Ok((length, client)) = inside.recv_from(&mut buffer) {
            let outside = self.mappings.entry(client).or_insert_with(|| Some(bind(self.outside_ip)));
            if let Some(outside) = outside.as_ref().filter(|_| !self.is_cut) {
                let _ = outside.send_to(&buffer[..length], server);
            }
        }
        for (client, outside) in &self.mappings {
            while let Some(length) = outside.as_ref().and_then(|it| it.recv(&mut buffer).ok()) {
                if !self.is_cut {
                    let _ = inside.send_to(&buffer[..length], client);
                }
            }
        }
    }
}

//! Hosts and clients that speak a directory's protocol, and send bytes of a match's sizes in place of QUIC.

use anyhow::bail;
use cinderkeep_directory::{
    Code, FourTuple, HostDescription, Listing, Progress, Registration, RegistrationState, Rendezvous,
    SecretKey, is_quic,
};
use cinderkeep_native::random_seed;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

/// The UDP payloads of an input and of a snapshot. Both are above their means in a full match of 16.
pub const INPUT: [u8; 60] = [0x40; 60];
const SNAPSHOT: [u8; 200] = [0x40; 200];

pub fn bind(directory: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind((directory.ip(), 0))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// Several hosts on one socket, since there may be more hosts than file descriptors.
pub struct Hosts {
    pub socket: UdpSocket,
    registrations: Vec<Registration>,
    directory: SocketAddr,
}

impl Hosts {
    pub fn new(
        directory: SocketAddr,
        numbers: impl Iterator<Item = u32>,
        is_listed: bool,
    ) -> io::Result<Self> {
        let (socket, run) = (bind(directory)?, random_seed());
        let register = |number: u32| {
            let key = SecretKey::derive(&[0; 32], &format!("{run} {number}"));
            let mut registration = Registration::new(key, [0; 32], run.wrapping_add(number.into()));
            let (name, modes) =
                (format!("The keep of the number {number}"), vec!["deathmatch".into(), "goals".into()]);
            let listing = Listing {
                name,
                map: "keep".into(),
                modes,
                players: number % 17,
                seats: 16,
                ..Default::default()
            };
            registration.describe(HostDescription { is_listed, listing, ..Default::default() });
            registration.set_directories(vec![directory], &mut |_, _| ());
            registration
        };
        Ok(Self { socket, registrations: numbers.map(register).collect(), directory })
    }

    pub fn first_code(&self) -> Code {
        self.registrations[0].code()
    }

    pub fn are_registered(&self) -> bool {
        self.registrations.iter().all(|it| it.state() == RegistrationState::Registered)
    }

    pub fn send_heartbeats(&mut self, now: Duration) {
        self.registrations.iter_mut().for_each(|it| _ = it.poll(now, &mut sender(&self.socket)));
    }

    /// Answers an input with a snapshot, and ignores probes so that clients take the relay. False if nothing came.
    pub fn answer_one(&mut self, now: Duration) -> bool {
        let (mut buffer, mut send) = ([0; 1500], sender(&self.socket));
        let Ok((length, from)) = self.socket.recv_from(&mut buffer) else { return false };
        if is_quic(&buffer[..length]) {
            send(from.into(), &SNAPSHOT);
        } else if from == self.directory {
            for registration in &mut self.registrations {
                if let Some((client, _)) = registration.handle(from.into(), &buffer[..length], now, &mut send)
                {
                    registration.relay(client, &SNAPSHOT, &mut send);
                    break;
                }
            }
        }
        true
    }
}

pub struct Client {
    pub socket: UdpSocket,
    /// `None` once it has a route.
    rendezvous: Option<Rendezvous>,
}

impl Client {
    pub fn new(directory: SocketAddr, code: Code, now: Duration) -> io::Result<Self> {
        Ok(Self {
            socket: bind(directory)?,
            rendezvous: Some(Rendezvous::new(code, vec![directory], &[], random_seed(), now)),
        })
    }

    pub fn is_relayed(&self) -> bool {
        self.rendezvous.is_none()
    }

    /// Goes on asking for a route.
    pub fn connect(&mut self, now: Duration) -> anyhow::Result<()> {
        let (Some(rendezvous), mut buffer, mut send) =
            (&mut self.rendezvous, [0; 1500], sender(&self.socket))
        else {
            return Ok(());
        };
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            rendezvous.handle(from, &buffer[..length], now, &mut send);
        }
        match rendezvous.poll(now, &mut send) {
            Progress::Waiting(_) => {}
            Progress::Done(Ok(_)) => self.rendezvous = None,
            Progress::Done(Err(error)) => bail!("the directory {error}"),
        }
        Ok(())
    }

    /// Takes the snapshots that have come, and counts them.
    pub fn drain(&self) -> u64 {
        std::iter::from_fn(|| self.socket.recv(&mut [0; SNAPSHOT.len()]).ok())
            .filter(|&it| it == SNAPSHOT.len())
            .count() as u64
    }
}

fn sender(socket: &UdpSocket) -> impl FnMut(FourTuple, &[u8]) {
    |to, datagram| _ = socket.send_to(datagram, to.remote)
}

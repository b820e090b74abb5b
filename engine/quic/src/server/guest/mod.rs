//! A game connection that the gate has let in, and goes on watching.

mod receiver;

pub(crate) use receiver::Receiver;

use super::gate::Gate;
use super::refusals::{Denial, Refusal};
use crate::wire;
use cinderkeep_engine::{Packet, RefusalCause, ServerEvent};
use quinn::{Connection, ConnectionStats, RecvStream, SendStream};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// One of the connections that the limits allow, until it is dropped.
pub(super) struct Place {
    gate: Gate,
    /// The one that the handshake proved. A later one may be forged.
    address: SocketAddr,
}

impl Place {
    pub fn take(gate: &Gate, address: SocketAddr) -> Result<Self, Denial> {
        gate.ledger().enter(address.ip(), Instant::now())?;
        Ok(Self { gate: gate.clone(), address })
    }

    pub fn open(
        self,
        connection: Connection,
        stream: (SendStream, RecvStream),
        hello_deadline: Instant,
    ) -> (Sender, Receiver) {
        let (sender, receiver) = wire::open(connection.clone(), stream);
        let (gate, address) = (self.gate.clone(), self.address);
        let guest = Arc::new(Guest { gate, address, connection, was_refused: AtomicBool::new(false) });
        let receiver = Receiver::new(receiver, guest.clone(), self, hello_deadline);
        (Sender { wire: sender, guest }, receiver)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.gate.ledger().leave(self.address.ip(), Instant::now());
    }
}

struct Guest {
    gate: Gate,
    address: SocketAddr,
    connection: Connection,
    was_refused: AtomicBool,
}

impl Guest {
    /// Only the first counts, since the room reports a close by the gate as a refusal of its own.
    fn record(&self, denial: &Denial) {
        if !self.was_refused.swap(true, Relaxed) {
            self.gate.record(self.address, denial);
        }
    }
}

pub(crate) struct Sender {
    wire: wire::Sender,
    guest: Arc<Guest>,
}

impl Sender {
    /// Never waits. A failure ends the connection, which the [`Receiver`] reports.
    pub fn send(&self, packet: Packet) {
        self.wire.send(packet);
    }

    /// The address that the client proved when it connected.
    pub fn address(&self) -> SocketAddr {
        self.guest.address
    }

    pub fn stats(&self) -> ConnectionStats {
        self.guest.connection.stats()
    }

    /// Turns away a client for whom there is no room.
    pub fn refuse(&self, reason: &str) {
        self.dismiss(Refusal::NotJoined.because(reason));
    }

    /// Turns away a client whose hello has not come by [`Receiver::hello_deadline`].
    pub fn refuse_as_late(&self) {
        self.dismiss(Denial::late());
    }

    /// Turns away a client whose address has given too many wrong passwords, and says whether it did.
    pub fn refuse_if_locked_out(&self) -> bool {
        let verdict = self.guest.gate.ledger().may_give_password(self.guest.address.ip(), Instant::now());
        verdict.map_err(|denial| self.dismiss(denial)).is_err()
    }

    /// Takes every event of this connection. It counts and logs refusals, and limits downloads.
    pub fn note(&self, event: &ServerEvent) {
        let (gate, ip) = (&self.guest.gate, self.guest.address.ip());
        match event {
            ServerEvent::Refused { reason, cause: RefusalCause::WrongPassword, .. } => {
                gate.ledger().note_wrong_password(ip, Instant::now());
                self.guest.record(&Refusal::WrongPassword.because(reason));
            }
            ServerEvent::Refused { reason, cause: RefusalCause::GaveUp, .. } => {
                self.guest.record(&Refusal::Unfinished.because(reason));
            }
            ServerEvent::Refused { reason, .. } => self.guest.record(&Refusal::NotJoined.because(reason)),
            ServerEvent::Downloading { bytes, .. } => {
                let allowed = gate.ledger().download(ip, Instant::now(), *bytes);
                allowed.unwrap_or_else(|denial| self.dismiss(denial));
            }
            _ => {}
        }
    }

    fn dismiss(&self, denial: Denial) {
        self.guest.record(&denial);
        self.wire.send(Packet::Close(denial.reason));
    }
}

//! A game connection that the gate has let in, and goes on watching.

mod conduct;
mod path_watch;
mod receiver;

pub(crate) use receiver::Receiver;

use super::gate::Gate;
use super::network::{Connection, Network};
use super::refusals::{Denial, Refusal};
use bytes::Bytes;
use cinderkeep_engine::Packet;
use cinderkeep_engine::internal::{AddressGroup, RefusalCause, ServerEvent};
use conduct::Conduct;
use quinn::ConnectionStats;
use std::net::SocketAddr;
use std::sync::Arc;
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

    pub fn open(self, connection: Connection, hello_deadline: Instant) -> (Sender, Receiver) {
        let guest = Arc::new(Conduct::new(self.gate.clone(), self.address));
        let screened = guest.clone();
        connection.screen_datagrams(move |arrived, bytes| {
            screened.judge(arrived, bytes).inspect_err(|it| screened.record(it)).map_err(|it| it.reason)
        });
        let receiver = Receiver::new(connection.clone(), guest.clone(), self, hello_deadline);
        (Sender { connection, guest }, receiver)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.gate.ledger().leave(self.address.ip(), Instant::now());
    }
}

/// Counts a player or a spectator toward the limit on their address until it is dropped, connected or not.
pub(crate) struct Reservation {
    gate: Gate,
    address: SocketAddr,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.gate.ledger().remove_person(self.address.ip(), Instant::now());
    }
}

/// A room's hold on a client: what goes to it, and its datagrams.
pub(crate) struct Sender {
    connection: Connection,
    guest: Arc<Conduct>,
}

impl Sender {
    /// It leaves with the next [`Network::flush`]. A failure ends the connection, which the [`Receiver`] reports.
    pub fn queue(&self, packet: Packet) {
        self.connection.queue(packet);
    }

    pub fn close(&self, reason: &str) {
        self.connection.close(reason);
    }

    pub fn network(&self) -> &Network {
        self.connection.network()
    }

    /// Hands over the datagrams that have been read, each with the time of its arrival.
    pub fn take_datagrams(&self, take: impl FnMut(Instant, Bytes)) {
        self.connection.take_datagrams(take);
    }

    /// The last address that the client has proved. It follows a move within about two seconds.
    pub fn address(&self) -> SocketAddr {
        *self.guest.current_address.lock()
    }

    /// Of the address that the client connected from.
    pub fn address_group(&self) -> AddressGroup {
        self.guest.gate.ledger().group_of(self.guest.address.ip())
    }

    /// For a newcomer. `None` if its address has as many people as it may, and it has been turned away.
    pub fn reserve(&self) -> Option<Reservation> {
        let (gate, address) = (self.guest.gate.clone(), self.guest.address);
        let verdict = gate.ledger().add_person(address.ip(), Instant::now());
        verdict.map_err(|denial| self.dismiss(denial)).ok().map(|()| Reservation { gate, address })
    }

    pub fn stats(&self) -> ConnectionStats {
        self.connection.stats()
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
        self.close(&denial.reason);
    }
}

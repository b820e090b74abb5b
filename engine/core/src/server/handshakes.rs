//! New connections, until their hello has been checked and the host has answered their login.

use super::host::{Acceptance, LoginAnswer, Peer};
use super::ids::{ConnectionId, JoinOrigin};
use super::outbox::{JoinRefusal, Outbox, RefusalCause, ServerEvent};
use crate::primitives::message;
use crate::primitives::text::{MAX_TEXT_BYTES, excerpt};
use crate::wire::handshake::BuildId;
use crate::wire::ticket::is_same_secret;
use crate::{JoinRequest, Packet};
use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;
use unicode_normalization::UnicodeNormalization;

const HELLO_TIME_LIMIT: Duration = Duration::from_secs(5);
const LOGIN_TIME_LIMIT: Duration = Duration::from_secs(15);
pub(super) const MALFORMED: &str = "the server could not understand this client";

pub(super) struct Handshakes {
    build: BuildId,
    pub password: Option<String>,
    /// The reason to give, once the server refuses newcomers.
    pub newcomer_refusal: Option<String>,
    last_id: ConnectionId,
    /// The connections that have sent no hello yet, each with its deadline.
    pending: BTreeMap<ConnectionId, (Duration, JoinOrigin, Peer)>,
    logins: BTreeMap<ConnectionId, PendingLogin>,
}

/// A client whose hello is valid.
pub(super) struct Newcomer {
    pub connection: ConnectionId,
    pub origin: JoinOrigin,
    pub peer: Peer,
    pub request: JoinRequest,
}

struct PendingLogin {
    newcomer: Newcomer,
    deadline: Duration,
    answer: Receiver<LoginAnswer>,
}

impl PendingLogin {
    /// The host's answer, or a refusal if it has dropped the login or taken too long.
    fn poll(&self, now: Duration) -> Option<LoginAnswer> {
        match self.answer.try_recv() {
            Ok(answer) => Some(answer),
            Err(TryRecvError::Empty) if now <= self.deadline => None,
            Err(_) => Some(Err("the server could not check your login; try again later".to_owned())),
        }
    }
}

impl Handshakes {
    pub fn new(build: BuildId, password: Option<String>) -> Self {
        let (pending, logins) = Default::default();
        Self { build, password, newcomer_refusal: None, last_id: ConnectionId(0), pending, logins }
    }

    pub fn begin(&mut self, now: Duration, origin: JoinOrigin) -> ConnectionId {
        self.last_id.0 += 1;
        self.pending.insert(self.last_id, (now.saturating_add(HELLO_TIME_LIMIT), origin, Peer::default()));
        self.last_id
    }

    pub fn describe_peer(&mut self, connection: ConnectionId, peer: Peer) {
        if let Some((.., known)) = self.pending.get_mut(&connection) {
            *known = peer;
        }
    }

    pub fn connections(&self) -> impl Iterator<Item = ConnectionId> {
        self.pending.keys().chain(self.logins.keys()).copied()
    }

    /// Any packet but a datagram ends the handshake. After a valid hello the caller admits or refuses the client.
    pub fn receive(
        &mut self,
        connection: ConnectionId,
        packet: Packet,
        outbox: &mut Outbox,
    ) -> Option<Newcomer> {
        match packet {
            Packet::Datagram(_) => {}
            Packet::Message(hello) => match (self.pending.remove(&connection)?, self.read_hello(&hello)) {
                ((_, origin, peer), Ok(request)) => {
                    return Some(Newcomer { connection, origin, peer, request });
                }
                (_, Err(refusal)) => outbox.refuse(connection, refusal),
            },
            Packet::Close(reason) | Packet::Lost(reason) => {
                self.forget(connection).then_some(())?;
                let (reason, cause) = (excerpt(&reason), RefusalCause::GaveUp);
                outbox.report(ServerEvent::Refused { connection, reason, cause });
            }
        }
        None
    }

    pub fn read_hello(&self, hello: &[u8]) -> Result<JoinRequest, JoinRefusal> {
        let malformed = || (RefusalCause::Malformed, MALFORMED.to_owned());
        let (build, rest) = message::decode_start::<BuildId>(hello).ok_or_else(malformed)?;
        if let Some(mismatch) = self.build.mismatch(&build) {
            return Err((RefusalCause::OtherVersion, mismatch));
        }
        let request = message::decode::<JoinRequest>(rest);
        request.filter(|it| it.name.len() <= MAX_TEXT_BYTES).ok_or_else(malformed)
    }

    /// The checks that a client with a valid ticket skips.
    pub fn check_newcomer(&self, request: &JoinRequest) -> Result<(), JoinRefusal> {
        if let Some(reason) = &self.newcomer_refusal {
            return Err((RefusalCause::NoNewcomers, reason.clone()));
        }
        match (&self.password, &request.password) {
            (Some(_), None) => Err((RefusalCause::NoPassword, "the server needs a password".to_owned())),
            (Some(right), Some(given)) if !is_same_password(given, right) => {
                Err((RefusalCause::WrongPassword, "the password is wrong".to_owned()))
            }
            _ => Ok(()),
        }
    }

    pub fn close(&mut self, connection: ConnectionId, reason: &str, outbox: &mut Outbox) {
        if self.forget(connection) {
            outbox.refuse(connection, (RefusalCause::GaveUp, reason.to_owned()));
        }
    }

    fn forget(&mut self, connection: ConnectionId) -> bool {
        self.pending.remove(&connection).is_some() || self.logins.remove(&connection).is_some()
    }

    pub fn logins_for_seats(&self) -> u32 {
        self.logins.values().filter(|it| !it.newcomer.request.is_spectator).count() as u32
    }

    pub fn await_login(&mut self, newcomer: Newcomer, answer: Receiver<LoginAnswer>, now: Duration) {
        let deadline = now.saturating_add(LOGIN_TIME_LIMIT);
        self.logins.insert(newcomer.connection, PendingLogin { newcomer, deadline, answer });
    }

    /// Gives the newcomers whom the host has accepted, and refuses those whom it has not or is too slow about.
    pub fn finish_logins(&mut self, now: Duration, outbox: &mut Outbox) -> Vec<(Newcomer, Acceptance)> {
        let answers = self.logins.iter().filter_map(|(id, login)| Some((*id, login.poll(now)?)));
        let mut accepted = Vec::new();
        for (connection, answer) in Vec::from_iter(answers) {
            let Some(login) = self.logins.remove(&connection) else { continue };
            match answer {
                Ok(acceptance) => accepted.push((login.newcomer, acceptance)),
                Err(reason) => outbox.refuse(connection, (RefusalCause::Login, reason)),
            }
        }
        accepted
    }

    pub fn close_overdue(&mut self, now: Duration, outbox: &mut Outbox) {
        for (connection, _) in self.pending.extract_if(.., |_, (deadline, ..)| now > *deadline) {
            let reason = "the client took too long to ask for a seat".to_owned();
            outbox.refuse(connection, (RefusalCause::GaveUp, reason));
        }
    }
}

/// Keyboards differ in whether they send an accented letter as one character or as two.
fn is_same_password(given: &str, right: &str) -> bool {
    let [given, right] = [given, right].map(|it| it.nfc().collect::<String>());
    is_same_secret(given.as_bytes(), right.as_bytes())
}

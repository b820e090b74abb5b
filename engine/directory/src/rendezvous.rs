//! A client's end of the protocol: it looks a code up, probes the host's addresses, and else asks for the relay.

use crate::path::{Candidate, is_global_ipv6, is_plausible_peer};
use crate::wire::{self, Cookie, Datagram, Message};
use crate::{Code, FourTuple, Path, Refusal};
use core::net::SocketAddr;
use std::time::Duration;

const RESEND_INTERVAL: Duration = Duration::from_millis(150);
/// It outlasts the time that a restarted directory takes to hear from its hosts.
const TIMEOUT: Duration = Duration::from_secs(10);
const UNANSWERED_TIMEOUT: Duration = Duration::from_secs(5);
/// How long direct paths are tried, besides two round trips to the directory.
const PROBE_TIME: Duration = Duration::from_millis(500);
/// A round trip counts as at most this, since the one measured may include resends.
const MAX_ROUND_TRIP: Duration = Duration::from_millis(400);
/// How long an answer waits for one by a better path.
const BETTER_PATH_WAIT: Duration = Duration::from_millis(100);
/// How long an answer by the previous path waits for the directory, which may have died.
const DIRECTORY_WAIT: Duration = Duration::from_secs(1);
/// More than an honest directory names.
const MAX_CANDIDATES: usize = 14;
pub(crate) const MAX_OWN_ADDRESSES: usize = 4;

/// Where to send QUIC, from the socket that found it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FoundHost {
    /// The directory's, on [`Path::Relay`].
    pub address: SocketAddr,
    pub path: Path,
    /// The certificate to expect. It has been checked against the code.
    pub fingerprint: [u8; 32],
}

/// The text follows "the directory".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RendezvousError {
    #[error("does not answer: it may not be running, or a firewall may block UDP")]
    NoAnswer,
    #[error(transparent)]
    Refused(Refusal),
    #[error("runs another version of the game")]
    OtherVersion,
    #[error("named a host that does not own this code")]
    WrongHost,
}

#[derive(Debug, PartialEq)]
pub enum Progress {
    /// Poll again at this time, or after a datagram.
    Waiting(Duration),
    Done(Result<FoundHost, RendezvousError>),
}

pub struct Rendezvous {
    code: Code,
    id: u64,
    own_addresses: Vec<SocketAddr>,
    /// They take turns until one answers, which then is the only one.
    directories: Vec<SocketAddr>,
    cookie: Option<Cookie>,
    began_at: Duration,
    next_send_at: Duration,
    /// When the first request with the cookie was sent.
    looked_up_at: Duration,
    fingerprint: Option<[u8; 32]>,
    candidates: Vec<Candidate>,
    /// `Some` once the directory has named the candidates. The relay is asked for after this time.
    probes_until: Option<Duration>,
    /// The best candidate that has answered, and when the first did.
    answered: Option<(Candidate, Duration)>,
    is_relaying: bool,
    /// What to fail with if time runs out.
    last_refusal: Option<Refusal>,
    failure: Option<RendezvousError>,
}

impl Rendezvous {
    /// `directories` are the directory's addresses, and `own_addresses` the socket's. `id` must be random and secret.
    pub fn new(
        code: Code,
        directories: Vec<SocketAddr>,
        own_addresses: &[SocketAddr],
        id: u64,
        now: Duration,
    ) -> Self {
        Self {
            code,
            id,
            own_addresses: own_addresses
                .iter()
                .copied()
                .filter(is_global_ipv6)
                .take(MAX_OWN_ADDRESSES)
                .collect(),
            directories,
            cookie: None,
            began_at: now,
            next_send_at: now,
            looked_up_at: now,
            fingerprint: None,
            candidates: Vec::new(),
            probes_until: None,
            answered: None,
            is_relaying: false,
            last_refusal: None,
            failure: None,
        }
    }

    /// Also probes where a lost connection found the host, so that reconnecting may work without the directory.
    pub fn try_previous(&mut self, previous: FoundHost) {
        if previous.path != Path::Relay {
            self.fingerprint = Some(previous.fingerprint);
            self.candidates.push(Candidate { address: previous.address, path: previous.path });
        }
    }

    pub fn poll(&mut self, now: Duration, send: &mut impl FnMut(FourTuple, &[u8])) -> Progress {
        let direct_at = self.answered.map(|(best, at)| match self.probes_until {
            None => at + DIRECTORY_WAIT,
            Some(_) if self.candidates.iter().any(|it| it.path < best.path) => at + BETTER_PATH_WAIT,
            Some(_) => at,
        });
        let chosen = match self.answered {
            Some((best, _)) => Some(best).filter(|_| direct_at <= Some(now)),
            None => self.is_relaying.then(|| Candidate { address: self.directories[0], path: Path::Relay }),
        };
        if let Some((Candidate { address, path }, fingerprint)) = chosen.zip(self.fingerprint) {
            return Progress::Done(Ok(FoundHost { address, path, fingerprint }));
        }
        if let Some(failure) = self.failure(now).filter(|_| self.answered.is_none()) {
            return Progress::Done(Err(failure));
        }
        if now >= self.next_send_at {
            self.send_requests(now, send);
        }
        let deadlines = [direct_at, self.probes_until].into_iter().flatten().filter(|&it| it > now);
        Progress::Waiting(deadlines.fold(self.next_send_at, Duration::min))
    }

    pub fn handle(
        &mut self,
        from: SocketAddr,
        datagram: &[u8],
        now: Duration,
        send: &mut impl FnMut(FourTuple, &[u8]),
    ) {
        let is_directory = self.directories.contains(&from);
        match wire::decode(datagram) {
            Some(Datagram::Message { id, message }) if id == self.id => match message {
                Message::Punch => self.handle_punch(from, send),
                Message::ProbeReply => self.handle_probe_reply(from, now),
                message if is_directory => {
                    self.directories = vec![from];
                    self.handle_answer(message, now);
                }
                _ => {}
            },
            Some(Datagram::OtherVersion) if is_directory && self.cookie.is_none() => {
                self.failure = Some(RendezvousError::OtherVersion);
            }
            _ => {}
        }
    }

    fn failure(&self, now: Duration) -> Option<RendezvousError> {
        let timeout = if self.cookie.is_some() { TIMEOUT } else { UNANSWERED_TIMEOUT };
        let timed_out = self.last_refusal.map_or(RendezvousError::NoAnswer, RendezvousError::Refused);
        self.failure.or((now >= self.began_at + timeout).then_some(timed_out))
    }

    /// Each lookup has the host punch again, in case its last punch was lost.
    fn send_requests(&mut self, now: Duration, send: &mut impl FnMut(FourTuple, &[u8])) {
        let (cookie, code) = (self.cookie.unwrap_or_default(), self.code);
        let wants_relay = self.probes_until.is_some_and(|until| now >= until) && self.answered.is_none();
        let request = match wants_relay {
            true => Message::RequestRelay { cookie, code },
            false => Message::Lookup { cookie, code, addresses: self.own_addresses.clone() },
        };
        if let Some(&directory) = self.directories.first() {
            send(directory.into(), &request.encode(self.id));
            self.directories.rotate_left(1);
        }
        if !wants_relay {
            self.candidates.iter().for_each(|it| self.probe(it.address, send));
        }
        self.next_send_at =
            self.probes_until.filter(|&it| it > now).unwrap_or(Duration::MAX).min(now + RESEND_INTERVAL);
    }

    fn handle_answer(&mut self, message: Message, now: Duration) {
        match message {
            Message::Challenge { cookie, .. } => {
                // Only the first hurries the next request, or a directory that challenged each one would get a flood.
                if self.cookie.is_none() {
                    (self.next_send_at, self.looked_up_at) = (now, now);
                }
                self.cookie = Some(cookie);
            }
            Message::Found { host, .. } if host.code() != self.code => {
                self.failure = Some(RendezvousError::WrongHost)
            }
            Message::Found { host, candidates } => {
                self.fingerprint = Some(host.fingerprint);
                candidates.into_iter().for_each(|it| _ = self.add_candidate(it));
                if self.probes_until.is_none() {
                    let round_trip = now.saturating_sub(self.looked_up_at).min(MAX_ROUND_TRIP);
                    (self.probes_until, self.next_send_at) = (Some(now + PROBE_TIME + 2 * round_trip), now);
                }
            }
            Message::Relaying => self.is_relaying = self.probes_until.is_some(),
            Message::Refused(refusal @ (Refusal::Starting | Refusal::LookupRate)) => {
                self.last_refusal = Some(refusal)
            }
            Message::Refused(refusal) => self.failure = Some(RendezvousError::Refused(refusal)),
            _ => {}
        }
    }

    /// A symmetric NAT gives the punch a port that the directory has not seen.
    fn handle_punch(&mut self, from: SocketAddr, send: &mut impl FnMut(FourTuple, &[u8])) {
        let path = if is_global_ipv6(&from) { Path::Ipv6 } else { Path::HolePunched };
        if self.add_candidate(Candidate { address: from, path }) {
            self.probe(from, send);
        }
    }

    fn handle_probe_reply(&mut self, from: SocketAddr, now: Duration) {
        let Some(&candidate) = self.candidates.iter().find(|it| it.address == from) else { return };
        let (best, _) = self.answered.get_or_insert((candidate, now));
        if candidate.path < best.path {
            *best = candidate;
        }
    }

    /// Returns whether it is among the candidates now.
    fn add_candidate(&mut self, new: Candidate) -> bool {
        if let Some(known) = self.candidates.iter_mut().find(|it| it.address == new.address) {
            known.path = known.path.min(new.path);
            return true;
        }
        let is_plausible = self.directories.first().is_some_and(|&it| is_plausible_peer(new.address, it));
        let is_added = is_plausible && new.path != Path::Relay && self.candidates.len() < MAX_CANDIDATES;
        self.candidates.extend(is_added.then_some(new));
        is_added
    }

    fn probe(&self, address: SocketAddr, send: &mut impl FnMut(FourTuple, &[u8])) {
        send(address.into(), &Message::Probe(wire::probe_tag(self.code, self.id)).encode(self.id));
    }
}

//! A host's end of the protocol.

use crate::path::is_plausible_peer;
use crate::wire::{self, Datagram, Message};
use crate::{Code, FourTuple, HostDescription, HostIdentity, Refusal, RelayedClient, SecretKey};
use cinderkeep_engine::internal::{RateLimit, TokenBucket};
use core::net::SocketAddr;
use std::time::Duration;

/// Well within the 30 s after which NATs forget a mapping, and short so that a restarted directory soon knows the host.
pub(crate) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_millis(250);
/// The retries' backoff has reached about four seconds in all by then.
const UNANSWERED_UNTIL_UNREACHABLE: u32 = 5;
/// Every packet that is relayed through a restarted directory brings a challenge, and an answer takes a key exchange.
const CHALLENGE_ANSWERS: RateLimit = RateLimit::new(2.0, 4);
const PUNCHES: RateLimit = RateLimit::new(200.0, 400);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RegistrationState {
    #[default]
    Registering,
    Registered,
    /// As in every state, it keeps trying.
    Refused(Refusal),
    Unreachable,
    OtherVersion,
}

/// Keeps a host registered. It must send from the game's socket, and be given what arrives there that is not QUIC.
pub struct Registration {
    key: SecretKey,
    identity: HostIdentity,
    code: Code,
    id: u64,
    description: HostDescription,
    /// The directory's addresses, best first.
    directories: Vec<SocketAddr>,
    /// The index of the one in use. Heartbeats go to the better ones too, so that it returns to them after an outage.
    in_use: usize,
    state: RegistrationState,
    next_heartbeat_at: Duration,
    unanswered: u32,
    challenge_answers: TokenBucket,
    punches: TokenBucket,
    scratch: Vec<u8>,
}

impl Registration {
    /// `id` must be random and secret.
    pub fn new(key: SecretKey, fingerprint: [u8; 32], id: u64) -> Self {
        let identity = key.identity(fingerprint);
        Self {
            key,
            identity,
            code: identity.code(),
            id,
            description: HostDescription::default(),
            directories: Vec::new(),
            in_use: 0,
            state: RegistrationState::Registering,
            next_heartbeat_at: Duration::ZERO,
            unanswered: 0,
            challenge_answers: TokenBucket::default(),
            punches: TokenBucket::default(),
            scratch: Vec::new(),
        }
    }

    pub fn code(&self) -> Code {
        self.code
    }

    pub fn state(&self) -> RegistrationState {
        self.state
    }

    /// The directory's addresses, in the order to try them. Nothing is sent until there is one.
    pub fn set_directories(&mut self, addresses: Vec<SocketAddr>, send: &mut impl FnMut(FourTuple, &[u8])) {
        self.in_use = self.in_use.min(addresses.len().saturating_sub(1));
        self.directories = addresses;
        self.send_heartbeats(send);
    }

    /// It goes with the next heartbeat.
    pub fn describe(&mut self, description: HostDescription) {
        self.description = description.sanitised();
    }

    /// Sends a heartbeat if one is due. Returns when to call it again; [`Self::handle`] never makes that sooner.
    pub fn poll(&mut self, now: Duration, send: &mut impl FnMut(FourTuple, &[u8])) -> Duration {
        if now < self.next_heartbeat_at {
            return self.next_heartbeat_at;
        }
        if self.unanswered >= UNANSWERED_UNTIL_UNREACHABLE {
            self.state = RegistrationState::Unreachable;
        }
        if self.unanswered >= 2 {
            self.in_use = self.directories.len().saturating_sub(1);
        }
        self.send_heartbeats(send);
        self.next_heartbeat_at = now + HEARTBEAT_INTERVAL.min(FIRST_RETRY * (1 << self.unanswered.min(8)));
        self.unanswered = self.unanswered.saturating_add(1);
        self.next_heartbeat_at
    }

    /// Takes a datagram that is not QUIC. If it holds a client's relayed packet, that is returned.
    pub fn handle<'a>(
        &mut self,
        from: FourTuple,
        datagram: &'a [u8],
        now: Duration,
        send: &mut impl FnMut(FourTuple, &[u8]),
    ) -> Option<(RelayedClient, &'a [u8])> {
        let directory = self.directories.iter().position(|it| *it == from.remote);
        match (wire::decode(datagram)?, directory) {
            (Datagram::Message { id, message: Message::Probe(tag) }, _)
                if tag == wire::probe_tag(self.code, id) =>
            {
                send(from, &Message::ProbeReply.encode(id));
            }
            (Datagram::Relayed { id, client, packet }, Some(_)) if id == self.id => {
                return is_plausible_peer(client.address, from.remote).then_some((client, packet));
            }
            (Datagram::Message { id, message }, Some(index)) if id == self.id && index <= self.in_use => {
                self.in_use = index;
                self.handle_message(message, now, send);
            }
            // It has no id, so anyone could have sent it.
            (Datagram::OtherVersion, Some(_)) if self.state != RegistrationState::Registered => {
                self.note_answer(RegistrationState::OtherVersion, now);
            }
            _ => {}
        }
        None
    }

    /// Sends a QUIC packet to a client of the relay.
    pub fn relay(&mut self, client: RelayedClient, packet: &[u8], send: &mut impl FnMut(FourTuple, &[u8])) {
        if let Some(&directory) = self.directories.get(self.in_use) {
            wire::encode_relayed(&mut self.scratch, self.id, client, packet);
            send(directory.into(), &self.scratch);
        }
    }

    /// Takes the host off the directory at once. If this is lost, the registration expires.
    pub fn unregister(&self, send: &mut impl FnMut(FourTuple, &[u8])) {
        self.send(&Message::Unregister, send);
    }

    fn handle_message(&mut self, message: Message, now: Duration, send: &mut impl FnMut(FourTuple, &[u8])) {
        match message {
            Message::Challenge { cookie, key }
                if self.challenge_answers.take(1, CHALLENGE_ANSWERS, now).is_ok() =>
            {
                let proof =
                    self.key.encrypt(&key, wire::proof_nonce(cookie, self.id), &self.identity.fingerprint);
                let description = self.description.clone();
                self.send(&Message::Register { cookie, key: self.identity.key, proof, description }, send);
            }
            Message::Registered => self.note_answer(RegistrationState::Registered, now),
            Message::Refused(refusal) => self.note_answer(RegistrationState::Refused(refusal), now),
            Message::Introduce { client, addresses } => {
                for address in addresses {
                    if is_plausible_peer(address, self.directories[self.in_use])
                        && self.punches.take(1, PUNCHES, now).is_ok()
                    {
                        send(address.into(), &Message::Punch.encode(client));
                    }
                }
            }
            _ => {}
        }
    }

    fn note_answer(&mut self, state: RegistrationState, now: Duration) {
        (self.state, self.unanswered, self.next_heartbeat_at) = (state, 0, now + HEARTBEAT_INTERVAL);
    }

    fn send_heartbeats(&self, send: &mut impl FnMut(FourTuple, &[u8])) {
        let heartbeat = Message::Heartbeat(self.description.clone()).encode(self.id);
        self.directories.iter().take(self.in_use + 1).for_each(|&it| send(it.into(), &heartbeat));
    }

    fn send(&self, message: &Message, send: &mut impl FnMut(FourTuple, &[u8])) {
        if let Some(&directory) = self.directories.get(self.in_use) {
            send(directory.into(), &message.encode(self.id));
        }
    }
}

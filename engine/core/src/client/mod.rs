//! A player's end of the match: snapshots and input in, a scene out.

mod asides;
mod events;
mod input_log;
mod picture;
mod predictor;
mod queueing;
mod receiver;
mod session;
mod timeline;

use crate::rpc::Call;
use crate::simulation::schedule::complete_schema;
use crate::wire::aside::Aside;
use crate::wire::control::{self, Build, Hello, Welcome};
use crate::wire::printable;
use crate::{Game, JoinRequest, MatchInfo, Packet, PlayerId, Scene, Schema};
use crate::{Rpc, RpcError, ShotTrace, Tick};
use session::Session;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// Where a [`Client`] is in its life.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientStatus {
    /// Waiting for a seat and the first snapshot.
    Connecting,
    /// In the match.
    Playing,
    /// Over, for this reason: one line that is safe to print.
    Closed(String),
}

/// A client's measurements of its link, and its totals since joining.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ClientStats {
    /// The median round trip.
    pub round_trip: Duration,
    /// How much later than the median the slowest twentieth of snapshots are.
    pub jitter: Duration,
    /// How far prediction runs ahead, beyond the link's own delay.
    pub input_buffer: Duration,
    /// How far interpolation runs behind, beyond the link's own delay.
    pub interpolation_delay: Duration,
    /// How long snapshots wait in the link's queues, which makes the server send less.
    pub queueing: Duration,
    /// The share of the server's recent datagrams that were lost.
    pub loss: f32,
    /// Snapshots received.
    pub snapshots: u64,
    /// Frames presented.
    pub frames: u64,
    /// Frames that were past the newest snapshot, with nothing to interpolate toward.
    pub starved_frames: u64,
    /// Rollbacks that moved a smooth field of a predicted object.
    pub corrections: u64,
    /// Button presses put on a tick.
    pub presses_sent: u64,
    /// Presses given up after a second without a tick or an acknowledgement.
    pub presses_dropped: u64,
    /// Payload bytes received.
    pub bytes_received: u64,
    /// Payload bytes sent.
    pub bytes_sent: u64,
}

/// One connection to a match. It does no I/O: give it packets and frames, and send what it hands back.
///
/// Times are durations from any origin that the caller keeps to. To rejoin, make a new client.
pub struct Client<G: Game> {
    schema: Arc<Schema>,
    status: ClientStatus,
    session: Option<Session<G>>,
    outbox: VecDeque<Packet>,
    traces_shots: bool,
    bytes_received: u64,
    bytes_sent: u64,
}

impl<G: Game> Client<G> {
    /// A client whose request for a seat is ready to send.
    pub fn new(request: JoinRequest) -> Self {
        let schema = Arc::new(complete_schema::<G>());
        let hello: Hello = (Build::of::<G>(&schema), request);
        let (status, outbox) = (ClientStatus::Connecting, VecDeque::new());
        let mut client = Self {
            schema,
            status,
            session: None,
            outbox,
            traces_shots: false,
            bytes_received: 0,
            bytes_sent: 0,
        };
        match control::encode(&hello) {
            Some(hello) => client.outbox.push_back(Packet::Message(hello.into())),
            None => client.close("the password is too long"),
        }
        client
    }

    /// Takes a packet. Give the time at which it arrived, not that of the frame that reads it.
    /// Nothing in it can panic.
    pub fn handle(&mut self, arrived_at: Duration, packet: Packet) {
        if self.is_closed() {
            return;
        }
        self.bytes_received += packet.size() as u64;
        match (packet, &mut self.session) {
            (Packet::Close(reason), _) => self.status = ClientStatus::Closed(printable(&reason)),
            (Packet::Datagram(datagram), Some(session)) => session.receive(&datagram, arrived_at),
            (Packet::Datagram(_), None) => {}
            (Packet::Message(message), None) => match self.welcome(&message, arrived_at) {
                Ok(session) => self.session = Some(session),
                Err(reason) => self.close(&reason),
            },
            (Packet::Message(message), Some(session)) => {
                let taken = match control::decode(&message) {
                    Some(Aside::Load { begins, setup }) => Self::game_from(&setup).map(|game| {
                        self.outbox.push_back(session.load(game, begins));
                    }),
                    Some(aside) => session.asides.receive(aside, &self.schema).map_err(str::to_owned),
                    None => Err(Self::NONSENSE.to_owned()),
                };
                if let Err(reason) = taken {
                    self.close(&reason);
                }
            }
        }
    }

    /// Samples `input`, predicts the ticks that are due, and returns what to draw. Call it once a
    /// frame, at any frame rate. `None` unless the client is playing, and for a moment between two worlds.
    pub fn frame(&mut self, now: Duration, input: &G::Input) -> Option<&Scene> {
        let open = !self.is_closed();
        let session = self.session.as_mut().filter(|_| open)?;
        session.frame(now, input, self.traces_shots, &mut self.outbox);
        session.scene.has_begun().then(|| {
            self.status = ClientStatus::Playing;
            &session.scene
        })
    }

    /// Makes a call to the server, which handles it at its next tick.
    ///
    /// # Errors
    /// If the client has no seat, or the call is over its rate or size limit.
    ///
    /// # Panics
    /// If [`Schedule::on_rpc`](crate::Schedule::on_rpc) does not declare `R`.
    pub fn call<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        let (call, open) = (Call::to_server(&self.schema, rpc)?, !self.is_closed());
        let session = self.session.as_mut().filter(|_| open).ok_or(RpcError::NotConnected)?;
        let now = session.now();
        self.outbox.push_back(session.asides.send(call, Tick(0), &self.schema, now)?);
        Ok(())
    }

    /// Asks the server to report, or no longer, what this client's rays are tested against.
    pub fn trace_shots(&mut self, wanted: bool) {
        self.traces_shots = wanted;
    }

    /// The last predicted raycast that had an interpolated target to test. The server's side of it
    /// needs [`Self::trace_shots`]; during a burst this is the last one that the server has reported on.
    pub fn last_shot(&self) -> Option<ShotTrace> {
        self.session.as_ref()?.asides.last_shot()
    }

    /// The next packet to send.
    pub fn poll_transmit(&mut self) -> Option<Packet> {
        self.outbox.pop_front().inspect(|packet| self.bytes_sent += packet.size() as u64)
    }

    /// Gives up the seat.
    pub fn leave(&mut self) {
        self.close("left the match");
    }

    /// Whether the client is connecting, playing or closed.
    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// The last frame.
    pub fn scene(&self) -> Option<&Scene> {
        self.session.as_ref().map(|session| &session.scene).filter(|scene| scene.has_begun())
    }

    /// The game value, once the server has given a seat.
    pub fn game(&self) -> Option<&G> {
        self.session.as_ref().map(|session| &session.predictor.simulation.state.game)
    }

    /// The local player, once the server has given a seat.
    pub fn player(&self) -> Option<PlayerId> {
        self.session.as_ref().map(|session| session.player)
    }

    /// The server's settings, once it has given a seat.
    pub fn info(&self) -> Option<MatchInfo> {
        self.session.as_ref().map(|session| session.info)
    }

    /// The link's measurements and the totals so far.
    pub fn stats(&self) -> ClientStats {
        let stats = self.session.as_ref().map(Session::stats).unwrap_or_default();
        ClientStats { bytes_received: self.bytes_received, bytes_sent: self.bytes_sent, ..stats }
    }

    const NONSENSE: &str = "the server sent a message that this client cannot understand";

    fn is_closed(&self) -> bool {
        matches!(self.status, ClientStatus::Closed(_))
    }

    fn welcome(&self, message: &[u8], now: Duration) -> Result<Session<G>, String> {
        let welcome: Welcome = control::decode(message).ok_or(Self::NONSENSE)?;
        Ok(Session::new(Self::game_from(&welcome.setup)?, self.schema.clone(), &welcome, now))
    }

    fn game_from(setup: &[u8]) -> Result<G, String> {
        G::from_setup(control::decode(setup).ok_or(Self::NONSENSE)?)
    }

    fn close(&mut self, reason: &str) {
        if !self.is_closed() {
            let reason = printable(reason);
            self.outbox.push_back(Packet::Close(reason.clone()));
            self.status = ClientStatus::Closed(reason);
        }
    }
}

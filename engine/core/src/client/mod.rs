//! A player's end of the match: snapshots and input in, a scene out.

mod asides;
mod events;
mod follower;
mod input_log;
mod meter;
mod picture;
mod predictor;
mod queueing;
mod receiver;
mod seat;
mod snapshots;
mod stats;
mod turns;

pub use stats::ClientStats;

use crate::rpc::Call;
use crate::simulation::schedule::complete_schema;
use crate::wire::aside::{Aside, AsideChannel};
use crate::wire::control::{self, Build, Hello, Welcome};
use crate::wire::printable;
use crate::{Desync, Game, JoinRequest, MatchInfo, Netcode, Packet, PlayerId, Scene, Schema};
use crate::{Rpc, RpcError, ShotTrace, Tick};
use seat::{Seat, Session};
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

/// One connection to a match. It does no I/O: give it packets and frames, and send what it hands back.
///
/// Times are durations from any origin that the caller keeps to. To rejoin, make a new client.
pub struct Client<G: Game> {
    schema: Arc<Schema>,
    status: ClientStatus,
    seated: Option<(Seat, Box<dyn Session<G>>)>,
    /// The hello and the close, around all that the seat sends.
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
            seated: None,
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
        match (packet, &mut self.seated) {
            (Packet::Close(reason), _) => self.status = ClientStatus::Closed(printable(&reason)),
            (Packet::Datagram(datagram), Some((seat, _))) if AsideChannel::carries(&datagram) => {
                if let Some(aside) = seat.asides.channel.unpack_datagram(&datagram) {
                    // An unreliable call may be lost, so one that cannot be taken is no reason to leave.
                    let _ = seat.asides.receive(aside, &self.schema);
                }
            }
            (Packet::Datagram(datagram), Some((seat, session))) => {
                session.receive(seat, &datagram, arrived_at)
            }
            (Packet::Datagram(_), None) => {}
            (Packet::Message(message), _) => {
                if let Err(reason) = self.take_message(&message, arrived_at) {
                    self.close(&reason);
                }
            }
        }
    }

    /// Samples `input`, predicts the ticks that are due, and returns what to draw. Call it once a
    /// frame, at any frame rate. `None` unless the client is playing, and for a moment between two worlds.
    pub fn frame(&mut self, now: Duration, input: &G::Input) -> Option<&Scene> {
        let open = !self.is_closed();
        let (seat, session) = self.seated.as_mut().filter(|_| open)?;
        let elapsed = seat.now.replace(now).map_or(0.0, |last| now.saturating_sub(last).as_secs_f64());
        seat.traces_shots = self.traces_shots;
        seat.inputs.sample(input, now, seat.info.tick_rate, &self.schema.input);
        seat.meter.note_frame(elapsed);
        if let Err(reason) = session.frame(seat, elapsed) {
            self.close(reason);
            return None;
        }
        if self.scene().is_some() {
            self.status = ClientStatus::Playing;
        }
        self.scene()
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
        let (seat, _) = self.seated.as_mut().filter(|_| open).ok_or(RpcError::NotConnected)?;
        let now = seat.now();
        seat.outbox.push_back(seat.asides.send(call, Tick(0), &self.schema, now)?);
        Ok(())
    }

    /// Asks the server to report, or no longer, what this client's rays are tested against.
    pub fn trace_shots(&mut self, wanted: bool) {
        self.traces_shots = wanted;
    }

    /// The last predicted raycast that had an interpolated target to test. The server's side of it
    /// needs [`Self::trace_shots`]; during a burst this is the last one that the server has reported on.
    pub fn last_shot(&self) -> Option<ShotTrace> {
        self.seat()?.asides.last_shot()
    }

    /// The first few players for whose input the match stands still, under [`Netcode::Lockstep`] and
    /// [`Netcode::Adaptive`]. The local player may be one.
    pub fn waiting_for(&self) -> &[PlayerId] {
        self.seated.as_ref().map_or(&[], |(_, session)| session.awaited())
    }

    /// Where this client's state differed from the server's, once after a hash did not match. It is repaired by itself.
    pub fn poll_desync(&mut self) -> Option<Desync> {
        self.seated.as_mut()?.0.desync.take()
    }

    /// The next packet to send.
    pub fn poll_transmit(&mut self) -> Option<Packet> {
        let seated = self.seated.as_mut().and_then(|(seat, _)| seat.outbox.pop_front());
        seated.or_else(|| self.outbox.pop_front()).inspect(|packet| self.bytes_sent += packet.size() as u64)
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
        self.seat().map(|seat| &seat.scene).filter(|scene| scene.has_begun())
    }

    /// The game value, once the server has given a seat.
    pub fn game(&self) -> Option<&G> {
        self.seated.as_ref().map(|(_, session)| session.game())
    }

    /// The local player, once the server has given a seat.
    pub fn player(&self) -> Option<PlayerId> {
        self.seat().map(|seat| seat.player)
    }

    /// The server's settings, once it has given a seat.
    pub fn info(&self) -> Option<MatchInfo> {
        self.seat().map(|seat| seat.info)
    }

    /// The link's measurements and the totals so far.
    pub fn stats(&self) -> ClientStats {
        let stats = self.seat().map(Seat::stats).unwrap_or_default();
        ClientStats { bytes_received: self.bytes_received, bytes_sent: self.bytes_sent, ..stats }
    }

    const NONSENSE: &str = "the server sent a message that this client cannot understand";

    fn is_closed(&self) -> bool {
        matches!(self.status, ClientStatus::Closed(_))
    }

    fn seat(&self) -> Option<&Seat> {
        self.seated.as_ref().map(|(seat, _)| seat)
    }

    fn take_message(&mut self, message: &[u8], now: Duration) -> Result<(), String> {
        let Some((seat, session)) = &mut self.seated else { return self.take_welcome(message, now) };
        match session.take(seat, control::decode(message).ok_or(Self::NONSENSE)?)? {
            Some(Aside::Load { begins, setup }) => {
                session.load(seat, Self::game_from(&setup)?, begins);
                seat.clear_scene();
            }
            Some(aside) => seat.asides.receive(aside, &self.schema)?,
            None => {}
        }
        Ok(())
    }

    fn take_welcome(&mut self, message: &[u8], now: Duration) -> Result<(), String> {
        let Welcome { player, tick, beat, seed, info, setup } =
            control::decode(message).ok_or(Self::NONSENSE)?;
        info.netcode.validate().map_err(|_| Self::NONSENSE)?;
        let (game, seat) =
            (Self::game_from(&setup)?, Seat::new(self.schema.clone(), player, info, tick, now));
        let session: Box<dyn Session<G>> = match info.netcode {
            Netcode::Snapshots => Box::new(snapshots::Snapshots::new(game, &seat, seed, tick, now)),
            _ => Box::new(turns::Turns::new(game, &seat, seed, (tick, beat), now)),
        };
        self.seated = Some((seat, session));
        Ok(())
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

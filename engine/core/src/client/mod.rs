//! A player's end of the match: snapshots and input in, a scene out.

mod asides;
mod closing;
mod drawn_targets;
mod events;
mod fetcher;
mod follower;
mod input_log;
mod lessons;
mod messages;
mod meter;
mod picture;
mod predictor;
mod queueing;
mod receiver;
mod returning;
mod seat;
mod snapshots;
mod standing;
mod stats;
mod turns;
mod unpacker;
mod withdrawn;
mod worlds;

pub use stats::ClientStats;

use crate::hits::trace::ShotTrace;
use crate::rate_limit::Bucket;
use crate::rpc::Call;
use crate::simulation::schedule::complete_schema;
use crate::spectating::Vantage;
use crate::wire::aside::AsideChannel;
use crate::wire::handshake::MatchInfo;
use crate::wire::printable;
use crate::wire::ticket::Ticket;
use crate::{Desync, Game, JoinRequest, Netcode, Packet, PlayerId, Scene, Schema};
use crate::{Rpc, RpcError, Tick};
use fetcher::Fetcher;
use seat::{Seat, Session};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use worlds::Origin;

/// Where a [`Client`] is in its life.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientStatus {
    /// Waiting to be let in, for any download, and for the first snapshot. Also while [reconnecting](Client::is_reconnecting).
    Connecting,
    /// In the match, as a player or a spectator.
    Playing,
    /// Over, for this reason: one line that is safe to print. Calls that came before the close are first
    /// shown in one more [frame](Client::frame).
    Closed(String),
}

/// One stay in a match. It does no I/O: give it packets and frames, and send what it hands back.
///
/// Times are durations from any origin that the caller keeps to. Once it is closed, make a new client.
/// It has no time-out of its own: the transport hands it [`Packet::Lost`] when the server falls silent.
pub struct Client<G: Game> {
    schema: Arc<Schema>,
    status: ClientStatus,
    /// Why the server has closed the connection, while its last calls are yet to be shown.
    closing: Option<String>,
    request: JoinRequest,
    name_changes: Bucket,
    /// With how long it is good for after a lost connection.
    ticket: Option<(Ticket, Duration)>,
    /// From a lost connection to the next welcome. The seat and the session only keep the last picture.
    is_cut_off: bool,
    /// From the welcome on.
    seat: Option<Seat>,
    origin: Origin,
    /// From the first game value on.
    session: Option<Box<dyn Session<G>>>,
    fetcher: Fetcher,
    vantage: Vantage,
    /// The hello and the close, around all that the seat sends.
    outbox: VecDeque<Packet>,
    traces_shots: bool,
    bytes_received: u64,
    bytes_sent: u64,
}

impl<G: Game> Client<G> {
    /// A client whose request to join is ready to send.
    pub fn new(request: JoinRequest) -> Self {
        let schema = Arc::new(complete_schema::<G>());
        let (status, outbox) = (ClientStatus::Connecting, VecDeque::new());
        let mut client = Self {
            schema,
            status,
            closing: None,
            request,
            name_changes: Bucket::default(),
            ticket: None,
            is_cut_off: false,
            seat: None,
            origin: Origin::default(),
            session: None,
            fetcher: Fetcher::default(),
            vantage: Vantage::default(),
            outbox,
            traces_shots: false,
            bytes_received: 0,
            bytes_sent: 0,
        };
        match client.hello(None) {
            Some(hello) => client.outbox.push_back(hello),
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
        match (packet, self.seat.as_mut().zip(self.session.as_mut())) {
            (Packet::Close(reason), _) => self.note_closed(&reason),
            (Packet::Lost(reason), _) => self.note_lost(&reason),
            (Packet::Datagram(_), _) if self.is_cut_off => {}
            (Packet::Datagram(datagram), Some((seat, _))) if AsideChannel::carries(&datagram) => {
                // An unreliable call may be lost, so none piles up during a download, and one that
                // cannot be taken is no reason to leave.
                let aside = seat.asides.channel.unpack_datagram(&datagram);
                if let Some(aside) = aside.filter(|_| !self.fetcher.is_waiting()) {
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
    /// frame, at any frame rate, from the start: joining and downloads go on only in frames. `None` unless
    /// the client is playing, and between two worlds. A spectator's input counts for nothing.
    pub fn frame(&mut self, now: Duration, input: &G::Input) -> Option<&Scene> {
        if self.closing.is_some() {
            return self.closing_frame();
        }
        let open = self.is_open();
        let seat = self.seat.as_mut().filter(|_| open)?;
        let elapsed = seat.now.replace(now).map_or(0.0, |last| now.saturating_sub(last).as_secs_f64());
        if let Some(step) = self.fetcher.poll_step() {
            seat.tell_server(&step);
        }
        if self.fetcher.is_waiting() {
            seat.inputs.abandon();
            return None;
        }
        let (session, idle) = (self.session.as_mut()?, G::Input::default());
        // Under the other netcodes every client has the whole world.
        if seat.info.netcode == Netcode::Snapshots
            && let Some(news) = seat.standing.news_of(self.vantage, now)
        {
            seat.tell_server(&news);
        }
        seat.traces_shots = self.traces_shots;
        let input = if seat.standing.is_spectator { &idle } else { input };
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

    /// Makes a playing client into a load test's: until it reconnects it acknowledges snapshots without decoding
    /// them, and sends its inputs without predicting, so it costs the server as much and itself little. Its scene
    /// stays as it is, and the rules make no calls for it. False if it is not playing, or the netcode has no snapshots.
    #[doc(hidden)]
    pub fn go_blind(&mut self) -> bool {
        self.status == ClientStatus::Playing
            && self.session.as_mut().is_some_and(|session| session.go_blind())
    }

    /// Makes a call to the server, which handles it at its next tick.
    ///
    /// # Errors
    /// If the client is not in a match, the call is over its rate or size limit, or it is not for spectators.
    ///
    /// # Panics
    /// If [`Schedule::on_rpc`](crate::Schedule::on_rpc) does not declare `R`.
    pub fn call<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        let call = Call::to_server(&self.schema, rpc, self.is_spectating())?;
        let open = self.is_open() && self.session.is_some();
        let seat = self.seat.as_mut().filter(|_| open).ok_or(RpcError::NotConnected)?;
        let now = seat.now();
        seat.outbox.push_back(seat.asides.send(call, Tick(0), &self.schema, now)?);
        Ok(())
    }

    /// Asks the server to report, or no longer, what this client's rays are tested against.
    #[doc(hidden)]
    pub fn trace_shots(&mut self, wanted: bool) {
        self.traces_shots = wanted;
    }

    /// The last predicted raycast that had an interpolated target to test. The server's side of it
    /// needs [`Self::trace_shots`]; during a burst this is the last one that the server has reported on.
    #[doc(hidden)]
    pub fn last_shot(&self) -> Option<ShotTrace> {
        self.seat()?.asides.last_shot()
    }

    /// The first few players for whose input the match stands still, under [`Netcode::Lockstep`] and
    /// [`Netcode::Adaptive`]. The local player may be one.
    pub fn waiting_for(&self) -> &[PlayerId] {
        self.session.as_ref().map_or(&[], |session| session.awaited())
    }

    /// Where this client's state last differed from the server's. It is repaired by itself, and
    /// [`ClientStats::desyncs`] counts them. In a world of over 1.5 MB the place is not found.
    pub fn last_desync(&self) -> Option<&Desync> {
        self.seat.as_ref()?.desync.as_ref()
    }

    /// The next packet to send.
    pub fn poll_transmit(&mut self) -> Option<Packet> {
        let seated = self.seat.as_mut().filter(|_| !self.is_cut_off).and_then(|seat| seat.outbox.pop_front());
        seated.or_else(|| self.outbox.pop_front()).inspect(|packet| self.bytes_sent += packet.size() as u64)
    }

    /// Ends the connection.
    pub fn leave(&mut self) {
        self.close("left the match");
        if let Some(reason) = self.closing.take() {
            self.status = ClientStatus::Closed(reason);
        }
    }

    /// Whether the client is connecting, playing or closed.
    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// The last frame.
    pub fn scene(&self) -> Option<&Scene> {
        self.seat().map(|seat| &seat.scene).filter(|scene| scene.has_begun())
    }

    /// The game value, once the client has one. During a download it is that of the world before.
    pub fn game(&self) -> Option<&G> {
        self.session.as_ref().map(|session| session.game())
    }

    /// The local player, once there is a game value. A spectator has none.
    pub fn player(&self) -> Option<PlayerId> {
        self.seat().filter(|_| self.session.is_some())?.local_player()
    }

    /// The server's settings, once it has let the client in.
    #[doc(hidden)]
    pub fn info(&self) -> Option<MatchInfo> {
        self.seat().map(|seat| seat.info)
    }

    /// The link's measurements and the totals so far.
    pub fn stats(&self) -> ClientStats {
        let stats = self.seat().map(Seat::stats).unwrap_or_default();
        ClientStats { bytes_received: self.bytes_received, bytes_sent: self.bytes_sent, ..stats }
    }

    fn is_closed(&self) -> bool {
        self.closing.is_some() || matches!(self.status, ClientStatus::Closed(_))
    }

    fn is_open(&self) -> bool {
        !self.is_closed() && !self.is_cut_off
    }

    fn seat(&self) -> Option<&Seat> {
        self.seat.as_ref()
    }

    fn close(&mut self, reason: &str) {
        if !self.is_closed() {
            let reason = printable(reason);
            self.outbox.push_back(Packet::Close(reason.clone()));
            self.status = ClientStatus::Closed(reason);
        }
    }
}

//! The client: packets and input in, a scene out.
//!
//! `connection` handles joining, downloads and reconnection. `snapshots` and `turns` are the two kinds of netcode.
//! Both work on the `joined` state, with `clock`, `prediction` and `presentation`.

mod clock;
mod connection;
mod joined;
mod netcode;
mod prediction;
mod presentation;
mod snapshots;
mod stats;
mod turns;

pub use joined::bandwidth::BandwidthUse;
pub use stats::ClientStats;

use crate::config::match_info::MatchInfo;
use crate::hits::trace::ShotTrace;
use crate::primitives::prefetch::prefetch;
use crate::primitives::rate_limit::TokenBucket;
use crate::primitives::text::excerpt;
use crate::rpc::EncodedRpc;
use crate::simulation::schedule::complete_schema;
use crate::wire::control::ControlChannel;
use crate::wire::spectating::SpectatorTarget;
use crate::wire::ticket::Ticket;
use crate::{Desync, Game, JoinRequest, Netcode, Packet, PlayerId, Rpc, RpcError, Scene, Schema, Tick};
use connection::downloader::Downloader;
use joined::{JoinedState, bandwidth::BandwidthMeter};
use netcode::AnyNetcode;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// The state of a [`Client`]'s connection.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientStatus {
    /// Waiting for admission, a download or the first snapshot, or [reconnecting](Client::is_reconnecting).
    Connecting,
    /// In the match, as a player or a spectator.
    Playing,
    /// Closed for this reason, which is one line and safe to print. RPCs that arrived before the close are first
    /// shown in one more [frame](Client::frame).
    Closed(String),
}

/// A client of one match. It does no I/O: give it packets and frames, and send the packets that it returns.
///
/// Times are durations from any fixed origin. Once it is closed, make a new client. It has no time-out of its own:
/// the transport hands it [`Packet::Lost`] when the server falls silent.
///
/// It is `Send`, and `Sync` if the game value is, so it can be a resource in an ECS such as Bevy's.
pub struct Client<G: Game> {
    schema: Arc<Schema>,
    status: ClientStatus,
    /// The server's reason for closing, held until its last RPCs have been shown.
    closing: Option<String>,
    request: JoinRequest,
    name_changes: TokenBucket,
    /// The reconnection ticket, and how long it is valid after a lost connection.
    ticket: Option<(Ticket, Duration)>,
    /// True from a lost connection until the next welcome. `joined` and `netcode` only keep the last scene meanwhile.
    is_disconnected: bool,
    /// `None` until the welcome.
    joined: Option<JoinedState>,
    /// `None` until the client has a game value, which may need a download.
    netcode: Option<AnyNetcode<G>>,
    downloader: Downloader,
    spectator_target: SpectatorTarget,
    /// The hello and the close. All other packets are in `joined`'s outbox.
    outbox: VecDeque<Packet>,
    traces_shots: bool,
    extra_margin: Duration,
    bytes_received: u64,
    bytes_sent: u64,
}

impl<G: Game> Client<G> {
    /// A client whose request to join is ready to send.
    pub fn new(request: JoinRequest) -> Self {
        let mut client = Self {
            schema: Arc::new(complete_schema::<G>()),
            status: ClientStatus::Connecting,
            closing: None,
            request,
            name_changes: TokenBucket::default(),
            ticket: None,
            is_disconnected: false,
            joined: None,
            netcode: None,
            downloader: Downloader::default(),
            spectator_target: SpectatorTarget::default(),
            outbox: VecDeque::new(),
            traces_shots: false,
            extra_margin: Duration::ZERO,
            bytes_received: 0,
            bytes_sent: 0,
        };
        match client.hello(None) {
            Some(hello) => client.outbox.push_back(hello),
            None if client.request.credentials.is_empty() => client.close("the password is too long"),
            None => client.close("the credentials are too long"),
        }
        client
    }

    /// Handles a packet. Pass the time at which it arrived, not that of the frame that reads it. No packet makes the
    /// engine panic. The rules run on whatever states and turns the server sends, so they must not assume those are sane.
    pub fn handle(&mut self, arrived_at: Duration, packet: Packet) {
        if self.is_closed() {
            return;
        }
        self.bytes_received += packet.size() as u64;
        if let Some(meter) = self.joined.as_mut().and_then(|it| it.bandwidth.as_mut()) {
            meter.total += 8.0 * packet.size() as f64;
        }
        match (packet, self.joined.as_mut().zip(self.netcode.as_mut())) {
            (Packet::Close(reason), _) => self.note_closed(&reason),
            (Packet::Lost(reason), _) => self.note_lost(&reason),
            (Packet::Datagram(_), _) if self.is_disconnected => {}
            (Packet::Datagram(datagram), Some((joined, _))) if ControlChannel::carries(&datagram) => {
                // Unreliable RPCs may be lost anyway, so they are dropped during a download, and a bad one is
                // ignored.
                let message = joined.control.channel.unpack_datagram(&datagram);
                if let Some(message) = message.filter(|_| !self.downloader.is_waiting()) {
                    let _ = joined.control.receive(message, &self.schema);
                }
            }
            (Packet::Datagram(datagram), Some((joined, netcode))) => {
                netcode.receive(joined, &datagram, arrived_at)
            }
            (Packet::Datagram(_), None) => {}
            (Packet::Message(message), _) => {
                if let Err(reason) = self.receive_message(&message, arrived_at) {
                    self.close(&reason);
                }
            }
        }
    }

    /// Samples `input`, predicts the ticks that are due, and returns what to draw. Call it once a frame, at any frame
    /// rate, from the start: joining and downloads advance only in frames. Returns `None` while the client is not
    /// playing, and between two worlds. A spectator's input is ignored.
    pub fn frame(&mut self, now: Duration, input: &G::Input) -> Option<&Scene> {
        if self.closing.is_some() {
            return self.closing_frame();
        }
        let open = self.is_open();
        let joined = self.joined.as_mut().filter(|_| open)?;
        let elapsed = joined.now.replace(now).map_or(0.0, |last| now.saturating_sub(last).as_secs_f64());
        if let Some(step) = self.downloader.poll_step() {
            joined.send_control(&step);
        }
        if self.downloader.is_waiting() {
            joined.inputs.abandon();
            return None;
        }
        let (netcode, idle) = (self.netcode.as_mut()?, G::Input::default());
        // Under the other netcodes every client has the whole world.
        if joined.info.netcode == Netcode::Snapshots
            && let Some(message) = joined.seat.poll_target(self.spectator_target, now)
        {
            joined.send_control(&message);
        }
        joined.traces_shots = self.traces_shots;
        joined.clock.extra_margin = self.extra_margin.as_secs_f64();
        let input = if joined.seat.is_spectator { &idle } else { input };
        joined.inputs.sample(input, now, joined.info.tick_rate, &self.schema.input);
        joined.clock.note_frame(elapsed);
        if let Err(reason) = netcode.frame(joined, elapsed) {
            self.close(reason);
            return None;
        }
        if self.scene().is_some() {
            self.status = ClientStatus::Playing;
        }
        self.scene()
    }

    /// For load tests. Until it reconnects, the client acknowledges snapshots without decoding them and sends inputs
    /// without predicting, which costs the server as much and the client little. Its scene freezes, and its rules
    /// send no RPCs. Returns false if it is not playing, or the netcode has no snapshots.
    #[doc(hidden)]
    pub fn go_blind(&mut self) -> bool {
        self.status == ClientStatus::Playing && self.netcode.as_mut().is_some_and(|it| it.go_blind())
    }

    /// For a load test, whose many clients push each other out of the processor's caches. Call it before a frame.
    #[doc(hidden)]
    pub fn prefetch(&self) {
        prefetch(self);
        self.netcode.iter().for_each(|netcode| prefetch(&**netcode));
        if let Some(joined) = &self.joined {
            joined.clock.prefetch();
            joined.inputs.prefetch();
        }
    }

    /// Sends an RPC to the server, which handles it at its next tick.
    ///
    /// # Errors
    /// If the client is not in a match, the RPC is over its rate or size limit, or spectators may not send it.
    ///
    /// # Panics
    /// If [`Schedule::on_rpc`](crate::Schedule::on_rpc) does not declare `R`.
    pub fn call<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        let encoded = EncodedRpc::to_server(&self.schema.server_rpcs, rpc, self.is_spectating())?;
        let open = self.is_open() && self.netcode.is_some();
        let joined = self.joined.as_mut().filter(|_| open).ok_or(RpcError::NotConnected)?;
        let now = joined.now();
        joined.outbox.push_back(joined.control.send(encoded, Tick(0), &self.schema, now)?);
        Ok(())
    }

    /// Turns on or off the server's reports of the shapes that this client's rays were tested against.
    pub fn trace_shots(&mut self, wanted: bool) {
        self.traces_shots = wanted;
    }

    /// Sends inputs this much earlier and draws this much later, for a transport that now and then delays a packet
    /// by more than its usual jitter.
    #[doc(hidden)]
    pub fn set_extra_margin(&mut self, margin: Duration) {
        self.extra_margin = margin;
    }

    /// The last predicted raycast that had an interpolated target to test. The server's side of it
    /// needs [`Self::trace_shots`]; during a burst this is the last one that the server has reported on.
    pub fn last_shot(&self) -> Option<ShotTrace> {
        self.joined.as_ref()?.control.last_shot()
    }

    /// Starts or stops counting what each type and field costs. Stopping forgets the counts. It does nothing until the
    /// server has let the client in, and may be called in every frame.
    pub fn profile_bandwidth(&mut self, wanted: bool) {
        if let Some(joined) = self.joined.as_mut().filter(|it| it.bandwidth.is_some() != wanted) {
            joined.bandwidth = wanted.then(|| BandwidthMeter::new(&self.schema));
        }
    }

    /// What has arrived since [`Self::profile_bandwidth`] was turned on, by type and field, with the largest first.
    ///
    /// ```
    /// # fn show<G: cinderkeep_engine::Game>(client: &cinderkeep_engine::Client<G>) {
    /// for line in client.bandwidth().iter().take(10) {
    ///     println!("{:8.0} {} {}", line.bytes, line.type_name, line.field);
    /// }
    /// # }
    /// ```
    pub fn bandwidth(&self) -> Vec<BandwidthUse> {
        let meter = self.joined.as_ref().and_then(|it| it.bandwidth.as_ref());
        meter.map(|it| it.report(&self.schema)).unwrap_or_default()
    }

    /// The first few players for whose input the match stands still, under [`Netcode::Lockstep`] and
    /// [`Netcode::Adaptive`]. The local player may be one.
    pub fn waiting_for(&self) -> &[PlayerId] {
        self.netcode.as_ref().map_or(&[], |netcode| netcode.awaited())
    }

    /// Where this client's state last differed from the server's. Desyncs are repaired automatically, and
    /// [`ClientStats::desyncs`] counts them. In a world of over 1.5 MB the difference is not located.
    pub fn last_desync(&self) -> Option<&Desync> {
        self.joined.as_ref()?.desync.as_ref()
    }

    /// The next packet to send.
    pub fn poll_transmit(&mut self) -> Option<Packet> {
        let queued =
            self.joined.as_mut().filter(|_| !self.is_disconnected).and_then(|it| it.outbox.pop_front());
        queued.or_else(|| self.outbox.pop_front()).inspect(|packet| self.bytes_sent += packet.size() as u64)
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

    /// The scene of the last frame.
    pub fn scene(&self) -> Option<&Scene> {
        self.joined.as_ref().map(|joined| &joined.scene).filter(|scene| scene.has_begun())
    }

    /// The game value, once the client has one. During a download it is that of the world before.
    pub fn game(&self) -> Option<&G> {
        self.netcode.as_ref().map(|netcode| netcode.game())
    }

    /// The local player, once there is a game value. A spectator has none.
    pub fn player(&self) -> Option<PlayerId> {
        self.joined.as_ref().filter(|_| self.netcode.is_some())?.local_player()
    }

    /// The server's settings, once it has let the client in.
    pub fn info(&self) -> Option<MatchInfo> {
        self.joined.as_ref().map(|joined| joined.info)
    }

    /// The link's measurements and the totals so far.
    pub fn stats(&self) -> ClientStats {
        let stats = self.joined.as_ref().map(JoinedState::stats).unwrap_or_default();
        ClientStats { bytes_received: self.bytes_received, bytes_sent: self.bytes_sent, ..stats }
    }

    fn is_closed(&self) -> bool {
        self.closing.is_some() || matches!(self.status, ClientStatus::Closed(_))
    }

    fn is_open(&self) -> bool {
        !self.is_closed() && !self.is_disconnected
    }

    fn close(&mut self, reason: &str) {
        if !self.is_closed() {
            let reason = excerpt(reason);
            self.outbox.push_back(Packet::Close(reason.clone()));
            self.status = ClientStatus::Closed(reason);
        }
    }
}

const _: () = {
    const fn is_resource<T: Send + Sync + 'static>() {}
    #[expect(dead_code, reason = "it only has to compile")]
    const fn for_any<G: Game + Sync, V: 'static>() {
        is_resource::<(Client<G>, G::Input, Scene, crate::Watch<V>)>();
    }
};

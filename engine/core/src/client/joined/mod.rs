//! The state that a client has from the welcome on, under every netcode, and the trait that the netcodes implement.

pub mod bandwidth;
mod rpcs;
mod seat;

use super::ClientStats;
use super::clock::ClockSync;
use super::prediction::input_log::InputLog;
use super::presentation::events::EventInbox;
use crate::config::match_info::MatchInfo;
use crate::hits::ShooterView;
use crate::input::InputFrame;
use crate::primitives::bits::BitWriter;
use crate::primitives::time::SubTick;
use crate::simulation::state::PeerRole;
use crate::simulation::step::Simulation;
use crate::wire::acks::Acks;
use crate::wire::control::ControlMessage;
use crate::wire::handshake::Welcome;
use crate::wire::inputs::{self, InputHeader};
use crate::wire::segment::TurnAck;
use crate::wire::snapshot::SnapshotHeader;
use crate::{Desync, Game, Netcode, Packet, PlayerId, Scene, Schema, Tick};
use bandwidth::BandwidthMeter;
use bytes::Bytes;
use rpcs::ControlState;
use seat::SeatStatus;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// The part of a client that differs between netcodes.
pub(super) trait ClientNetcode<G: Game>: Send {
    fn game(&self) -> &G;

    /// Takes a datagram that is not a control message.
    fn receive(&mut self, joined: &mut JoinedState, datagram: &[u8], now: Duration);

    /// Returns whether the message was for this netcode.
    fn receive_control(&mut self, _: &mut JoinedState, _: &ControlMessage) -> Result<bool, &'static str> {
        Ok(false)
    }

    fn replace_game(&mut self, game: G);

    /// Switches to the world of the current game value, whose first tick is `begins`.
    fn load(&mut self, joined: &mut JoinedState, begins: Tick);

    /// Runs the frame at `joined.now`, `elapsed` seconds after the last. Its input has been sampled.
    fn frame(&mut self, joined: &mut JoinedState, elapsed: f64) -> Result<(), &'static str>;

    /// See [`Client::go_blind`](crate::Client::go_blind).
    fn go_blind(&mut self) -> bool {
        false
    }

    /// The players whose input the match is waiting for.
    fn awaited(&self) -> &[PlayerId] {
        &[]
    }
}

pub(super) struct JoinedState {
    /// From the welcome: what the netcode starts from, once there is a game value.
    seed: u64,
    pub start_tick: Tick,
    pub start_tick_count: Tick,
    pub welcomed_at: Duration,
    /// A spectator has an id too.
    pub player: PlayerId,
    pub seat: SeatStatus,
    pub info: MatchInfo,
    pub schema: Arc<Schema>,
    pub scene: Scene,
    pub control: ControlState,
    pub inputs: InputLog,
    pub events: EventInbox,
    pub clock: ClockSync,
    pub stats: ClientStats,
    pub outbox: VecDeque<Packet>,
    pub desync: Option<Desync>,
    pub traces_shots: bool,
    pub bandwidth: Option<BandwidthMeter>,
    /// The time of the last frame.
    pub now: Option<Duration>,
    /// The sequence number of the server's newest datagram, and the tick of the newest input sent.
    last_sequence: u16,
    sent_through: Tick,
    writer: BitWriter,
}

impl JoinedState {
    pub fn new(schema: Arc<Schema>, welcome: &Welcome, now: Duration) -> Self {
        let Welcome { player, tick, tick_count, seed, info, is_spectator, .. } = *welcome;
        Self {
            seed,
            start_tick: tick,
            start_tick_count: tick_count,
            welcomed_at: now,
            player,
            seat: SeatStatus::new(is_spectator),
            info,
            scene: Scene::new(schema.clone(), info, (!is_spectator).then_some(player)),
            schema,
            control: ControlState::new(info.netcode != Netcode::Snapshots),
            inputs: InputLog::new(now),
            events: EventInbox::default(),
            clock: ClockSync::new(info),
            stats: ClientStats::default(),
            outbox: VecDeque::new(),
            desync: None,
            traces_shots: false,
            bandwidth: None,
            now: None,
            last_sequence: 0,
            sent_through: tick,
            writer: BitWriter::default(),
        }
    }

    pub fn simulation<G: Game>(&self, game: G, role: PeerRole) -> Simulation<G> {
        Simulation::new(game, self.schema.clone(), self.info.tick_rate, self.seed, role)
    }

    /// Makes the input of a tick without predicting it. `moment` is what the player was looking at.
    pub fn make_input(&mut self, tick: Tick, moment: SubTick) {
        let (words, _) = self.inputs.next_tick_input(self.now(), self.info.tick_rate);
        let shooter_view = ShooterView { moment, ..ShooterView::default() };
        self.inputs.push(InputFrame { tick, words, shooter_view }, self.now(), &self.schema.input);
    }

    /// Carries statistics and rate limits over from before a reconnection.
    pub fn carry_totals_from(&mut self, before: &Self) {
        (self.stats, self.inputs.presses_sent) = (before.stats(), before.inputs.presses_sent);
        self.desync.clone_from(&before.desync);
        self.bandwidth.clone_from(&before.bandwidth);
        self.control.carry_rate_limits_from(&before.control);
    }

    pub fn now(&self) -> Duration {
        self.now.unwrap_or_default()
    }

    pub fn clear_scene(&mut self) {
        self.scene = Scene::new(self.schema.clone(), self.info, self.local_player());
    }

    pub fn local_player(&self) -> Option<PlayerId> {
        (!self.seat.is_spectator).then_some(self.player)
    }

    pub fn send_control(&mut self, message: &ControlMessage) {
        self.outbox.push_back(self.control.channel.pack(message, true));
    }

    /// Takes the header of a datagram that is not a duplicate. `newest` is the newest tick received before it.
    pub fn note_header(&mut self, header: &SnapshotHeader, newest: Tick, now: Duration) {
        if header.tick != newest {
            self.stats.snapshots += 1;
            let follows = header.sequence == self.last_sequence.wrapping_add(1) && header.tick > newest;
            let spacing = follows.then(|| header.tick.since(newest));
            self.clock.note_arrival(header.tick, spacing, now.as_secs_f64());
        }
        if header.tick >= newest {
            self.last_sequence = header.sequence;
        }
        self.inputs.acknowledge(header.input_ack);
        if let Some(echo) = header.echo {
            self.clock.note_echo(header.tick, echo);
        }
    }

    /// Completes a scene whose objects are placed, with the events of `ticks`.
    pub fn finish_scene(&mut self, ticks: std::ops::RangeInclusive<Tick>) {
        self.events.show(ticks, &mut self.scene);
        self.control.show(&mut self.scene);
        if let Some(meter) = &mut self.bandwidth {
            self.scene.changes.rpcs.iter().for_each(|rpc| meter.count_rpc(rpc, &self.schema.client_rpcs));
        }
        self.scene.finish();
        self.stats.frames += 1;
    }

    /// Sends the unacknowledged inputs, if the send interval has passed. `made` is the tick of the newest.
    pub fn send_inputs(&mut self, made: Tick, acks: Acks, turn_ack: Option<TurnAck>) {
        let (now, rate) = (self.now(), self.info.tick_rate);
        // When inputs are timing out, each datagram holds a second of them, so few are sent.
        let interval = if self.inputs.is_timing_out(now) { rate.hz() / 4 } else { self.clock.interval.ticks };
        // Even with no new input, as at the start, the server needs acknowledgements and a datagram to echo.
        let quiet =
            self.clock.last_sent().is_none_or(|last| rate.ticks_in(now.saturating_sub(last)) > interval);
        if quiet || made >= self.sent_through + interval {
            let (sequence, queueing) = (self.clock.note_sent(now), self.clock.down_queue.queueing());
            let header = InputHeader { sequence, acks, queueing, traces_shots: self.traces_shots, turn_ack };
            self.writer.truncate(0);
            inputs::write(&mut self.writer, header, &self.schema.input, self.inputs.unacknowledged());
            self.outbox.push_back(Packet::Datagram(Bytes::copy_from_slice(self.writer.as_bytes())));
            self.sent_through = made;
        }
    }

    /// Records how far inputs run ahead and the view runs behind, beyond the link's own delay.
    pub fn note_buffers(&mut self, inputs_at: Option<f64>, view_at: Option<f64>) {
        let now = self.now().as_secs_f64();
        let gap = |later: Option<f64>, earlier: Option<f64>| {
            duration(later.zip(earlier).map_or(0.0, |(later, earlier)| later - earlier))
        };
        self.stats.input_buffer = gap(inputs_at, self.clock.arrival(now));
        self.stats.interpolation_delay = gap(self.clock.departure(now), view_at);
    }

    pub fn stats(&self) -> ClientStats {
        ClientStats {
            round_trip: duration(self.clock.round_trip()),
            jitter: duration(self.clock.jitter()),
            queueing: duration(self.clock.down_queue.queueing()),
            presses_sent: self.inputs.presses_sent,
            presses_dropped: self.stats.presses_dropped + self.inputs.presses_dropped(),
            ..self.stats
        }
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

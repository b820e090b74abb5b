//! What a client that has been let in has under every netcode.

use super::ClientStats;
use super::asides::Asides;
use super::events::EventInbox;
use super::input_log::InputLog;
use super::meter::LinkMeter;
use super::standing::Standing;
use crate::wire::acks::Acks;
use crate::wire::aside::Aside;
use crate::wire::bits::BitWriter;
use crate::wire::handshake::MatchInfo;
use crate::wire::inputs::{self, InputHeader};
use crate::wire::segment::Receipt;
use crate::wire::snapshot::SnapshotHeader;
use crate::{Desync, Game, Netcode, Packet, PlayerId, Scene, Schema, Tick};
use bytes::Bytes;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// The part of a client that its netcode decides.
pub(super) trait Session<G: Game>: Send {
    fn game(&self) -> &G;

    /// Takes a datagram that is no aside.
    fn receive(&mut self, seat: &mut Seat, datagram: &[u8], now: Duration);

    /// Takes a message that is neither a call nor a load, or gives it back.
    fn take(&mut self, _: &mut Seat, aside: Aside) -> Result<Option<Aside>, &'static str> {
        Ok(Some(aside))
    }

    fn replace_game(&mut self, game: G);

    /// Takes up the world of the game value, which `begins` then.
    fn load(&mut self, seat: &mut Seat, begins: Tick);

    /// Plays the frame at `seat.now`, whose input is sampled, `elapsed` seconds after the last.
    fn frame(&mut self, seat: &mut Seat, elapsed: f64) -> Result<(), &'static str>;

    /// See [`Client::go_blind`](crate::Client::go_blind).
    fn go_blind(&mut self) -> bool {
        false
    }

    /// The players for whose input the match stands still.
    fn awaited(&self) -> &[PlayerId] {
        &[]
    }
}

pub(super) struct Seat {
    /// A spectator has one too.
    pub player: PlayerId,
    pub standing: Standing,
    pub info: MatchInfo,
    pub schema: Arc<Schema>,
    pub scene: Scene,
    pub asides: Asides,
    pub inputs: InputLog,
    pub events: EventInbox,
    pub meter: LinkMeter,
    pub stats: ClientStats,
    pub outbox: VecDeque<Packet>,
    /// The newest.
    pub desync: Option<Desync>,
    pub traces_shots: bool,
    /// The time of the last frame.
    pub now: Option<Duration>,
    /// The newest datagram from the server, and the newest input sent.
    last_sequence: u16,
    sent_through: Tick,
    writer: BitWriter,
}

impl Seat {
    pub fn new(
        schema: Arc<Schema>,
        (player, is_spectator): (PlayerId, bool),
        info: MatchInfo,
        tick: Tick,
        now: Duration,
    ) -> Self {
        Self {
            player,
            standing: Standing::new(is_spectator),
            info,
            scene: Scene::new(schema.clone(), info, (!is_spectator).then_some(player)),
            schema,
            asides: Asides::new(info.netcode != Netcode::Snapshots),
            inputs: InputLog::new(now),
            events: EventInbox::default(),
            meter: LinkMeter::new(info),
            stats: ClientStats::default(),
            outbox: VecDeque::new(),
            desync: None,
            traces_shots: false,
            now: None,
            last_sequence: 0,
            sent_through: tick,
            writer: BitWriter::default(),
        }
    }

    /// Goes on counting from the seat that a lost connection left.
    pub fn carry_totals_from(&mut self, before: &Self) {
        (self.stats, self.inputs.presses_sent) = (before.stats(), before.inputs.presses_sent);
        self.desync.clone_from(&before.desync);
        self.asides.carry_allowances_from(&before.asides);
    }

    pub fn now(&self) -> Duration {
        self.now.unwrap_or_default()
    }

    pub fn clear_scene(&mut self) {
        self.scene = Scene::new(self.schema.clone(), self.info, self.local_player());
    }

    pub fn local_player(&self) -> Option<PlayerId> {
        (!self.standing.is_spectator).then_some(self.player)
    }

    /// Views begin afresh, since they tell the local player's objects from others when those start.
    pub fn switch(&mut self, to_spectator: bool) {
        self.standing.is_spectator = to_spectator;
        self.clear_scene();
    }

    pub fn tell_server(&mut self, aside: &Aside) {
        self.outbox.push_back(self.asides.channel.pack(aside, true));
    }

    /// Takes the header of a datagram that is no repeat. `newest` was the newest tick before it.
    pub fn note_header(&mut self, header: &SnapshotHeader, newest: Tick, now: Duration) {
        if header.tick != newest {
            self.stats.snapshots += 1;
            let follows = header.sequence == self.last_sequence.wrapping_add(1) && header.tick > newest;
            self.meter.note_arrival(
                header.tick,
                follows.then(|| header.tick.since(newest)),
                now.as_secs_f64(),
            );
        }
        if header.tick >= newest {
            self.last_sequence = header.sequence;
        }
        self.inputs.acknowledge(header.input_ack);
        if let Some(echo) = header.echo {
            self.meter.note_echo(header.tick, echo);
        }
    }

    /// Completes a scene whose objects are placed, with the events of `ticks`.
    pub fn finish_scene(&mut self, ticks: std::ops::RangeInclusive<Tick>) {
        self.events.show(ticks, &mut self.scene);
        self.asides.show(&mut self.scene);
        self.scene.finish();
        self.stats.frames += 1;
    }

    /// Sends the inputs that the server may lack, if it is time. The newest is that of `made`.
    pub fn send_inputs(&mut self, made: Tick, acks: Acks, receipt: Option<Receipt>) {
        let (now, rate) = (self.now(), self.info.tick_rate);
        // Each datagram then holds a second of inputs, so few go.
        let pace = if self.inputs.go_unanswered(now) { rate.hz() / 4 } else { self.meter.pace.ticks };
        // Without new inputs, as at the start, the server still needs acknowledgements and something to echo.
        let quiet = self.meter.last_sent().is_none_or(|last| rate.ticks_in(now.saturating_sub(last)) > pace);
        if quiet || made >= self.sent_through + pace {
            let (sequence, queueing) = (self.meter.note_sent(now), self.meter.down_queue.queueing());
            let header = InputHeader { sequence, acks, queueing, traces_shots: self.traces_shots, receipt };
            self.writer.truncate(0);
            inputs::write(&mut self.writer, header, &self.schema.input, self.inputs.unacknowledged());
            self.outbox.push_back(Packet::Datagram(Bytes::copy_from_slice(self.writer.as_bytes())));
            self.sent_through = made;
        }
    }

    /// Notes how far inputs are made ahead, and the picture is drawn behind, of what the link's delay needs.
    pub fn note_buffers(&mut self, inputs_at: Option<f64>, view_at: Option<f64>) {
        let now = self.now().as_secs_f64();
        let gap = |later: Option<f64>, earlier: Option<f64>| {
            duration(later.zip(earlier).map_or(0.0, |(later, earlier)| later - earlier))
        };
        self.stats.input_buffer = gap(inputs_at, self.meter.arrival(now));
        self.stats.interpolation_delay = gap(self.meter.departure(now), view_at);
    }

    pub fn stats(&self) -> ClientStats {
        ClientStats {
            round_trip: duration(self.meter.round_trip()),
            jitter: duration(self.meter.jitter()),
            queueing: duration(self.meter.down_queue.queueing()),
            presses_sent: self.inputs.presses_sent,
            presses_dropped: self.stats.presses_dropped + self.inputs.presses_dropped(),
            ..self.stats
        }
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

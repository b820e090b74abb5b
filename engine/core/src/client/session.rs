//! A client in a match: one frame's path from input to scene.

use super::ClientStats;
use super::asides::Asides;
use super::events::EventInbox;
use super::input_log::InputLog;
use super::picture::{place_interpolated, place_predicted};
use super::predictor::Predictor;
use super::receiver::Receiver;
use super::timeline::Timeline;
use crate::simulation::step::{Role, Simulation};
use crate::time::Moment;
use crate::wire::aside::{Aside, AsideChannel};
use crate::wire::bits::BitWriter;
use crate::wire::control::Welcome;
use crate::wire::inputs;
use crate::wire::inputs::InputHeader;
use crate::{Game, MatchInfo, PlayerId, Scene, Schema};
use crate::{Packet, ShotTrace, Tick};
use bytes::Bytes;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// Datagrams whose sending time is kept for the server's echo.
const MAX_SEND_TIMES: usize = 512;

pub(super) struct Session<G: Game> {
    pub player: PlayerId,
    pub info: MatchInfo,
    pub scene: Scene,
    pub predictor: Predictor<G>,
    pub asides: Asides,
    schema: Arc<Schema>,
    receiver: Receiver,
    timeline: Timeline,
    inputs: InputLog,
    events: EventInbox,
    /// The first tick of the world that is played, and the first of its ticks that this client has had.
    world_begins: Tick,
    first_known: Option<Tick>,
    /// The moment that the scene shows, and the time of its frame.
    drawn: Option<(Moment, Duration)>,
    /// The newest snapshot datagram, and the newest input sent.
    last_sequence: u16,
    sent_through: Tick,
    next_sequence: u16,
    /// Of the datagrams before `next_sequence`.
    send_times: VecDeque<Duration>,
    stats: ClientStats,
}

impl<G: Game> Session<G> {
    pub fn new(game: G, schema: Arc<Schema>, welcome: &Welcome, now: Duration) -> Self {
        let Welcome { player, tick, seed, info, .. } = *welcome;
        let rate = info.tick_rate;
        Self {
            player,
            info,
            scene: Scene::new(schema.clone(), rate, Some(player)),
            predictor: Predictor::new(
                Simulation::new(game, schema.clone(), rate, seed, Role::Predictor(player)),
                player,
            ),
            receiver: Receiver::new(schema.clone(), player, rate, tick, now),
            schema,
            timeline: Timeline::new(info),
            inputs: InputLog::new(now),
            events: EventInbox::default(),
            world_begins: Tick(0),
            first_known: Some(Tick(0)),
            drawn: None,
            asides: Asides::default(),
            last_sequence: 0,
            sent_through: tick,
            next_sequence: 0,
            send_times: VecDeque::new(),
            stats: ClientStats::default(),
        }
    }

    pub fn receive(&mut self, datagram: &[u8], now: Duration) {
        if AsideChannel::carries(datagram) {
            if let Some(aside) = self.asides.channel.unpack_datagram(datagram) {
                // An unreliable call may be lost, so one that cannot be taken is no reason to leave.
                let _ = self.asides.receive(aside, &self.schema);
            }
            return;
        }
        let newest = self.receiver.newest;
        let Some(header) = self.receiver.receive(datagram, now, &mut self.events) else { return };
        if header.tick != newest {
            self.stats.snapshots += 1;
            let follows = header.sequence == self.last_sequence.wrapping_add(1) && header.tick > newest;
            self.timeline.snapshot_arrived(
                header.tick,
                follows.then(|| header.tick.since(newest)),
                now.as_secs_f64(),
            );
        }
        if header.tick >= newest {
            self.last_sequence = header.sequence;
        }
        if header.tick.0 / self.info.tick_rate.hz() > newest.0 / self.info.tick_rate.hz() {
            self.events.forget_old(header.tick, self.info.tick_rate);
        }
        self.inputs.acknowledge(header.input_ack);
        let Some(echo) = header.echo else { return };
        let index = self.send_times.len().checked_sub(self.next_sequence.wrapping_sub(echo.sequence).into());
        if let Some(sent_at) = index.and_then(|index| self.send_times.get(index)) {
            self.timeline.echo_arrived(header.tick, echo.held, sent_at.as_secs_f64());
            self.timeline.up_loss = echo.loss;
        }
    }

    /// Takes up another world, and returns the answer for the server. Clocks and baselines carry over.
    pub fn load(&mut self, game: G, begins: Tick) -> Packet {
        self.predictor.simulation.state.game = game;
        self.scene = Scene::new(self.schema.clone(), self.info.tick_rate, Some(self.player));
        (self.world_begins, self.first_known) = (begins, None);
        self.asides.channel.pack(&Aside::Loaded { begins }, true)
    }

    /// The time of the last frame.
    pub fn now(&self) -> Duration {
        self.drawn.map_or(Duration::ZERO, |(_, at)| at)
    }

    pub fn frame(
        &mut self,
        now: Duration,
        input: &G::Input,
        traces_shots: bool,
        outbox: &mut VecDeque<Packet>,
    ) {
        let (rate, Some(complete)) = (self.info.tick_rate, self.receiver.complete) else { return };
        let elapsed = self.drawn.map_or(0.0, |(_, at)| now.saturating_sub(at).as_secs_f64());
        self.inputs.sample(input, now, rate, &self.schema.input);
        self.timeline.advance(now.as_secs_f64(), elapsed, complete, self.receiver.loss.share());
        let Some(view) = self.timeline.view() else { return };

        if self.predictor.reconciled < Some(complete) {
            self.predictor.reconcile(
                &self.receiver.confirmed,
                complete,
                &self.inputs,
                &mut self.scene,
                &mut self.events,
            );
        }
        let (due, alpha) = self.timeline.predicted().unwrap_or((complete, 1.0));
        let mut ticked = false;
        while self.predictor.tick() < due {
            // The player made this input while looking at the last frame.
            let seen = (&self.scene, self.drawn.map_or(view, |(moment, _)| moment));
            let frame = self.predictor.predict(self.inputs.cut(now, rate), seen, &mut self.events);
            self.inputs.push(frame, now);
            ticked = true;
            let tick = self.predictor.tick();
            outbox.extend(
                self.predictor
                    .called
                    .drain(..)
                    .filter_map(|call| self.asides.send(call, tick, &self.schema, now).ok()),
            );
            if let Some(nearest) =
                self.predictor.tested.iter().min_by(|first, second| first.miss().total_cmp(&second.miss()))
            {
                let (ray, object, seen) = (nearest.ray, nearest.object, nearest.shape);
                self.asides.note_shot(ShotTrace { tick, ray, object, seen, tested: None }, rate);
            }
        }
        self.inputs.forget_old(now, complete, rate, &self.schema.input);

        self.first_known = self.first_known.or(Some(complete).filter(|tick| *tick >= self.world_begins));
        if self.first_known.is_some_and(|first| view.tick() >= first) {
            self.present(view, if self.predictor.tick() == due { alpha } else { 1.0 }, elapsed as f32);
        } else {
            self.events.discard_predicted();
        }
        self.drawn = Some((view, now));
        // Without new inputs, as at the start, the server still needs acknowledgements and something to echo.
        // Each datagram then holds a second of inputs, so few go.
        let pace = if self.inputs.go_unanswered(now) { rate.hz() / 4 } else { self.timeline.pace.ticks };
        let quiet = self.send_times.back().is_none_or(|last| rate.ticks_in(now.saturating_sub(*last)) > pace);
        if quiet || ticked && self.predictor.tick() >= self.sent_through + pace {
            outbox.push_back(Packet::Datagram(self.write_inputs(now, traces_shots)));
        }
    }

    fn present(&mut self, view: Moment, alpha: f32, elapsed: f32) {
        let (tick, reconciled) = (self.predictor.tick(), self.predictor.reconciled.unwrap_or_default());
        self.scene.begin(view, (tick, alpha), elapsed);
        place_predicted(&mut self.scene, &self.predictor.predicted, tick, alpha);
        place_interpolated(
            &mut self.scene,
            &self.receiver.confirmed,
            &self.schema,
            self.player,
            (view, reconciled),
            self.world_begins,
        );
        self.events.show(self.world_begins..=view.tick(), &mut self.scene);
        self.asides.show(&mut self.scene);
        self.scene.finish();
        self.stats.frames += 1;
        self.stats.starved_frames += u64::from(view > Moment::of(self.receiver.newest));
    }

    fn write_inputs(&mut self, now: Duration, traces_shots: bool) -> Bytes {
        let queueing = self.timeline.down_queue.queueing();
        let header =
            InputHeader { sequence: self.next_sequence, acks: self.receiver.acks, queueing, traces_shots };
        self.sent_through = self.predictor.tick();
        let mut writer = BitWriter::default();
        inputs::write(&mut writer, header, &self.schema.input, self.inputs.unacknowledged());
        self.next_sequence = self.next_sequence.wrapping_add(1);
        if self.send_times.len() == MAX_SEND_TIMES {
            self.send_times.pop_front();
        }
        self.send_times.push_back(now);
        Bytes::copy_from_slice(writer.as_bytes())
    }

    pub fn stats(&self) -> ClientStats {
        let now = self.now().as_secs_f64();
        let duration = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        ClientStats {
            round_trip: duration(self.timeline.round_trip()),
            jitter: duration(self.timeline.jitter()),
            input_buffer: duration(self.timeline.input_buffer(now)),
            interpolation_delay: duration(self.timeline.interpolation_delay(now)),
            queueing: duration(self.timeline.down_queue.queueing()),
            loss: self.receiver.loss.share(),
            corrections: self.predictor.corrections,
            presses_sent: self.inputs.presses_sent,
            presses_dropped: self.inputs.presses_dropped(),
            ..self.stats
        }
    }
}

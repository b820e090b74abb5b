//! A client of the `snapshots` netcode: one frame's path from input to scene.

mod decoder;
mod model_receiver;
mod receiver;

use super::clock::timeline::{JUMP_SECONDS, Timeline};
use super::joined::{ClientNetcode, JoinedState};
use super::prediction::drawn_targets::{DrawnShapes, DrawnTargets};
use super::prediction::{MAX_PREDICTION_SECONDS, Predictor};
use super::presentation::objects::{place_interpolated, place_predicted};
use crate::hits::trace::ShotTrace;
use crate::primitives::time::SubTick;
use crate::simulation::state::PeerRole;
use crate::wire::control::ControlMessage;
use crate::{Game, Tick};
use receiver::SnapshotReceiver;
use std::time::Duration;

pub(super) struct SnapshotClient<G: Game> {
    predictor: Predictor<G>,
    receiver: SnapshotReceiver,
    prediction: Timeline,
    view: Timeline,
    /// The current world's first tick, and the first complete snapshot of that world.
    world_begins: Tick,
    first_known: Option<Tick>,
    /// The moment that the scene shows.
    drawn: Option<SubTick>,
    /// After `go_blind`, the last tick that has an input.
    blind_through: Option<Tick>,
}

impl<G: Game> SnapshotClient<G> {
    pub fn new(game: G, joined: &JoinedState) -> Self {
        let player = joined.player;
        Self {
            predictor: Predictor::new(joined.simulation(game, PeerRole::Predictor(player)), player),
            receiver: SnapshotReceiver::new(joined),
            prediction: Timeline::default(),
            view: Timeline::default(),
            world_begins: Tick(0),
            first_known: Some(Tick(0)),
            drawn: None,
            blind_through: None,
        }
    }

    /// Returns the moment to draw, once the clock is synchronised.
    fn move_timelines(&mut self, joined: &mut JoinedState, elapsed: f64, newest: Tick) -> Option<SubTick> {
        let (now, newest) = (joined.now().as_secs_f64(), joined.info.tick_rate.seconds(newest.0));
        if let Some(target) = joined.clock.input_target(now) {
            self.prediction.follow(target, elapsed, newest + MAX_PREDICTION_SECONDS);
        }
        if let Some(target) = joined.clock.view_target(now, self.receiver.loss.fraction()) {
            self.view.follow(target, elapsed, newest + JUMP_SECONDS);
        }
        joined.note_buffers(self.prediction.0, self.view.0);
        self.view.0.map(|seconds| SubTick::from_ticks(seconds * f64::from(joined.info.tick_rate.hz())))
    }

    /// `seen` is the moment that the player was looking at when making the input.
    fn predict_tick(&mut self, joined: &mut JoinedState, seen: SubTick) {
        let (now, rate) = (joined.now(), joined.info.tick_rate);
        let (words, targets) = joined.inputs.next_tick_input(now, rate);
        let drawn: (&dyn DrawnShapes, _) =
            targets.as_ref().map_or((&joined.scene, seen), |it| (it, it.moment));
        let frame = self.predictor.predict(words, drawn, &mut joined.events);
        joined.inputs.push(frame, now, &joined.schema.input);
        let tick = self.predictor.tick();
        let rpcs = self.predictor.rpcs.drain(..);
        joined.outbox.extend(rpcs.filter_map(|rpc| joined.control.send(rpc, tick, &joined.schema, now).ok()));
        if let Some(nearest) =
            self.predictor.tested.iter().min_by(|first, second| first.miss().total_cmp(&second.miss()))
        {
            let (ray, object, seen) = (nearest.ray, nearest.object, nearest.shape);
            joined.control.note_shot(ShotTrace { tick, ray, object, seen, tested: None }, rate);
        }
    }

    /// Makes and sends the inputs that a normal client would, for the ticks after `made`.
    fn blind_frame(&mut self, joined: &mut JoinedState, elapsed: f64, made: Tick) {
        let (now, rate, newest) = (joined.now(), joined.info.tick_rate, self.receiver.newest);
        let view = self.move_timelines(joined, elapsed, newest);
        let (due, mut tick) = (self.prediction.0.map_or(newest, |it| rate.split(it).0), made.max(newest));
        while tick < due {
            tick = tick + 1;
            joined.make_input(tick, self.drawn.unwrap_or_default());
        }
        joined.inputs.give_up_old(now, newest, rate);
        joined.inputs.forget_through(newest);
        (self.blind_through, self.drawn) = (Some(tick), view);
        joined.send_inputs(tick, self.receiver.acks, None);
    }

    fn present(&mut self, joined: &mut JoinedState, view: SubTick, alpha: f32, elapsed: f32) {
        let (tick, reconciled) = (self.predictor.tick(), self.predictor.reconciled.unwrap_or_default());
        let JoinedState { scene, schema, player, inputs, .. } = joined;
        let Predictor { withdrawn, predicted, .. } = &mut self.predictor;
        let confirmed = &self.receiver.confirmed;
        scene.begin(view, (tick, alpha), elapsed);
        place_predicted(scene, predicted, tick, alpha);
        place_interpolated(scene, confirmed, schema, *player, (view, reconciled), self.world_begins);
        withdrawn.hold(scene, predicted, inputs, reconciled);
        joined.finish_scene(self.world_begins..=view.tick());
        joined.stats.starved_frames += u64::from(view > SubTick::of(self.receiver.newest));
        joined.stats.rollback_ticks = tick.since(reconciled);
    }
}

impl<G: Game> ClientNetcode<G> for SnapshotClient<G> {
    fn game(&self) -> &G {
        &self.predictor.simulation.state.game
    }

    fn receive(&mut self, joined: &mut JoinedState, datagram: &[u8], now: Duration) {
        let (newest, rate) = (self.receiver.newest, joined.info.tick_rate);
        let header = match self.blind_through {
            None => self.receiver.receive(datagram, now, joined),
            Some(_) => self.receiver.acknowledge_only(datagram, now),
        };
        let Some(header) = header else { return };
        if header.tick.0 / rate.hz() > newest.0 / rate.hz() {
            joined.events.forget_old(header.tick, rate);
        }
        joined.note_header(&header, newest, now);
        joined.inputs.postpone_presses(header.input_ack, header.tick, rate);
        joined.stats.loss = self.receiver.loss.fraction();
    }

    fn replace_game(&mut self, game: G) {
        self.predictor.simulation.state.game = game;
    }

    /// Clocks and baselines carry over.
    fn load(&mut self, joined: &mut JoinedState, begins: Tick) {
        (self.world_begins, self.first_known) = (begins, None);
        self.predictor.clear_peer_states();
        joined.send_control(&ControlMessage::Loaded { begins });
    }

    fn go_blind(&mut self) -> bool {
        self.blind_through.get_or_insert(self.predictor.tick());
        true
    }

    fn frame(&mut self, joined: &mut JoinedState, elapsed: f64) -> Result<(), &'static str> {
        if let Some(made) = self.blind_through {
            self.blind_frame(joined, elapsed, made);
            return Ok(());
        }
        let (rate, Some(complete)) = (joined.info.tick_rate, self.receiver.complete) else { return Ok(()) };
        let Some(view) = self.move_timelines(joined, elapsed, complete) else { return Ok(()) };
        if self.predictor.reconciled < Some(complete) {
            let JoinedState { inputs, scene, events, .. } = joined;
            let corrected =
                self.predictor.reconcile(&self.receiver.confirmed, complete, inputs, scene, events);
            joined.stats.corrections += u64::from(corrected);
        }
        let (due, alpha) = self.prediction.0.map_or((complete, 1.0), |seconds| rate.split(seconds));
        while self.predictor.tick() < due {
            self.predict_tick(joined, self.drawn.unwrap_or(view));
        }
        joined.inputs.keep_targets(|| DrawnTargets::copy(&joined.scene, self.drawn.unwrap_or(view)));
        joined.inputs.give_up_old(joined.now(), complete, rate);
        joined.inputs.forget_through(complete);

        self.first_known = self.first_known.or(Some(complete).filter(|tick| *tick >= self.world_begins));
        if self.first_known.is_some_and(|first| view.tick() >= first) {
            let alpha = if self.predictor.tick() == due { alpha } else { 1.0 };
            self.present(joined, view, alpha, elapsed as f32);
        }
        self.drawn = Some(view);
        joined.stats.presses_simulated = joined.inputs.presses_sent;
        joined.send_inputs(self.predictor.tick(), self.receiver.acks, None);
        Ok(())
    }
}

//! A client of the `snapshots` netcode: one frame's path from input to scene.

use super::drawn_targets::{DrawnTargets, Picture};
use super::follower::{Follower, JUMP_SECONDS};
use super::picture::{place_interpolated, place_predicted};
use super::predictor::Predictor;
use super::receiver::Receiver;
use super::seat::{Seat, Session};
use crate::hits::Sight;
use crate::hits::trace::ShotTrace;
use crate::input::InputFrame;
use crate::simulation::state::Role;
use crate::simulation::step::Simulation;
use crate::time::Moment;
use crate::wire::aside::Aside;
use crate::{Game, Tick};
use std::time::Duration;

/// With no snapshots, predicting further would only pile up ticks to resimulate.
pub(super) const MAX_PREDICTION_SECONDS: f64 = 1.5;

pub(super) struct Snapshots<G: Game> {
    predictor: Predictor<G>,
    receiver: Receiver,
    prediction: Follower,
    view: Follower,
    /// The first tick of the world that is played, and the first of its ticks that this client has had.
    world_begins: Tick,
    first_known: Option<Tick>,
    /// The moment that the scene shows.
    drawn: Option<Moment>,
    /// Once the client is blind, the last tick that it has made an input for.
    blind_through: Option<Tick>,
}

impl<G: Game> Snapshots<G> {
    pub fn new(game: G, seat: &Seat, seed: u64, tick: Tick, now: Duration) -> Self {
        let (player, rate) = (seat.player, seat.info.tick_rate);
        let simulation = Simulation::new(game, seat.schema.clone(), rate, seed, Role::Predictor(player));
        Self {
            predictor: Predictor::new(simulation, player),
            receiver: Receiver::new(seat.schema.clone(), player, rate, tick, now),
            prediction: Follower::default(),
            view: Follower::default(),
            world_begins: Tick(0),
            first_known: Some(Tick(0)),
            drawn: None,
            blind_through: None,
        }
    }

    fn move_timelines(&mut self, seat: &mut Seat, elapsed: f64, newest: Tick) {
        let (now, newest) = (seat.now().as_secs_f64(), seat.info.tick_rate.seconds(newest.0));
        if let Some(target) = seat.meter.input_target(now) {
            self.prediction.follow(target, elapsed, newest + MAX_PREDICTION_SECONDS);
        }
        if let Some(target) = seat.meter.view_target(now, self.receiver.loss.share()) {
            self.view.follow(target, elapsed, newest + JUMP_SECONDS);
        }
        seat.note_buffers(self.prediction.0, self.view.0);
    }

    /// `seen` is the moment that the player was looking at when making the input.
    fn predict_tick(&mut self, seat: &mut Seat, seen: Moment) {
        let (now, rate) = (seat.now(), seat.info.tick_rate);
        let (words, targets) = seat.inputs.cut(now, rate);
        let drawn: (&dyn Picture, _) = targets.as_ref().map_or((&seat.scene, seen), |it| (it, it.moment));
        let frame = self.predictor.predict(words, drawn, &mut seat.events);
        seat.inputs.push(frame, now, &seat.schema.input);
        let tick = self.predictor.tick();
        let calls = self.predictor.called.drain(..);
        seat.outbox.extend(calls.filter_map(|call| seat.asides.send(call, tick, &seat.schema, now).ok()));
        if let Some(nearest) =
            self.predictor.tested.iter().min_by(|first, second| first.miss().total_cmp(&second.miss()))
        {
            let (ray, object, seen) = (nearest.ray, nearest.object, nearest.shape);
            seat.asides.note_shot(ShotTrace { tick, ray, object, seen, tested: None }, rate);
        }
    }

    /// Makes and sends the inputs that a seeing client would, for the ticks after `made`.
    fn frame_blindly(&mut self, seat: &mut Seat, elapsed: f64, made: Tick) {
        let (now, rate, newest) = (seat.now(), seat.info.tick_rate, self.receiver.newest);
        self.move_timelines(seat, elapsed, newest);
        let view = self.view.0.map(|seconds| Moment::from_ticks(seconds * f64::from(rate.hz())));
        let (due, mut tick) = (self.prediction.0.map_or(newest, |it| rate.split(it).0), made.max(newest));
        while tick < due {
            tick = tick + 1;
            let sight = Sight { moment: self.drawn.unwrap_or_default(), ..Sight::default() };
            let frame = InputFrame { tick, words: seat.inputs.cut(now, rate).0, sight };
            seat.inputs.push(frame, now, &seat.schema.input);
        }
        seat.inputs.give_up_old(now, newest, rate);
        seat.inputs.forget_through(newest);
        (self.blind_through, self.drawn) = (Some(tick), view);
        seat.send_inputs(tick, self.receiver.acks, None);
    }

    fn present(&mut self, seat: &mut Seat, view: Moment, alpha: f32, elapsed: f32) {
        let (tick, reconciled) = (self.predictor.tick(), self.predictor.reconciled.unwrap_or_default());
        seat.scene.begin(view, (tick, alpha), elapsed);
        place_predicted(&mut seat.scene, &self.predictor.predicted, tick, alpha);
        place_interpolated(
            &mut seat.scene,
            &self.receiver.confirmed,
            &seat.schema,
            seat.player,
            (view, reconciled),
            self.world_begins,
        );
        let Predictor { withdrawn, predicted, .. } = &mut self.predictor;
        withdrawn.hold(&mut seat.scene, predicted, &seat.inputs, reconciled);
        seat.finish_scene(self.world_begins..=view.tick());
        seat.stats.starved_frames += u64::from(view > Moment::of(self.receiver.newest));
        seat.stats.rollback_ticks = tick.since(reconciled);
    }
}

impl<G: Game> Session<G> for Snapshots<G> {
    fn game(&self) -> &G {
        &self.predictor.simulation.state.game
    }

    fn receive(&mut self, seat: &mut Seat, datagram: &[u8], now: Duration) {
        let (newest, rate) = (self.receiver.newest, seat.info.tick_rate);
        let header = match self.blind_through {
            None => self.receiver.receive(datagram, now, &mut seat.events),
            Some(_) => self.receiver.skim(datagram, now),
        };
        let Some(header) = header else { return };
        if header.tick.0 / rate.hz() > newest.0 / rate.hz() {
            seat.events.forget_old(header.tick, rate);
        }
        seat.note_header(&header, newest, now);
        seat.inputs.postpone_presses(header.input_ack, header.tick, rate);
        seat.stats.loss = self.receiver.loss.share();
    }

    fn replace_game(&mut self, game: G) {
        self.predictor.simulation.state.game = game;
    }

    /// Clocks and baselines carry over.
    fn load(&mut self, seat: &mut Seat, begins: Tick) {
        (self.world_begins, self.first_known) = (begins, None);
        seat.tell_server(&Aside::Loaded { begins });
    }

    fn go_blind(&mut self) -> bool {
        self.blind_through.get_or_insert(self.predictor.tick());
        true
    }

    fn frame(&mut self, seat: &mut Seat, elapsed: f64) -> Result<(), &'static str> {
        if let Some(made) = self.blind_through {
            self.frame_blindly(seat, elapsed, made);
            return Ok(());
        }
        let (rate, Some(complete)) = (seat.info.tick_rate, self.receiver.complete) else { return Ok(()) };
        self.move_timelines(seat, elapsed, complete);
        let Some(view) = self.view.0.map(|seconds| Moment::from_ticks(seconds * f64::from(rate.hz()))) else {
            return Ok(());
        };
        if self.predictor.reconciled < Some(complete) {
            self.predictor.reconcile(
                &self.receiver.confirmed,
                complete,
                &seat.inputs,
                &mut seat.scene,
                &mut seat.events,
            );
        }
        let (due, alpha) = self.prediction.0.map_or((complete, 1.0), |seconds| rate.split(seconds));
        while self.predictor.tick() < due {
            self.predict_tick(seat, self.drawn.unwrap_or(view));
        }
        seat.inputs.keep_targets(|| DrawnTargets::copy(&seat.scene, self.drawn.unwrap_or(view)));
        seat.inputs.give_up_old(seat.now(), complete, rate);
        seat.inputs.forget_through(complete);

        self.first_known = self.first_known.or(Some(complete).filter(|tick| *tick >= self.world_begins));
        if self.first_known.is_some_and(|first| view.tick() >= first) {
            self.present(seat, view, if self.predictor.tick() == due { alpha } else { 1.0 }, elapsed as f32);
        }
        self.drawn = Some(view);
        seat.stats.corrections += std::mem::take(&mut self.predictor.corrections);
        seat.stats.presses_simulated = seat.inputs.presses_sent;
        seat.send_inputs(self.predictor.tick(), self.receiver.acks, None);
        Ok(())
    }
}

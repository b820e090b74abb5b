//! A client of the input-only netcodes: one frame's path from input to scene.

mod inbox;
mod simulator;
mod timelines;

use super::clock::queueing::SendInterval;
use super::clock::spare_packets;
use super::joined::{ClientNetcode, JoinedState};
use super::prediction::MAX_PREDICTION_SECONDS;
use super::presentation::objects::place_predicted;
use crate::input::InputWords;
use crate::input::controls::count_presses;
use crate::primitives::time::SubTick;
use crate::simulation::state::PeerRole;
use crate::state::desync;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::control::ControlMessage;
use crate::wire::full_state::{FullState, MAX_STATE_BYTES};
use crate::wire::segment::{AwaitedPlayers, TurnAck, TurnSegment};
use crate::{Game, Netcode, PlayerId, Tick};
use inbox::TurnInbox;
use simulator::TurnSimulator;
use std::time::Duration;
use timelines::{MatchProgress, TurnTimelines};

/// The most confirmed time that one frame simulates, so that a slow frame does not make the next one slower.
const CATCH_UP_SECONDS: f32 = 0.25;
/// A client whose backlog grows by this much restarts from a full state.
const MAX_BACKLOG_SECONDS: f32 = 1.0;
/// The tolerated fraction of turns that lose every copy and need a retransmission.
const REPAIRED_TURNS: f64 = 0.000_1;
/// Asking the server for fewer would save few bytes, and make each loss a long gap.
const LEAST_DATAGRAMS_PER_SECOND: u32 = 15;
const MALFORMED: &str = "the server sent a tick that this client cannot understand";

#[derive(PartialEq)]
enum SyncState {
    /// No full state of this world has arrived, so there is nothing to draw.
    None,
    /// No turn is played until another full state arrives.
    Lost,
    Synced,
}

pub(super) struct TurnClient<G: Game> {
    simulator: TurnSimulator<G>,
    inbox: TurnInbox,
    timelines: TurnTimelines,
    sync: SyncState,
    /// The bytes of a full state received so far.
    state: Vec<u8>,
    progress: MatchProgress,
    progress_at: Duration,
    awaited: AwaitedPlayers,
    acks: Acks,
    loss: LossMeter,
    interval: SendInterval,
    /// The newest tick that has its input.
    made: Tick,
    /// The smallest backlog since the last full state. A slow download leaves some, which must not cause another
    /// restart.
    least_backlog: u32,
    /// The tick that the last frame blended toward, and the blend factor.
    drawn: (Tick, f32),
}

impl<G: Game> TurnClient<G> {
    pub fn new(game: G, joined: &JoinedState) -> Self {
        let tick = joined.start_tick;
        Self {
            simulator: TurnSimulator::new(joined.simulation(game, PeerRole::Authority)),
            inbox: TurnInbox::default(),
            timelines: TurnTimelines::default(),
            sync: SyncState::None,
            state: Vec::new(),
            progress: MatchProgress { tick_count: joined.start_tick_count, confirmed: tick },
            progress_at: joined.welcomed_at,
            awaited: AwaitedPlayers::new(),
            acks: Acks::default(),
            loss: LossMeter::default(),
            interval: SendInterval::default(),
            made: tick,
            least_backlog: u32::MAX,
            drawn: (tick, 0.0),
        }
    }

    fn lose_sync(&mut self, sync: SyncState) {
        self.sync = sync;
        self.inbox.restart(None);
    }

    fn ask_for_state(&mut self, joined: &mut JoinedState, disputed: Option<Tick>) {
        self.lose_sync(SyncState::Lost);
        joined.send_control(&ControlMessage::WantState { disputed });
    }

    fn play_through(&mut self, joined: &mut JoinedState, tick: Tick) -> Result<(), &'static str> {
        while self.sync == SyncState::Synced && self.simulator.confirmed < tick {
            let turn = self.inbox.take(&joined.schema, &self.simulator.inputs).ok_or(MALFORMED)?;
            if let Some(meter) = &mut joined.bandwidth {
                meter.count_turn(&turn, &self.simulator.inputs, &joined.schema);
            }
            if turn.is_resync {
                self.lose_sync(SyncState::Lost);
                break;
            }
            for (_, words) in turn.inputs.iter().filter(|(player, _)| *player == joined.player) {
                joined.stats.presses_simulated += presses_in(words, joined);
            }
            joined.stats.hashes_compared += u64::from(turn.hash.is_some());
            if !self.simulator.play(turn, joined) {
                joined.stats.desyncs += 1;
                self.ask_for_state(joined, Some(self.simulator.confirmed));
            }
        }
        Ok(())
    }

    /// If a frame makes several inputs, only the first has its presses.
    fn make_inputs_through(&mut self, joined: &mut JoinedState, due: Tick) {
        // Skip ticks that the server has passed, and under lockstep those before this client's first input.
        let is_first = joined.info.netcode.pauses() && self.made <= self.simulator.confirmed;
        let skipped = if is_first { due - 1 } else { self.progress.confirmed.min(due - 1) };
        self.made = self.made.max(skipped).max(due - 2 * joined.info.tick_rate.hz());
        while self.made < due {
            self.made = self.made + 1;
            joined.make_input(self.made, SubTick::of(self.made));
        }
    }

    fn present(&mut self, joined: &mut JoinedState, alpha: f32, elapsed: f32) {
        let (tick, states) = self.simulator.newest();
        let (last_tick, last_alpha) = self.drawn;
        // A timeline that stops at a tick's start has already blended all the way to that tick.
        let alpha = if tick == last_tick { alpha.max(last_alpha) } else { alpha };
        let is_stalled = tick == last_tick && elapsed > 0.0 && (alpha == 1.0 || alpha == last_alpha);
        joined.stats.starved_frames += u64::from(is_stalled);
        self.drawn = (tick, alpha);
        let moment = SubTick::from_ticks(f64::from((tick - 1).0) + f64::from(alpha.min(0.999)));
        joined.scene.begin(moment, (tick, alpha), elapsed);
        place_predicted(&mut joined.scene, states, tick, alpha);
        self.simulator.hold_withdrawn(joined);
        joined.finish_scene(Tick(0)..=tick);
        joined.stats.rollback_ticks = tick.since(self.simulator.confirmed);
    }

    fn turn_ack(&self, joined: &JoinedState) -> TurnAck {
        let copies = 2 + spare_packets(joined.stats.loss, REPAIRED_TURNS) as u32;
        let interval = self.interval.ticks.min(joined.info.tick_rate.hz() / LEAST_DATAGRAMS_PER_SECOND);
        // A long interval means a narrow link, which redundant copies would fill again.
        TurnAck {
            offset: self.inbox.received(),
            tick_count: self.progress.tick_count.0 as u16,
            copies: copies.div_ceil(interval),
            interval,
        }
    }

    fn receive_state(&mut self, joined: &mut JoinedState, is_disputed: bool) -> Result<(), &'static str> {
        let (state, objects) =
            FullState::read(&std::mem::take(&mut self.state), &joined.schema).ok_or(MALFORMED)?;
        let (tick, is_lost) = (state.tick, self.sync != SyncState::Synced);
        if is_disputed {
            if is_lost
                && tick == self.simulator.confirmed
                && let Err(desync) = desync::compare(&objects, &self.simulator.history, tick, &joined.schema)
            {
                joined.send_control(&ControlMessage::Desynced(desync.to_string()));
                joined.desync = Some(desync);
            }
            return Ok(());
        }
        if is_lost || tick > self.simulator.confirmed {
            self.inbox.restart(Some(state.offset));
            self.simulator.start_from(state, objects);
            joined.events.roll_back();
            joined.events.reconcile(tick, tick);
            self.timelines.start_from(joined.info.tick_rate.seconds(tick.0));
            (self.sync, self.least_backlog) = (SyncState::Synced, u32::MAX);
            joined.stats.full_states += 1;
        }
        joined.send_control(&ControlMessage::Loaded { begins: tick });
        Ok(())
    }
}

fn presses_in(words: &InputWords, joined: &JoinedState) -> u64 {
    count_presses(&joined.schema.input, words).into()
}

impl<G: Game> ClientNetcode<G> for TurnClient<G> {
    fn game(&self) -> &G {
        &self.simulator.simulation.state.game
    }

    fn receive(&mut self, joined: &mut JoinedState, datagram: &[u8], now: Duration) {
        let since = joined.info.tick_rate.ticks_in(now.saturating_sub(self.progress_at));
        let Some(segment) = TurnSegment::read(datagram, self.progress.tick_count + since) else { return };
        let TurnSegment { header, confirmed, awaited, offset, bytes } = segment;
        self.inbox.add(offset, bytes);
        // The datagrams of one server tick share a header.
        let Some(ahead) = self.acks.receive(header.sequence) else { return };
        self.loss.count(ahead);
        joined.stats.loss = self.loss.fraction();
        joined.note_header(&header, self.progress.tick_count, now);
        joined.inputs.postpone_presses(header.input_ack, confirmed, joined.info.tick_rate);
        self.interval.adapt(joined.clock.down_queue.queueing(), joined.clock.round_trip(), now.as_secs_f64());
        if header.tick > self.progress.tick_count {
            (self.progress, self.progress_at, self.awaited) =
                (MatchProgress { tick_count: header.tick, confirmed }, now, awaited);
        }
    }

    fn receive_control(
        &mut self,
        joined: &mut JoinedState,
        message: &ControlMessage,
    ) -> Result<bool, &'static str> {
        match message {
            ControlMessage::StatePart(part) if self.state.len() + part.len() > MAX_STATE_BYTES => {
                return Err(MALFORMED);
            }
            ControlMessage::StatePart(part) => self.state.extend(part),
            ControlMessage::EndOfState => self.receive_state(joined, false)?,
            ControlMessage::EndOfDisputedState => self.receive_state(joined, true)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn replace_game(&mut self, game: G) {
        self.simulator.simulation.state.game = game;
    }

    fn load(&mut self, joined: &mut JoinedState, _: Tick) {
        self.lose_sync(SyncState::None);
        joined.events = Default::default();
    }

    fn frame(&mut self, joined: &mut JoinedState, elapsed: f64) -> Result<(), &'static str> {
        let (rate, netcode) = (joined.info.tick_rate, joined.info.netcode);
        let backlog = self.progress.confirmed.since(self.simulator.confirmed);
        self.least_backlog = self.least_backlog.min(backlog);
        if self.sync == SyncState::Synced && backlog - self.least_backlog > rate.ticks(MAX_BACKLOG_SECONDS) {
            self.ask_for_state(joined, None);
        }
        let confirmed = self.simulator.confirmed;
        let playable = self.inbox.newest(confirmed).min(confirmed + rate.ticks(CATCH_UP_SECONDS));
        let (shown, mut alpha) = self.timelines.move_view(joined, self.progress, playable, elapsed);
        self.play_through(joined, shown)?;
        if self.sync != SyncState::Synced {
            alpha = 1.0;
        }
        joined.events.forget_old(self.simulator.confirmed, rate);

        let may_play = self.sync == SyncState::Synced || self.sync == SyncState::Lost && !netcode.pauses();
        let due = self.timelines.move_input(joined, self.progress, self.simulator.confirmed, elapsed);
        let due = due.filter(|_| may_play);
        if let Some((due, _)) = due {
            self.make_inputs_through(joined, due);
        }
        joined.stats.input_delay_ticks = match netcode {
            Netcode::Rollback { decay, .. } => {
                let present =
                    self.made.min(self.simulator.confirmed + rate.ticks(MAX_PREDICTION_SECONDS as f32));
                if self.sync != SyncState::None {
                    self.simulator.predict_through(present, decay, joined);
                }
                let newest = self.simulator.newest().0;
                alpha = due.filter(|(due, _)| *due == newest).map_or(1.0, |(_, alpha)| alpha);
                let unsimulated = (1..=self.made.since(newest).min(rate.hz()))
                    .filter_map(|back| joined.inputs.at(self.made + 1 - back));
                let waiting: u64 = unsimulated.map(|frame| presses_in(&frame.words, joined)).sum();
                joined.stats.presses_simulated = joined.inputs.presses_sent - waiting;
                self.made.since(newest)
            }
            Netcode::Paced => {
                self.made.since(self.simulator.confirmed) + rate.ticks(joined.clock.round_trip() as f32 / 2.0)
            }
            _ => self.made.since(self.simulator.confirmed),
        };
        // A match that waits for an input must get it, however old.
        if !netcode.pauses() {
            joined.inputs.give_up_old(joined.now(), self.progress.confirmed, rate);
        }
        joined.inputs.forget_through(self.simulator.confirmed);

        if self.sync != SyncState::None {
            self.present(joined, alpha, elapsed as f32);
        }
        joined.send_inputs(self.made, Acks::default(), Some(self.turn_ack(joined)));
        Ok(())
    }

    fn awaited(&self) -> &[PlayerId] {
        &self.awaited
    }
}

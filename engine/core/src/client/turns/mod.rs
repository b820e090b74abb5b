//! A client of the input-only netcodes: one frame's path from input to scene.

mod inbox;
mod policy;
mod replayer;

use super::meter::spare_packets;
use super::picture::place_predicted;
use super::queueing::SendPace;
use super::seat::{Seat, Session};
use super::snapshots::MAX_PREDICTION_SECONDS;
use crate::hits::Sight;
use crate::input::controls::count_presses;
use crate::input::{InputFrame, InputWords};
use crate::simulation::state::Role;
use crate::simulation::step::Simulation;
use crate::time::Moment;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::aside::Aside;
use crate::wire::segment::{Awaited, Receipt, Segment};
use crate::wire::whole_state::{MAX_STATE_BYTES, WholeState};
use crate::{Game, Netcode, PlayerId, Tick, desync};
use inbox::TurnInbox;
use policy::{News, Policy};
use replayer::Replayer;
use std::time::Duration;

/// The most that one frame simulates of confirmed ticks, so that a slow one does not make the next slower.
const CATCH_UP_SECONDS: f32 = 0.25;
/// A client that falls this much further behind the server starts again from a whole state.
const MAX_BACKLOG_SECONDS: f32 = 1.0;
/// The share of turns whose every copy may be lost.
const REPAIRED_TURNS: f64 = 0.000_1;
/// Asking for fewer would save few bytes, and make each loss a long gap.
const LEAST_DATAGRAMS_PER_SECOND: u32 = 15;
const MALFORMED: &str = "the server sent a tick that this client cannot understand";

#[derive(PartialEq)]
enum Footing {
    /// There is nothing to draw until the first whole state of this world.
    None,
    /// No turn is played until another.
    Lost,
    Firm,
}

pub(super) struct Turns<G: Game> {
    replayer: Replayer<G>,
    inbox: TurnInbox,
    policy: Policy,
    footing: Footing,
    /// The parts so far of a whole state.
    state: Vec<u8>,
    news: News,
    news_at: Duration,
    awaited: Awaited,
    acks: Acks,
    loss: LossMeter,
    servers_pace: SendPace,
    /// The newest tick that has its input.
    made: Tick,
    /// The fewest ticks that it has been behind since the last whole state, which may have been long on its way.
    least_backlog: u32,
    /// The tick that the last frame drew toward, and how far.
    drawn: (Tick, f32),
}

impl<G: Game> Turns<G> {
    pub fn new(game: G, seat: &Seat, seed: u64, (tick, beat): (Tick, Tick), now: Duration) -> Self {
        let simulation =
            Simulation::new(game, seat.schema.clone(), seat.info.tick_rate, seed, Role::Authority);
        let (inbox, policy, state, awaited, acks, loss) = Default::default();
        let (replayer, news) = (Replayer::new(simulation), News { beat, confirmed: tick });
        Self {
            replayer,
            inbox,
            policy,
            footing: Footing::None,
            state,
            news,
            news_at: now,
            awaited,
            acks,
            loss,
            servers_pace: SendPace::new(),
            made: tick,
            least_backlog: u32::MAX,
            drawn: (tick, 0.0),
        }
    }

    fn lose_footing(&mut self, footing: Footing) {
        self.footing = footing;
        self.inbox.restart(None);
    }

    fn ask_for_state(&mut self, seat: &mut Seat, disputed: Option<Tick>) {
        self.lose_footing(Footing::Lost);
        seat.tell_server(&Aside::WantState { disputed });
    }

    fn play_through(&mut self, seat: &mut Seat, tick: Tick) -> Result<(), &'static str> {
        while self.footing == Footing::Firm && self.replayer.confirmed < tick {
            let turn = self.inbox.take(&seat.schema, &self.replayer.inputs).ok_or(MALFORMED)?;
            if turn.is_break {
                self.lose_footing(Footing::Lost);
                break;
            }
            for (_, words) in turn.inputs.iter().filter(|(player, _)| *player == seat.player) {
                seat.stats.presses_simulated += presses_in(words, seat);
            }
            seat.stats.hashes_compared += u64::from(turn.hash.is_some());
            if !self.replayer.play(turn, seat) {
                seat.stats.desyncs += 1;
                self.ask_for_state(seat, Some(self.replayer.confirmed));
            }
        }
        Ok(())
    }

    /// Several in one frame are the first with the presses and then blank ones.
    fn make_inputs_through(&mut self, seat: &mut Seat, due: Tick) {
        let (now, rate) = (seat.now(), seat.info.tick_rate);
        // Ticks that the server is past need none of their own, and nor do those before a lockstep's first.
        let is_first = seat.info.netcode.pauses() && self.made <= self.replayer.confirmed;
        self.made = self
            .made
            .max(if is_first { due - 1 } else { self.news.confirmed.min(due - 1) })
            .max(due - 2 * rate.hz());
        while self.made < due {
            self.made = self.made + 1;
            let sight = Sight { moment: Moment::of(self.made), ..Sight::default() };
            let frame = InputFrame { tick: self.made, words: seat.inputs.cut(now, rate).0, sight };
            seat.inputs.push(frame, now, &seat.schema.input);
        }
    }

    fn present(&mut self, seat: &mut Seat, alpha: f32, elapsed: f32) {
        let (tick, states) = self.replayer.newest();
        let (last_tick, last_alpha) = self.drawn;
        // A timeline that stops at a tick's start has drawn that tick whole already.
        let alpha = if tick == last_tick { alpha.max(last_alpha) } else { alpha };
        let is_stalled = tick == last_tick && elapsed > 0.0 && (alpha == 1.0 || alpha == last_alpha);
        seat.stats.starved_frames += u64::from(is_stalled);
        self.drawn = (tick, alpha);
        seat.scene.begin(
            Moment::from_ticks(f64::from((tick - 1).0) + f64::from(alpha.min(0.999))),
            (tick, alpha),
            elapsed,
        );
        place_predicted(&mut seat.scene, states, tick, alpha);
        self.replayer.hold_withdrawn(seat);
        seat.finish_scene(Tick(0)..=tick);
        seat.stats.rollback_ticks = tick.since(self.replayer.confirmed);
    }

    fn receipt(&self, seat: &Seat) -> Receipt {
        let copies = 2 + spare_packets(seat.stats.loss, REPAIRED_TURNS) as u32;
        let pace = self.servers_pace.ticks.min(seat.info.tick_rate.hz() / LEAST_DATAGRAMS_PER_SECOND);
        // Copies would fill a narrow link again.
        Receipt {
            offset: self.inbox.received(),
            beat: self.news.beat.0 as u16,
            copies: copies.div_ceil(pace),
            pace,
        }
    }

    fn take_state(&mut self, seat: &mut Seat, is_disputed: bool) -> Result<(), &'static str> {
        let (state, objects) =
            WholeState::read(&std::mem::take(&mut self.state), &seat.schema).ok_or(MALFORMED)?;
        let (tick, is_lost) = (state.tick, self.footing != Footing::Firm);
        if is_disputed {
            let is_at_hand = is_lost && tick == self.replayer.confirmed;
            if let Some(desync) = is_at_hand
                .then(|| desync::compare(&objects, &self.replayer.truth, tick, &seat.schema).err())
                .flatten()
            {
                seat.tell_server(&Aside::Desynced(desync.to_string()));
                seat.desync = Some(desync);
            }
            return Ok(());
        }
        if is_lost || tick > self.replayer.confirmed {
            self.inbox.restart(Some(state.offset));
            self.replayer.start_from(state, objects);
            seat.events.roll_back();
            seat.events.reconcile(tick, tick);
            self.policy.start_from(seat.info.tick_rate.seconds(tick.0));
            (self.footing, self.least_backlog) = (Footing::Firm, u32::MAX);
            seat.stats.whole_states += 1;
        }
        seat.tell_server(&Aside::Loaded { begins: tick });
        Ok(())
    }
}

fn presses_in(words: &InputWords, seat: &Seat) -> u64 {
    count_presses(&seat.schema.input, words).into()
}

impl<G: Game> Session<G> for Turns<G> {
    fn game(&self) -> &G {
        &self.replayer.simulation.state.game
    }

    fn receive(&mut self, seat: &mut Seat, datagram: &[u8], now: Duration) {
        let expected = self.news.beat + seat.info.tick_rate.ticks_in(now.saturating_sub(self.news_at));
        let Some(Segment { header, confirmed, awaited, offset, bytes }) = Segment::read(datagram, expected)
        else {
            return;
        };
        self.inbox.add(offset, bytes);
        // The datagrams of one beat share a header.
        let Some(ahead) = self.acks.receive(header.sequence) else { return };
        self.loss.count(ahead);
        seat.stats.loss = self.loss.share();
        seat.note_header(&header, self.news.beat, now);
        seat.inputs.postpone_presses(header.input_ack, confirmed, seat.info.tick_rate);
        self.servers_pace.adapt(seat.meter.down_queue.queueing(), seat.meter.round_trip(), now.as_secs_f64());
        if header.tick > self.news.beat {
            (self.news, self.news_at, self.awaited) = (News { beat: header.tick, confirmed }, now, awaited);
        }
    }

    fn take(&mut self, seat: &mut Seat, aside: Aside) -> Result<Option<Aside>, &'static str> {
        match aside {
            Aside::StatePart(part) if self.state.len() + part.len() > MAX_STATE_BYTES => {
                return Err(MALFORMED);
            }
            Aside::StatePart(part) => self.state.extend(part),
            Aside::EndOfState => self.take_state(seat, false)?,
            Aside::EndOfDisputedState => self.take_state(seat, true)?,
            other => return Ok(Some(other)),
        }
        Ok(None)
    }

    fn replace_game(&mut self, game: G) {
        self.replayer.simulation.state.game = game;
    }

    fn load(&mut self, seat: &mut Seat, _: Tick) {
        self.lose_footing(Footing::None);
        seat.events = Default::default();
    }

    fn frame(&mut self, seat: &mut Seat, elapsed: f64) -> Result<(), &'static str> {
        let (rate, netcode) = (seat.info.tick_rate, seat.info.netcode);
        let backlog = self.news.confirmed.since(self.replayer.confirmed);
        self.least_backlog = self.least_backlog.min(backlog);
        if self.footing == Footing::Firm && backlog - self.least_backlog > rate.ticks(MAX_BACKLOG_SECONDS) {
            self.ask_for_state(seat, None);
        }
        let confirmed = self.replayer.confirmed;
        let playable = self.inbox.newest(confirmed).min(confirmed + rate.ticks(CATCH_UP_SECONDS));
        let (shown, mut alpha) = self.policy.move_view(seat, self.news, playable, elapsed);
        self.play_through(seat, shown)?;
        if self.footing != Footing::Firm {
            alpha = 1.0;
        }
        seat.events.forget_old(self.replayer.confirmed, rate);

        let may_play = self.footing == Footing::Firm || self.footing == Footing::Lost && !netcode.pauses();
        let due =
            self.policy.move_input(seat, self.news, self.replayer.confirmed, elapsed).filter(|_| may_play);
        if let Some((due, _)) = due {
            self.make_inputs_through(seat, due);
        }
        seat.stats.input_delay_ticks = match netcode {
            Netcode::Rollback { decay, .. } => {
                let present =
                    self.made.min(self.replayer.confirmed + rate.ticks(MAX_PREDICTION_SECONDS as f32));
                if self.footing != Footing::None {
                    self.replayer.guess_through(present, decay, seat);
                }
                let newest = self.replayer.newest().0;
                alpha = due.filter(|(due, _)| *due == newest).map_or(1.0, |(_, alpha)| alpha);
                let unsimulated = (1..=self.made.since(newest).min(rate.hz()))
                    .filter_map(|back| seat.inputs.at(self.made + 1 - back));
                let waiting: u64 = unsimulated.map(|frame| presses_in(&frame.words, seat)).sum();
                seat.stats.presses_simulated = seat.inputs.presses_sent - waiting;
                self.made.since(newest)
            }
            Netcode::Paced => {
                self.made.since(self.replayer.confirmed) + rate.ticks(seat.meter.round_trip() as f32 / 2.0)
            }
            _ => self.made.since(self.replayer.confirmed),
        };
        // A match that waits for an input must get it, however old.
        if !netcode.pauses() {
            seat.inputs.give_up_old(seat.now(), self.news.confirmed, rate);
        }
        seat.inputs.forget_through(self.replayer.confirmed);

        if self.footing != Footing::None {
            self.present(seat, alpha, elapsed as f32);
        }
        seat.send_inputs(self.made, Acks::default(), Some(self.receipt(seat)));
        Ok(())
    }

    fn awaited(&self) -> &[PlayerId] {
        &self.awaited
    }
}

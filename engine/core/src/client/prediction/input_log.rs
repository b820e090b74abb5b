//! The local player's inputs: sampled every frame, assigned to ticks, and kept for resending and resimulation.

use super::drawn_targets::DrawnTargets;
use crate::input::controls::{clear_presses, count_presses};
use crate::input::presses::{PressQueue, has_expired};
use crate::input::tick_input::set_lateness;
use crate::input::{InputFrame, InputWords, input_words};
use crate::networked::layout::Layout;
use crate::primitives::prefetch::{prefetch, prefetch_queue};
use crate::{Networked, Tick, TickRate};
use std::collections::VecDeque;
use std::time::Duration;

/// Past this an input is not worth delivering.
const RESEND_TIME: Duration = Duration::from_secs(1);

struct LoggedInput {
    frame: InputFrame,
    made: Duration,
    presses: u32,
    /// The first tick at which the server can apply its presses, or `None` if it has none or they have expired.
    presses_due: Option<Tick>,
    /// The last such tick, known once the input is acknowledged. It is later if acknowledgements were lost.
    presses_done: Option<Tick>,
}

impl LoggedInput {
    fn last_press_tick(&self) -> Option<Tick> {
        self.presses_due.max(self.presses_done)
    }
}

#[derive(Default)]
pub(crate) struct InputLog {
    began: Duration,
    held: InputWords,
    latched: PressQueue<(InputWords, Option<DrawnTargets>)>,
    /// In tick order.
    frames: VecDeque<LoggedInput>,
    /// Inputs through this tick are acknowledged or given up.
    settled: Tick,
    scratch: Vec<i32>,
    pub presses_sent: u64,
    presses_given_up: u64,
}

impl InputLog {
    pub fn new(now: Duration) -> Self {
        Self { began: now, ..Self::default() }
    }

    pub fn prefetch(&self) {
        self.frames.iter().for_each(prefetch);
        prefetch_queue(&self.frames, 1);
    }

    /// Queued presses are aged by the local clock, which keeps running when prediction stalls.
    fn local_tick(&self, now: Duration, rate: TickRate) -> Tick {
        Tick(rate.ticks_in(now.saturating_sub(self.began)))
    }

    pub fn sample(&mut self, input: &impl Networked, now: Duration, rate: TickRate, layout: &Layout) {
        self.held = input_words(input, &mut self.scratch);
        // The last word is a press's lateness, which is zero here.
        self.held.push(0);
        let (made, presses) = (self.local_tick(now, rate), count_presses(layout, &self.held));
        self.latched.push(made, presses, || (self.held.clone(), None));
        clear_presses(layout, &mut self.held);
    }

    /// If this frame's press must wait for a tick, saves the hit shapes that it was aimed at.
    pub fn keep_targets(&mut self, copy: impl FnOnce() -> DrawnTargets) {
        if let Some((_, targets)) = self.latched.newest_mut() {
            targets.get_or_insert_with(copy);
        }
    }

    /// The words of the next tick's input, and its targets if it is a press from an earlier frame.
    pub fn next_tick_input(&mut self, now: Duration, rate: TickRate) -> (InputWords, Option<DrawnTargets>) {
        let pressed = self.latched.pop(self.local_tick(now, rate), rate);
        let (input, presses) = pressed.unwrap_or_else(|| ((self.held.clone(), None), 0));
        self.presses_sent += u64::from(presses);
        input
    }

    pub fn push(&mut self, frame: InputFrame, now: Duration, layout: &Layout) {
        let presses = count_presses(layout, &frame.words);
        let presses_due = (presses > 0).then_some(frame.tick);
        self.frames.push_back(LoggedInput { frame, made: now, presses, presses_due, presses_done: None });
    }

    pub fn at(&self, tick: Tick) -> Option<&InputFrame> {
        let index = self.frames.binary_search_by_key(&tick, |it| it.frame.tick).ok()?;
        Some(&self.frames[index].frame)
    }

    /// The words that the server is expected to use at `tick`. A resimulation without the presses that are still on
    /// their way would withdraw what they spawned, only for the server to bring it back.
    pub fn as_applied(&self, tick: Tick, layout: &Layout) -> Option<InputWords> {
        let pressed = self.frames.iter().find(|it| it.presses_due == Some(tick));
        let mut words = pressed.map(|it| &it.frame).or_else(|| self.at(tick))?.words.clone();
        match pressed {
            Some(pressed) => set_lateness(&mut words, tick.since(pressed.frame.tick)),
            None => clear_presses(layout, &mut words),
        }
        Some(words)
    }

    /// Notes that the server has `simulated` a tick while its newest input was `received`. Later presses are then
    /// late, and the server applies them one per tick.
    pub fn postpone_presses(&mut self, received: Tick, simulated: Tick, rate: TickRate) {
        let (mut after_due, mut after_done) = (Tick(0), Tick(0));
        for it in self.frames.iter_mut().filter(|it| it.presses_due.is_some()) {
            let made = it.frame.tick;
            let earliest = if made > received { after_due.max(simulated + 1) } else { after_due };
            it.presses_due =
                it.presses_due.map(|due| due.max(earliest)).filter(|due| !has_expired(made, *due, rate));
            if made <= received {
                it.presses_done.get_or_insert(made.max(simulated + 1).max(after_done));
            }
            after_due = it.presses_due.map_or(after_due, |due| due + 1);
            after_done = it.presses_done.map_or(after_done, |done| done + 1);
        }
    }

    /// Whether a press made through `made` may be late, and not applied by `reconciled`.
    pub fn has_late_press(&self, made: Tick, reconciled: Tick) -> bool {
        let mut earlier = self.frames.iter().take_while(|it| it.frame.tick <= made);
        earlier.any(|it| it.last_press_tick() > Some(reconciled.max(it.frame.tick)))
    }

    pub fn acknowledge(&mut self, through: Tick) {
        let made = self.frames.back().map_or(self.settled, |it| it.frame.tick);
        self.settled = self.settled.max(through.min(made));
    }

    /// Stops resending all inputs. Ticks are sent as 16 bits, so after a long pause they would be misread.
    pub fn abandon(&mut self) {
        self.acknowledge(Tick(u32::MAX));
    }

    /// Stops repeating inputs that are too old to be worth delivering.
    pub fn give_up_old(&mut self, now: Duration, reconciled: Tick, rate: TickRate) {
        // Age is also measured in server ticks, since inputs made after a long stall are old from the start.
        let old = |it: &&LoggedInput| {
            it.made + RESEND_TIME < now || it.frame.tick < reconciled - rate.ticks_in(RESEND_TIME)
        };
        for LoggedInput { frame, presses, .. } in self.frames.iter().take_while(old) {
            if frame.tick > self.settled {
                self.settled = frame.tick;
                self.presses_given_up += u64::from(*presses);
            }
        }
    }

    /// Forgets the inputs that neither the server nor a rollback to `reconciled` can need.
    pub fn forget_through(&mut self, reconciled: Tick) {
        let is_done = |it: &mut LoggedInput| {
            it.frame.tick <= self.settled.min(reconciled) && it.last_press_tick() <= Some(reconciled)
        };
        while self.frames.pop_front_if(is_done).is_some() {}
    }

    pub fn unacknowledged(&self) -> impl Iterator<Item = &InputFrame> {
        self.frames.iter().map(|it| &it.frame).filter(|frame| frame.tick > self.settled)
    }

    /// Whether inputs are about to be given up, because the link is down or too congested to acknowledge them in
    /// time.
    pub fn is_timing_out(&self, now: Duration) -> bool {
        let oldest = self.frames.iter().find(|it| it.frame.tick > self.settled);
        oldest.is_some_and(|it| it.made + RESEND_TIME * 4 / 5 < now)
    }

    pub fn presses_dropped(&self) -> u64 {
        self.latched.dropped + self.presses_given_up
    }
}

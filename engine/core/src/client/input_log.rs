//! The local player's inputs: sampled every frame, cut into ticks, kept for resending and resimulating.

use crate::input::controls::{put_presses, take_presses};
use crate::input::presses::PressQueue;
use crate::input::{InputFrame, InputWords, input_words};
use crate::state::layout::Layout;
use crate::{Networked, Tick, TickRate};
use std::collections::VecDeque;
use std::time::Duration;

/// Past this an input is not worth delivering.
const RESEND_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct InputLog {
    began: Duration,
    held: InputWords,
    latched: PressQueue,
    /// In tick order, each with the time at which it was made.
    frames: VecDeque<(InputFrame, Duration)>,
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

    /// The latch ages presses by the local clock, which runs on when prediction stalls.
    fn local_tick(&self, now: Duration, rate: TickRate) -> Tick {
        Tick(rate.ticks_in(now.saturating_sub(self.began)))
    }

    pub fn sample(&mut self, input: &impl Networked, now: Duration, rate: TickRate, layout: &Layout) {
        self.held = input_words(input, &mut self.scratch);
        self.latched.push(self.local_tick(now, rate), take_presses(layout, &mut self.held), rate);
    }

    /// The words of the next tick's input.
    pub fn cut(&mut self, now: Duration, rate: TickRate) -> InputWords {
        let (mut words, presses) = (self.held.clone(), self.latched.pop(self.local_tick(now, rate), rate));
        put_presses(&mut words, presses);
        self.presses_sent += u64::from(presses.count_ones());
        words
    }

    pub fn push(&mut self, frame: InputFrame, now: Duration) {
        self.frames.push_back((frame, now));
    }

    pub fn at(&self, tick: Tick) -> Option<&InputFrame> {
        let index = self.frames.binary_search_by_key(&tick, |(frame, _)| frame.tick).ok()?;
        Some(&self.frames[index].0)
    }

    pub fn acknowledge(&mut self, through: Tick) {
        let made = self.frames.back().map_or(self.settled, |(frame, _)| frame.tick);
        self.settled = self.settled.max(through.min(made));
    }

    /// Stops repeating any input. Ticks travel as 16 bits, and after a long pause would be taken for others.
    pub fn abandon(&mut self) {
        self.acknowledge(Tick(u32::MAX));
    }

    /// Stops repeating inputs that are too old to be worth delivering.
    pub fn give_up_old(&mut self, now: Duration, reconciled: Tick, rate: TickRate, layout: &Layout) {
        // By the server's clock too, since ticks predicted on waking from a long stall are old when made.
        let old = |(frame, made): &&(InputFrame, Duration)| {
            *made + RESEND_TIME < now || frame.tick < reconciled - rate.ticks_in(RESEND_TIME)
        };
        for (frame, _) in self.frames.iter().take_while(old) {
            if frame.tick > self.settled {
                self.settled = frame.tick;
                self.presses_given_up +=
                    u64::from(take_presses(layout, &mut frame.words.clone()).count_ones());
            }
        }
    }

    /// Forgets the inputs that neither the server nor a rollback to `reconciled` can need.
    pub fn forget_through(&mut self, reconciled: Tick) {
        while self.frames.pop_front_if(|(frame, _)| frame.tick <= self.settled.min(reconciled)).is_some() {}
    }

    pub fn unacknowledged(&self) -> impl Iterator<Item = &InputFrame> {
        self.frames.iter().map(|(frame, _)| frame).filter(|frame| frame.tick > self.settled)
    }

    /// Whether inputs are about to be given up: the link is down, or too full to say so in time.
    pub fn go_unanswered(&self, now: Duration) -> bool {
        let oldest = self.frames.iter().find(|(frame, _)| frame.tick > self.settled);
        oldest.is_some_and(|(_, made)| *made + RESEND_TIME * 4 / 5 < now)
    }

    pub fn presses_dropped(&self) -> u64 {
        self.latched.dropped + self.presses_given_up
    }
}

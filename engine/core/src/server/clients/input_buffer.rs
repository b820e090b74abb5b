//! One client's inputs, from their arrival to their tick.

use crate::input::controls::{clear_presses, count_presses, release};
use crate::input::presses::PressQueue;
use crate::input::tick_input::{TickInput, set_lateness};
use crate::input::{InputFrame, USUAL_FRAMES};
use crate::state::layout::Layout;
use crate::state::value::from_words;
use crate::time::Moment;
use crate::{Networked, Tick, TickRate};
use std::collections::VecDeque;

/// No honest client runs further ahead.
const MAX_SECONDS_AHEAD: u32 = 2;
/// After this long without input, a player stops instead of running on blindly.
const REPEAT_SECONDS: f32 = 0.5;

/// What became of a player's button presses on the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PressCounts {
    /// Handed to the rules.
    pub applied: u64,
    /// Over a second old by their turn.
    pub dropped: u64,
}

pub(super) struct InputBuffer {
    /// Inputs for ticks to come, in order.
    early: VecDeque<InputFrame>,
    /// The latest input that was due, without its presses.
    latest: InputFrame,
    /// When `latest` was taken up, which for a late input is after its own tick.
    latest_since: Tick,
    /// The input of the tick that is being simulated.
    pub current: InputFrame,
    presses: PressQueue<InputFrame>,
    applied: u64,
    pub newest: Tick,
}

impl InputBuffer {
    /// `idle` stands in until the first input arrives.
    pub fn new(idle: InputFrame) -> Self {
        let (early, presses, now) = (VecDeque::with_capacity(USUAL_FRAMES), PressQueue::default(), idle.tick);
        Self {
            early,
            latest: idle.clone(),
            latest_since: now,
            current: idle,
            presses,
            applied: 0,
            newest: now,
        }
    }

    /// A datagram starts at the oldest unacknowledged input, so new ones always come in order.
    pub fn receive(&mut self, frame: &InputFrame, now: Tick, rate: TickRate) {
        if frame.tick > self.newest && frame.tick <= now + MAX_SECONDS_AHEAD * rate.hz() {
            self.newest = frame.tick;
            self.early.push_back(frame.clone());
        }
    }

    /// The input for `tick`. However many inputs a client sends, it gets one a tick.
    pub fn take<I: Networked>(&mut self, tick: Tick, rate: TickRate, layout: &Layout) -> TickInput<I> {
        while let Some(mut frame) = self.early.pop_front_if(|frame| frame.tick <= tick) {
            self.presses.push(frame.tick, count_presses(layout, &frame.words), || frame.clone());
            clear_presses(layout, &mut frame.words);
            (self.latest, self.latest_since) = (frame, tick);
        }
        if self.latest.tick < tick {
            // The player's picture has moved on by as much as the input is old.
            self.latest.sight.moment.0 += u64::from(tick.since(self.latest.tick)) * Moment::PER_TICK;
            self.latest.sight.claims.clear();
            self.latest.tick = tick;
        }
        if tick.since(self.latest_since) > rate.ticks(REPEAT_SECONDS) {
            release(layout, &mut self.latest.words);
        }
        let presses;
        (self.current, presses) = self.presses.pop(tick, rate).unwrap_or_else(|| (self.latest.clone(), 0));
        self.applied += u64::from(presses);
        // Whatever the client put there, since ids are made of it.
        set_lateness(&mut self.current.words, tick.since(self.current.tick));
        from_words(&self.current.words)
    }

    pub fn press_counts(&self) -> PressCounts {
        PressCounts { applied: self.applied, dropped: self.presses.dropped }
    }
}

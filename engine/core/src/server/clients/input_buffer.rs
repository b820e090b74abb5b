//! One client's inputs, from their arrival to their tick.

use crate::input::controls::{clear_presses, count_presses, release};
use crate::input::presses::PressQueue;
use crate::input::tick_input::{TickInput, set_lateness};
use crate::input::{InputFrame, USUAL_FRAMES};
use crate::networked::layout::Layout;
use crate::networked::value::from_words;
use crate::primitives::prefetch::{prefetch, prefetch_end};
use crate::primitives::time::SubTick;
use crate::{Networked, Tick, TickRate};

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
    /// Over a second old before a tick could take them.
    pub dropped: u64,
}

#[derive(Default)]
pub(in crate::server) struct InputBuffer {
    /// Inputs for ticks to come, in order. They are few, and a ring would keep moving on to memory that is not cached.
    early: Vec<InputFrame>,
    /// The latest input that was due, without its presses.
    latest: InputFrame,
    /// The tick at which `latest` was first used, which for a late input is after its own tick.
    latest_since: Tick,
    /// The input of the tick that is being simulated.
    pub current: InputFrame,
    presses: PressQueue<InputFrame>,
    applied: u64,
    /// The tick of the newest input that has arrived.
    pub newest: Tick,
}

impl InputBuffer {
    /// `idle` stands in until the first input arrives.
    pub fn new(idle: InputFrame) -> Self {
        let (early, now) = (Vec::with_capacity(USUAL_FRAMES), idle.tick);
        Self { early, latest: idle.clone(), latest_since: now, current: idle, newest: now, ..Self::default() }
    }

    pub fn prefetch(&self) {
        prefetch_end(&self.early, 1);
        prefetch(&self.early[..]);
    }

    /// A datagram starts at the oldest unacknowledged input, so new ones always come in order.
    pub fn receive(&mut self, frame: &InputFrame, now: Tick, rate: TickRate) {
        if frame.tick > self.newest && frame.tick <= now + MAX_SECONDS_AHEAD * rate.hz() {
            self.newest = frame.tick;
            self.early.push(frame.clone());
        }
    }

    /// The input for `tick`. However many inputs a client sends, it gets one a tick.
    pub fn take<I: Networked>(&mut self, tick: Tick, rate: TickRate, layout: &Layout) -> TickInput<I> {
        let due = self.early.iter().take_while(|frame| frame.tick <= tick).count();
        for mut frame in self.early.drain(..due) {
            self.presses.push(frame.tick, count_presses(layout, &frame.words), || frame.clone());
            clear_presses(layout, &mut frame.words);
            (self.latest, self.latest_since) = (frame, tick);
        }
        if self.latest.tick < tick {
            // The player's view has moved on by the age of the input.
            self.latest.shooter_view.moment.0 += u64::from(tick.since(self.latest.tick)) * SubTick::PER_TICK;
            self.latest.shooter_view.claims.clear();
            self.latest.tick = tick;
        }
        if tick.since(self.latest_since) > rate.ticks(REPEAT_SECONDS) {
            release(layout, &mut self.latest.words);
        }
        let presses;
        (self.current, presses) = self.presses.pop(tick, rate).unwrap_or_else(|| (self.latest.clone(), 0));
        self.applied += u64::from(presses);
        // The client's value is overwritten, since object ids are derived from it.
        set_lateness(&mut self.current.words, tick.since(self.current.tick));
        from_words(&self.current.words)
    }

    pub fn press_counts(&self) -> PressCounts {
        PressCounts { applied: self.applied, dropped: self.presses.dropped }
    }
}

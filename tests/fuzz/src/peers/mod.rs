//! The two ends of a short, busy match. Joined to each other they record seeds, and alone each takes
//! an input in place of the other.

mod guest;
mod hands;
mod recording;
mod scenario;
mod venue;

pub(crate) use guest::Guest;
pub(crate) use hands::{Hands, add_bots};
pub(crate) use recording::{Tapes, record};
pub(crate) use scenario::{Scenario, pit};
pub(crate) use venue::{Venue, arm};

use crate::parts::{Kind, Part};
use std::time::Duration;

/// Ticks are as long as they can be, so that few make a match.
pub(crate) const TICK: Duration = Duration::from_millis(50);
/// Bounds the work of one input.
const MAX_TICKS: u32 = 250;

/// What the people at either end do besides playing. Each end does its share.
#[derive(Clone, Copy)]
pub(crate) enum Act {
    Talk,
    Switch,
    LookAround,
    Reconnect,
    ChangeMap,
    /// Everyone gets another weapon, and is one hit from death.
    Arm,
}

impl Act {
    pub const ALL: [Self; 6] =
        [Self::Talk, Self::Switch, Self::LookAround, Self::Reconnect, Self::ChangeMap, Self::Arm];

    pub fn part(self) -> Part {
        Kind::Act.with([self as u8])
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        Self::ALL.get(usize::from(*bytes.first()?)).copied()
    }
}

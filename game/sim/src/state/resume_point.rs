//! The state that is kept across a map reload.

use crate::tuning::PRECISION;
use cinderkeep_engine::{Networked, PlayerId, Vec2};

/// Where a player was when the map was reloaded. It lasts until their next character spawns.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub(crate) struct ResumePoint {
    #[net(owner)]
    pub player: PlayerId,
    /// `None` if they were dead, or a character no longer fits there.
    #[net(precision = PRECISION)]
    pub position: Option<Vec2>,
    /// Whether the warm-up was over. Another would end by sending everyone to a spawn point.
    pub was_in_play: bool,
}

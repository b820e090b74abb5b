//! A player's input.

use crate::tuning::PRECISION;
use crate::{Reach, WeaponKind};
use cinderkeep_engine::{Axis, Button, Networked, Vec2};

/// The controls of a person or a bot, for one frame or tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub struct Input {
    /// Left is negative.
    #[net(decays)]
    pub run: Axis,
    /// A press jumps; holding it jumps higher.
    pub jump: Button,
    /// Falls through platforms, and stops the hook's reel.
    pub drop: Button,
    pub fire: Button,
    /// A press throws the hook, which stays out while it is held.
    pub hook: Button,
    pub sword: Button,
    /// A press draws that one of [`WeaponKind::ALL`], if it is carried.
    pub select: [Button; WeaponKind::ALL.len()],
    /// A press draws the next weapon that is carried.
    pub next_weapon: Button,
    /// A press draws the one before.
    pub previous_weapon: Button,
    /// A press takes the prop in `reach_for`, or throws the one that is held.
    pub grab: Button,
    /// See [`Reach::for_input`].
    pub reach_for: Option<Reach>,
    /// The world point under the cursor.
    #[net(precision = PRECISION)]
    pub aim: Vec2,
}

//! The steps of the training course. Their places are those of `assets/maps/training.tmx`.

use super::Progress;
use crate::input::Action::{self, *};

pub struct Step {
    pub actions: &'static [Action],
    /// What stands for those actions on a touch screen.
    pub touch: &'static str,
    pub instruction: &'static str,
    pub is_done: fn(&Progress) -> bool,
}

pub const STEPS: [Step; 10] = [
    Step {
        actions: &[Left, Right],
        touch: "Left thumb",
        instruction: "Run to the right",
        is_done: |it| it.has_stood_past(11.0),
    },
    Step {
        actions: &[Jump],
        touch: "Left thumb up",
        instruction: "Jump. Hold it to go higher",
        is_done: |it| it.has_stood_past(14.0),
    },
    Step {
        actions: &[Jump],
        touch: "Left thumb up, twice",
        instruction: "Jump, and jump again at the top",
        is_done: |it| it.has_stood_past(24.0),
    },
    Step {
        actions: &[Drop],
        touch: "Left thumb down",
        instruction: "Drop through the planks, and run on",
        is_done: |it| it.has_stood_past(46.0),
    },
    Step {
        actions: &[Hook],
        touch: "Hook",
        instruction: "Aim at the ceiling by the wall, and hold the hook. It reels you up",
        is_done: |it| it.has_stood_past(56.0),
    },
    Step {
        actions: &[Hook],
        touch: "Hook",
        instruction: "Swing across: run, hook the ceiling ahead, let go, and hook again. You keep your speed",
        is_done: |it| it.has_stood_past(80.0),
    },
    Step {
        actions: &[Fire],
        touch: "Right thumb",
        instruction: "Shoot a keg, from well away",
        is_done: |it| it.has_lit_keg,
    },
    Step {
        actions: &[Sword],
        touch: "Sword",
        instruction: "Slash. It knocks knights away, and turns firebombs back",
        is_done: |it| it.has_slashed,
    },
    Step {
        actions: &[Grab],
        touch: "Grab",
        instruction: "Go to the crate, and grab it",
        is_done: |it| it.has_grabbed,
    },
    Step {
        actions: &[Grab],
        touch: "Grab",
        instruction: "Throw it. A thrown prop hurts",
        is_done: |it| it.has_thrown,
    },
];

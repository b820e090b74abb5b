//! What the HUD and the menus show of each mode.

mod ctf;
mod goals;
mod survival;

use super::margins::{CLOCK_HEIGHT, MARGIN};
use super::{Hud, HudFrame, HudPainter};
use cinderkeep_engine::Watch;
use cinderkeep_sim::Mode;
use egui::{Pos2, vec2};

pub struct ModeUi {
    pub name: &'static str,
    /// Its hint in the menus.
    pub summary: &'static str,
    /// The numbers of sides that the menus offer besides the usual one.
    pub side_counts: &'static [u8],
    /// What a new player is told to do.
    pub task: &'static str,
    /// What the score limit counts.
    pub points: &'static str,
    /// The heading of the players' scores.
    pub score_heading: &'static str,
    /// Whether a player's first match of it shows the grab key.
    pub teaches_grab: bool,
    /// Adds the callbacks for its own events. It is called whichever mode is played.
    pub(super) attach: fn(&mut Watch<Hud>),
    pub(super) draw: fn(&HudPainter, &HudFrame<'_>),
}

impl ModeUi {
    pub fn of(mode: Mode) -> &'static Self {
        match mode {
            Mode::Deathmatch => &DEATHMATCH,
            Mode::Teams => &TEAMS,
            Mode::Goals => &goals::UI,
            Mode::Ctf => &ctf::UI,
            Mode::Survival => &survival::UI,
        }
    }

    /// Such as "Teams", or "Instagib CTF".
    pub fn title(mode: Mode, is_instagib: bool) -> String {
        format!("{}{}", if is_instagib { "Instagib " } else { "" }, Self::of(mode).name)
    }
}

const DEATHMATCH: ModeUi = ModeUi {
    name: "Deathmatch",
    summary: "Everyone against everyone",
    side_counts: &[],
    task: "Everyone is your enemy",
    points: "kills",
    score_heading: "Score",
    teaches_grab: false,
    attach: |_| {},
    draw: |_, _| {},
};

const TEAMS: ModeUi =
    ModeUi { name: "Teams", summary: "Red against blue", task: "Fight the other team", ..DEATHMATCH };

/// The top centre of a mode's status lines.
fn under_clock(painter: &HudPainter) -> Pos2 {
    painter.screen().center_top() + vec2(0.0, MARGIN + CLOCK_HEIGHT)
}

//! The knight's sheet: the columns of its poses, and the rows of its layers.

use crate::world::render::colour::{self, WHITE};
use crate::world::render::{Colour, Sprite};
use crate::world::view::art::{Frames, KNIGHT};
use cinderkeep_engine::{PlayerId, World};
use cinderkeep_sim::{PlayerSession, Team};

const fn after(before: Frames, count: u16) -> Frames {
    Frames { first: before.first + before.count, count }
}

pub const IDLE: Frames = Frames { first: 0, count: 4 };
pub const RUN: Frames = after(IDLE, 8);
pub const RUN_BACKWARDS: Frames = after(RUN, 8);
pub const JUMP: Frames = after(RUN_BACKWARDS, 2);
pub const FALL: Frames = after(JUMP, 2);
pub const LAND: Frames = after(FALL, 2);
pub const SOMERSAULT: Frames = after(LAND, 7);
pub const SLUMP: Frames = after(SOMERSAULT, 4);
pub const LOOSE_HELM: u16 = after(SLUMP, 1).first;

/// Each value is its row of the sheet.
#[derive(Clone, Copy)]
pub enum Gaze {
    Up = 10,
    Ahead,
    Down,
    Shut,
}

impl Gaze {
    pub fn eyes(self, column: u16) -> Sprite {
        KNIGHT.frame(column, self as u16)
    }
}

/// A character's colour and crest.
#[derive(Clone, Copy)]
pub struct Skin {
    /// Each team has a crest of its own shape, so that sides differ by more than colour.
    team: Team,
    pub colour: Colour,
}

impl Skin {
    pub fn of(player: PlayerId, world: &World) -> Self {
        world.owned_by::<PlayerSession>(player).map_or(
            Self { team: Team::None, colour: WHITE },
            |(_, session)| Self { team: session.team, colour: colour::of_session(session) },
        )
    }

    pub fn of_side(team: Team) -> Self {
        Self { team, colour: colour::of_team(team) }
    }

    /// The metal and the cloth sprites of a pose. Only the cloth is tinted. It keeps its colour during a hit flash, or
    /// nobody could tell the side of a character under steady fire.
    pub fn layers(self, column: u16, tint: Colour, flash: f32) -> [Sprite; 2] {
        let row = 2 * self.team as u16;
        [(row, WHITE), (row + 1, self.colour)]
            .map(|(row, dye)| KNIGHT.frame(column, row).tint(dye * tint).flash(flash))
    }
}

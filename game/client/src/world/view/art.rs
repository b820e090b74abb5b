//! Where things are on the sheets that `assets/sources/figures` draws.

use crate::world::render::{ART_PIXELS_PER_TILE, Canvas, Colour, Sheet, Sprite};
use cinderkeep_assets::figures;
use cinderkeep_engine::glam::{Vec2, vec2};

/// A sheet whose frames all have one size and one pivot.
pub struct SpriteGrid {
    sheet: Sheet,
    cell: [u16; 2],
    pub pivot: Vec2,
}

impl SpriteGrid {
    const fn new(png: &'static [u8], cell: [u16; 2], pivot: Vec2) -> Self {
        Self { sheet: Sheet::new(png), cell, pivot }
    }

    pub const fn frame(&self, column: u16, row: u16) -> Sprite {
        self.sheet.cell(self.cell, column, row).pivot(self.pivot)
    }

    pub const fn row(&'static self, row: u16, first: u16, count: u16) -> Animation {
        Animation { grid: self, row, frames: Frames { first, count } }
    }
}

/// A range of consecutive columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frames {
    pub first: u16,
    pub count: u16,
}

impl Frames {
    /// The column when a `share` of them has played. The last one stays.
    pub fn once(self, share: f32) -> u16 {
        self.first + ((share * f32::from(self.count)) as u16).min(self.count - 1)
    }

    pub fn looped(self, cycles: f32) -> u16 {
        self.once(cycles.rem_euclid(1.0))
    }
}

#[derive(Clone, Copy)]
pub struct Animation {
    grid: &'static SpriteGrid,
    row: u16,
    frames: Frames,
}

impl Animation {
    pub fn once(self, share: f32) -> Sprite {
        self.grid.frame(self.frames.once(share), self.row)
    }

    pub fn looped(self, cycles: f32) -> Sprite {
        self.grid.frame(self.frames.looped(cycles), self.row)
    }
}

pub const KNIGHT: SpriteGrid =
    SpriteGrid::new(figures::KNIGHT, figures::KNIGHT_FRAME_PIXELS, vec2(20.0, 24.0));
pub const WEAPONS: SpriteGrid = SpriteGrid::new(figures::WEAPONS, [40, 20], vec2(12.0, 10.0));
pub const PROPS: SpriteGrid = SpriteGrid::new(figures::PROPS, [20, 20], Vec2::splat(10.0));
const EFFECTS: SpriteGrid = SpriteGrid::new(figures::EFFECTS, [32, 32], Vec2::splat(16.0));
const PICKUPS: SpriteGrid = SpriteGrid::new(figures::PICKUPS, [40, 40], Vec2::splat(20.0));
const BLAST: SpriteGrid = SpriteGrid::new(figures::BLAST, [96, 96], Vec2::splat(48.0));

pub const PUFF: Animation = EFFECTS.row(0, 0, 6);
pub const CLOUD: Animation = EFFECTS.row(1, 0, 7);
pub const STAR: Animation = EFFECTS.row(2, 0, 4);
pub const FLAME: Animation = EFFECTS.row(3, 0, 6);
pub const SPLASH: Animation = EFFECTS.row(4, 0, 4);
pub const RING: Animation = EFFECTS.row(5, 0, 5);
pub const FLAT_RING: Animation = EFFECTS.row(6, 0, 5);
pub const BOMB: Animation = EFFECTS.row(7, 0, 4);
pub const CASING: Animation = EFFECTS.row(8, 0, 4);
pub const SHELL: Animation = EFFECTS.row(9, 0, 4);
pub const RUBBLE: Animation = EFFECTS.row(10, 0, 4);
/// The hook's head, open and closed, which points along +x.
pub const CLAWS: [Sprite; 2] = [EFFECTS.frame(0, 11), EFFECTS.frame(1, 11)];
/// A link of its chain, from the face and from the edge.
pub const LINKS: [Sprite; 2] = [EFFECTS.frame(2, 11), EFFECTS.frame(3, 11)];
/// A sword that points along +x from its hilt, and the arc that it leaves.
pub const SWORD: Sprite = EFFECTS.frame(0, 12).pivot(vec2(6.0, 16.0));
pub const SWORD_ARC: Animation = EFFECTS.row(12, 1, 4);
const DOT_ROW: u16 = 13;
/// The white pixel in the middle of its cell.
const DOT: Sprite = EFFECTS.sheet.area([16, DOT_ROW * 32 + 16], [1, 1]).pivot(vec2(0.0, 0.5));
pub const FLASK: Animation = PICKUPS.row(0, 0, 4);
pub const ARMOUR: Sprite = PICKUPS.frame(4, 0);
pub const FURY: Animation = PICKUPS.row(0, 5, 2);
pub const STAND: Sprite = PICKUPS.frame(0, 1);
pub const JUMP_PAD: Animation = PICKUPS.row(1, 1, 4);
pub const SHIELD: Animation = PICKUPS.row(2, 0, 8);
/// It stands where a character would.
pub const FLAG_POLE: Sprite = PICKUPS.frame(0, 3);
pub const FLAG_CLOTH: Animation = PICKUPS.row(3, 1, 6);
pub const FIREBALL: Animation = BLAST.row(0, 0, 10);

/// A line with hard edges, like the rest of the art.
pub fn line(canvas: &mut Canvas, from: Vec2, to: Vec2, width_pixels: f32, colour: Colour) {
    let (direction, tiles) = (to - from).normalize_and_length();
    canvas.sprite(
        DOT.turn(direction).scale(vec2(tiles * ART_PIXELS_PER_TILE, width_pixels)).tint(colour),
        from,
    );
}

/// A rectangle of whole art pixels, in line with those of the map.
pub fn speck(canvas: &mut Canvas, centre: Vec2, pixels: Vec2, colour: Colour) {
    let corner = (centre * ART_PIXELS_PER_TILE - pixels / 2.0).round();
    canvas.sprite(DOT.pivot(Vec2::ZERO).scale(pixels).tint(colour), corner / ART_PIXELS_PER_TILE);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::view::character_view::knight::{Gaze, LOOSE_HELM};
    use cinderkeep_sim::WeaponKind;

    /// By the width and height in the PNG's header.
    fn columns_and_rows(png: &[u8], grid: &SpriteGrid) -> [u16; 2] {
        [0, 1].map(|axis| u16::from_be_bytes([png[18 + 4 * axis], png[19 + 4 * axis]]) / grid.cell[axis])
    }

    #[test]
    fn the_sheets_hold_every_pose_weapon_and_frame_that_is_drawn_from_them() {
        assert_eq!(columns_and_rows(figures::KNIGHT, &KNIGHT), [LOOSE_HELM + 1, Gaze::Shut as u16 + 1]);
        assert_eq!(usize::from(columns_and_rows(figures::WEAPONS, &WEAPONS)[1]), WeaponKind::ALL.len());
        assert_eq!(columns_and_rows(figures::EFFECTS, &EFFECTS), [CLOUD.frames.count, DOT_ROW + 1]);
        assert_eq!(columns_and_rows(figures::PICKUPS, &PICKUPS), [SHIELD.frames.count, FLAG_CLOTH.row + 1]);
        assert_eq!(columns_and_rows(figures::PROPS, &PROPS), [4, 3]);
        assert_eq!(columns_and_rows(figures::BLAST, &BLAST), [FIREBALL.frames.count, 1]);
    }
}

//! Where things are on a look's sheet: a strip of frames for each, in the order of `assets/sources/scenery`.

use crate::world::render::{Sheet, Sprite};
use cinderkeep_engine::glam::{IVec2, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strip {
    top: u16,
    size: [u16; 2],
    pub frames: u16,
}

/// Four rows of four patterns, one for each way in which four cells can be filled.
pub const GROUND: Strip = Strip { top: 0, size: [512, 256], frames: 1 };
pub const WALL: Strip = GROUND.then([512, 256], 1);
pub const LAVA_SURFACE: Strip = WALL.then([64, 16], 8);
pub const LAVA_BODY: Strip = LAVA_SURFACE.then([64, 32], 8);
pub const LAVA_BED: Strip = LAVA_BODY.then([64, 16], 1);
pub const SPIKES: Strip = LAVA_BED.then([16, 16], 1);
/// What covers ground that the hook cannot catch.
pub const PLATING: Strip = SPIKES.then([16, 16], 1);
pub const PLATFORM: Strip = PLATING.then([16, 8], 2);
/// A left end in the air, and one against the ground.
pub const PLATFORM_END: Strip = PLATFORM.then([16, 16], 2);
/// The capital, two pieces of shaft, and the base.
pub const PILLAR: Strip = PLATFORM_END.then([32, 16], 4);
pub const POST: Strip = PILLAR.then([6, 16], 1);
pub const SCONCE: Strip = POST.then([16, 32], 8);
pub const BRAZIER: Strip = SCONCE.then([16, 56], 8);
pub const BANNER: Strip = BRAZIER.then([48, 64], 8);
/// The first gives off light.
pub const FIXTURE: Strip = BANNER.then([48, 64], 3);
pub const FLOOR_PROP: Strip = FIXTURE.then([32, 32], 6);
pub const CEILING_PROP: Strip = FLOOR_PROP.then([32, 32], 3);
pub const COBWEB: Strip = CEILING_PROP.then([32, 32], 1);
pub const LINK: Strip = COBWEB.then([8, 8], 1);
pub const CHAIN_END: Strip = LINK.then([16, 24], 2);
pub const MOTE: Strip = CHAIN_END.then([1, 1], 1);

pub const TOP_MIDDLE: Vec2 = Vec2::new(0.5, 0.0);
pub const BOTTOM_MIDDLE: Vec2 = Vec2::new(0.5, 1.0);
const TILE: u16 = crate::world::render::ART_PIXELS_PER_TILE as u16;

impl Strip {
    const fn then(self, size: [u16; 2], frames: u16) -> Self {
        Self { top: self.top + self.size[1], size, frames }
    }

    /// `frame` wraps around. `anchor` is the pivot, from 0 to 1 across the frame.
    pub fn sprite(self, sheet: Sheet, frame: u16, anchor: Vec2) -> Sprite {
        sheet.area(self.corner(frame), self.size).pivot(anchor * Vec2::from(self.size.map(f32::from)))
    }

    /// A row of `count` tiles from a frame, starting at its tile `first`.
    pub fn tiles(self, sheet: Sheet, frame: u16, first: IVec2, count: u16) -> Sprite {
        let [left, top] = self.corner(frame);
        sheet.area([left + first.x as u16 * TILE, top + first.y as u16 * TILE], [count * TILE, TILE])
    }

    /// Where `place`, in tiles from the first frame's corner, is on the sheet.
    pub fn texel(self, place: Vec2) -> Vec2 {
        place * f32::from(TILE) + Vec2::Y * f32::from(self.top)
    }

    pub fn size_in_tiles(self) -> IVec2 {
        IVec2::from(self.size.map(|length| i32::from(length / TILE)))
    }

    fn corner(self, frame: u16) -> [u16; 2] {
        [frame % self.frames * self.size[0], self.top]
    }
}

#[cfg(test)]
mod tests {
    use super::super::{autotile, cells, look::LOOKS};
    use super::*;
    use cinderkeep_engine::glam::ivec2;
    use macroquad::prelude::Image;

    fn sheets() -> impl Iterator<Item = (&'static str, Image)> {
        LOOKS.iter().map(|look| (look.name, look.sheet().decode()))
    }

    fn alpha(image: &Image, pixel: IVec2) -> u8 {
        image.get_image_data()[pixel.y as usize * image.width() + pixel.x as usize][3]
    }

    #[test]
    fn every_sheet_has_art_in_each_frame_and_none_after_the_last() {
        let ground = [
            GROUND,
            WALL,
            LAVA_SURFACE,
            LAVA_BODY,
            LAVA_BED,
            SPIKES,
            PLATING,
            PLATFORM,
            PLATFORM_END,
            PILLAR,
            POST,
        ];
        let decor =
            [SCONCE, BRAZIER, BANNER, FIXTURE, FLOOR_PROP, CEILING_PROP, COBWEB, LINK, CHAIN_END, MOTE];
        for (name, image) in sheets() {
            assert_eq!(image.height, MOTE.top + 1, "{name}");
            for strip in ground.into_iter().chain(decor) {
                let size = IVec2::from(strip.size.map(i32::from));
                for frame in 0..(image.width / strip.size[0]).min(strip.frames + 1) {
                    let corner = ivec2(i32::from(frame) * size.x, strip.top.into());
                    let drawn = cells(corner, corner + size - 1).any(|pixel| alpha(&image, pixel) > 0);
                    assert_eq!(drawn, frame < strip.frames, "frame {frame} of {strip:?} in {name}");
                }
            }
        }
    }

    #[test]
    fn however_cells_are_filled_the_ground_is_drawn_in_the_solid_ones_alone() {
        for (name, image) in sheets() {
            for (filled, corner) in
                (0..16).flat_map(|it| cells(IVec2::ZERO, ivec2(7, 3)).map(move |at| (it, at)))
            {
                let tile = autotile::tile(filled, corner) * i32::from(TILE);
                for (bit, quarter) in cells(IVec2::ZERO, IVec2::ONE).enumerate() {
                    let pixels = cells(tile + quarter * 8, tile + quarter * 8 + 7);
                    let covered = pixels.filter(|&pixel| alpha(&image, pixel) > 0).count();
                    let expected = if filled >> bit & 1 == 1 { 36..=64 } else { 0..=24 };
                    assert!(expected.contains(&covered), "{name}: {covered} in {quarter} of case {filled}");
                }
            }
        }
    }
}

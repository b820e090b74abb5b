//! Trims the transparent margins of sprites. A casing fills a hundredth of its frame, and software GL pays as much for
//! a transparent pixel as for any other.

use cinderkeep_engine::glam::{UVec2, Vec2, uvec2};
use macroquad::prelude::Image;
use std::collections::BTreeMap;

/// Two opposite corners, from 0 to 1 across a sprite.
pub type SubRect = [Vec2; 2];

pub struct Trimmer {
    width: u32,
    /// Row by row.
    is_drawn: Vec<bool>,
    /// A cache by corner and size. Every sprite is named in the code, so it stays bounded.
    known: BTreeMap<[[u32; 2]; 2], Option<SubRect>>,
}

impl Trimmer {
    /// For a sheet with premultiplied colours.
    pub fn new(sheet: &Image) -> Self {
        let is_drawn = sheet.get_image_data().iter().map(|pixel| *pixel != [0; 4]).collect();
        Self { width: sheet.width.into(), is_drawn, known: BTreeMap::new() }
    }

    /// The bounds of the visible pixels in an area of the sheet. `None` if it has none.
    pub fn drawn_part(&mut self, corner: UVec2, size: UVec2) -> Option<SubRect> {
        *self.known.entry([corner.into(), size.into()]).or_insert_with(|| {
            let index = |at: UVec2| (at.y * self.width + at.x) as usize;
            let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
            let drawn = pixels.filter(|&at| self.is_drawn.get(index(corner + at)) == Some(&true));
            let bounds =
                drawn.map(|at| [at, at + 1]).reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])]);
            bounds.map(|corners| corners.map(|it| it.as_vec2() / size.as_vec2()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::glam::vec2;

    #[test]
    fn a_frame_is_cut_down_to_its_own_paint_however_faint() {
        let rows = ["........#....", ".#...........", "..'..........", "....#........"];
        let alpha = |it| match it {
            '#' => 255,
            '\'' => 1,
            _ => 0,
        };
        let bytes = rows.concat().chars().flat_map(|it| [0, 0, 0, alpha(it)]).collect();
        let mut trimmer = Trimmer::new(&Image { bytes, width: 13, height: 4 });
        let mut part = |left, width| trimmer.drawn_part(uvec2(left, 0), uvec2(width, 4));
        assert_eq!(part(0, 4), Some([vec2(0.25, 0.25), vec2(0.75, 0.75)]));
        assert_eq!(part(4, 5), Some([Vec2::ZERO, Vec2::ONE]));
        assert_eq!(part(4, 4), Some([vec2(0.0, 0.75), vec2(0.25, 1.0)]));
        assert_eq!(part(9, 4), None);
    }
}

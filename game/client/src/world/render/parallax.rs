//! Composes the parallax backdrop on the CPU by copying spans. Software GL would take ten times as long to blend it.

use super::Sheet;
use cinderkeep_engine::glam::UVec2;
use macroquad::prelude::Image;
use std::ops::Range;

pub const LAYERS: usize = 3;

/// The parallax layers behind the scenery.
#[derive(Clone, Copy, PartialEq)]
pub struct Backdrop {
    /// The layers, stacked with the farthest first. They repeat sideways, and each pixel is opaque or transparent.
    pub sheet: Sheet,
    /// The art pixel of the sheet that each layer shows at the window's top left corner.
    pub corners: [UVec2; LAYERS],
}

pub struct ParallaxLayers {
    image: Image,
    /// The opaque parts of each row.
    spans: Vec<Vec<Range<usize>>>,
}

impl ParallaxLayers {
    pub fn new(image: Image) -> Self {
        let spans_of = |row: &[[u8; 4]]| {
            let mut end = 0;
            let runs = row.chunk_by(|one, next| one[3] == next[3]).filter_map(|run| {
                end += run.len();
                (run[0][3] > 0).then_some(end - run.len()..end)
            });
            runs.collect()
        };
        Self { spans: image.get_image_data().chunks(image.width()).map(spans_of).collect(), image }
    }

    pub fn compose(&self, corners: [UVec2; LAYERS], picture: &mut Image) {
        let (width, shown) = (self.image.width(), picture.width());
        for (y, target) in picture.get_image_data_mut().chunks_mut(shown).enumerate() {
            for corner in corners {
                let (left, row) = (corner.x as usize % width, corner.y as usize + y);
                let Some(spans) = self.spans.get(row) else { continue };
                let source = &self.image.get_image_data()[row * width..][..width];
                for span in spans {
                    for repeat in (0..left + shown).step_by(width) {
                        let (start, end) =
                            ((span.start + repeat).max(left), (span.end + repeat).min(left + shown));
                        if start < end {
                            target[start - left..end - left]
                                .copy_from_slice(&source[start - repeat..end - repeat]);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::glam::uvec2;

    /// A letter is an opaque pixel, and a dot a clear one.
    fn image(rows: &[&str]) -> Image {
        let bytes =
            rows.concat().bytes().flat_map(|it| [it, 0, 0, if it == b'.' { 0 } else { 255 }]).collect();
        Image { bytes, width: rows[0].len() as u16, height: rows.len() as u16 }
    }

    #[test]
    fn nearer_layers_cover_farther_ones_and_all_repeat_sideways() {
        let layers =
            ParallaxLayers::new(image(&["abcdef", "ghijkl", "M....N", "......", "..XY..", "Z....."]));
        let mut picture = image(&[".....", "....."]);
        layers.compose([uvec2(4, 0), uvec2(5, 2), uvec2(7, 4)], &mut picture);
        assert_eq!(picture.bytes, image(&["NXYbc", "klghi"]).bytes);
        layers.compose([uvec2(0, 0), uvec2(0, 2), uvec2(3, 4)], &mut picture);
        assert_eq!(picture.bytes, image(&["Ybcde", "ghiZk"]).bytes);
        let mut wide = image(&["........."]);
        layers.compose([uvec2(5, 0); LAYERS], &mut wide);
        assert_eq!(wide.bytes, image(&["fabcdefab"]).bytes);
    }
}

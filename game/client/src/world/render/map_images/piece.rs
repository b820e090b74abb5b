//! Cuts an image into the pieces that are in view.

use cinderkeep_engine::glam::{Mat2, UVec2, Vec2, uvec2};

const PIECE_TEXELS: u32 = 256;
/// A downscaled texel averages at most this many samples on each axis.
const MAX_SAMPLES: u32 = 4;
/// The corners of a picture, clockwise from its top left.
pub const UNIT_CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

pub struct Bitmap {
    width: u32,
    /// Premultiplied RGBA.
    bytes: Vec<u8>,
}

impl Bitmap {
    pub fn from_rgba(width: u32, mut bytes: Vec<u8>) -> Self {
        for pixel in bytes.chunks_exact_mut(4).filter(|pixel| pixel[3] < u8::MAX) {
            let alpha = u16::from(pixel[3]);
            pixel[..3].iter_mut().for_each(|it| *it = ((u16::from(*it) * alpha + 127) / 255) as u8);
        }
        Self { width, bytes }
    }
}

/// A rectangle within one of the map's images, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageRect {
    pub image: usize,
    pub corner: UVec2,
    pub size: UVec2,
}

/// The parallelogram that an image covers in the window, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenQuad {
    /// Where the image's top left corner is.
    pub corner: Vec2,
    /// The vector along the image's top edge.
    pub across: Vec2,
    /// The vector along the image's left edge.
    pub down: Vec2,
}

impl ScreenQuad {
    /// `share` runs from 0 to 1 across the picture.
    pub fn at(self, share: Vec2) -> Vec2 {
        self.corner + self.across * share.x + self.down * share.y
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub rect: ImageRect,
    /// The size of all of `rect` in the atlas. It may be downscaled there, but never enlarged.
    shrunk: UVec2,
    /// This piece's offset within `shrunk`.
    first: UVec2,
}

impl Piece {
    pub fn size(self) -> UVec2 {
        (self.shrunk - self.first).min(UVec2::splat(PIECE_TEXELS))
    }

    /// Returns the piece's RGBA rows. Only `rect` is sampled, so its neighbours do not bleed in.
    pub fn render(self, bitmap: &Bitmap) -> Vec<u8> {
        let samples = ((self.rect.size + self.shrunk - 1) / self.shrunk).min(UVec2::splat(MAX_SAMPLES));
        let [columns, rows] = [0, 1].map(|axis| -> Vec<u32> {
            let (first, all) = (self.first[axis] * samples[axis], self.shrunk[axis] * samples[axis]);
            let source = |at: u32| self.rect.corner[axis] + (2 * at + 1) * self.rect.size[axis] / (2 * all);
            (first..first + self.size()[axis] * samples[axis]).map(source).collect()
        });
        let mut bytes = Vec::with_capacity(4 * self.size().element_product() as usize);
        for rows in rows.chunks(samples.y as usize) {
            for columns in columns.chunks(samples.x as usize) {
                let mut sum = [0; 4];
                for y in rows {
                    for x in columns {
                        let pixel = &bitmap.bytes[4 * (y * bitmap.width + x) as usize..][..4];
                        sum = std::array::from_fn(|channel| sum[channel] + u32::from(pixel[channel]));
                    }
                }
                bytes.extend(sum.map(|it| (it / samples.element_product()) as u8));
            }
        }
        bytes
    }
}

/// The pieces of `rect` that reach into `window`, each with its corners in the order of [`UNIT_CORNERS`].
pub fn visible(rect: ImageRect, quad: ScreenQuad, window: Vec2) -> impl Iterator<Item = (Piece, [Vec2; 4])> {
    let edges = Mat2::from_cols(quad.across, quad.down);
    let shown = Vec2::new(quad.across.length(), quad.down.length()).round().as_uvec2();
    let shrunk = shown.clamp(UVec2::ONE, rect.size);
    let inverse = edges.inverse();
    let [min, max] = bounds(UNIT_CORNERS.map(|share| inverse * (share * window - quad.corner)));
    let is_in_view = inverse.is_finite() && min.cmplt(Vec2::ONE).all() && max.cmpgt(Vec2::ZERO).all();
    let [first, last] =
        [min, max].map(|it| (it * shrunk.as_vec2()).as_uvec2().min(shrunk - 1) / PIECE_TEXELS);
    // On whole pixels, pictures that meet leave no seam.
    let is_square_on = quad.across.element_product() == 0.0;
    let snap = move |pixel: Vec2| if is_square_on { (pixel + 0.51).floor() } else { pixel };
    (first.y..=last.y).filter(move |_| is_in_view).flat_map(move |y| {
        (first.x..=last.x).map(move |x| {
            let piece = Piece { rect, shrunk, first: uvec2(x, y) * PIECE_TEXELS };
            let texels = UNIT_CORNERS.map(|share| piece.first.as_vec2() + share * piece.size().as_vec2());
            (piece, texels.map(|texel| snap(quad.at(texel / shrunk.as_vec2()))))
        })
    })
}

pub fn bounds(corners: [Vec2; 4]) -> [Vec2; 2] {
    [
        corners.into_iter().fold(Vec2::INFINITY, Vec2::min),
        corners.into_iter().fold(Vec2::NEG_INFINITY, Vec2::max),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::glam::vec2;

    const WINDOW: Vec2 = vec2(1023.0, 601.0);

    fn upright(corner: Vec2, size: Vec2) -> ScreenQuad {
        ScreenQuad { corner, across: Vec2::X * size, down: Vec2::Y * size }
    }

    #[test]
    fn of_a_huge_image_only_what_is_in_view_is_cut_and_that_covers_each_pixel_once() {
        let rect = ImageRect { image: 0, corner: UVec2::ZERO, size: uvec2(8192, 4000) };
        for scale in [0.37, 1.0, 1.5, 16.0 / 9.0] {
            let quad = upright(vec2(-1000.3, -500.7), rect.size.as_vec2() * scale);
            let pieces: Vec<_> = visible(rect, quad, WINDOW).map(|(_, corners)| bounds(corners)).collect();
            let area = |it: &[Vec2; 2]| (it[1].min(WINDOW) - it[0].max(Vec2::ZERO)).element_product();
            assert!(pieces.len() <= 20 && pieces.iter().flatten().all(|it| *it == it.round()));
            assert_eq!(pieces.iter().map(area).sum::<f32>(), WINDOW.element_product(), "at {scale}");
        }
    }

    #[test]
    fn a_tile_takes_nothing_from_those_beside_it_at_any_size() {
        let is_inside = |at: u32| (5..35).contains(&(at % 40)) && (5..35).contains(&(at / 40));
        let pixels = (0..40 * 40).flat_map(|at| if is_inside(at) { [0, 200, 0, 255] } else { [255; 4] });
        let (bitmap, rect) = (
            Bitmap::from_rgba(40, pixels.collect()),
            ImageRect { image: 0, corner: uvec2(5, 5), size: uvec2(30, 30) },
        );
        for side in 1..50 {
            let (piece, _) =
                visible(rect, upright(Vec2::ZERO, Vec2::splat(side as f32)), WINDOW).next().unwrap();
            assert_eq!(piece.render(&bitmap), [0, 200, 0, 255].repeat(usize::min(side, 30).pow(2)));
        }
    }

    #[test]
    fn shrinking_blends_and_clear_pixels_add_no_colour() {
        let bitmap = Bitmap::from_rgba(2, [[200, 0, 0, 255], [0, 255, 0, 0]].concat());
        let rect = ImageRect { image: 0, corner: UVec2::ZERO, size: uvec2(2, 1) };
        let (piece, _) = visible(rect, upright(Vec2::ZERO, Vec2::ONE), WINDOW).next().unwrap();
        assert_eq!(piece.render(&bitmap), [100, 0, 0, 127]);
    }

    #[test]
    fn a_picture_with_no_area_or_out_of_view_has_no_pieces() {
        let rect = ImageRect { image: 0, corner: UVec2::ZERO, size: uvec2(16, 16) };
        for (corner, size) in [(5.0, 0.0), (-40.0, 32.0), (2000.0, 32.0), (1e30, 1e30), (f32::NAN, 1.0)] {
            assert_eq!(visible(rect, upright(Vec2::splat(corner), Vec2::splat(size)), WINDOW).count(), 0);
        }
    }
}

use super::canvas::Vertex;
use super::trim::SubRect;
use super::{ART_PIXEL, Canvas, Colour, colour};
use cinderkeep_engine::Vec2;
use macroquad::prelude::Image;

/// Keeps a pixel on a sprite's very edge from reading the frame beside it.
const INSET_ART_PIXELS: f32 = 1.0 / 64.0;
const WHOLE: SubRect = [Vec2::ZERO, Vec2::ONE];

/// An embedded PNG. The canvas loads it when it is first drawn from.
#[derive(Clone, Copy)]
pub struct Sheet {
    png: &'static [u8],
}

/// Two sheets are equal if they are the same embedded file, which is quick to tell.
impl PartialEq for Sheet {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.png, other.png)
    }
}

impl Sheet {
    pub const fn new(png: &'static [u8]) -> Self {
        Self { png }
    }

    /// With its colours premultiplied.
    pub fn decode(self) -> Image {
        let mut image = Image::from_file_with_format(self.png, None).expect("an embedded sheet is a PNG");
        for [colour @ .., alpha] in image.get_image_data_mut() {
            *colour = colour.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
        }
        image
    }

    pub const fn area(self, corner: [u16; 2], size: [u16; 2]) -> Sprite {
        Sprite {
            sheet: self,
            corner: Vec2::new(corner[0] as f32, corner[1] as f32),
            size: Vec2::new(size[0] as f32, size[1] as f32),
            pivot: Vec2::ZERO,
            mirror: Vec2::ONE,
            scale: Vec2::ONE,
            direction: Vec2::X,
            tint: colour::WHITE,
            flash: 0.0,
        }
    }

    /// A frame of a sheet that is a grid.
    pub const fn cell(self, size: [u16; 2], column: u16, row: u16) -> Sprite {
        self.area([column * size[0], row * size[1]], size)
    }
}

/// A part of a sheet, and how to draw it. It is flipped and scaled, then turned, about its pivot.
#[derive(Clone, Copy)]
pub struct Sprite {
    sheet: Sheet,
    corner: Vec2,
    size: Vec2,
    pivot: Vec2,
    mirror: Vec2,
    scale: Vec2,
    direction: Vec2,
    tint: Colour,
    flash: f32,
}

impl Sprite {
    /// Counted from the top left corner.
    pub const fn pivot(self, art_pixels: Vec2) -> Self {
        Self { pivot: art_pixels, ..self }
    }

    pub const fn flip_x(mut self, flip: bool) -> Self {
        self.mirror.x = if flip { -1.0 } else { 1.0 };
        self
    }

    pub const fn flip_y(mut self, flip: bool) -> Self {
        self.mirror.y = if flip { -1.0 } else { 1.0 };
        self
    }

    /// Points the sprite's +x along a unit vector.
    pub const fn turn(self, direction: Vec2) -> Self {
        Self { direction, ..self }
    }

    pub const fn scale(self, factor: Vec2) -> Self {
        Self { scale: factor, ..self }
    }

    pub const fn tint(self, colour: Colour) -> Self {
        Self { tint: colour, ..self }
    }

    /// From 0 to 1, toward a white silhouette. The tint applies afterwards.
    pub const fn flash(self, share: f32) -> Self {
        Self { flash: share, ..self }
    }

    /// Each corner's offset from the pivot, and its place on the sheet, in art pixels.
    fn corners(&self, [min, max]: SubRect) -> [(Vec2, Vec2); 4] {
        [min, min.with_x(max.x), max, min.with_y(max.y)].map(|share| {
            let within = share * self.size;
            let offset = self.direction.rotate((within - self.pivot) * self.mirror * self.scale);
            (offset, self.corner + within + (1.0 - 2.0 * share) * INSET_ART_PIXELS)
        })
    }
}

impl Canvas {
    /// Draws `sprite` with its pivot at `at`.
    pub fn sprite(&mut self, sprite: Sprite, at: Vec2) {
        let (projection, corners) = (self.projection(), sprite.corners(WHOLE));
        let reach = corners.iter().fold(Vec2::ZERO, |reach, (offset, _)| reach.max(offset.abs()));
        if !projection.shows(at, reach.max_element() * ART_PIXEL) {
            return;
        }
        // By a corner, since a pivot may lie in the middle of a pixel.
        let first = projection.to_pixels(at) + corners[0].0 * projection.scale();
        let pivot = (first + 0.5).floor() - corners[0].0 * projection.scale();
        let sheet = self.use_sheet(sprite.sheet);
        let Some(drawn) = sheet.trimmer.drawn_part(sprite.corner.as_uvec2(), sprite.size.as_uvec2()) else {
            return;
        };
        let sheet_size = sheet.size;
        self.add_vertices(
            sprite.corners(drawn).map(|(offset, texel)| Vertex {
                pixel: pivot + offset * projection.scale(),
                texel: Some(texel / sheet_size),
                colour: sprite.tint,
                flash: sprite.flash,
            }),
            [0, 1, 2, 0, 2, 3],
        );
    }

    /// Fills a convex polygon from `sheet`. `texel_at` maps the world onto the sheet, and must be affine.
    pub fn textured_polygon(&mut self, sheet: Sheet, corners: &[Vec2], texel_at: impl Fn(Vec2) -> Vec2) {
        let (projection, sheet_size) = (self.projection(), self.use_sheet(sheet).size);
        let vertex = |corner: &Vec2| Vertex {
            pixel: projection.to_pixels(*corner),
            texel: Some(texel_at(*corner) / sheet_size),
            colour: colour::WHITE,
            flash: 0.0,
        };
        let fan = (2..corners.len() as u16).flat_map(|last| [0, last - 1, last]);
        self.add_vertices(corners.iter().map(vertex), fan);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUN: Sprite = Sheet::new(&[]).cell([20, 8], 2, 1).pivot(Vec2::new(4.0, 6.0));

    #[test]
    fn a_sprite_reads_nothing_of_the_frames_beside_it() {
        for (_, texel) in GUN.corners(WHOLE) {
            assert!(texel.cmpgt(Vec2::new(40.0, 8.0)).all() && texel.cmplt(Vec2::new(60.0, 16.0)).all());
        }
    }

    #[test]
    fn a_part_of_a_sprite_lies_where_it_does_in_the_whole() {
        let gun = GUN.flip_x(true).turn(Vec2::from_angle(1.0)).scale(Vec2::new(2.0, 0.5));
        let [(first_offset, first_texel), _, (last_offset, last_texel), _] = gun.corners(WHOLE);
        let [(offset, texel), ..] = gun.corners([Vec2::splat(0.25), Vec2::ONE]);
        assert!(offset.distance(first_offset.lerp(last_offset, 0.25)) < 1e-4);
        assert!(texel.distance(first_texel.lerp(last_texel, 0.25)) < 1e-4);
    }

    #[test]
    fn a_sprite_turned_to_the_left_and_flipped_is_its_mirror_image() {
        assert_eq!(GUN.flip_y(true).turn(Vec2::NEG_X).corners(WHOLE), GUN.flip_x(true).corners(WHOLE));
        assert_eq!(GUN.flip_x(true).corners(WHOLE)[0].0, Vec2::new(4.0, -6.0));
    }
}

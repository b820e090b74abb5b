//! Works out where each image of a Tiled layer goes in the window.

use crate::world::render::{ImageRect, Projection, ScreenQuad};
use cinderkeep_engine::glam::{BVec2, IVec2, UVec2, Vec2, Vec2Swizzles, ivec2, vec2};
use cinderkeep_sim::art::{Art, Cell, Content, Layer, Sprite, Stamp};

pub struct LayerLayout<'a> {
    pub art: &'a Art,
    pub view: Projection,
    /// See [`overhang`].
    pub overhang: Vec2,
    pub time_ms: u64,
    /// How many more cells, repeats and frames of animations it may look at.
    pub steps_left: usize,
}

/// Draws one image with an opacity from 0 to 1, and returns `None` if it cannot.
pub trait ShowImage: FnMut(ImageRect, ScreenQuad, f32) -> Option<()> {}
impl<F: FnMut(ImageRect, ScreenQuad, f32) -> Option<()>> ShowImage for F {}

/// How many tiles any sprite reaches beyond its cell, however it is turned.
pub fn overhang(art: &Art) -> Vec2 {
    let of = |sprite: &Sprite| {
        (sprite.size.max(turned(art, sprite.size)) - 1.0).max(Vec2::ZERO) + sprite.offset.abs()
    };
    art.sprites.iter().map(of).fold(Vec2::ZERO, Vec2::max)
}

/// `size` with its sides swapped, in cells that need not be square.
fn turned(art: &Art, size: Vec2) -> Vec2 {
    (size * art.tile_pixels.as_vec2()).yx() / art.tile_pixels.as_vec2()
}

impl LayerLayout<'_> {
    /// Calls `show` for each image that may be in view, back to front. `None` if `show` fails or the steps run out.
    pub fn lay_out(&mut self, layer: &Layer, mut show: impl ShowImage) -> Option<()> {
        let centre = self.view.to_world(self.view.window() / 2.0);
        let origin = self.view.to_pixels(layer.offset + (1.0 - layer.parallax) * centre).round();
        match &layer.content {
            Content::Tiles { corner, width, cells } => {
                let size = ivec2(*width as i32, (cells.len() / *width as usize) as i32);
                let origin = origin + corner.as_vec2() * self.view.tile_pixels();
                self.tiles(origin, size, cells, &mut show)
            }
            Content::Image { image, repeat } => self.image(origin, *image, *repeat, &mut show),
            Content::Stamps(stamps) => {
                stamps.iter().try_for_each(|stamp| self.stamp(origin, stamp, &mut show))
            }
        }
    }

    fn tiles(&mut self, origin: Vec2, size: IVec2, cells: &[Cell], show: &mut impl ShowImage) -> Option<()> {
        let (art, tile) = (self.art, self.view.tile_pixels());
        let first = (-origin / tile - self.overhang).floor().as_ivec2().clamp(IVec2::ZERO, size);
        let end = ((self.view.window() - origin) / tile + self.overhang).ceil().as_ivec2().clamp(first, size);
        let count = end - first;
        self.spend(count.element_product() as usize)?;
        for step in (0..count.y).flat_map(|y| (0..count.x).map(move |x| ivec2(x, y))) {
            let place = IVec2::select(art.reversed, end - 1 - step, first + step);
            let cell = cells[(place.y * size.x + place.x) as usize];
            let Some(sprite) = cell.sprite().map(|index| &art.sprites[index]) else { continue };
            let shown = if cell.flips_diagonally() { turned(art, sprite.size) } else { sprite.size } * tile;
            let foot = origin + (place.as_vec2() + Vec2::Y + sprite.offset) * tile;
            let corner = foot - Vec2::Y * shown;
            if corner.cmplt(self.view.window()).all() && (corner + shown).cmpgt(Vec2::ZERO).all() {
                show(self.rect_of(sprite)?, flipped(cell, corner, shown), 1.0)?;
            }
        }
        Some(())
    }

    fn image(&mut self, origin: Vec2, image: usize, repeat: BVec2, show: &mut impl ShowImage) -> Option<()> {
        let rect = ImageRect { image, corner: UVec2::ZERO, size: self.art.images[image].size_pixels };
        let size = rect.size.as_vec2() * self.view.tile_pixels() / self.art.tile_pixels.as_vec2();
        // One pixel that is repeated looks the same stretched, which is far less work.
        let size = Vec2::select(repeat & rect.size.cmpeq(UVec2::ONE), self.view.window(), size);
        let first = Vec2::select(repeat, origin.rem_euclid(size) - size, origin);
        let count = Vec2::select(repeat, ((self.view.window() - first) / size).ceil(), Vec2::ONE);
        self.spend(count.element_product() as usize)?;
        for step in (0..count.y as u32).flat_map(|y| (0..count.x as u32).map(move |x| UVec2::new(x, y))) {
            show(rect, flipped(Cell::default(), first + step.as_vec2() * size, size), 1.0)?;
        }
        Some(())
    }

    fn stamp(&mut self, origin: Vec2, stamp: &Stamp, show: &mut impl ShowImage) -> Option<()> {
        // Rotate in the map's own pixels, and then stretch to the window, because cells need not be square.
        let cell_pixels = self.art.tile_pixels.as_vec2();
        let (size, stretch) = (stamp.size * cell_pixels, self.view.tile_pixels() / cell_pixels);
        let (centre, reach) =
            (origin + stamp.centre * self.view.tile_pixels(), size.length() / 2.0 * stretch);
        if (centre + reach).cmplt(Vec2::ZERO).any() || (centre - reach).cmpgt(self.view.window()).any() {
            return Some(());
        }
        let (level, turn) = (flipped(stamp.cell, -size / 2.0, size), Vec2::from_angle(stamp.rotation));
        let [corner, across, down] =
            [level.corner, level.across, level.down].map(|it| turn.rotate(it) * stretch);
        let art = self.art;
        show(
            self.rect_of(&art.sprites[stamp.cell.sprite()?])?,
            ScreenQuad { corner: centre + corner, across, down },
            f32::from(stamp.opacity) / 255.0,
        )
    }

    /// What `sprite` shows at this time.
    fn rect_of(&mut self, sprite: &Sprite) -> Option<ImageRect> {
        self.spend(sprite.frames.len())?;
        let loop_ms: u64 = sprite.frames.iter().map(|frame| u64::from(frame.duration_ms)).sum();
        let stops = sprite.frames.iter().any(|frame| frame.duration_ms == 0);
        let (time_ms, mut end_ms) = (if stops { self.time_ms } else { self.time_ms % loop_ms.max(1) }, 0);
        let frame = sprite.frames.iter().find(|frame| {
            end_ms += u64::from(frame.duration_ms);
            time_ms < end_ms || frame.duration_ms == 0
        });
        let shown = frame.map_or(sprite, |frame| &self.art.sprites[frame.sprite]);
        Some(ImageRect { image: shown.image, corner: shown.source_pixels, size: shown.size_pixels })
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }
}

/// A picture that fills a box, flipped as `cell` says.
fn flipped(cell: Cell, corner: Vec2, size: Vec2) -> ScreenQuad {
    let mirrored = BVec2::new(cell.flips_horizontally(), cell.flips_vertically());
    let way = Vec2::select(mirrored, -size, size);
    let (along_x, along_y) = (vec2(way.x, 0.0), vec2(0.0, way.y));
    let (across, down) = if cell.flips_diagonally() { (along_y, along_x) } else { (along_x, along_y) };
    ScreenQuad { corner: Vec2::select(mirrored, corner + size, corner), across, down }
}

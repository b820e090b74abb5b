//! The textures and lights that the scenery's pass keeps between frames.

use super::light::{Light, LightMap, SAMPLES_PER_TILE};
use super::parallax::{Backdrop, ParallaxLayers};
use super::shaders::BRIGHTEST;
use super::{ART_PIXELS_PER_TILE, Projection, colour};
use cinderkeep_engine::glam::{IVec2, Vec2, ivec2};
use macroquad::prelude as quad;

/// A texture that is re-uploaded from an image on the CPU.
pub(super) struct DynamicTexture {
    image: quad::Image,
    pub texture: quad::Texture2D,
}

impl DynamicTexture {
    fn new(size: IVec2, filter: quad::FilterMode) -> Self {
        let image = quad::Image::gen_image_color(size.x as u16, size.y as u16, quad::BLACK);
        let texture = quad::Texture2D::from_image(&image);
        texture.set_filter(filter);
        Self { image, texture }
    }
}

pub(super) struct SceneryBuffer {
    tiles: IVec2,
    pub target: quad::RenderTarget,
    pub lights: Vec<Light>,
    pub light: LightMap,
    pub light_texture: DynamicTexture,
    /// The backdrop that `backdrop_texture` holds.
    backdrop: Option<(Backdrop, ParallaxLayers)>,
    pub backdrop_texture: DynamicTexture,
}

impl SceneryBuffer {
    pub fn new(tiles: IVec2) -> Self {
        let texels = tiles * ART_PIXELS_PER_TILE as i32;
        let target = quad::render_target(texels.x as u32, texels.y as u32);
        target.texture.set_filter(quad::FilterMode::Nearest);
        Self {
            tiles,
            target,
            lights: Vec::new(),
            light: LightMap::default(),
            light_texture: DynamicTexture::new(tiles * SAMPLES_PER_TILE, quad::FilterMode::Linear),
            backdrop: None,
            backdrop_texture: DynamicTexture::new(texels, quad::FilterMode::Nearest),
        }
    }

    /// Grows only as needed, since software GL pays for every texel.
    pub fn begin_frame(&mut self, view: Projection) {
        // The buffer starts on a whole tile, so it needs one tile more than the view.
        let needed = view.tiles().ceil().as_ivec2() + 1;
        if needed.cmpgt(self.tiles).any() {
            *self = Self::new(needed.max(self.tiles));
        }
        self.lights.clear();
    }

    pub fn upload_backdrop(&mut self, backdrop: Backdrop) {
        if self.backdrop.as_ref().is_some_and(|(held, _)| *held == backdrop) {
            return;
        }
        let known = self.backdrop.take().filter(|(held, _)| held.sheet == backdrop.sheet);
        let layers = known.map_or_else(|| ParallaxLayers::new(backdrop.sheet.decode()), |(_, layers)| layers);
        layers.compose(backdrop.corners, &mut self.backdrop_texture.image);
        self.backdrop_texture.texture.update(&self.backdrop_texture.image);
        self.backdrop = Some((backdrop, layers));
    }

    pub fn texels(&self) -> Vec2 {
        self.tiles.as_vec2() * ART_PIXELS_PER_TILE
    }

    pub fn upload_light(&mut self, first_tile: IVec2) {
        let rows = self
            .light_texture
            .image
            .get_image_data_mut()
            .chunks_mut((self.tiles.x * SAMPLES_PER_TILE) as usize);
        for (y, row) in (0..).zip(rows) {
            for (x, texel) in (0..).zip(row) {
                let light = self.light.sample(first_tile * SAMPLES_PER_TILE + ivec2(x, y));
                *texel = colour::to_bytes((light / BRIGHTEST).extend(1.0));
            }
        }
        self.light_texture.texture.update(&self.light_texture.image);
    }
}

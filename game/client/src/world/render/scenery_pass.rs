//! The scenery's way to the window. It is lit on a stage with one texel for each art pixel, and
//! then enlarged in front of the backdrop. The stage still slides by single window pixels.

use super::canvas::{Corner, aim_at_texture};
use super::layers::{Backdrop, Layers};
use super::light::{Light, LightMap, MAX_REACH_TILES, SAMPLES_PER_TILE};
use super::shaders::BRIGHTEST;
use super::{ART_PIXELS_PER_TILE, Canvas, Colour, Projection, colour};
use cinderkeep_engine::glam::{IVec2, Vec2, Vec3, ivec2};
use macroquad::prelude as quad;

const MAX_PASSING_LIGHTS: usize = 32;
/// Figures must stay easy to see in the darkest corner.
const DARKEST_FIGURE: f32 = 0.8;

/// The air glows with this share of a light's colour, over this share of its reach.
const HAZE_COLOUR: f32 = 0.1;
const HAZE_REACH: f32 = 0.42;

/// A texture that is filled anew from an image.
struct Slide {
    image: quad::Image,
    texture: quad::Texture2D,
}

impl Slide {
    fn new(size: IVec2, filter: quad::FilterMode) -> Self {
        let image = quad::Image::gen_image_color(size.x as u16, size.y as u16, quad::BLACK);
        let texture = quad::Texture2D::from_image(&image);
        texture.set_filter(filter);
        Self { image, texture }
    }
}

pub(super) struct Stage {
    tiles: IVec2,
    target: quad::RenderTarget,
    pub lights: Vec<Light>,
    light: LightMap,
    light_slide: Slide,
    /// The backdrop that its slide holds.
    backdrop: Option<(Backdrop, Layers)>,
    backdrop_slide: Slide,
}

impl Stage {
    pub fn new(tiles: IVec2) -> Self {
        let texels = tiles * ART_PIXELS_PER_TILE as i32;
        let target = quad::render_target(texels.x as u32, texels.y as u32);
        target.texture.set_filter(quad::FilterMode::Nearest);
        Self {
            tiles,
            target,
            lights: Vec::new(),
            light: LightMap::default(),
            light_slide: Slide::new(tiles * SAMPLES_PER_TILE, quad::FilterMode::Linear),
            backdrop: None,
            backdrop_slide: Slide::new(texels, quad::FilterMode::Nearest),
        }
    }

    /// Grows only as needed, since software GL pays for every texel.
    pub fn begin_frame(&mut self, view: Projection) {
        // The stage starts on a whole tile, so it needs one more than the view.
        let needed = view.tiles().ceil().as_ivec2() + 1;
        if needed.cmpgt(self.tiles).any() {
            *self = Self::new(needed.max(self.tiles));
        }
        self.lights.clear();
    }

    fn upload_backdrop(&mut self, backdrop: Backdrop) {
        if self.backdrop.as_ref().is_some_and(|(held, _)| *held == backdrop) {
            return;
        }
        let known = self.backdrop.take().filter(|(held, _)| held.sheet == backdrop.sheet);
        let layers = known.map_or_else(|| Layers::new(backdrop.sheet.decode()), |(_, layers)| layers);
        layers.compose(backdrop.corners, &mut self.backdrop_slide.image);
        self.backdrop_slide.texture.update(&self.backdrop_slide.image);
        self.backdrop = Some((backdrop, layers));
    }

    fn texels(&self) -> Vec2 {
        self.tiles.as_vec2() * ART_PIXELS_PER_TILE
    }

    fn upload_light(&mut self, first_tile: IVec2) {
        let rows = self
            .light_slide
            .image
            .get_image_data_mut()
            .chunks_mut((self.tiles.x * SAMPLES_PER_TILE) as usize);
        for (y, row) in (0..).zip(rows) {
            for (x, texel) in (0..).zip(row) {
                let light = self.light.sample(first_tile * SAMPLES_PER_TILE + ivec2(x, y));
                *texel = colour::to_bytes((light / BRIGHTEST).extend(1.0));
            }
        }
        self.light_slide.texture.update(&self.light_slide.image);
    }
}

impl Canvas {
    /// Adds a light to this frame. It must come before the scenery.
    pub fn add_light(&mut self, light: Light) {
        let matters = self.projection.shows(light.position, light.reach_tiles);
        if matters && self.stage.lights.len() < MAX_PASSING_LIGHTS {
            self.stage.lights.push(light);
        }
    }

    /// Works out this frame's light, from `fixed` lights and those that were added.
    pub fn illuminate(
        &mut self,
        ambient: Vec3,
        fixed: impl Iterator<Item = Light>,
        is_solid: impl Fn(IVec2) -> bool,
    ) {
        let (Stage { light, lights, .. }, view) = (&mut self.stage, self.projection);
        lights.extend(fixed.filter(|source| view.shows(source.position, source.reach_tiles)));
        light.reset(view, ambient, is_solid);
        lights.iter().for_each(|&source| light.shine(source));
    }

    /// The tint of a figure at `point`, once the scenery is drawn.
    pub fn light_at(&self, point: Vec2) -> Vec3 {
        let light = self.stage.light.at(point);
        DARKEST_FIGURE + (1.0 - DARKEST_FIGURE) * light / light.max_element().max(1.0)
    }

    /// Fills the pane with the sprites that `draw` paints, lit, in front of `backdrop` or else of what is
    /// there already.
    pub fn scenery(&mut self, backdrop: Option<Backdrop>, draw: impl FnOnce(&mut Self)) {
        self.flush();
        let view = self.projection;
        let first_tile = view.bounds().0.floor();
        aim_at_texture(&self.stage.target);
        quad::clear_background(quad::BLANK);
        self.stage.upload_light(first_tile.as_ivec2());
        self.materials.lit.set_texture("Light", self.stage.light_slide.texture.weak_clone());
        quad::gl_use_material(&self.materials.lit);
        self.projection = view.of_art(first_tile);
        draw(self);
        self.flush();
        self.draw_haze();
        self.projection = view;
        self.aim_at_picture();
        let first = -view.to_pixels(first_tile) / view.scale();
        match backdrop {
            Some(backdrop) => self.enlarge(first, backdrop),
            None => self.overlay(first),
        }
        quad::gl_use_material(&self.materials.plain);
    }

    /// The backdrop takes no light, so the air in front of it glows instead.
    fn draw_haze(&mut self) {
        quad::gl_use_material(&self.materials.haze);
        for index in 0..self.stage.lights.len() {
            let Light { position, reach_tiles, colour } = self.stage.lights[index];
            let radius = reach_tiles.clamp(0.0, MAX_REACH_TILES) * HAZE_REACH;
            let pixels = [position - radius, position + radius].map(|it| self.projection.to_pixels(it));
            self.add_box(pixels, [Vec2::NEG_ONE, Vec2::ONE], (colour * HAZE_COLOUR).extend(0.0));
        }
        self.flush();
    }

    /// `first` is the texel of the stage at the window's top left corner.
    fn enlarge(&mut self, first: Vec2, backdrop: Backdrop) {
        self.stage.upload_backdrop(backdrop);
        let (window, material) = (self.projection.window(), &self.materials.enlarged);
        let texels = self.stage.texels();
        material.set_texture("Backdrop", self.stage.backdrop_slide.texture.weak_clone());
        material.set_uniform("Shift", (first / texels).to_array());
        quad::gl_use_material(material);
        self.use_texture(self.stage.target.texture.weak_clone());
        self.add_box(
            [Vec2::ZERO, window],
            [Vec2::ZERO, window / self.projection.scale() / texels],
            colour::WHITE,
        );
        self.flush();
    }

    fn overlay(&mut self, first: Vec2) {
        let window = self.projection.window();
        quad::gl_use_material(&self.materials.plain);
        self.use_texture(self.stage.target.texture.weak_clone());
        let texels = [first, first + window / self.projection.scale()].map(|it| it / self.stage.texels());
        self.add_box([Vec2::ZERO, window], texels, colour::WHITE);
    }

    /// Between two opposite corners.
    pub(super) fn add_box(&mut self, pixels: [Vec2; 2], texels: [Vec2; 2], colour: Colour) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| {
            let [pixel, texel] = [pixels, texels].map(|[min, max]| min + share * (max - min));
            Corner { pixel, texel: Some(texel), colour, flash: 0.0 }
        });
        self.add_corners(corners, [0, 1, 2, 0, 2, 3]);
    }
}

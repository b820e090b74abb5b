//! The scenery's way to the window. It is lit on a stage with one texel for each art pixel, and
//! then enlarged in front of the backdrop. The stage and each layer slide by single window pixels.

use super::canvas::Corner;
use super::finish::BRIGHTEST;
use super::light::{Light, LightMap, SAMPLES_PER_TILE};
use super::projection::MAX_TILES;
use super::{ART_PIXELS_PER_TILE, Canvas, Projection, Sheet, colour};
use cinderkeep_engine::glam::{IVec2, Vec2, Vec3, ivec2};
use macroquad::prelude as quad;

/// The stage starts on a whole tile, so it needs one more than the view.
const TILES: IVec2 = ivec2(MAX_TILES.x as i32 + 1, MAX_TILES.y as i32 + 1);
const MAX_PASSING_LIGHTS: usize = 32;
/// Figures must stay easy to see in the darkest corner.
const DARKEST_FIGURE: f32 = 0.8;

pub const LAYERS: usize = 3;

/// What is seen where the scenery leaves a gap.
pub struct Backdrop {
    /// The layers, one below the other, the farthest first. They repeat sideways.
    pub sheet: Sheet,
    /// The art pixel of the sheet that each layer shows at the window's top left corner.
    pub corners: [Vec2; LAYERS],
}

pub(super) struct Stage {
    target: quad::RenderTarget,
    light: LightMap,
    light_image: quad::Image,
    light_texture: quad::Texture2D,
    pub passing: Vec<Light>,
}

impl Stage {
    pub fn new() -> Self {
        let (texels, samples) = (TILES.as_uvec2() * ART_PIXELS_PER_TILE as u32, TILES * SAMPLES_PER_TILE);
        let target = quad::render_target(texels.x, texels.y);
        target.texture.set_filter(quad::FilterMode::Nearest);
        let light_image = quad::Image::gen_image_color(samples.x as u16, samples.y as u16, quad::BLACK);
        let light_texture = quad::Texture2D::from_image(&light_image);
        light_texture.set_filter(quad::FilterMode::Linear);
        Self { target, light: LightMap::default(), light_image, light_texture, passing: Vec::new() }
    }

    fn upload_light(&mut self, first_tile: IVec2) {
        let rows = self.light_image.get_image_data_mut().chunks_mut((TILES.x * SAMPLES_PER_TILE) as usize);
        for (y, row) in (0..).zip(rows) {
            for (x, texel) in (0..).zip(row) {
                let light = self.light.sample(first_tile * SAMPLES_PER_TILE + ivec2(x, y));
                *texel = colour::to_bytes((light / BRIGHTEST).extend(1.0));
            }
        }
        self.light_texture.update(&self.light_image);
    }
}

impl Canvas {
    /// Adds a light to this frame. It must come before the scenery.
    pub fn add_light(&mut self, light: Light) {
        let matters = self.projection.shows(light.position, light.reach_tiles);
        if matters && self.stage.passing.len() < MAX_PASSING_LIGHTS {
            self.stage.passing.push(light);
        }
    }

    /// Works out this frame's light, from `fixed` lights and those that were added.
    pub fn illuminate(
        &mut self,
        ambient: Vec3,
        fixed: impl Iterator<Item = Light>,
        is_solid: impl Fn(IVec2) -> bool,
    ) {
        let Stage { light, passing, .. } = &mut self.stage;
        light.reset(self.projection, ambient, is_solid);
        fixed.chain(passing.iter().copied()).for_each(|source| light.shine(source));
    }

    /// The tint of a figure at `point`, once the scenery is drawn.
    pub fn light_at(&self, point: Vec2) -> Vec3 {
        let light = self.stage.light.at(point);
        DARKEST_FIGURE + (1.0 - DARKEST_FIGURE) * light / light.max_element().max(1.0)
    }

    /// Fills the pane with the sprites that `draw` paints, lit, in front of `backdrop`.
    pub fn scenery(&mut self, backdrop: &Backdrop, draw: impl FnOnce(&mut Self)) {
        self.flush();
        let view = self.projection;
        let (first_tile, texels) = (view.bounds().0.floor(), TILES.as_vec2() * ART_PIXELS_PER_TILE);
        self.stage.upload_light(first_tile.as_ivec2());
        let half = quad::Vec2::from(texels.to_array()) / 2.0;
        let render_target = Some(self.stage.target.clone());
        quad::set_camera(&quad::Camera2D {
            target: half,
            zoom: half.recip(),
            render_target,
            ..Default::default()
        });
        quad::clear_background(quad::BLANK);
        self.materials.lit.set_texture("Light", self.stage.light_texture.weak_clone());
        quad::gl_use_material(&self.materials.lit);
        self.projection = Projection::of_art(first_tile, texels);
        draw(self);
        self.flush();
        self.projection = view;
        self.aim_at_pane();
        self.enlarge(backdrop, -view.to_pixels(first_tile) / view.scale(), texels);
        quad::gl_use_material(&self.materials.plain);
    }

    /// `first` is the texel of the stage at the window's top left corner.
    fn enlarge(&mut self, backdrop: &Backdrop, first: Vec2, texels: Vec2) {
        let (window, scale) = (self.projection.window(), self.projection.scale());
        let (layers, sheet_size) = self.texture_of(backdrop.sheet);
        let shifts = backdrop.corners.map(|corner| ((corner * scale).round() / scale - first) / sheet_size);
        let material = &self.materials.layered;
        material.set_texture("Layers", layers);
        material.set_uniform("Stretch", (texels / sheet_size).to_array());
        material.set_uniform_array("Shifts", &shifts.map(|shift| quad::Vec2::from(shift.to_array()))[..]);
        quad::gl_use_material(material);
        self.use_texture(self.stage.target.texture.weak_clone());
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| Corner {
            pixel: share * window,
            texel: Some((first + share * window / scale) / texels),
            colour: colour::WHITE,
            flash: 0.0,
        });
        self.add_corners(corners, [0, 1, 2, 0, 2, 3]);
        self.flush();
    }
}

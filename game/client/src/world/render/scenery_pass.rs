//! The scenery's render pass. Scenery is lit in an offscreen buffer with one texel for each art pixel, and then
//! enlarged over the backdrop. It still scrolls by single window pixels.

use super::canvas::{Vertex, target_texture};
use super::light::{Light, MAX_REACH_TILES};
use super::scenery_buffer::SceneryBuffer;
use super::{Backdrop, Canvas, Colour};
use crate::platform::graphics;
use cinderkeep_engine::glam::{IVec2, Vec2, Vec3, vec2};
use macroquad::prelude as quad;

const MAX_DYNAMIC_LIGHTS: usize = 32;
/// Characters must stay easy to see in the darkest corner.
const MIN_CHARACTER_LIGHT: f32 = 0.8;

/// The air glows with this share of a light's colour, over this share of its reach.
const HAZE_COLOUR: f32 = 0.1;
const HAZE_REACH: f32 = 0.42;

/// Encloses the unit circle.
const OCTAGON: [Vec2; 8] = {
    let s = std::f32::consts::SQRT_2 - 1.0;
    [
        vec2(1.0, s),
        vec2(s, 1.0),
        vec2(-s, 1.0),
        vec2(-1.0, s),
        vec2(-1.0, -s),
        vec2(-s, -1.0),
        vec2(s, -1.0),
        vec2(1.0, -s),
    ]
};

impl Canvas {
    /// Adds a light to this frame. Call it before the scenery is drawn.
    pub fn add_light(&mut self, light: Light) {
        let matters = self.projection.shows(light.position, light.reach_tiles);
        if matters && self.buffer.lights.len() < MAX_DYNAMIC_LIGHTS {
            self.buffer.lights.push(light);
        }
    }

    /// Works out this frame's light, from `fixed` lights and those that were added.
    pub fn illuminate(
        &mut self,
        ambient: Vec3,
        fixed: impl Iterator<Item = Light>,
        is_solid: impl Fn(IVec2) -> bool,
    ) {
        let (SceneryBuffer { light, lights, .. }, view) = (&mut self.buffer, self.projection);
        lights.extend(fixed.filter(|source| view.shows(source.position, source.reach_tiles)));
        light.reset(view, ambient, is_solid);
        lights.iter().for_each(|&source| light.add_light(source));
    }

    /// The tint of a character at `point`. Valid once the scenery is drawn.
    pub fn light_at(&self, point: Vec2) -> Colour {
        let light = self.buffer.light.at(point);
        (MIN_CHARACTER_LIGHT + (1.0 - MIN_CHARACTER_LIGHT) * light / light.max_element().max(1.0)).extend(1.0)
    }

    /// Draws and lights the sprites that `draw` paints, over `backdrop` or else over what is already there.
    pub fn scenery(&mut self, backdrop: Option<Backdrop>, draw: impl FnOnce(&mut Self)) {
        self.flush();
        let view = self.projection;
        let first_tile = view.bounds().0.floor();
        target_texture(&self.buffer.target);
        quad::clear_background(quad::BLANK);
        self.buffer.upload_light(first_tile.as_ivec2());
        self.materials.lit.set_texture("Light", self.buffer.light_texture.texture.weak_clone());
        quad::gl_use_material(&self.materials.lit);
        self.projection = view.of_art(first_tile);
        draw(self);
        self.flush();
        if backdrop.is_some() {
            self.draw_haze();
        }
        self.projection = view;
        self.target_picture();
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
        for index in 0..self.buffer.lights.len() {
            let Light { position, reach_tiles, colour } = self.buffer.lights[index];
            let (radius, colour) =
                (reach_tiles.clamp(0.0, MAX_REACH_TILES) * HAZE_REACH, colour * HAZE_COLOUR);
            // The haze falls with the square of the nearness, and beyond this share of the radius it rounds to nothing.
            let visible = 1.0 - (0.5 / 255.0 / colour.max_element()).sqrt();
            if visible > 0.0 {
                let projection = self.projection;
                let corners = OCTAGON.map(|corner| Vertex {
                    pixel: projection.to_pixels(position + corner * visible * radius),
                    texel: Some(corner * visible),
                    colour: colour.extend(0.0),
                    flash: 0.0,
                });
                self.add_vertices(corners, (2..8).flat_map(|last| [0, last - 1, last]));
            }
        }
        self.flush();
    }

    /// `first` is the buffer's texel at the window's top left corner.
    fn enlarge(&mut self, first: Vec2, backdrop: Backdrop) {
        self.buffer.upload_backdrop(backdrop);
        let (window, material) = (self.projection.window(), &self.materials.enlarged);
        let texels = self.buffer.texels();
        material.set_texture("Backdrop", self.buffer.backdrop_texture.texture.weak_clone());
        material.set_uniform("Shift", (first / texels).to_array());
        quad::gl_use_material(material);
        self.use_texture(self.buffer.target.texture.weak_clone());
        self.cover(window, [Vec2::ZERO, window / self.projection.scale() / texels]);
        self.flush();
        graphics::submit();
    }

    fn overlay(&mut self, first: Vec2) {
        let window = self.projection.window();
        quad::gl_use_material(&self.materials.plain);
        self.use_texture(self.buffer.target.texture.weak_clone());
        let texels = [first, first + window / self.projection.scale()].map(|it| it / self.buffer.texels());
        self.cover(window, texels);
    }
}

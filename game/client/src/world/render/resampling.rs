//! Brings a picture that was rendered at a whole scale to the window's.
//!
//! Each of the window's pixels is the mean of the area that it covers. So all art pixels look equally wide
//! wherever the camera is, and only the one pixel that an edge crosses is blended.

use super::Canvas;
use super::canvas::target_viewport;
use cinderkeep_engine::Vec2;
use macroquad::prelude as quad;

impl Canvas {
    /// Keeps a texture that is large enough, since the sandbox's viewports differ by a pixel.
    pub(super) fn prepare_offscreen(&mut self, zoom: f32) {
        let held = self.offscreen.as_ref().map_or(Vec2::ZERO, size_of);
        let needed = self.projection.window().max(held);
        if zoom == 1.0 {
            self.offscreen = None;
        } else if needed != held {
            let target = quad::render_target(needed.x as u32, needed.y as u32);
            target.texture.set_filter(quad::FilterMode::Linear);
            self.offscreen = Some(target);
        }
    }

    /// Does nothing if the picture went straight to the window.
    pub(super) fn resample(&mut self, zoom: f32) {
        let Some(target) = &self.offscreen else { return };
        let material = if zoom > 1.0 { &self.materials.magnified } else { &self.materials.minified };
        target_viewport(self.picture);
        material.set_uniform("Zoom", zoom);
        material.set_uniform("TexelSize", size_of(target).recip().to_array());
        material.set_uniform("LastTexel", (self.projection.window() - 0.5).to_array());
        quad::gl_use_material(material);
        self.use_texture(target.texture.weak_clone());
        self.cover(self.picture.size, [Vec2::ZERO, self.picture.size / zoom]);
        self.release_texture();
    }
}

fn size_of(target: &quad::RenderTarget) -> Vec2 {
    target.texture.size().to_array().into()
}

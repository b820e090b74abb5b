//! Draws a map's own images.

use super::canvas::Vertex;
use super::map_images::{Bitmap, ImageRect, MapImages, ScreenQuad, piece};
use super::{Canvas, Colour};

impl Canvas {
    /// Begins a frame with the images that `key` identifies, and returns whether they can be drawn. A new key frees the
    /// previous images, and runs the closure that `decoder` returns on another thread.
    pub fn load_map_images<F>(&mut self, key: u64, decoder: impl FnOnce() -> F) -> bool
    where
        F: FnOnce() -> Option<Vec<Bitmap>> + Send + 'static,
    {
        if self.map_images.as_ref().is_some_and(|it| it.key != key) {
            self.free_map_images();
        }
        self.map_images.get_or_insert_with(|| MapImages::load(key, decoder())).begin_frame()
    }

    /// Falls back to the built-in look for as long as this map is shown.
    pub fn disable_map_images(&mut self, reason: &str) {
        self.release_texture();
        if let Some(map_images) = &mut self.map_images {
            map_images.disable(reason);
        }
    }

    pub fn free_map_images(&mut self) {
        if self.map_images.take().is_some() {
            self.release_texture();
        }
    }

    /// Draws `rect` stretched over `quad`. Returns `None` if the images are disabled, or this frame has too many.
    pub fn map_image(&mut self, rect: ImageRect, quad: ScreenQuad, tint: Colour) -> Option<()> {
        let window = self.projection.window();
        for (piece, corners) in piece::visible(rect, quad, window) {
            let placed = self.map_images.as_mut()?.place(piece, corners, window).ok()?;
            let Some((texture, texels)) = placed else { continue };
            self.use_texture(texture);
            let vertex = |(pixel, texel)| Vertex { pixel, texel: Some(texel), colour: tint, flash: 0.0 };
            self.add_vertices(corners.into_iter().zip(texels).map(vertex), [0, 1, 2, 0, 2, 3]);
        }
        Some(())
    }
}

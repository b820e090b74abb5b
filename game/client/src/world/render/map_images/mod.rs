//! Draws a map's own images, of any size and number.
//!
//! The decoded images stay in memory. What comes into view is cut into pieces, downscaled if it is drawn smaller, and
//! packed into atlas pages of a fixed size, so an image may exceed the GPU's largest texture.

mod atlas;
mod piece;

pub use piece::{Bitmap, ImageRect, ScreenQuad};

use super::canvas::Vertex;
use super::{Canvas, Colour};
use crate::platform::background::BackgroundTask;
use atlas::{Atlas, PAGE_TEXELS};
use cinderkeep_engine::Vec2;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

/// The first frame waits this long for decoding. That is enough for most maps, so the built-in look does not flash up.
const FIRST_WAIT: Duration = Duration::from_millis(200);
/// The limits for one frame, so that a server's map cannot freeze the window.
const MAX_PIECES: u32 = 100_000;
const MAX_WINDOWS_COVERED: f32 = 100.0;
/// Insets that keep a piece from sampling its neighbour. They differ, so that at scales such as 1.5 no pixel falls
/// exactly between two texels and flickers.
const INSETS_TEXELS: [f32; 2] = [1.0 / 64.0, 1.0 / 512.0];

pub(super) struct MapImages {
    key: u64,
    state: LoadState,
}

enum LoadState {
    Decoding(BackgroundTask<Option<Vec<Bitmap>>>),
    Open(LoadedImages),
    Closed,
}

struct LoadedImages {
    bitmaps: Vec<Bitmap>,
    atlas: Atlas,
    /// The totals of this frame.
    pieces: u32,
    windows_covered: f32,
}

impl Canvas {
    /// Begins a frame with the images that `key` identifies, and returns whether they can be drawn. A new key frees the
    /// previous images, and runs the closure that `decoder` returns on another thread.
    pub fn load_map_images<F>(&mut self, key: u64, decoder: impl FnOnce() -> F) -> bool
    where
        F: FnOnce() -> Option<Vec<Bitmap>> + Send + 'static,
    {
        let wait = self.map_images.as_ref().is_none_or(|it| it.key != key).then_some(FIRST_WAIT);
        if wait.is_some() {
            self.free_map_images();
        }
        let decoding = || MapImages { key, state: LoadState::Decoding(BackgroundTask::spawn(decoder())) };
        let map_images = self.map_images.get_or_insert_with(decoding);
        if let LoadState::Decoding(task) = &map_images.state {
            match task.wait_for(wait.unwrap_or_default()) {
                Ok(Some(bitmaps)) => {
                    let loaded =
                        LoadedImages { bitmaps, atlas: Atlas::default(), pieces: 0, windows_covered: 0.0 };
                    map_images.state = LoadState::Open(loaded);
                }
                Ok(None) | Err(RecvTimeoutError::Disconnected) => {
                    self.disable_map_images("an image is damaged")
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        let Some(loaded) = self.loaded() else { return false };
        (loaded.pieces, loaded.windows_covered) = (0, 0.0);
        loaded.atlas.begin_frame();
        true
    }

    /// Falls back to the built-in look for as long as this map is shown.
    pub fn disable_map_images(&mut self, reason: &str) {
        self.release_texture();
        if let Some(map_images) = self.map_images.as_mut().filter(|it| !matches!(it.state, LoadState::Closed))
        {
            tracing::warn!("showing this map in the built-in look, since {reason}");
            map_images.state = LoadState::Closed;
        }
    }

    pub fn free_map_images(&mut self) {
        if self.map_images.take().is_some() {
            self.release_texture();
        }
    }

    /// Draws `rect` stretched over `quad`. Returns `None` once the images have been disabled.
    pub fn map_image(&mut self, rect: ImageRect, quad: ScreenQuad, tint: Colour) -> Option<()> {
        let window = self.projection.window();
        for (piece, corners) in piece::visible(rect, quad, window) {
            let loaded = self.loaded()?;
            let [min, max] = piece::bounds(corners).map(|it| it.clamp(Vec2::ZERO, window));
            loaded.pieces += 1;
            loaded.windows_covered += ((max - min) / window).element_product();
            let is_affordable = loaded.pieces <= MAX_PIECES && loaded.windows_covered <= MAX_WINDOWS_COVERED;
            let placed = is_affordable.then(|| loaded.atlas.place(piece, &loaded.bitmaps).ok()).flatten();
            let Some(slot) = placed else {
                self.disable_map_images("it has too much to draw in one view");
                return None;
            };
            let Some((texture, corner)) = slot else { continue };
            let (first, last) =
                (corner + INSETS_TEXELS[0], corner + piece.size().as_vec2() - INSETS_TEXELS[1]);
            self.use_texture(texture);
            let corners = corners.into_iter().zip(piece::UNIT_CORNERS).map(|(pixel, share)| {
                let texel = Some((first + (last - first) * share) / PAGE_TEXELS as f32);
                Vertex { pixel, texel, colour: tint, flash: 0.0 }
            });
            self.add_vertices(corners, [0, 1, 2, 0, 2, 3]);
        }
        Some(())
    }

    fn loaded(&mut self) -> Option<&mut LoadedImages> {
        match &mut self.map_images.as_mut()?.state {
            LoadState::Open(loaded) => Some(loaded),
            LoadState::Decoding(_) | LoadState::Closed => None,
        }
    }
}

//! Holds a map's own images, of any size and number.
//!
//! The decoded images stay in memory. What comes into view is cut into pieces, downscaled if it is drawn smaller, and
//! packed into atlas pages of a fixed size, so an image may exceed the GPU's largest texture.

mod atlas;
pub(super) mod piece;

pub use piece::{Bitmap, ImageRect, ScreenQuad};

use crate::platform::background::BackgroundTask;
use atlas::{Atlas, Full, PAGE_TEXELS};
use cinderkeep_engine::Vec2;
use macroquad::prelude::Texture2D;
use piece::Piece;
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
    pub key: u64,
    state: LoadState,
}

enum LoadState {
    Decoding(BackgroundTask<Option<Vec<Bitmap>>>),
    Ready(LoadedImages),
    Disabled,
}

struct LoadedImages {
    bitmaps: Vec<Bitmap>,
    atlas: Atlas,
    /// The totals of this frame.
    pieces: u32,
    windows_covered: f32,
}

impl MapImages {
    /// Runs `decode` on another thread, and waits briefly for it.
    pub fn load(key: u64, decode: impl FnOnce() -> Option<Vec<Bitmap>> + Send + 'static) -> Self {
        let mut images = Self { key, state: LoadState::Decoding(BackgroundTask::spawn(decode)) };
        images.wait_for_decoding(FIRST_WAIT);
        images
    }

    /// Returns whether the images can be drawn.
    pub fn begin_frame(&mut self) -> bool {
        self.wait_for_decoding(Duration::ZERO);
        let LoadState::Ready(loaded) = &mut self.state else { return false };
        (loaded.pieces, loaded.windows_covered) = (0, 0.0);
        loaded.atlas.begin_frame();
        true
    }

    pub fn disable(&mut self, reason: &str) {
        if !matches!(self.state, LoadState::Disabled) {
            tracing::warn!("showing this map in the built-in look, since {reason}");
            self.state = LoadState::Disabled;
        }
    }

    /// The texture and the texture coordinates for drawing `piece` at `corners`, unless it is fully transparent.
    pub fn place(
        &mut self,
        piece: Piece,
        corners: [Vec2; 4],
        window: Vec2,
    ) -> Result<Option<(Texture2D, [Vec2; 4])>, Full> {
        let LoadState::Ready(loaded) = &mut self.state else { return Err(Full) };
        let [min, max] = piece::bounds(corners).map(|it| it.clamp(Vec2::ZERO, window));
        loaded.pieces += 1;
        loaded.windows_covered += ((max - min) / window).element_product();
        let is_affordable = loaded.pieces <= MAX_PIECES && loaded.windows_covered <= MAX_WINDOWS_COVERED;
        if !is_affordable {
            return Err(Full);
        }
        let Some((texture, corner)) = loaded.atlas.place(piece, &loaded.bitmaps)? else { return Ok(None) };
        let (first, last) = (corner + INSETS_TEXELS[0], corner + piece.size().as_vec2() - INSETS_TEXELS[1]);
        let texels = piece::UNIT_CORNERS.map(|share| (first + (last - first) * share) / PAGE_TEXELS as f32);
        Ok(Some((texture, texels)))
    }

    fn wait_for_decoding(&mut self, time: Duration) {
        let LoadState::Decoding(task) = &self.state else { return };
        match task.wait_for(time) {
            Ok(Some(bitmaps)) => {
                let loaded =
                    LoadedImages { bitmaps, atlas: Atlas::default(), pieces: 0, windows_covered: 0.0 };
                self.state = LoadState::Ready(loaded);
            }
            Ok(None) | Err(RecvTimeoutError::Disconnected) => self.disable("an image is damaged"),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

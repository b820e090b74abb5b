//! Pictures that come with a map, of any size and number.
//!
//! They stay in memory as they were decoded. What comes into view is cut into pieces, shrunk if it is
//! drawn smaller than it is, and put on textures of one modest size, whatever the size of its image.

mod pages;
mod piece;

pub use piece::{Bitmap, Cut, Frame};

use super::canvas::Corner;
use super::{Canvas, Colour};
use cinderkeep_engine::Vec2;
use pages::{PAGE_TEXELS, Pages};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// Most maps are decoded within this, and so never show another look first.
const FIRST_WAIT: Duration = Duration::from_millis(200);
/// What a frame may take. A server must not be able to freeze the window.
const MAX_PIECES: u32 = 100_000;
const MAX_WINDOWS_COVERED: f32 = 100.0;
/// Keeps a piece's edge from reading the one beside it. They differ, so that at scales such as 1.5 no
/// pixel lies just between two texels, and flickers.
const INSETS_TEXELS: [f32; 2] = [1.0 / 64.0, 1.0 / 512.0];

pub(super) struct Gallery {
    key: u64,
    state: State,
}

enum State {
    Decoding(Receiver<Option<Vec<Bitmap>>>),
    Open(Exhibits),
    Closed,
}

struct Exhibits {
    bitmaps: Vec<Bitmap>,
    pages: Pages,
    /// In this frame.
    pieces: u32,
    windows_covered: f32,
}

impl Canvas {
    /// Begins a frame with the pictures that `key` stands for, and returns whether they can be drawn.
    /// If they are new, they replace the last, and another thread runs what `decoder` returns.
    pub fn open_gallery<F>(&mut self, key: u64, decoder: impl FnOnce() -> F) -> bool
    where
        F: FnOnce() -> Option<Vec<Bitmap>> + Send + 'static,
    {
        let wait = self.gallery.as_ref().is_none_or(|it| it.key != key).then_some(FIRST_WAIT);
        if wait.is_some() {
            self.drop_gallery();
        }
        let gallery = self.gallery.get_or_insert_with(|| {
            let ((sender, receiver), decode) = (mpsc::channel(), decoder());
            // If the thread cannot start, or panics, the sender is dropped.
            _ = std::thread::Builder::new().name("pictures".into()).spawn(move || sender.send(decode()));
            Gallery { key, state: State::Decoding(receiver) }
        });
        if let State::Decoding(receiver) = &gallery.state {
            match receiver.recv_timeout(wait.unwrap_or_default()) {
                Ok(Some(bitmaps)) => {
                    let exhibits =
                        Exhibits { bitmaps, pages: Pages::default(), pieces: 0, windows_covered: 0.0 };
                    gallery.state = State::Open(exhibits);
                }
                Ok(None) | Err(RecvTimeoutError::Disconnected) => self.close_gallery("an image is damaged"),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        let Some(exhibits) = self.exhibits() else { return false };
        (exhibits.pieces, exhibits.windows_covered) = (0, 0.0);
        exhibits.pages.begin_frame();
        true
    }

    /// Gives up on the pictures for as long as their map is shown.
    pub fn close_gallery(&mut self, reason: &str) {
        self.release_texture();
        if let Some(gallery) = self.gallery.as_mut().filter(|it| !matches!(it.state, State::Closed)) {
            tracing::warn!("showing this map in the built-in look, since {reason}");
            gallery.state = State::Closed;
        }
    }

    /// Frees the pictures and their textures.
    pub fn drop_gallery(&mut self) {
        if self.gallery.take().is_some() {
            self.release_texture();
        }
    }

    /// Draws `cut` stretched over `frame`. Returns `None` once the gallery has closed.
    pub fn picture(&mut self, cut: Cut, frame: Frame, tint: Colour) -> Option<()> {
        let window = self.projection.window();
        for (piece, corners) in piece::visible(cut, frame, window) {
            let exhibits = self.exhibits()?;
            let [min, max] = piece::bounds(corners).map(|it| it.clamp(Vec2::ZERO, window));
            exhibits.pieces += 1;
            exhibits.windows_covered += ((max - min) / window).element_product();
            let is_affordable =
                exhibits.pieces <= MAX_PIECES && exhibits.windows_covered <= MAX_WINDOWS_COVERED;
            let placed = is_affordable.then(|| exhibits.pages.place(piece, &exhibits.bitmaps).ok()).flatten();
            let Some(slot) = placed else {
                self.close_gallery("it has too much to draw in one view");
                return None;
            };
            let Some((texture, corner)) = slot else { continue };
            let (first, last) =
                (corner + INSETS_TEXELS[0], corner + piece.size().as_vec2() - INSETS_TEXELS[1]);
            self.use_texture(texture);
            let corners = corners.into_iter().zip(piece::SHARES).map(|(pixel, share)| {
                let texel = Some((first + (last - first) * share) / PAGE_TEXELS as f32);
                Corner { pixel, texel, colour: tint, flash: 0.0 }
            });
            self.add_corners(corners, [0, 1, 2, 0, 2, 3]);
        }
        Some(())
    }

    fn exhibits(&mut self) -> Option<&mut Exhibits> {
        match &mut self.gallery.as_mut()?.state {
            State::Open(exhibits) => Some(exhibits),
            State::Decoding(_) | State::Closed => None,
        }
    }
}

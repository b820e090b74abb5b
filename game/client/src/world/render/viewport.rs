//! A part of the window.

use cinderkeep_engine::Vec2;

/// A rectangle of whole physical pixels. A view is drawn and aimed in as if its pane were the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pane {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Pane {
    pub fn whole(window: Vec2) -> Self {
        Self { corner: Vec2::ZERO, size: window }
    }

    pub fn between(min: Vec2, max: Vec2) -> Self {
        Self { corner: min.round(), size: (max.round() - min.round()).max(Vec2::ONE) }
    }

    /// A pixel of the window, counted from the pane's corner.
    pub fn local(self, pixel: Vec2) -> Vec2 {
        pixel - self.corner
    }

    pub fn contains(self, pixel: Vec2) -> bool {
        pixel.cmpge(self.corner).all() && self.local(pixel).cmplt(self.size).all()
    }
}

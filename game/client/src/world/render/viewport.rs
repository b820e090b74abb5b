use cinderkeep_engine::Vec2;

/// A rectangle of the window, in whole physical pixels. The world is drawn and aimed at as if this were the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Viewport {
    pub fn whole(window: Vec2) -> Self {
        Self { corner: Vec2::ZERO, size: window }
    }

    pub fn between(min: Vec2, max: Vec2) -> Self {
        Self { corner: min.round(), size: (max.round() - min.round()).max(Vec2::ONE) }
    }

    /// A pixel of the window, counted from the viewport's corner.
    pub fn local(self, pixel: Vec2) -> Vec2 {
        pixel - self.corner
    }

    pub fn contains(self, pixel: Vec2) -> bool {
        pixel.cmpge(self.corner).all() && self.local(pixel).cmplt(self.size).all()
    }
}

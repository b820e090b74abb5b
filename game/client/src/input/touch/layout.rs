//! Where the touch controls lie. All lengths are in pixels.

use cinderkeep_engine::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchButton {
    Menu,
    Chat,
    Scores,
    Emote,
    Jump,
    Grab,
    Weapon,
    Hook,
    Sword,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchStick {
    Move,
    Aim,
}

#[derive(Clone, Copy, Default)]
pub struct TouchLayout {
    pub window: Vec2,
}

impl TouchButton {
    pub const ALL: [Self; 9] = [
        Self::Menu,
        Self::Chat,
        Self::Scores,
        Self::Emote,
        Self::Jump,
        Self::Grab,
        Self::Weapon,
        Self::Hook,
        Self::Sword,
    ];

    pub fn label(self) -> &'static str {
        ["Menu", "Chat", "Scores", "Emote", "Jump", "Grab", "Weapon", "Hook", "Sword"][self as usize]
    }
}

impl TouchLayout {
    /// About a thumb's width on a phone. It is also how far a stick moves.
    pub fn unit(self) -> f32 {
        self.window.y.min(self.window.x * 0.75) / 7.0
    }

    /// Its centre and its size.
    pub fn button(self, button: TouchButton) -> (Vec2, Vec2) {
        let unit = self.unit();
        let along_top = |place: f32| (Vec2::new(0.8 + 1.4 * place, 0.5) * unit, Vec2::new(1.3, 0.75) * unit);
        let up_the_side =
            |height: f32| (self.window - Vec2::new(0.9, height) * unit, Vec2::new(1.5, 1.0) * unit);
        match button {
            TouchButton::Menu => along_top(0.0),
            TouchButton::Chat => along_top(1.0),
            TouchButton::Scores => along_top(2.0),
            // A fourth along the top would cover the clock.
            TouchButton::Emote => (Vec2::new(0.8, 1.85) * unit, along_top(0.0).1),
            TouchButton::Jump => up_the_side(2.0),
            TouchButton::Grab => up_the_side(3.15),
            TouchButton::Weapon => up_the_side(4.3),
            TouchButton::Hook => (self.window - Vec2::new(2.55, 4.3) * unit, up_the_side(0.0).1),
            TouchButton::Sword => (self.window - Vec2::new(4.2, 4.3) * unit, up_the_side(0.0).1),
        }
    }

    pub fn is_on(self, button: TouchButton, point: Vec2) -> bool {
        let (centre, size) = self.button(button);
        (point - centre).abs().cmple(size / 2.0).all()
    }

    /// A stick appears under the thumb, anywhere in its half of the window.
    pub fn stick_at(self, point: Vec2) -> TouchStick {
        if point.x < self.window.x / 2.0 { TouchStick::Move } else { TouchStick::Aim }
    }

    /// Where a stick is drawn while no thumb is on it.
    pub fn rest_of(self, stick: TouchStick) -> Vec2 {
        let x = if stick == TouchStick::Move { 1.8 * self.unit() } else { self.window.x - 3.1 * self.unit() };
        Vec2::new(x, self.window.y - 2.5 * self.unit())
    }
}

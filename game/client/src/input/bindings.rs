//! Which key does what.

use macroquad::input::{KeyCode, MouseButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Left,
    Right,
    Jump,
    Drop,
    Fire,
    Scores,
    Menu,
    Chat,
    NetGraph,
    ShotTrace,
    /// In the sandbox.
    Client(usize),
}

/// A key or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl Switch {
    /// miniquad names a key by its position on Windows and macOS, but by its letter on X11. There,
    /// AZERTY has Z and Q where QWERTY has W and A, so those two are bound as well.
    pub fn action(self) -> Option<Action> {
        use KeyCode::*;
        match self {
            Self::Key(A | Q | Left) => Some(Action::Left),
            Self::Key(D | Right) => Some(Action::Right),
            Self::Key(Space | W | Z | Up) => Some(Action::Jump),
            Self::Key(S | Down) => Some(Action::Drop),
            Self::Key(Tab) => Some(Action::Scores),
            Self::Key(Escape) => Some(Action::Menu),
            Self::Key(Enter | KpEnter) => Some(Action::Chat),
            Self::Key(F3) => Some(Action::NetGraph),
            Self::Key(F4) => Some(Action::ShotTrace),
            Self::Key(Key1 | F1) => Some(Action::Client(0)),
            Self::Key(Key2 | F2) => Some(Action::Client(1)),
            Self::Mouse(MouseButton::Left) => Some(Action::Fire),
            _ => None,
        }
    }
}

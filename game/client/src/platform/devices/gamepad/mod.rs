mod merger;

pub(super) use merger::PadMerger;

pub type PadId = usize;

/// Named by position on the gamepad, not by letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    Left,
    Right,
}

/// Decides what the buttons are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadFamily {
    #[default]
    Xbox,
    PlayStation,
    Nintendo,
}

impl PadFamily {
    /// By USB vendor id. Most other makers copy Xbox's letters.
    pub(in crate::platform) fn of_vendor(vendor: u16) -> Self {
        match vendor {
            0x054c => Self::PlayStation,
            0x057e => Self::Nintendo,
            _ => Self::Xbox,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Connected(PadFamily),
    Disconnected,
    Button(PadButton, bool),
    /// Each axis from -1 to 1, with down and right positive.
    Stick(Stick, cinderkeep_engine::Vec2),
}

impl PadEvent {
    pub(super) fn is_input(&self) -> bool {
        matches!(self, Self::Button(..) | Self::Stick(..))
    }
}

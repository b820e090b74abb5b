//! What a key can be bound to.

use super::{Device, Direction, Switch};
use crate::platform::{KeyCode, MouseButton, PadButton};
use crate::wording::capitalised;
use cinderkeep_sim::WeaponKind;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Action {
    Left,
    Right,
    Jump,
    Drop,
    Fire,
    Grab,
    Draw(WeaponKind),
    NextWeapon,
    PreviousWeapon,
    Scores,
    Chat,
    TeamChat,
    NetGraph,
    ShotTrace,
}

/// The default key of each weapon, in order.
static DIGITS: [Switch; 9] = {
    use {KeyCode::*, Switch::Key};
    [Key(Key1), Key(Key2), Key(Key3), Key(Key4), Key(Key5), Key(Key6), Key(Key7), Key(Key8), Key(Key9)]
};

impl Action {
    /// In the order of the menu and the settings.
    pub fn all() -> impl Iterator<Item = Self> {
        use Action::*;
        let rest = [NextWeapon, PreviousWeapon, Scores, Chat, TeamChat, NetGraph, ShotTrace];
        [Left, Right, Jump, Drop, Fire, Grab].into_iter().chain(WeaponKind::ALL.map(Draw)).chain(rest)
    }

    pub fn label(self) -> String {
        capitalised(self.row().1)
    }

    pub fn defaults(self, device: Device) -> Vec<Switch> {
        if device == Device::Pad { self.default_buttons() } else { self.row().2.to_vec() }
    }

    /// Both thumbs stay on the sticks for running, jumping, aiming and firing.
    fn default_buttons(self) -> Vec<Switch> {
        use {PadButton::*, Switch::Pad};
        match self {
            Self::Left => vec![Switch::Stick(Direction::Left)],
            Self::Right => vec![Switch::Stick(Direction::Right)],
            Self::Jump => vec![Pad(LeftTrigger), Pad(South)],
            Self::Drop => vec![Switch::Stick(Direction::Down)],
            Self::Fire => vec![Pad(RightTrigger)],
            Self::Grab => vec![Pad(West), Pad(RightStick)],
            Self::Draw(kind) => Vec::from_iter([Up, Right, Down, Left].get(kind as usize).copied().map(Pad)),
            Self::NextWeapon => vec![Pad(RightBumper)],
            Self::PreviousWeapon => vec![Pad(LeftBumper)],
            Self::Scores => vec![Pad(Select)],
            Self::Chat => vec![Pad(North)],
            Self::TeamChat | Self::NetGraph | Self::ShotTrace => Vec::new(),
        }
    }

    /// Its name in the settings, which may not change, its label and its default keys.
    fn row(self) -> (&'static str, &'static str, &'static [Switch]) {
        use {KeyCode::*, Switch::Key};
        match self {
            Self::Left => ("left", "run left", &[Key(A), Key(Left)]),
            Self::Right => ("right", "run right", &[Key(D), Key(Right)]),
            Self::Jump => ("jump", "jump", &[Key(Space), Key(W), Key(Up)]),
            Self::Drop => ("drop", "drop through", &[Key(S), Key(Down)]),
            Self::Fire => ("fire", "fire", &[Switch::Mouse(MouseButton::Left)]),
            Self::Grab => ("grab", "grab, throw", &[Key(E)]),
            Self::Draw(kind) => (kind.name(), kind.name(), std::slice::from_ref(&DIGITS[kind as usize])),
            Self::NextWeapon => ("next_weapon", "next weapon", &[Switch::WheelDown]),
            Self::PreviousWeapon => ("previous_weapon", "previous weapon", &[Switch::WheelUp]),
            Self::Scores => ("scores", "scores", &[Key(Tab)]),
            Self::Chat => ("chat", "chat", &[Key(Enter)]),
            Self::TeamChat => ("team_chat", "team chat", &[Key(T)]),
            Self::NetGraph => ("net_graph", "net graph", &[Key(F3)]),
            Self::ShotTrace => ("shot_trace", "last shot", &[Key(F4)]),
        }
    }
}

impl From<Action> for &str {
    fn from(action: Action) -> Self {
        action.row().0
    }
}

impl TryFrom<String> for Action {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::all().find(|action| action.row().0 == name).ok_or_else(|| {
            let names: Vec<&str> = Self::all().map(Into::into).collect();
            format!("{name:?} is no action: write one of {}", names.join(", "))
        })
    }
}

use super::{Direction, InputCode, InputDevice};
use crate::common::text::capitalised;
use crate::platform::devices::{KeyCode, MouseButton, PadButton};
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
    Hook,
    Sword,
    Grab,
    SelectWeapon(WeaponKind),
    NextWeapon,
    PreviousWeapon,
    Scores,
    Chat,
    TeamChat,
    EmoteWheel,
    GiveUp,
    NetGraph,
    ShotTrace,
}

/// The default key of each weapon, in order.
const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9]
};
/// The default button of each of the first weapons.
const D_PAD: [PadButton; 4] = [PadButton::Up, PadButton::Right, PadButton::Down, PadButton::Left];

impl Action {
    /// In the order of the menu and the settings.
    pub fn all() -> impl Iterator<Item = Self> {
        use Action::*;
        let rest =
            [NextWeapon, PreviousWeapon, Scores, Chat, TeamChat, EmoteWheel, GiveUp, NetGraph, ShotTrace];
        [Left, Right, Jump, Drop, Fire, Hook, Sword, Grab]
            .into_iter()
            .chain(WeaponKind::ALL.map(SelectWeapon))
            .chain(rest)
    }

    pub fn label(self) -> String {
        capitalised(self.row().1)
    }

    pub fn defaults(self, device: InputDevice) -> Vec<InputCode> {
        let mut codes = self.row().2.to_vec();
        if let Self::SelectWeapon(kind) = self {
            codes.push(InputCode::Key(DIGITS[kind as usize]));
            codes.extend(D_PAD.get(kind as usize).copied().map(InputCode::Pad));
        }
        codes.retain(|code| code.device() == device);
        codes
    }

    /// The action's key in `settings.toml` (which must not change), its label and its default keys and buttons.
    /// The buttons let both thumbs stay on the sticks while moving and fighting.
    fn row(self) -> (&'static str, &'static str, &'static [InputCode]) {
        use PadButton::{LeftBumper, LeftTrigger, North, RightBumper, RightStick, RightTrigger, South, West};
        use {InputCode::*, KeyCode::*};
        match self {
            Self::Left => ("left", "run left", &[Key(A), Key(Left), Stick(Direction::Left)]),
            Self::Right => ("right", "run right", &[Key(D), Key(Right), Stick(Direction::Right)]),
            Self::Jump => ("jump", "jump", &[Key(Space), Key(W), Key(Up), Pad(LeftTrigger), Pad(South)]),
            Self::Drop => ("drop", "drop through", &[Key(S), Key(Down), Stick(Direction::Down)]),
            Self::Fire => ("fire", "fire", &[Mouse(MouseButton::Left), Pad(RightTrigger)]),
            Self::Hook => ("hook", "hook", &[Mouse(MouseButton::Right), Key(LeftShift), Pad(LeftBumper)]),
            Self::Sword => ("sword", "sword", &[Key(F), Mouse(MouseButton::Middle), Pad(RightBumper)]),
            Self::Grab => ("grab", "grab, throw", &[Key(E), Pad(West), Pad(RightStick)]),
            Self::SelectWeapon(kind) => (kind.name(), kind.name(), &[]),
            Self::NextWeapon => ("next_weapon", "next weapon", &[WheelDown, Pad(PadButton::East)]),
            Self::PreviousWeapon => ("previous_weapon", "previous weapon", &[WheelUp]),
            Self::Scores => ("scores", "scores", &[Key(Tab), Pad(PadButton::Select)]),
            Self::Chat => ("chat", "chat", &[Key(Enter), Pad(North)]),
            Self::TeamChat => ("team_chat", "team chat", &[Key(T)]),
            Self::EmoteWheel => ("emote_wheel", "emote, ping", &[Key(Q), Pad(PadButton::LeftStick)]),
            Self::GiveUp => ("give_up", "give up life", &[Key(K)]),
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

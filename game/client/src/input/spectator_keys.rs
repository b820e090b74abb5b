//! The keys for spectators and replays. They cannot be rebound, and on a keyboard the player's bindings take priority.

use super::{Action, Bindings, Direction, InputCode, InputDevice, Labels};
use crate::platform::devices::{KeyCode, MouseButton, PadButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpectatorCommand {
    NextPlayer,
    PreviousPlayer,
    Pause,
    Back,
    Forward,
    Slower,
    Faster,
    PreviousKill,
    NextKill,
    Restart,
}

/// Each command's keys, and its button on a gamepad.
const KEYS: [(SpectatorCommand, [InputCode; 2], PadButton); 10] = {
    use {InputCode::Key, KeyCode::*};
    [
        (SpectatorCommand::NextPlayer, [Key(N), InputCode::Mouse(MouseButton::Left)], PadButton::RightBumper),
        (
            SpectatorCommand::PreviousPlayer,
            [Key(P), InputCode::Mouse(MouseButton::Right)],
            PadButton::LeftBumper,
        ),
        (SpectatorCommand::Pause, [Key(Space), Key(K)], PadButton::South),
        (SpectatorCommand::Back, [Key(Left), Key(J)], PadButton::Left),
        (SpectatorCommand::Forward, [Key(Right), Key(L)], PadButton::Right),
        (SpectatorCommand::Slower, [Key(Down), Key(Minus)], PadButton::Down),
        (SpectatorCommand::Faster, [Key(Up), Key(Equal)], PadButton::Up),
        (SpectatorCommand::PreviousKill, [Key(Comma), Key(PageUp)], PadButton::LeftTrigger),
        (SpectatorCommand::NextKill, [Key(Period), Key(PageDown)], PadButton::RightTrigger),
        (SpectatorCommand::Restart, [Key(Home), Key(R)], PadButton::RightStick),
    ]
};

pub const CAMERA_MOVES: [(Action, Direction); 4] = [
    (Action::Left, Direction::Left),
    (Action::Right, Direction::Right),
    (Action::Jump, Direction::Up),
    (Action::Drop, Direction::Down),
];

impl SpectatorCommand {
    pub fn of(code: InputCode, bindings: &Bindings) -> Option<Self> {
        let command = command_on(code)?;
        let is_free = match bindings.action(code) {
            _ if code.device() == InputDevice::Pad => true,
            None => true,
            // These do nothing while spectating.
            Some(
                Action::SelectWeapon(_) | Action::Hook | Action::Sword | Action::GiveUp | Action::EmoteWheel,
            ) => true,
            // Everyone tries Space and the arrows on a replay, so they control playback if movement has another key.
            Some(action) if CAMERA_MOVES.iter().any(|(it, _)| *it == action) => {
                command.is_for_replays()
                    && bindings.of(action).iter().any(|&other| command_on(other).is_none())
            }
            Some(_) => false,
        };
        is_free.then_some(command)
    }

    /// The first of the command's keys that the bindings leave free.
    pub fn key(self, bindings: &Bindings, device: InputDevice) -> Option<InputCode> {
        let (_, keys, button) = KEYS[self as usize];
        if device == InputDevice::Pad {
            return Some(InputCode::Pad(button));
        }
        keys.into_iter().find(|&code| Self::of(code, bindings).is_some())
    }

    fn is_for_replays(self) -> bool {
        !matches!(self, Self::NextPlayer | Self::PreviousPlayer)
    }
}

/// The command that `code` has, whatever the bindings.
pub(super) fn command_on(code: InputCode) -> Option<SpectatorCommand> {
    let row = KEYS.iter().find(|(_, keys, button)| keys.contains(&code) || InputCode::Pad(*button) == code);
    row.map(|(command, ..)| *command)
}

/// Whether holding the key repeats its command.
pub(super) fn repeats(code: InputCode) -> bool {
    [SpectatorCommand::Back, SpectatorCommand::Forward].iter().any(|it| KEYS[*it as usize].1.contains(&code))
}

impl Bindings {
    /// Key hints for the spectator's camera, and in a replay for playback too.
    pub fn spectator_summary(&self, is_replay: bool, labels: &Labels) -> Vec<(String, &'static str)> {
        use SpectatorCommand::*;
        if labels.is_touch {
            return if is_replay {
                Vec::new()
            } else {
                vec![("Left thumb".into(), "Fly"), ("Weapon".into(), "Follow")]
            };
        }
        let commands = |commands: &[SpectatorCommand]| {
            Vec::from_iter(commands.iter().filter_map(|it| it.key(self, labels.device)))
        };
        let flies = |code: &&InputCode| SpectatorCommand::of(**code, self).is_none();
        let camera_move = [Action::Jump, Action::Left, Action::Drop, Action::Right]
            .into_iter()
            .filter_map(|action| self.of(action).iter().find(flies).copied());
        let camera = [
            (camera_move.collect(), "Fly"),
            (commands(&[PreviousPlayer, NextPlayer]), "Follow"),
            // A replay's row has no room for it.
            (self.of(Action::Scores).first().copied().into_iter().filter(|_| !is_replay).collect(), "Scores"),
        ];
        let playback = [
            (commands(&[Pause]), "Pause"),
            (commands(&[Back, Forward]), "Skip"),
            (commands(&[Slower, Faster]), "Speed"),
            (commands(&[PreviousKill, NextKill]), "Kills"),
        ];
        let rows = playback.into_iter().filter(|_| is_replay).chain(camera);
        let name = |(keys, effect): (Vec<InputCode>, _)| match effect {
            "Fly" if labels.device == InputDevice::Pad => ("Left stick".into(), effect),
            _ => (keys.into_iter().map(|it| short_name(it, labels)).collect::<Vec<_>>().join(" "), effect),
        };
        rows.map(name).filter(|(keys, _)| !keys.is_empty()).collect()
    }
}

/// A comma or a full stop alone would be taken for punctuation.
fn short_name(code: InputCode, labels: &Labels) -> String {
    match code {
        InputCode::Key(KeyCode::Left) => "←".into(),
        InputCode::Key(KeyCode::Right) => "→".into(),
        InputCode::Key(KeyCode::Up) => "↑".into(),
        InputCode::Key(KeyCode::Down) => "↓".into(),
        _ => match labels.of(code) {
            name if name == "," || name == "." => format!("[{name}]"),
            name => name,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Controls, PadBindings};
    use crate::platform::devices::InputEvent;
    use cinderkeep_engine::Vec2;

    fn hints(bindings: &Bindings) -> String {
        let rows = bindings.spectator_summary(true, &Labels::default()).into_iter();
        rows.map(|(keys, effect)| format!("{keys} {effect}")).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_replay_takes_space_and_the_arrows_only_from_directions_that_have_another_key() {
        let mut bindings = Bindings::default();
        assert_eq!(
            hints(&bindings),
            "Space Pause; ← → Skip; ↓ ↑ Speed; [,] [.] Kills; W A S D Fly; P N Follow"
        );
        [Action::Left, Action::Right].into_iter().for_each(|action| bindings.clear(action, 0));
        bindings.bind(Action::Scores, 0, InputCode::Key(KeyCode::P));
        assert_eq!(
            hints(&bindings),
            "Space Pause; J L Skip; ↓ ↑ Speed; [,] [.] Kills; W ← S → Fly; Right click N Follow"
        );
    }

    #[test]
    fn a_held_arrow_skips_again_without_piling_up_and_a_held_space_pauses_once() {
        let (mut controls, bindings) = (Controls::new(Vec2::ZERO), Bindings::default());
        let mut frame = |key, repeats| {
            (0..repeats).for_each(|_| _ = controls.handle(&InputEvent::key(key, Default::default())));
            controls.sample(&bindings, &PadBindings::default()).command
        };
        let skip = Some(SpectatorCommand::Forward);
        assert_eq!([1, 0, 3, 0].map(|repeats| frame(KeyCode::Right, repeats)), [skip, None, skip, None]);
        assert_eq!(
            [1, 1].map(|repeats| frame(KeyCode::Space, repeats)),
            [Some(SpectatorCommand::Pause), None]
        );
    }

    #[test]
    fn an_arrow_flies_a_spectator_and_only_skips_in_a_replay_and_no_quick_tap_is_lost() {
        let (mut controls, bindings) = (Controls::new(Vec2::ZERO), Bindings::default());
        for key in [KeyCode::Period, KeyCode::Period, KeyCode::Right, KeyCode::W] {
            controls.handle(&InputEvent::KeyUp(key));
            controls.handle(&InputEvent::key(key, Default::default()));
        }
        let intents = [(); 4].map(|()| controls.sample(&bindings, &PadBindings::default()));
        assert_eq!((intents[0].camera_move, intents[0].replay_camera_move), (Vec2::new(1.0, -1.0), -Vec2::Y));
        let (kill, skip) = (Some(SpectatorCommand::NextKill), Some(SpectatorCommand::Forward));
        assert_eq!(intents.map(|intent| intent.command), [kill, kill, skip, None]);
    }
}

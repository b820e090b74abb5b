//! The keys of spectators and replays. They are fixed, and on a keyboard give way to the player's bindings.

use super::{Action, Bindings, Device, Direction, Labels, Switch};
use crate::platform::{KeyCode, MouseButton, PadButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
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

const KEYS: [(Command, [Switch; 2]); 10] = {
    use {KeyCode::*, Switch::Key};
    [
        (Command::NextPlayer, [Key(N), Switch::Mouse(MouseButton::Left)]),
        (Command::PreviousPlayer, [Key(P), Switch::Mouse(MouseButton::Right)]),
        (Command::Pause, [Key(Space), Key(K)]),
        (Command::Back, [Key(Left), Key(J)]),
        (Command::Forward, [Key(Right), Key(L)]),
        (Command::Slower, [Key(Down), Key(Minus)]),
        (Command::Faster, [Key(Up), Key(Equal)]),
        (Command::PreviousKill, [Key(Comma), Key(PageUp)]),
        (Command::NextKill, [Key(Period), Key(PageDown)]),
        (Command::Restart, [Key(Home), Key(R)]),
    ]
};

/// In the order of [`KEYS`].
const BUTTONS: [PadButton; 10] = {
    use PadButton::*;
    [RightBumper, LeftBumper, South, Left, Right, Down, Up, LeftTrigger, RightTrigger, RightStick]
};

pub const FLIGHT: [(Action, Direction); 4] = [
    (Action::Left, Direction::Left),
    (Action::Right, Direction::Right),
    (Action::Jump, Direction::Up),
    (Action::Drop, Direction::Down),
];

impl Command {
    pub fn of(switch: Switch, bindings: &Bindings) -> Option<Self> {
        if let Switch::Pad(button) = switch {
            return Some(KEYS[BUTTONS.iter().position(|it| *it == button)?].0);
        }
        let (command, _) = KEYS.into_iter().find(|(_, keys)| keys.contains(&switch))?;
        let is_free = match bindings.action(switch) {
            None => true,
            // These have no job while watching.
            Some(Action::Draw(_)) => true,
            // Space and the arrows are what everyone tries on a replay, so a direction that has
            // another key lends them.
            Some(action) if FLIGHT.iter().any(|(it, _)| *it == action) => {
                command.is_for_replays() && bindings.of(action).iter().any(|&other| !is_listed(other))
            }
            Some(_) => false,
        };
        is_free.then_some(command)
    }

    /// The first that the bindings leave it.
    pub fn key(self, bindings: &Bindings, device: Device) -> Option<Switch> {
        if device == Device::Pad {
            return Some(Switch::Pad(BUTTONS[self as usize]));
        }
        KEYS[self as usize].1.into_iter().find(|&switch| Self::of(switch, bindings).is_some())
    }

    fn is_for_replays(self) -> bool {
        !matches!(self, Self::NextPlayer | Self::PreviousPlayer)
    }
}

pub(super) fn is_listed(switch: Switch) -> bool {
    KEYS.iter().any(|(_, keys)| keys.contains(&switch)) || BUTTONS.map(Switch::Pad).contains(&switch)
}

/// Whether holding it gives its command again and again.
pub(super) fn repeats(switch: Switch) -> bool {
    [Command::Back, Command::Forward].iter().any(|it| KEYS[*it as usize].1.contains(&switch))
}

impl Bindings {
    /// The keys of the watcher's camera and what they do, and in a replay those of its transport too.
    pub fn watching_summary(&self, is_replay: bool, labels: &Labels) -> Vec<(String, &'static str)> {
        use Command::*;
        let commands = |commands: &[Command]| {
            Vec::from_iter(commands.iter().filter_map(|it| it.key(self, labels.device)))
        };
        let flies = |switch: &&Switch| Command::of(**switch, self).is_none();
        let flight = [Action::Jump, Action::Left, Action::Drop, Action::Right]
            .into_iter()
            .filter_map(|action| self.of(action).iter().find(flies).copied());
        let camera = [
            (flight.collect(), "Fly"),
            (commands(&[PreviousPlayer, NextPlayer]), "Follow"),
            // A replay's row has no room for it.
            (self.of(Action::Scores).first().copied().into_iter().filter(|_| !is_replay).collect(), "Scores"),
        ];
        let transport = [
            (commands(&[Pause]), "Pause"),
            (commands(&[Back, Forward]), "Skip"),
            (commands(&[Slower, Faster]), "Speed"),
            (commands(&[PreviousKill, NextKill]), "Kills"),
        ];
        let rows = transport.into_iter().filter(|_| is_replay).chain(camera);
        let name = |(keys, effect): (Vec<Switch>, _)| match effect {
            "Fly" if labels.device == Device::Pad => ("Left stick".into(), effect),
            _ => (keys.into_iter().map(|it| short_name(it, labels)).collect::<Vec<_>>().join(" "), effect),
        };
        rows.map(name).filter(|(keys, _)| !keys.is_empty()).collect()
    }
}

/// A comma or a full stop alone would be taken for punctuation.
fn short_name(switch: Switch, labels: &Labels) -> String {
    match switch {
        Switch::Key(KeyCode::Left) => "←".into(),
        Switch::Key(KeyCode::Right) => "→".into(),
        Switch::Key(KeyCode::Up) => "↑".into(),
        Switch::Key(KeyCode::Down) => "↓".into(),
        _ => match labels.of(switch) {
            name if name == "," || name == "." => format!("[{name}]"),
            name => name,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Controls, PadBindings};
    use crate::platform::Event;
    use cinderkeep_engine::Vec2;

    fn hints(bindings: &Bindings) -> String {
        let rows = bindings.watching_summary(true, &Labels::default()).into_iter();
        rows.map(|(keys, effect)| format!("{keys} {effect}")).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_replay_borrows_space_and_the_arrows_only_from_directions_that_have_another_key() {
        let mut bindings = Bindings::default();
        assert_eq!(
            hints(&bindings),
            "Space Pause; ← → Skip; ↓ ↑ Speed; [,] [.] Kills; W A S D Fly; P N Follow"
        );
        [Action::Left, Action::Right].into_iter().for_each(|action| bindings.clear(action, 0));
        bindings.bind(Action::Scores, 0, Switch::Key(KeyCode::P));
        assert_eq!(
            hints(&bindings),
            "Space Pause; J L Skip; ↓ ↑ Speed; [,] [.] Kills; W ← S → Fly; Right click N Follow"
        );
    }

    #[test]
    fn a_held_arrow_skips_again_without_piling_up_and_a_held_space_pauses_once() {
        let (mut controls, bindings) = (Controls::new(Vec2::ZERO), Bindings::default());
        let mut frame = |key, repeats| {
            (0..repeats).for_each(|_| _ = controls.handle(&Event::key(key, Default::default())));
            controls.sample(&bindings, &PadBindings::default()).command
        };
        let skip = Some(Command::Forward);
        assert_eq!([1, 0, 3, 0].map(|repeats| frame(KeyCode::Right, repeats)), [skip, None, skip, None]);
        assert_eq!([1, 1].map(|repeats| frame(KeyCode::Space, repeats)), [Some(Command::Pause), None]);
    }

    #[test]
    fn an_arrow_flies_a_spectator_and_only_skips_in_a_replay_and_no_quick_tap_is_lost() {
        let (mut controls, bindings) = (Controls::new(Vec2::ZERO), Bindings::default());
        for key in [KeyCode::Period, KeyCode::Period, KeyCode::Right, KeyCode::W] {
            controls.handle(&Event::KeyUp(key));
            controls.handle(&Event::key(key, Default::default()));
        }
        let intents = [(); 4].map(|()| controls.sample(&bindings, &PadBindings::default()));
        assert_eq!((intents[0].flight, intents[0].flight_in_replay), (Vec2::new(1.0, -1.0), -Vec2::Y));
        let (kill, skip) = (Some(Command::NextKill), Some(Command::Forward));
        assert_eq!(intents.map(|intent| intent.command), [kill, kill, skip, None]);
    }
}

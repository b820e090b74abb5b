//! Version 1 of the settings named keys by their letters on X11, and by physical position elsewhere.

use super::{Bindings, Table};
use crate::input::{Action, InputCode, InputDevice};
use crate::platform::devices::{KeyCode, KeyboardLayout};

/// In version 1 the second key of each pair, which is AZERTY's letter there, acted as the first unless it was bound.
const AZERTY_ALIASES: [(KeyCode, KeyCode); 3] =
    [(KeyCode::A, KeyCode::Q), (KeyCode::W, KeyCode::Z), (KeyCode::Key4, KeyCode::Apostrophe)];

/// Version 1 had none of these, so their keys are defaults that must give way to the player's own.
const LATER_ACTIONS: [Action; 4] = [Action::Hook, Action::Sword, Action::EmoteWheel, Action::GiveUp];

impl Bindings {
    /// Rebinds each action to the physical key that triggered it under `layout`. Unchanged defaults stay as they are.
    pub fn letters_to_physical(mut self, layout: &KeyboardLayout) -> Self {
        if self == Self::default() {
            return self;
        }
        self.0.retain(|action, _| !LATER_ACTIONS.contains(action));
        let aliased_key = |key| {
            let (_, alias) = AZERTY_ALIASES.into_iter().find(|(it, _)| *it == key)?;
            let is_free = self.owner(InputCode::Key(alias)).is_none();
            physical_by_letter(alias, layout).filter(|physical| *physical == key && is_free)
        };
        let moved = |code| match code {
            InputCode::Key(key) => {
                aliased_key(key).or_else(|| physical_by_letter(key, layout)).map(InputCode::Key)
            }
            _ => None,
        };
        // A letter that the layout lacks never worked, so keep its binding only if no other binding needs that key.
        let taken: Vec<_> = self.0.values().flatten().filter_map(|it| moved(*it)).collect();
        let placed = |code: &InputCode| moved(*code).or(Some(*code).filter(|it| !taken.contains(it)));
        let row = |(action, codes): (&Action, &Vec<InputCode>)| {
            (*action, codes.iter().filter_map(placed).collect())
        };
        Self(self.0.iter().map(row).collect::<Table>()).with_free_defaults(InputDevice::Keyboard)
    }
}

/// The physical key that in `layout` types the letter that a US keyboard has at `key`.
fn physical_by_letter(key: KeyCode, layout: &KeyboardLayout) -> Option<KeyCode> {
    let letter = InputCode::Key(key).to_string().parse().ok()?;
    layout.key_with_letter(letter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use KeyCode::*;

    fn azerty() -> KeyboardLayout {
        [
            (Q, 'a'),
            (W, 'z'),
            (A, 'q'),
            (Z, 'w'),
            (E, 'e'),
            (S, 's'),
            (D, 'd'),
            (Key4, '\''),
            (Semicolon, 'm'),
            (M, ','),
        ]
        .into_iter()
        .collect()
    }

    fn dvorak() -> KeyboardLayout {
        [(A, 'a'), (S, 'o'), (D, 'e'), (W, ','), (E, '.'), (H, 'd'), (K, 't'), (Semicolon, 's'), (Comma, 'w')]
            .into_iter()
            .collect()
    }

    /// Migrates the defaults with `changes` applied, and returns the first key of each of `actions`.
    fn migrated<const N: usize>(
        layout: &KeyboardLayout,
        changes: &[(Action, KeyCode)],
        actions: [Action; N],
    ) -> [Option<InputCode>; N] {
        let table: Table =
            changes.iter().map(|(action, key)| (*action, vec![InputCode::Key(*key)])).collect();
        let bindings = Bindings::try_from(table).unwrap().letters_to_physical(layout);
        assert_eq!(Bindings::try_from(bindings.0.clone()).as_ref(), Ok(&bindings), "no key has two jobs");
        actions.map(|action| bindings.of(action).first().copied())
    }

    fn keys<const N: usize>(places: [KeyCode; N]) -> [Option<InputCode>; N] {
        places.map(|it| Some(InputCode::Key(it)))
    }

    #[test]
    fn untouched_defaults_are_the_physical_wasd_keys_on_any_layout() {
        for layout in [azerty(), dvorak(), KeyboardLayout::default()] {
            assert_eq!(Bindings::default().letters_to_physical(&layout), Bindings::default());
        }
    }

    #[test]
    fn keys_that_a_dvorak_player_chose_stay_under_the_same_fingers() {
        let chosen = [(Action::Right, E), (Action::Jump, Comma), (Action::Drop, O), (Action::Grab, Period)];
        let actions =
            [Action::Left, Action::Right, Action::Jump, Action::Drop, Action::Grab, Action::TeamChat];
        assert_eq!(migrated(&dvorak(), &chosen, actions), keys([A, D, W, S, E, K]));
    }

    #[test]
    fn an_azerty_player_goes_on_running_with_q_whether_they_bound_it_or_it_stood_in() {
        let actions = [Action::Left, Action::Grab];
        assert_eq!(migrated(&azerty(), &[(Action::Grab, M)], actions), keys([A, Semicolon]));
        assert_eq!(migrated(&azerty(), &[(Action::Left, Q), (Action::Grab, A)], actions), keys([A, Q]));
    }

    #[test]
    fn an_action_that_is_newer_than_the_file_gets_its_physical_key_only_if_the_player_has_left_that_free() {
        let actions = [Action::EmoteWheel, Action::GiveUp];
        assert_eq!(migrated(&azerty(), &[(Action::Grab, M)], actions), keys([Q, K]));
        // On Dvorak, team chat's T is at the physical K.
        assert_eq!(migrated(&dvorak(), &[(Action::Grab, O)], actions), [Some(InputCode::Key(Q)), None]);
    }

    #[test]
    fn where_keys_were_physical_already_or_had_no_latin_letter_nothing_moves() {
        for layout in [KeyboardLayout::default(), [(A, 'ф'), (F, 'а')].into_iter().collect()] {
            assert_eq!(migrated(&layout, &[(Action::Grab, F)], [Action::Left, Action::Grab]), keys([A, F]));
        }
    }
}

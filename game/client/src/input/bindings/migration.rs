//! Version 1 of the settings named keys by their letters on X11, and by their places elsewhere.

use super::{Bindings, Table};
use crate::input::{Action, Switch};
use crate::platform::{KeyCode, KeyboardLayout};

/// Version 1 let AZERTY's letters for these places stand for them, while they were bound to nothing else.
const STAND_INS: [(KeyCode, KeyCode); 3] =
    [(KeyCode::A, KeyCode::Q), (KeyCode::W, KeyCode::Z), (KeyCode::Key4, KeyCode::Apostrophe)];

impl Bindings {
    /// Gives each job to the key that had it under `layout`. Defaults that were never changed mean their places.
    pub fn letters_to_places(self, layout: &KeyboardLayout) -> Self {
        if self == Self::default() {
            return self;
        }
        let stand_in_place = |key| {
            let (_, stand_in) = STAND_INS.into_iter().find(|(it, _)| *it == key)?;
            let is_free = self.owner(Switch::Key(stand_in)).is_none();
            place_by_letter(stand_in, layout).filter(|place| *place == key && is_free)
        };
        let moved = |switch| match switch {
            Switch::Key(key) => stand_in_place(key).or_else(|| place_by_letter(key, layout)).map(Switch::Key),
            _ => None,
        };
        // A letter that the layout lacks did nothing, so it keeps its place only if no other needs that.
        let taken: Vec<_> = self.0.values().flatten().filter_map(|it| moved(*it)).collect();
        let placed = |switch: &Switch| moved(*switch).or(Some(*switch).filter(|it| !taken.contains(it)));
        let row = |(action, switches): (&Action, &Vec<Switch>)| {
            (*action, switches.iter().filter_map(placed).collect())
        };
        Self(self.0.iter().map(row).collect::<Table>())
    }
}

/// The place of the letter that a US keyboard has at `key`.
fn place_by_letter(key: KeyCode, layout: &KeyboardLayout) -> Option<KeyCode> {
    let letter = Switch::Key(key).to_string().parse().ok()?;
    layout.place_of(letter)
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

    /// The first key of each action, after a migration of the defaults with these first keys in their place.
    fn migrated<const N: usize>(
        layout: &KeyboardLayout,
        changes: &[(Action, KeyCode)],
        actions: [Action; N],
    ) -> [Option<Switch>; N] {
        let table: Table = changes.iter().map(|(action, key)| (*action, vec![Switch::Key(*key)])).collect();
        let bindings = Bindings::try_from(table).unwrap().letters_to_places(layout);
        assert_eq!(Bindings::try_from(bindings.0.clone()).as_ref(), Ok(&bindings), "no key has two jobs");
        actions.map(|action| bindings.of(action).first().copied())
    }

    fn keys<const N: usize>(places: [KeyCode; N]) -> [Option<Switch>; N] {
        places.map(|it| Some(Switch::Key(it)))
    }

    #[test]
    fn untouched_defaults_are_the_wasd_places_on_any_layout() {
        for layout in [azerty(), dvorak(), KeyboardLayout::default()] {
            assert_eq!(Bindings::default().letters_to_places(&layout), Bindings::default());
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
    fn where_keys_were_places_already_or_had_no_latin_letter_nothing_moves() {
        for layout in [KeyboardLayout::default(), [(A, 'ф'), (F, 'а')].into_iter().collect()] {
            assert_eq!(migrated(&layout, &[(Action::Grab, F)], [Action::Left, Action::Grab]), keys([A, F]));
        }
    }
}

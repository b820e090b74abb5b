//! Which key does what.

use super::Switch;
use macroquad::input::{KeyCode, MouseButton};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Left,
    Right,
    Jump,
    Drop,
    Fire,
    Rifle,
    Scattergun,
    Lance,
    Firebomb,
    NextWeapon,
    PreviousWeapon,
    Scores,
    Chat,
    TeamChat,
    NetGraph,
    ShotTrace,
}

/// Every action, with its label and its default keys.
const ACTIONS: [(Action, &str, &[Switch]); 16] = {
    use {KeyCode::*, Switch::Key};
    [
        (Action::Left, "Run left", &[Key(A), Key(Left)]),
        (Action::Right, "Run right", &[Key(D), Key(Right)]),
        (Action::Jump, "Jump", &[Key(Space), Key(W), Key(Up)]),
        (Action::Drop, "Drop through", &[Key(S), Key(Down)]),
        (Action::Fire, "Fire", &[Switch::Mouse(MouseButton::Left)]),
        (Action::Rifle, "Rifle", &[Key(Key1)]),
        (Action::Scattergun, "Scattergun", &[Key(Key2)]),
        (Action::Lance, "Lance", &[Key(Key3)]),
        (Action::Firebomb, "Firebomb", &[Key(Key4)]),
        (Action::NextWeapon, "Next weapon", &[Switch::WheelDown]),
        (Action::PreviousWeapon, "Previous weapon", &[Switch::WheelUp]),
        (Action::Scores, "Scores", &[Key(Tab)]),
        (Action::Chat, "Chat", &[Key(Enter)]),
        (Action::TeamChat, "Team chat", &[Key(T)]),
        (Action::NetGraph, "Net graph", &[Key(F3)]),
        (Action::ShotTrace, "Last shot", &[Key(F4)]),
    ]
};

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        ACTIONS.into_iter().map(|(action, ..)| action)
    }

    pub fn label(self) -> &'static str {
        ACTIONS[self as usize].1
    }
}

type Table = BTreeMap<Action, Vec<Switch>>;

/// No switch belongs to two actions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Table")]
pub struct Bindings(Table);

impl Default for Bindings {
    fn default() -> Self {
        Self(ACTIONS.into_iter().map(|(action, _, switches)| (action, switches.to_vec())).collect())
    }
}

impl Bindings {
    /// How many switches an action can have.
    pub const SLOTS: usize = 3;

    pub fn of(&self, action: Action) -> &[Switch] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    pub fn action(&self, switch: Switch) -> Option<Action> {
        self.owner(switch).or_else(|| self.owner(switch.twin()?))
    }

    /// Puts `switch` in one of the action's slots, and returns the other action that it was taken
    /// from. If that was its only switch, it gets the slot's old one, so that the two swap.
    pub fn bind(&mut self, action: Action, slot: usize, switch: Switch) -> Option<Action> {
        let (loser, old) = (self.owner(switch), self.of(action).get(slot).copied());
        let switches = self.0.entry(action).or_default();
        match (switches.iter().position(|&own| own == switch), old) {
            (Some(own_slot), Some(_)) => switches.swap(own_slot, slot),
            (None, Some(_)) => switches[slot] = switch,
            (None, None) if switches.len() < Self::SLOTS => switches.push(switch),
            _ => return None,
        }
        let loser = loser.filter(|&loser| loser != action)?;
        let left = self.0.entry(loser).or_default();
        left.retain(|&kept| kept != switch);
        if left.is_empty() {
            left.extend(old);
        }
        Some(loser)
    }

    pub fn clear(&mut self, action: Action, slot: usize) {
        if let Some(switches) = self.0.get_mut(&action).filter(|switches| slot < switches.len()) {
            switches.remove(slot);
        }
    }

    fn owner(&self, switch: Switch) -> Option<Action> {
        self.0.iter().find_map(|(&action, switches)| switches.contains(&switch).then_some(action))
    }
}

/// An action that the table leaves out keeps those of its default keys that are still free.
impl TryFrom<Table> for Bindings {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        let mut bindings = Self(Table::new());
        for (action, switches) in table {
            if switches.len() > Self::SLOTS {
                return Err(format!("{:?} has more than {} keys", action.label(), Self::SLOTS));
            }
            bindings.0.insert(action, Vec::new());
            for switch in switches {
                if let Some(owner) = bindings.owner(switch) {
                    return Err(format!(
                        "{switch} is bound to both {:?} and {:?}",
                        owner.label(),
                        action.label()
                    ));
                }
                bindings.0.entry(action).or_default().push(switch);
            }
        }
        for (action, _, defaults) in ACTIONS {
            let free = defaults.iter().copied().filter(|&switch| bindings.owner(switch).is_none()).collect();
            bindings.0.entry(action).or_insert(free);
        }
        Ok(bindings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use {KeyCode::*, Switch::Key};

    #[test]
    fn every_action_has_its_own_label_and_the_defaults_share_no_key_and_leave_e_free() {
        assert!(Action::all().enumerate().all(|(row, action)| action as usize == row));
        assert_eq!(Bindings::try_from(Bindings::default().0), Ok(Bindings::default()));
        assert_eq!(Bindings::default().action(Key(E)), None);
    }

    #[test]
    fn a_key_that_is_bound_anew_leaves_its_old_action() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.bind(Action::Fire, 2, Key(Space)), Some(Action::Jump));
        assert_eq!(bindings.action(Key(Space)), Some(Action::Fire));
        assert_eq!(bindings.of(Action::Jump), [Key(W), Key(Up)]);
    }

    #[test]
    fn taking_the_only_key_of_an_action_swaps_the_two() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.bind(Action::Rifle, 0, Key(Key3)), Some(Action::Lance));
        assert_eq!([Action::Rifle, Action::Lance].map(|it| bindings.of(it)), [[Key(Key3)], [Key(Key1)]]);
    }

    #[test]
    fn an_action_never_holds_a_key_twice() {
        let mut bindings = Bindings::default();
        assert_eq!([0, 2].map(|slot| bindings.bind(Action::Left, slot, Key(Left))), [None, None]);
        assert_eq!(bindings.of(Action::Left), [Key(Left), Key(A)]);
    }

    #[test]
    fn a_key_stands_for_its_twin_only_while_it_is_free() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.action(Key(Q)), Some(Action::Left));
        bindings.bind(Action::PreviousWeapon, 1, Key(Q));
        assert_eq!(bindings.action(Key(Q)), Some(Action::PreviousWeapon));
    }

    #[test]
    fn an_action_missing_from_a_file_gets_the_default_keys_that_are_free() {
        let bindings = Bindings::try_from(Table::from([(Action::Fire, vec![Key(W)])])).unwrap();
        assert_eq!(bindings.of(Action::Jump), [Key(Space), Key(Up)]);
    }
}

//! Which key does what.

#[cfg(test)]
mod tests;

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
    Grab,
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
const ACTIONS: [(Action, &str, &[Switch]); 17] = {
    use {KeyCode::*, Switch::Key};
    [
        (Action::Left, "Run left", &[Key(A), Key(Left)]),
        (Action::Right, "Run right", &[Key(D), Key(Right)]),
        (Action::Jump, "Jump", &[Key(Space), Key(W), Key(Up)]),
        (Action::Drop, "Drop through", &[Key(S), Key(Down)]),
        (Action::Fire, "Fire", &[Switch::Mouse(MouseButton::Left)]),
        (Action::Grab, "Grab, throw", &[Key(E)]),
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
    /// In the order of the rules' weapons.
    pub const WEAPONS: [Self; 4] = [Self::Rifle, Self::Scattergun, Self::Lance, Self::Firebomb];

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

    /// The first key of each of `actions`.
    pub fn names(&self, actions: &[Action]) -> String {
        let firsts = actions.iter().filter_map(|&action| self.of(action).first());
        firsts.map(Switch::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The keys that a new player needs, and what they do.
    pub fn summary(&self) -> Vec<(String, &'static str)> {
        use Action::*;
        let rows: [(&[Action], _); 8] = [
            (&[Left, Right], "Run"),
            (&[Jump], "Jump, twice"),
            (&[Drop], "Drop through"),
            (&[Fire], "Fire"),
            (&[Grab], "Grab"),
            (&Action::WEAPONS, "Weapons"),
            (&[Scores], "Scores"),
            (&[Chat], "Chat"),
        ];
        rows.into_iter()
            .map(|(actions, effect)| (self.names(actions), effect))
            .filter(|(keys, _)| !keys.is_empty())
            .collect()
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

//! Which key does what.

mod migration;
#[cfg(test)]
mod tests;

use super::{Action, Device, Labels, Switch};
use cinderkeep_sim::WeaponKind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

type Table = BTreeMap<Action, Vec<Switch>>;

/// No switch belongs to two actions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Table")]
pub struct Bindings(Table);

/// The same for a gamepad.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Table")]
pub struct PadBindings(pub Bindings);

impl Default for Bindings {
    fn default() -> Self {
        Self::defaults(Device::Keyboard)
    }
}

impl Default for PadBindings {
    fn default() -> Self {
        Self(Bindings::defaults(Device::Pad))
    }
}

impl Bindings {
    pub fn defaults(device: Device) -> Self {
        Self(Action::all().map(|action| (action, action.defaults(device))).collect())
    }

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
    pub fn names(&self, actions: &[Action], labels: &Labels) -> String {
        let firsts = actions.iter().filter_map(|&action| self.of(action).first());
        match firsts.copied().collect::<Vec<_>>()[..] {
            [Switch::Stick(_), Switch::Stick(_)] => "Left stick".into(),
            ref firsts => firsts.iter().map(|it| labels.of(*it)).collect::<Vec<_>>().join(" "),
        }
    }

    /// The keys that a new player needs, and what they do.
    pub fn summary(&self, labels: &Labels) -> Vec<(String, &'static str)> {
        use Action::*;
        let rows: [(&[Action], _); 8] = [
            (&[Left, Right], "Run"),
            (&[Jump], "Jump, twice"),
            (&[Drop], "Drop through"),
            (&[Fire], "Fire"),
            (&[Grab], "Grab"),
            (&WeaponKind::ALL.map(Draw), "Weapons"),
            (&[Scores], "Scores"),
            (&[Chat], "Chat"),
        ];
        let rows = rows.into_iter().map(|(actions, effect)| (self.names(actions, labels), effect));
        let aim = (labels.device == Device::Pad).then(|| ("Right stick".into(), "Aim"));
        aim.into_iter().chain(rows).filter(|(keys, _)| !keys.is_empty()).collect()
    }

    fn owner(&self, switch: Switch) -> Option<Action> {
        self.0.iter().find_map(|(&action, switches)| switches.contains(&switch).then_some(action))
    }
}

impl TryFrom<Table> for Bindings {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        Self::read(table, Device::Keyboard)
    }
}

impl TryFrom<Table> for PadBindings {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        Bindings::read(table, Device::Pad).map(Self)
    }
}

impl Bindings {
    /// An action that the table leaves out keeps those of its defaults that are still free.
    fn read(table: Table, device: Device) -> Result<Self, String> {
        let mut bindings = Self(Table::new());
        for (action, switches) in table {
            if switches.len() > Self::SLOTS {
                return Err(format!("{:?} has more than {} keys", action.label(), Self::SLOTS));
            }
            bindings.0.insert(action, Vec::new());
            for switch in switches {
                if switch.device() != device {
                    let table = if device == Device::Pad { "keys" } else { "pad" };
                    return Err(format!("{switch} belongs under [{table}]"));
                }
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
        for action in Action::all() {
            let free = action
                .defaults(device)
                .into_iter()
                .filter(|&switch| bindings.owner(switch).is_none())
                .collect();
            bindings.0.entry(action).or_insert(free);
        }
        Ok(bindings)
    }
}

mod migration;
#[cfg(test)]
mod tests;

use super::{Action, InputCode, InputDevice, Labels};
use crate::common::map_features::MapFeatures;
use cinderkeep_sim::WeaponKind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

type Table = BTreeMap<Action, Vec<InputCode>>;

/// The keyboard's and the mouse's bindings. No code is bound to two actions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Table")]
pub struct Bindings(Table);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Table")]
pub struct PadBindings(pub Bindings);

impl Default for Bindings {
    fn default() -> Self {
        Self::defaults(InputDevice::Keyboard)
    }
}

impl Default for PadBindings {
    fn default() -> Self {
        Self(Bindings::defaults(InputDevice::Pad))
    }
}

impl Bindings {
    pub fn defaults(device: InputDevice) -> Self {
        Self(Action::all().map(|action| (action, action.defaults(device))).collect())
    }

    pub const SLOTS: usize = 3;

    pub fn of(&self, action: Action) -> &[InputCode] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    pub fn action(&self, code: InputCode) -> Option<Action> {
        self.owner(code).or_else(|| self.owner(code.alias()?))
    }

    /// Binds `code` in one of the action's slots, and returns the action that it was taken from. If that action is left
    /// unbound, it gets the slot's old code, so that the two swap.
    pub fn bind(&mut self, action: Action, slot: usize, code: InputCode) -> Option<Action> {
        let (displaced, old) = (self.owner(code), self.of(action).get(slot).copied());
        let codes = self.0.entry(action).or_default();
        match (codes.iter().position(|&own| own == code), old) {
            (Some(own_slot), Some(_)) => codes.swap(own_slot, slot),
            (None, Some(_)) => codes[slot] = code,
            (None, None) if codes.len() < Self::SLOTS => codes.push(code),
            _ => return None,
        }
        let displaced = displaced.filter(|&displaced| displaced != action)?;
        let left = self.0.entry(displaced).or_default();
        left.retain(|&kept| kept != code);
        if left.is_empty() {
            left.extend(old);
        }
        Some(displaced)
    }

    pub fn clear(&mut self, action: Action, slot: usize) {
        if let Some(codes) = self.0.get_mut(&action).filter(|codes| slot < codes.len()) {
            codes.remove(slot);
        }
    }

    /// The first key of each of `actions`.
    pub fn names(&self, actions: &[Action], labels: &Labels) -> String {
        if labels.is_touch {
            return if actions == [Action::Grab] { "Grab" } else { "" }.into();
        }
        let firsts = actions.iter().filter_map(|&action| self.of(action).first());
        match firsts.copied().collect::<Vec<_>>()[..] {
            [InputCode::Stick(_), InputCode::Stick(_)] => "Left stick".into(),
            ref firsts => firsts.iter().map(|it| labels.of(*it)).collect::<Vec<_>>().join(" "),
        }
    }

    /// The keys that a new player needs on a map with these `features`, and what they do.
    pub fn summary(&self, labels: &Labels, features: MapFeatures) -> Vec<(String, &'static str)> {
        use Action::*;
        if labels.is_touch {
            let moves = if features.has_platforms { "Run, jump, drop" } else { "Run, jump" };
            return vec![("Left thumb".into(), moves), ("Right thumb".into(), "Aim, fire")];
        }
        let rows: [(&[Action], _); 11] = [
            (&[Left, Right], "Run"),
            (&[Jump], "Jump, twice"),
            (&[Drop], "Drop through"),
            (&[Fire], "Fire"),
            (&[Hook], "Hook, hold"),
            (&[Sword], "Sword"),
            (&[Grab], "Grab"),
            (&WeaponKind::ALL.map(SelectWeapon), "Weapons"),
            (&[Scores], "Scores"),
            (&[Chat], "Chat"),
            (&[EmoteWheel], "Emote"),
        ];
        let is_of_use = |(actions, _): &(&[Action], _)| match actions[0] {
            Drop => features.has_platforms,
            Grab => features.has_props,
            SelectWeapon(_) => features.has_weapons,
            _ => true,
        };
        let rows =
            rows.into_iter().filter(is_of_use).map(|(actions, effect)| (self.names(actions, labels), effect));
        let aim = (labels.device == InputDevice::Pad).then(|| ("Right stick".into(), "Aim"));
        aim.into_iter().chain(rows).filter(|(keys, _)| !keys.is_empty()).collect()
    }

    fn read(table: Table, device: InputDevice) -> Result<Self, String> {
        let mut bindings = Self(Table::new());
        for (action, codes) in table {
            if codes.len() > Self::SLOTS {
                return Err(format!("{:?} has more than {} keys", action.label(), Self::SLOTS));
            }
            bindings.0.insert(action, Vec::new());
            for code in codes {
                if code.device() != device {
                    let table = if device == InputDevice::Pad { "keys" } else { "pad" };
                    return Err(format!("{code} belongs under [{table}]"));
                }
                if let Some(owner) = bindings.owner(code) {
                    return Err(format!(
                        "{code} is bound to both {:?} and {:?}",
                        owner.label(),
                        action.label()
                    ));
                }
                bindings.0.entry(action).or_default().push(code);
            }
        }
        Ok(bindings.with_free_defaults(device))
    }

    /// Gives each action that has no entry those of its defaults that are still free.
    fn with_free_defaults(mut self, device: InputDevice) -> Self {
        for action in Action::all() {
            let free =
                action.defaults(device).into_iter().filter(|&code| self.owner(code).is_none()).collect();
            self.0.entry(action).or_insert(free);
        }
        self
    }

    fn owner(&self, code: InputCode) -> Option<Action> {
        self.0.iter().find_map(|(&action, codes)| codes.contains(&code).then_some(action))
    }
}

impl TryFrom<Table> for Bindings {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        Self::read(table, InputDevice::Keyboard)
    }
}

impl TryFrom<Table> for PadBindings {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        Bindings::read(table, InputDevice::Pad).map(Self)
    }
}

//! What is held and what was pressed. Needs no window.

use super::alt_gr::AltGr;
use super::intent::{ChatOpening, Intent};
use super::watching::{self, Command, FLIGHT};
use super::{Action, Bindings, Switch};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::WeaponKind;
use macroquad::miniquad::KeyCode;

/// Presses of one switch that wait for a frame each. More are mashing during a freeze.
const MAX_WAITING_PRESSES: usize = 4;

pub struct Controls {
    held: Vec<Switch>,
    presses: Vec<Switch>,
    /// Presses that may be a watcher's commands, which wait for a frame each.
    commands: Vec<Switch>,
    first_press: Option<Switch>,
    pub(super) cursor: Vec2,
    /// On X11 a key's character comes just before the key.
    pub(super) last_character: Option<char>,
    pub(super) alt_gr: AltGr,
    /// What the wheel has turned toward its next notch.
    wheel: f32,
}

impl Controls {
    pub fn new(cursor: Vec2) -> Self {
        Self {
            held: Vec::new(),
            presses: Vec::new(),
            commands: Vec::new(),
            first_press: None,
            cursor,
            last_character: None,
            alt_gr: AltGr::default(),
            wheel: 0.0,
        }
    }

    /// Takes at most one press of each action, and keeps the others for the next frames.
    pub fn sample(&mut self, bindings: &Bindings) -> Intent {
        let open_chat =
            [(Action::Chat, false), (Action::TeamChat, true)].into_iter().find_map(|(action, team_only)| {
                let key = self.take_press(|switch| bindings.action(switch) == Some(action))?;
                Some(ChatOpening { key, team_only })
            });
        let mut take_key = |key| self.take_press(|switch| switch == Switch::Key(key)).is_some();
        let toggle_menu = take_key(KeyCode::Escape);
        let choose_client = [KeyCode::F1, KeyCode::F2].into_iter().position(take_key);
        let (cursor, pressed) = (self.cursor, self.first_press.take());
        let flight = self.flight(bindings, |_| true);
        let flight_in_replay = self.flight(bindings, |switch| Command::of(switch, bindings).is_none());
        self.commands.retain(|&switch| Command::of(switch, bindings).is_some());
        let command = (!self.commands.is_empty()).then(|| self.commands.remove(0));
        self.presses
            .retain(|&switch| bindings.action(switch).is_some() || switch == Switch::Key(KeyCode::Escape));
        let mut take = |action| {
            let is_bound = |switch| bindings.action(switch) == Some(action);
            Button {
                held: self.held.iter().copied().any(is_bound),
                pressed: self.take_press(is_bound).is_some(),
            }
        };
        Intent {
            run: Axis::from_keys(take(Action::Left).is_active(), take(Action::Right).is_active()),
            jump: take(Action::Jump),
            drop: take(Action::Drop),
            fire: take(Action::Fire),
            grab: take(Action::Grab),
            select: WeaponKind::ALL.map(|kind| take(Action::Draw(kind))),
            next_weapon: take(Action::NextWeapon),
            previous_weapon: take(Action::PreviousWeapon),
            show_scores: take(Action::Scores).is_active(),
            toggle_net_graph: take(Action::NetGraph).pressed,
            toggle_shot_trace: take(Action::ShotTrace).pressed,
            flight,
            flight_in_replay,
            command: command.and_then(|switch| Command::of(switch, bindings)),
            cursor,
            toggle_menu,
            open_chat,
            choose_client,
            pressed,
        }
    }

    /// Drops the presses that still wait for a frame.
    pub fn forget_presses(&mut self) {
        self.presses.clear();
        self.commands.clear();
    }

    /// Holds `switch` without a press. Whether it was not held before.
    pub fn hold(&mut self, switch: Switch) -> bool {
        let is_new = !self.held.contains(&switch);
        self.held.extend(is_new.then_some(switch));
        is_new
    }

    fn flight(&self, bindings: &Bindings, may_fly: impl Fn(Switch) -> bool) -> Vec2 {
        let [left, right, up, down] = FLIGHT.map(|action| {
            let mut active = self.held.iter().chain(&self.presses);
            f32::from(active.any(|&switch| bindings.action(switch) == Some(action) && may_fly(switch)))
        });
        Vec2::new(right - left, down - up)
    }

    fn take_press(&mut self, is_wanted: impl Fn(Switch) -> bool) -> Option<Switch> {
        let at = self.presses.iter().copied().position(is_wanted)?;
        Some(self.presses.remove(at))
    }

    pub(super) fn press(&mut self, switch: Switch) {
        if self.hold(switch) {
            self.tap(switch);
        } else if watching::repeats(switch) && self.commands.is_empty() {
            self.commands.push(switch);
        }
    }

    /// For what has no release to wait for.
    pub(super) fn tap(&mut self, switch: Switch) {
        self.first_press.get_or_insert(switch);
        if watching::is_listed(switch) && self.commands.len() < MAX_WAITING_PRESSES {
            self.commands.push(switch);
        }
        if self.presses.iter().filter(|&&pressed| pressed == switch).count() < MAX_WAITING_PRESSES {
            self.presses.push(switch);
        }
    }

    /// A touchpad turns it by many small steps to a `notch`.
    pub(super) fn turn_wheel(&mut self, turn: f32, notch: f32) {
        self.wheel = if self.wheel * turn < 0.0 { turn } else { self.wheel + turn };
        if self.wheel.abs() >= notch {
            let is_up = std::mem::take(&mut self.wheel) > 0.0;
            self.tap(if is_up { Switch::WheelUp } else { Switch::WheelDown });
        }
    }

    pub(super) fn release(&mut self, switch: Switch) {
        self.held.retain(|&held| held != switch);
    }

    pub(super) fn release_all(&mut self) {
        self.held.clear();
    }
}

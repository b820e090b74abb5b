//! What is held and what was pressed. Needs no window.

use super::intent::{ChatOpening, Intent};
use super::sticks::{Sticks, leans};
use super::watching::{self, Command, FLIGHT};
use super::{Action, Bindings, Device, Direction, Labels, PadBindings, Switch};
use crate::platform::{Event, KeyCode, PadButton, PadEvent, Stick};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::WeaponKind;

/// Presses of one switch that wait for a frame each. More are mashing during a freeze.
const MAX_WAITING_PRESSES: usize = 4;
/// A mouse that is only bumped does not take over from a pad.
const DELIBERATE_MOVE_PIXELS: f32 = 16.0;

pub struct Controls {
    held: Vec<Switch>,
    presses: Vec<Switch>,
    /// Presses that may be a watcher's commands, which wait for a frame each.
    commands: Vec<Switch>,
    first_press: Option<Switch>,
    cursor: Vec2,
    /// Where the cursor was when a pad was last used.
    resting_cursor: Vec2,
    sticks: Sticks,
    labels: Labels,
}

impl Controls {
    pub fn new(cursor: Vec2) -> Self {
        let (held, presses, commands, first_press, sticks, labels) = Default::default();
        Self { held, presses, commands, first_press, cursor, resting_cursor: cursor, sticks, labels }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn is_held(&self, switch: Switch) -> bool {
        self.held.contains(&switch)
    }

    /// Takes every event, in order, since polling would lose quick taps. Gives the switches that it has pressed.
    pub fn handle(&mut self, event: &Event) -> Vec<Switch> {
        match *event {
            Event::KeyDown(key) => return Vec::from_iter(self.press(Switch::Key(key.place))),
            Event::ButtonDown(button) => return Vec::from_iter(self.press(Switch::Mouse(button))),
            Event::Pad(PadEvent::Button(button, true)) => {
                return Vec::from_iter(self.press(Switch::Pad(button)));
            }
            Event::Pad(PadEvent::Stick(Stick::Left, position)) => return self.move_left_stick(position),
            Event::KeyUp(key) => self.release(Switch::Key(key)),
            Event::ButtonUp(button) => self.release(Switch::Mouse(button)),
            Event::Pad(PadEvent::Button(button, false)) => self.release(Switch::Pad(button)),
            Event::Pad(PadEvent::Stick(Stick::Right, position)) => {
                if self.sticks.move_right(position) {
                    self.note_use(Device::Pad);
                }
            }
            Event::Pad(PadEvent::Connected(family)) => self.labels.family = family,
            Event::Pad(PadEvent::Disconnected) => {
                self.held.retain(|it| it.device() != Device::Pad);
                self.note_use(Device::Keyboard);
            }
            Event::Wheel { is_up } => self.tap(if is_up { Switch::WheelUp } else { Switch::WheelDown }),
            Event::PointerMoved(to) => {
                self.cursor = to;
                if to.distance(self.resting_cursor) > DELIBERATE_MOVE_PIXELS {
                    self.note_use(Device::Keyboard);
                }
            }
            // Releases go to another window from now on.
            Event::Focus(false) => self.held.clear(),
            Event::Layout(ref layout) => self.labels.layout = layout.clone(),
            Event::Focus(true) | Event::Text(_) => {}
        }
        Vec::new()
    }

    /// Takes at most one press of each action, and keeps the others for the next frames.
    pub fn sample(&mut self, keys: &Bindings, pad: &PadBindings) -> Intent {
        let action_of =
            |switch: Switch| if switch.device() == Device::Pad { &pad.0 } else { keys }.action(switch);
        let open_chat =
            [(Action::Chat, false), (Action::TeamChat, true)].into_iter().find_map(|(action, team_only)| {
                let key = self.take_press(|switch| action_of(switch) == Some(action))?;
                Some(ChatOpening { key, team_only })
            });
        let toggle_menu = self.take_press(Switch::opens_menu).is_some();
        let take_key = |key| self.take_press(|switch| switch == Switch::Key(key)).is_some();
        let choose_client = [KeyCode::F1, KeyCode::F2].into_iter().position(take_key);
        let (cursor, pressed) = (self.cursor, self.first_press.take());
        let flight = self.flight(keys, |_| true);
        let flight_in_replay = self.flight(keys, |switch| Command::of(switch, keys).is_none());
        self.commands.retain(|&switch| Command::of(switch, keys).is_some());
        let command = (!self.commands.is_empty()).then(|| self.commands.remove(0));
        self.presses.retain(|&switch| action_of(switch).is_some() || switch.opens_menu());
        let mut take = |action| {
            let is_bound = |switch| action_of(switch) == Some(action);
            Button {
                held: self.held.iter().copied().any(is_bound),
                pressed: self.take_press(is_bound).is_some(),
            }
        };
        let intent = Intent {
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
            command: command.and_then(|switch| Command::of(switch, keys)),
            cursor,
            stick_aim: None,
            toggle_menu,
            open_chat,
            choose_client,
            pressed,
        };
        self.sticks.note_run(intent.run.value());
        Intent { stick_aim: (self.labels.device == Device::Pad).then(|| self.sticks.aim()), ..intent }
    }

    /// Call while text is typed, so that no letter is left over to move the character.
    pub fn forget_presses(&mut self) {
        self.presses.clear();
        self.commands.clear();
    }

    fn flight(&self, keys: &Bindings, may_fly: impl Fn(Switch) -> bool) -> Vec2 {
        let [left, right, up, down] = FLIGHT.map(|(action, direction)| {
            let flies = |switch| {
                keys.action(switch) == Some(action) && may_fly(switch) || switch == Switch::Stick(direction)
            };
            f32::from(self.held.iter().chain(&self.presses).copied().any(flies))
        });
        Vec2::new(right - left, down - up)
    }

    fn take_press(&mut self, is_wanted: impl Fn(Switch) -> bool) -> Option<Switch> {
        let at = self.presses.iter().copied().position(is_wanted)?;
        Some(self.presses.remove(at))
    }

    fn move_left_stick(&mut self, position: Vec2) -> Vec<Switch> {
        let mut pressed = Vec::new();
        for direction in Direction::ALL {
            let switch = Switch::Stick(direction);
            match leans(position, direction, self.is_held(switch)) {
                true => pressed.extend(self.press(switch)),
                false => self.release(switch),
            }
        }
        pressed
    }

    /// Gives the switch back, unless it was held already.
    fn press(&mut self, switch: Switch) -> Option<Switch> {
        if !self.is_held(switch) {
            self.held.push(switch);
            self.tap(switch);
            return Some(switch);
        }
        if watching::repeats(switch) && self.commands.is_empty() {
            self.commands.push(switch);
        }
        None
    }

    /// For what has no release to wait for.
    fn tap(&mut self, switch: Switch) {
        self.note_use(switch.device());
        self.first_press.get_or_insert(switch);
        if watching::is_listed(switch) && self.commands.len() < MAX_WAITING_PRESSES {
            self.commands.push(switch);
        }
        if self.presses.iter().filter(|&&pressed| pressed == switch).count() < MAX_WAITING_PRESSES {
            self.presses.push(switch);
        }
    }

    fn release(&mut self, switch: Switch) {
        self.held.retain(|&held| held != switch);
    }

    fn note_use(&mut self, device: Device) {
        (self.labels.device, self.resting_cursor) = (device, self.cursor);
    }
}

impl Switch {
    /// Such a switch cannot be bound.
    pub fn opens_menu(self) -> bool {
        matches!(self, Self::Key(KeyCode::Escape) | Self::Pad(PadButton::Start))
    }
}

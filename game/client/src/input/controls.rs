//! Tracks what is held and pressed, and turns that into an `Intent` for each frame. Needs no window.

use super::intent::{ChatOpening, Intent};
use super::spectator_keys::{self, CAMERA_MOVES, SpectatorCommand};
use super::sticks::{Sticks, is_pushed};
use super::{Action, Bindings, Direction, InputCode, InputDevice, Labels, PadBindings};
use crate::platform::devices::{InputEvent, KeyCode, PadEvent, Stick};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::WeaponKind;

/// Presses of one key are queued, one for each frame. Any beyond this many, as during a freeze, are dropped.
const MAX_WAITING_PRESSES: usize = 4;
/// The mouse must move this far to take over from a gamepad, so that a bump does not.
const DELIBERATE_MOVE_PIXELS: f32 = 16.0;

#[derive(Default)]
pub struct Controls {
    held: Vec<InputCode>,
    presses: Vec<InputCode>,
    /// Queued presses that may be spectator commands. Each frame takes one.
    commands: Vec<InputCode>,
    first_press: Option<InputCode>,
    cursor: Vec2,
    /// Where the cursor was when a pad was last used.
    resting_cursor: Vec2,
    sticks: Sticks,
    labels: Labels,
}

impl Controls {
    pub fn new(cursor: Vec2) -> Self {
        Self { cursor, resting_cursor: cursor, ..Self::default() }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Makes the hints name the touch controls.
    pub fn set_touch(&mut self, is_touch: bool) {
        self.labels.is_touch = is_touch;
    }

    pub fn is_held(&self, code: InputCode) -> bool {
        self.held.contains(&code)
    }

    /// Pass every event in order, because polling would lose quick taps. Returns the codes that it newly pressed.
    pub fn handle(&mut self, event: &InputEvent) -> Vec<InputCode> {
        match *event {
            InputEvent::KeyDown(key) => return Vec::from_iter(self.press(InputCode::Key(key.physical))),
            InputEvent::ButtonDown(button) => return Vec::from_iter(self.press(InputCode::Mouse(button))),
            InputEvent::Pad(PadEvent::Button(button, true)) => {
                return Vec::from_iter(self.press(InputCode::Pad(button)));
            }
            InputEvent::Pad(PadEvent::Stick(Stick::Left, position)) => return self.move_left_stick(position),
            InputEvent::KeyUp(key) => self.release(InputCode::Key(key)),
            InputEvent::ButtonUp(button) => self.release(InputCode::Mouse(button)),
            InputEvent::Pad(PadEvent::Button(button, false)) => self.release(InputCode::Pad(button)),
            InputEvent::Pad(PadEvent::Stick(Stick::Right, position)) => {
                if self.sticks.move_right(position) {
                    self.note_use(InputDevice::Pad);
                }
            }
            InputEvent::Pad(PadEvent::Connected(family)) => self.labels.family = family,
            InputEvent::Pad(PadEvent::Disconnected) => {
                self.held.retain(|it| it.device() != InputDevice::Pad);
                self.note_use(InputDevice::Keyboard);
            }
            InputEvent::Wheel { is_up } => {
                self.tap(if is_up { InputCode::WheelUp } else { InputCode::WheelDown })
            }
            InputEvent::PointerMoved(to) => {
                self.cursor = to;
                if to.distance(self.resting_cursor) > DELIBERATE_MOVE_PIXELS {
                    self.note_use(InputDevice::Keyboard);
                }
            }
            // The releases will go to another window, so release everything now.
            InputEvent::Focus(false) => self.held.clear(),
            InputEvent::Layout(ref layout) => self.labels.layout = layout.clone(),
            InputEvent::Focus(true) | InputEvent::Text(_) | InputEvent::Touch { .. } => {}
        }
        Vec::new()
    }

    /// Takes at most one press of each action, and keeps the others for the next frames.
    pub fn sample(&mut self, keys: &Bindings, pad: &PadBindings) -> Intent {
        let action_of =
            |code: InputCode| if code.device() == InputDevice::Pad { &pad.0 } else { keys }.action(code);
        let open_chat =
            [(Action::Chat, false), (Action::TeamChat, true)].into_iter().find_map(|(action, team_only)| {
                let key = self.take_press(|code| action_of(code) == Some(action))?;
                Some(ChatOpening { key, team_only })
            });
        let toggle_menu = self.take_press(InputCode::opens_menu).is_some();
        let take_key = |key| self.take_press(|code| code == InputCode::Key(key)).is_some();
        let choose_client = [KeyCode::F1, KeyCode::F2].into_iter().position(take_key);
        let (cursor, pressed) = (self.cursor, self.first_press.take());
        let camera_move = self.camera_move(keys, |_| true);
        let replay_camera_move = self.camera_move(keys, |code| SpectatorCommand::of(code, keys).is_none());
        self.commands.retain(|&code| SpectatorCommand::of(code, keys).is_some());
        let command = (!self.commands.is_empty()).then(|| self.commands.remove(0));
        self.presses.retain(|&code| action_of(code).is_some() || code.opens_menu());
        let mut take = |action| {
            let is_bound = |code| action_of(code) == Some(action);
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
            hook: take(Action::Hook),
            sword: take(Action::Sword),
            grab: take(Action::Grab),
            select: WeaponKind::ALL.map(|kind| take(Action::SelectWeapon(kind))),
            next_weapon: take(Action::NextWeapon),
            previous_weapon: take(Action::PreviousWeapon),
            show_scores: take(Action::Scores).is_active(),
            show_emote_wheel: take(Action::EmoteWheel).is_active(),
            give_up: take(Action::GiveUp).pressed,
            // The sandbox has no votes.
            ballot: choose_client.map(|key| key == 0),
            toggle_net_graph: take(Action::NetGraph).pressed,
            toggle_shot_trace: take(Action::ShotTrace).pressed,
            camera_move,
            replay_camera_move,
            command: command.and_then(|code| SpectatorCommand::of(code, keys)),
            cursor,
            stick_aim: None,
            toggle_menu,
            open_chat,
            choose_client,
            pressed,
        };
        self.sticks.note_run(intent.run.value());
        Intent { stick_aim: (self.labels.device == InputDevice::Pad).then(|| self.sticks.aim()), ..intent }
    }

    /// Call while text is typed, so that no letter is left over to move the character.
    pub fn forget_presses(&mut self) {
        self.presses.clear();
        self.commands.clear();
    }

    fn camera_move(&self, keys: &Bindings, may_fly: impl Fn(InputCode) -> bool) -> Vec2 {
        let [left, right, up, down] = CAMERA_MOVES.map(|(action, direction)| {
            let flies = |code| {
                keys.action(code) == Some(action) && may_fly(code) || code == InputCode::Stick(direction)
            };
            f32::from(self.held.iter().chain(&self.presses).copied().any(flies))
        });
        Vec2::new(right - left, down - up)
    }

    fn take_press(&mut self, is_wanted: impl Fn(InputCode) -> bool) -> Option<InputCode> {
        let at = self.presses.iter().copied().position(is_wanted)?;
        Some(self.presses.remove(at))
    }

    fn move_left_stick(&mut self, position: Vec2) -> Vec<InputCode> {
        let mut pressed = Vec::new();
        for direction in Direction::ALL {
            let code = InputCode::Stick(direction);
            match is_pushed(position, direction, self.is_held(code)) {
                true => pressed.extend(self.press(code)),
                false => self.release(code),
            }
        }
        pressed
    }

    /// Returns the code, unless it was already held.
    fn press(&mut self, code: InputCode) -> Option<InputCode> {
        if !self.is_held(code) {
            self.held.push(code);
            self.tap(code);
            return Some(code);
        }
        if spectator_keys::repeats(code) && self.commands.is_empty() {
            self.commands.push(code);
        }
        None
    }

    /// Records a press without holding it. The wheel needs only this, since it has no release.
    fn tap(&mut self, code: InputCode) {
        self.note_use(code.device());
        self.first_press.get_or_insert(code);
        if spectator_keys::command_on(code).is_some() && self.commands.len() < MAX_WAITING_PRESSES {
            self.commands.push(code);
        }
        if self.presses.iter().filter(|&&pressed| pressed == code).count() < MAX_WAITING_PRESSES {
            self.presses.push(code);
        }
    }

    fn release(&mut self, code: InputCode) {
        self.held.retain(|&held| held != code);
    }

    fn note_use(&mut self, device: InputDevice) {
        (self.labels.device, self.resting_cursor) = (device, self.cursor);
    }
}

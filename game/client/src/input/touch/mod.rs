//! Twin-stick controls on a touch screen. A touch that is on no control acts as the mouse.

mod layout;
#[cfg(test)]
mod tests;

pub use layout::{TouchButton, TouchLayout, TouchStick};

use super::intent::{ChatOpening, Intent};
use super::sticks::{Sticks, is_pushed};
use super::{Direction, InputCode, SpectatorCommand};
use crate::platform::devices::{InputEvent, KeyCode, KeyPress, MouseButton, PadEvent, TouchPhase, egui_key};
use cinderkeep_engine::{Axis, Button, Vec2};

/// The aim stick fires from this far out, so that a small push only aims.
const FIRE_THRESHOLD: f32 = 0.65;

/// Which controls are on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TouchMode {
    #[default]
    None,
    /// Over a replay, the chat or the pause menu.
    MenuButton,
    /// Over the result, whose maps are tapped.
    TopButtons,
    All,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Pointer,
    Button(TouchButton),
    Stick(TouchStick),
}

/// What a finger can hold down.
#[derive(Clone, Copy, PartialEq)]
enum Control {
    Button(TouchButton),
    Move(Direction),
    Fire,
}

struct Finger {
    id: u32,
    target: Target,
    /// A stick's centre, which a thumb that goes past the rim drags along.
    origin: Vec2,
    position: Vec2,
}

#[derive(Default)]
pub struct TouchControls {
    pub layout: TouchLayout,
    pub mode: TouchMode,
    /// Whether the screen has been touched since another device was used.
    pub is_in_use: bool,
    fingers: Vec<Finger>,
    held: Vec<Control>,
    /// Since the last frame, so that a quick tap is not lost.
    pressed: Vec<Control>,
    sticks: Sticks,
}

impl TouchControls {
    /// Takes the touches out of the events, and returns what the rest of the client gets.
    pub fn handle(&mut self, event: InputEvent) -> Vec<InputEvent> {
        match event {
            InputEvent::Touch { finger, phase, position } => {
                self.is_in_use = true;
                let events = self.move_finger(finger, phase, position);
                self.update_held();
                return events;
            }
            // An on-screen keyboard sends keys too, but not during play.
            InputEvent::KeyDown(_) if self.mode == TouchMode::All => self.is_in_use = false,
            InputEvent::ButtonDown(_) | InputEvent::Pad(PadEvent::Button(..)) => self.is_in_use = false,
            InputEvent::Focus(false) => (self.fingers, self.held) = Default::default(),
            _ => {}
        }
        vec![event]
    }

    /// Call once a frame.
    pub fn add_to(&mut self, intent: &mut Intent) {
        let pressed = std::mem::take(&mut self.pressed);
        if self.is_in_use {
            intent.stick_aim = Some(self.sticks.aim());
        }
        if !self.is_in_use || !matches!(self.mode, TouchMode::All | TouchMode::TopButtons) {
            return;
        }
        let state =
            |control| Button { held: self.held.contains(&control), pressed: pressed.contains(&control) };
        let [left, right, up, down] = Direction::ALL.map(|it| state(Control::Move(it)));
        let [_, chat, scores, emote, jump, grab, weapon, hook, sword] =
            TouchButton::ALL.map(|it| state(Control::Button(it)));
        intent.run = Axis::from_keys(left.is_active(), right.is_active());
        intent.jump = Button { held: up.held || jump.held, pressed: up.pressed || jump.pressed };
        (intent.drop, intent.fire, intent.grab, intent.next_weapon) =
            (down, state(Control::Fire), grab, weapon);
        (intent.hook, intent.sword) = (hook, sword);
        (intent.show_scores, intent.show_emote_wheel) = (scores.is_active(), emote.is_active());
        intent.open_chat = chat
            .pressed
            .then_some(ChatOpening { key: InputCode::Mouse(MouseButton::Left), team_only: false });
        intent.command = weapon.pressed.then_some(SpectatorCommand::NextPlayer);
        intent.camera_move = self.stick(TouchStick::Move).map_or(Vec2::ZERO, |(_, push)| push);
        self.sticks.note_run(intent.run.value());
    }

    pub fn buttons(&self) -> &'static [TouchButton] {
        match self.mode {
            TouchMode::None => &[],
            TouchMode::MenuButton => &[TouchButton::Menu],
            TouchMode::TopButtons => &[TouchButton::Menu, TouchButton::Chat, TouchButton::Scores],
            TouchMode::All => &TouchButton::ALL,
        }
    }

    pub fn is_held(&self, button: TouchButton) -> bool {
        self.held.contains(&Control::Button(button))
    }

    /// Its centre and how it is pushed, up to a length of 1, while a thumb is on it.
    pub fn stick(&self, stick: TouchStick) -> Option<(Vec2, Vec2)> {
        let finger = self.fingers.iter().rfind(|it| it.target == Target::Stick(stick))?;
        Some((finger.origin, (finger.position - finger.origin) / self.layout.unit()))
    }

    fn move_finger(&mut self, id: u32, phase: TouchPhase, position: Vec2) -> Vec<InputEvent> {
        if phase == TouchPhase::Start {
            self.fingers.retain(|it| it.id != id);
            self.fingers.push(Finger { id, target: self.target_at(position), origin: position, position });
        }
        let Some(finger) = self.fingers.iter_mut().find(|it| it.id == id) else { return Vec::new() };
        finger.origin = position - (position - finger.origin).clamp_length_max(self.layout.unit());
        finger.position = position;
        let (target, moved) = (finger.target, InputEvent::PointerMoved(position));
        self.fingers.retain(|it| it.id != id || phase != TouchPhase::End);
        match (target, phase) {
            (Target::Pointer, TouchPhase::Start) => vec![moved, InputEvent::ButtonDown(MouseButton::Left)],
            (Target::Pointer, TouchPhase::Move) => vec![moved],
            (Target::Pointer, TouchPhase::End) => vec![InputEvent::ButtonUp(MouseButton::Left)],
            // As Esc, it also closes the chat and goes back in the menu.
            (Target::Button(TouchButton::Menu), TouchPhase::Start) => {
                let (physical, modifiers) = (KeyCode::Escape, egui::Modifiers::NONE);
                let press = KeyPress { physical, logical: egui_key(physical), modifiers, is_repeat: false };
                vec![InputEvent::KeyDown(press), InputEvent::KeyUp(physical)]
            }
            _ => Vec::new(),
        }
    }

    fn target_at(&self, point: Vec2) -> Target {
        match self.buttons().iter().find(|&&it| self.layout.is_on(it, point)) {
            Some(&button) => Target::Button(button),
            None if self.mode == TouchMode::All => Target::Stick(self.layout.stick_at(point)),
            None => Target::Pointer,
        }
    }

    fn update_held(&mut self) {
        let [moving, aiming] =
            [TouchStick::Move, TouchStick::Aim].map(|it| self.stick(it).unwrap_or_default().1);
        self.sticks.move_right(aiming);
        let is_touched = |button| self.fingers.iter().any(|it| it.target == Target::Button(button));
        let is_pushed = |way| is_pushed(moving, way, self.held.contains(&Control::Move(way)));
        let held: Vec<_> = (TouchButton::ALL.into_iter().filter(|&it| is_touched(it)).map(Control::Button))
            .chain(Direction::ALL.into_iter().filter(|&it| is_pushed(it)).map(Control::Move))
            .chain((aiming.length() >= FIRE_THRESHOLD).then_some(Control::Fire))
            .collect();
        self.pressed.extend(held.iter().filter(|it| !self.held.contains(it)));
        self.held = held;
    }
}

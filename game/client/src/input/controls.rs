//! What is held and what was pressed. Needs no window.

use super::watching::{self, Command, FLIGHT};
use super::{Action, Bindings, Switch};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::{Input, WeaponKind};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

/// Presses of one switch that wait for a frame each. More are mashing during a freeze.
const MAX_WAITING_PRESSES: usize = 4;

/// What the player asks of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    pub run: Axis,
    pub jump: Button,
    pub drop: Button,
    pub fire: Button,
    pub grab: Button,
    pub select: [Button; WeaponKind::ALL.len()],
    pub next_weapon: Button,
    pub previous_weapon: Button,
    /// In physical pixels.
    pub cursor: Vec2,
    pub show_scores: bool,
    pub toggle_menu: bool,
    pub open_chat: Option<ChatOpening>,
    pub toggle_net_graph: bool,
    pub toggle_shot_trace: bool,
    /// The way that a watcher's camera is flown, each axis from -1 to 1.
    pub flight: Vec2,
    /// The same, without the keys that a replay borrows.
    pub flight_in_replay: Vec2,
    pub command: Option<Command>,
    /// In the sandbox.
    pub choose_client: Option<usize>,
    /// The first thing that went down since the last frame, bound or not.
    pub pressed: Option<Switch>,
}

#[derive(Clone, Copy, Debug)]
pub struct ChatOpening {
    pub key: Switch,
    pub team_only: bool,
}

impl Intent {
    /// For when the mouse is over a control, whose clicks are not meant for the world.
    pub fn drop_clicks(&mut self) {
        if matches!(self.pressed, Some(Switch::Mouse(_))) {
            self.command.take_if(|it| matches!(it, Command::NextPlayer | Command::PreviousPlayer));
        }
        self.fire = Button::default();
    }

    /// The input for the rules, given the world point under the cursor.
    pub fn aimed_at(self, aim: Vec2) -> Input {
        let Self { run, jump, drop, fire, grab, select, next_weapon, previous_weapon, .. } = self;
        Input { run, jump, drop, fire, grab, select, next_weapon, previous_weapon, aim, reach_for: None }
    }
}

pub struct Controls {
    held: Vec<Switch>,
    presses: Vec<Switch>,
    /// Presses that may be a watcher's commands, which wait for a frame each.
    commands: Vec<Switch>,
    first_press: Option<Switch>,
    /// On X11 a key's character comes just before the key.
    last_character: Option<char>,
    cursor: Vec2,
}

impl Controls {
    pub fn new(cursor: Vec2) -> Self {
        Self {
            held: Vec::new(),
            presses: Vec::new(),
            commands: Vec::new(),
            first_press: None,
            last_character: None,
            cursor,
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
            select: Action::WEAPONS.map(&mut take),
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

    fn press(&mut self, switch: Switch) {
        if self.hold(switch) {
            self.tap(switch);
        } else if watching::repeats(switch) && self.commands.is_empty() {
            self.commands.push(switch);
        }
    }

    /// For what has no release to wait for.
    fn tap(&mut self, switch: Switch) {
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
}

impl EventHandler for Controls {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    // `repeat` is not to be trusted: on X11 it stays set for a key that was released in another window.
    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, _repeat: bool) {
        // On X11, miniquad has no code for the keys that AZERTY has in the places of 1, 2 and 3.
        match (key, self.last_character.take()) {
            (KeyCode::Unknown, Some('&' | '1')) => self.tap(Switch::Key(KeyCode::Key1)),
            (KeyCode::Unknown, Some('é' | 'É' | '2')) => self.tap(Switch::Key(KeyCode::Key2)),
            (KeyCode::Unknown, Some('"' | '3')) => self.tap(Switch::Key(KeyCode::Key3)),
            _ => self.press(Switch::Key(key)),
        }
    }

    fn char_event(&mut self, character: char, _: KeyMods, _repeat: bool) {
        self.last_character = Some(character);
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.release(Switch::Key(key));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.cursor = Vec2::new(x, y);
    }

    // Platforms measure a notch differently, so only the direction counts.
    fn mouse_wheel_event(&mut self, _: f32, turn: f32) {
        if turn != 0.0 {
            self.tap(if turn > 0.0 { Switch::WheelUp } else { Switch::WheelDown });
        }
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.press(Switch::Mouse(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.release(Switch::Mouse(button));
    }

    /// Every desktop platform sends this on losing focus, after which releases go to another window.
    fn window_minimized_event(&mut self) {
        self.held.clear();
    }
}

//! What is held and what was pressed. Needs no window.

use super::bindings::{Action, Switch};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::Input;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

/// Presses of one action that wait for a frame each. More are mashing during a freeze.
const MAX_WAITING_PRESSES: usize = 4;

/// What the player asks of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    pub run: Axis,
    pub jump: Button,
    pub drop: Button,
    pub fire: Button,
    /// In physical pixels.
    pub cursor: Vec2,
    pub show_scores: bool,
    pub toggle_menu: bool,
    pub open_chat: bool,
    pub toggle_net_graph: bool,
    pub toggle_shot_trace: bool,
    pub choose_client: Option<usize>,
}

impl Intent {
    /// The input for the rules, given the world point under the cursor.
    pub fn aimed_at(self, aim: Vec2) -> Input {
        Input { run: self.run, jump: self.jump, drop: self.drop, fire: self.fire, aim, ..Input::default() }
    }
}

pub struct Controls {
    held: Vec<Switch>,
    presses: Vec<Action>,
    cursor: Vec2,
}

impl Controls {
    pub fn new(cursor: Vec2) -> Self {
        Self { held: Vec::new(), presses: Vec::new(), cursor }
    }

    /// Takes at most one press of each action, and keeps the others for the next frames.
    pub fn sample(&mut self) -> Intent {
        Intent {
            run: Axis::from_keys(self.take(Action::Left).is_active(), self.take(Action::Right).is_active()),
            jump: self.take(Action::Jump),
            drop: self.take(Action::Drop),
            fire: self.take(Action::Fire),
            cursor: self.cursor,
            show_scores: self.take(Action::Scores).is_active(),
            toggle_menu: self.take(Action::Menu).pressed,
            open_chat: self.take(Action::Chat).pressed,
            toggle_net_graph: self.take(Action::NetGraph).pressed,
            toggle_shot_trace: self.take(Action::ShotTrace).pressed,
            choose_client: (0..2).find(|&client| self.take(Action::Client(client)).pressed),
        }
    }

    /// Drops the presses that still wait for a frame.
    pub fn forget_presses(&mut self) {
        self.presses.clear();
    }

    fn take(&mut self, action: Action) -> Button {
        let press = self.presses.iter().position(|&pressed| pressed == action);
        Button {
            held: self.held.iter().any(|switch| switch.action() == Some(action)),
            pressed: press.map(|at| self.presses.remove(at)).is_some(),
        }
    }

    fn press(&mut self, switch: Switch) {
        let Some(action) = switch.action().filter(|_| !self.held.contains(&switch)) else { return };
        self.held.push(switch);
        if self.presses.iter().filter(|&&pressed| pressed == action).count() < MAX_WAITING_PRESSES {
            self.presses.push(action);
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
        self.press(Switch::Key(key));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.release(Switch::Key(key));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.cursor = Vec2::new(x, y);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn down(controls: &mut Controls, key: KeyCode) {
        controls.key_down_event(key, KeyMods::default(), false);
    }

    fn tap(controls: &mut Controls, key: KeyCode) {
        down(controls, key);
        controls.key_up_event(key, KeyMods::default());
    }

    fn jumps_in_ten_frames(controls: &mut Controls) -> usize {
        (0..10).filter(|_| controls.sample().jump.pressed).count()
    }

    #[test]
    fn a_tap_within_one_frame_is_pressed_once_and_never_held() {
        let mut controls = Controls::new(Vec2::ZERO);
        tap(&mut controls, KeyCode::Space);
        assert_eq!(controls.sample().jump, Button { held: false, pressed: true });
        assert_eq!(controls.sample().jump, Button::default());
    }

    #[test]
    fn two_taps_within_one_slow_frame_are_two_jumps() {
        let mut controls = Controls::new(Vec2::ZERO);
        tap(&mut controls, KeyCode::Space);
        tap(&mut controls, KeyCode::Space);
        assert_eq!(jumps_in_ten_frames(&mut controls), 2);
    }

    #[test]
    fn a_key_that_repeats_is_one_press() {
        let mut controls = Controls::new(Vec2::ZERO);
        down(&mut controls, KeyCode::Space);
        controls.key_down_event(KeyCode::Space, KeyMods::default(), true);
        assert_eq!(jumps_in_ten_frames(&mut controls), 1);
        assert!(controls.sample().jump.held);
    }

    #[test]
    fn letting_go_of_one_of_two_keys_for_an_action_keeps_it_held() {
        let mut controls = Controls::new(Vec2::ZERO);
        down(&mut controls, KeyCode::D);
        tap(&mut controls, KeyCode::Right);
        assert!((0..5).all(|_| controls.sample().run.value() == 1.0));
    }

    #[test]
    fn leaving_the_window_stops_the_character() {
        let mut controls = Controls::new(Vec2::ZERO);
        down(&mut controls, KeyCode::D);
        controls.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
        assert_eq!(controls.sample().run.value(), 1.0);
        controls.window_minimized_event();
        let intent = controls.sample();
        assert_eq!((intent.run.value(), intent.fire), (0.0, Button::default()));
    }

    #[test]
    fn the_first_press_after_coming_back_counts_though_x11_calls_it_a_repeat() {
        let mut controls = Controls::new(Vec2::ZERO);
        down(&mut controls, KeyCode::Space);
        controls.sample();
        controls.window_minimized_event();
        controls.key_down_event(KeyCode::Space, KeyMods::default(), true);
        assert_eq!(jumps_in_ten_frames(&mut controls), 1);
    }

    #[test]
    fn azerty_plays_with_the_keys_in_the_wasd_positions() {
        let mut controls = Controls::new(Vec2::ZERO);
        [KeyCode::Z, KeyCode::Q, KeyCode::S].into_iter().for_each(|key| down(&mut controls, key));
        let intent = controls.sample();
        assert!(intent.jump.pressed && intent.drop.held && intent.run.value() == -1.0);
    }
}

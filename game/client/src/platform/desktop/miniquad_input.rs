//! The keyboard and the mouse on Windows and macOS, where miniquad's key codes are physical keys.

use crate::platform::devices::{InputEvent, KeyCode, KeyPress, KeyboardLayout, MouseButton, WindowInput};
use cinderkeep_engine::Vec2;
use macroquad::input::utils;
use macroquad::miniquad::{self, EventHandler, KeyMods};
use std::time::{Duration, Instant};

/// What miniquad reports for a notch on Windows, and the pixels of a swipe that count as one on macOS.
const NOTCH: f32 = if cfg!(target_os = "macos") { 60.0 } else { 120.0 };
/// On macOS a slow notch is as small as a swipe's step, so a step after this long a pause is a whole notch.
const SWIPE_PAUSE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, PartialEq)]
enum System {
    Windows,
    MacOs,
    /// A fallback, for an X server that lacks an extension that `x11` needs.
    X11,
}

pub(super) struct MiniquadInput {
    subscriber: usize,
    translator: EventTranslator,
}

impl MiniquadInput {
    pub fn new() -> Self {
        #[cfg(windows)]
        super::windows::refuse_dropped_files();
        let system = match std::env::consts::OS {
            "windows" => System::Windows,
            "macos" => System::MacOs,
            _ => System::X11,
        };
        Self { subscriber: utils::register_input_subscriber(), translator: EventTranslator::new(system) }
    }
}

impl WindowInput for MiniquadInput {
    fn poll(&mut self, events: &mut Vec<InputEvent>) {
        utils::repeat_all_miniquad_input(&mut self.translator, self.subscriber);
        #[cfg(windows)]
        {
            self.translator.release_buttons_unless(super::windows::is_button_down);
            self.translator.set_layout(super::windows::layout());
        }
        events.append(&mut self.translator.events);
    }

    fn confine_pointer(&mut self, is_confined: bool) {
        if self.translator.system != System::MacOs {
            // macroquad releases the grab in every frame, just before this call.
            is_confined.then(|| miniquad::window::set_cursor_grab(true));
        } else if is_confined != self.translator.relative.is_some() {
            macroquad::input::set_cursor_grab(is_confined);
            let (reported, scale) = (self.translator.reported, miniquad::window::dpi_scale());
            self.translator.relative = is_confined.then_some(RelativePointer { at: reported, scale });
        }
        self.translator.window = crate::platform::window::size();
    }
}

/// macOS cannot confine the pointer, only freeze it and report relative movement, which macroquad sums without limit.
struct RelativePointer {
    at: Vec2,
    /// Pixels per point. Movements are reported in points.
    scale: f32,
}

/// Translates miniquad's events to ours. Needs no window.
struct EventTranslator {
    system: System,
    events: Vec<InputEvent>,
    layout: KeyboardLayout,
    /// The key just pressed with no modifier. The next character typed is its letter in the layout.
    plain_key: Option<KeyCode>,
    held_buttons: Vec<MouseButton>,
    /// The last position that macroquad gave.
    reported: Vec2,
    relative: Option<RelativePointer>,
    window: Vec2,
    /// The scroll accumulated toward the next notch, and the time of the last step.
    wheel: (f32, Option<Instant>),
}

impl EventTranslator {
    fn new(system: System) -> Self {
        let (events, layout, plain_key, held_buttons, reported, relative, window, wheel) = Default::default();
        Self { system, events, layout, plain_key, held_buttons, reported, relative, window, wheel }
    }

    /// Windows does not report a release that happens outside the window.
    fn release_buttons_unless(&mut self, is_down: impl Fn(MouseButton) -> bool) {
        let released = self.held_buttons.extract_if(.., |button| !is_down(*button));
        self.events.extend(released.map(InputEvent::ButtonUp));
    }

    /// On macOS miniquad reports a moved window as having lost the focus, and never as having it back.
    fn note_focus(&mut self) {
        self.events.extend((self.system == System::MacOs).then_some(InputEvent::Focus(true)));
    }

    #[cfg(windows)]
    fn set_layout(&mut self, layout: KeyboardLayout) {
        if layout != self.layout {
            self.events.push(InputEvent::Layout(layout.clone()));
            self.layout = layout;
        }
    }

    /// Sums a touchpad's many small steps into notches.
    fn turn_wheel(&mut self, turn: f32, now: Instant) {
        let (so_far, last_turn) = self.wheel;
        let is_notch = match self.system {
            System::Windows => false,
            System::MacOs => last_turn.is_none_or(|at| now > at + SWIPE_PAUSE),
            System::X11 => true,
        };
        let sum = if so_far * turn < 0.0 { turn } else { so_far + turn };
        let is_due = is_notch || sum.abs() >= NOTCH;
        self.events.extend(is_due.then_some(InputEvent::Wheel { is_up: turn > 0.0 }));
        self.wheel = (if is_due { 0.0 } else { sum }, Some(now));
    }
}

impl EventHandler for EventTranslator {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, physical: KeyCode, keys: KeyMods, is_repeat: bool) {
        let (KeyMods { shift, ctrl, alt, logo }, is_mac) = (keys, self.system == System::MacOs);
        let modifiers = egui::Modifiers {
            alt,
            ctrl,
            shift,
            mac_cmd: logo && is_mac,
            command: if is_mac { logo } else { ctrl },
        };
        self.note_focus();
        self.plain_key = (is_mac && keys == KeyMods::default()).then_some(physical);
        self.events.push(InputEvent::KeyDown(KeyPress {
            physical,
            logical: self.layout.logical_key(physical),
            modifiers,
            is_repeat,
        }));
    }

    fn char_event(&mut self, character: char, keys: KeyMods, _: bool) {
        // Windows reports AltGr as Ctrl and Alt. macOS gives its function keys characters for private use.
        let is_shortcut = keys.logo || keys.ctrl && !(keys.alt && self.system == System::Windows);
        if is_shortcut || character.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&character) {
            return;
        }
        self.events.push(InputEvent::Text(character.into()));
        if self.plain_key.take().is_some_and(|physical| self.layout.set(physical, character)) {
            self.events.push(InputEvent::Layout(self.layout.clone()));
        }
    }

    fn key_up_event(&mut self, physical: KeyCode, _: KeyMods) {
        self.events.push(InputEvent::KeyUp(physical));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let before = std::mem::replace(&mut self.reported, Vec2::new(x, y));
        self.events.push(InputEvent::PointerMoved(match &mut self.relative {
            Some(RelativePointer { at, scale }) => {
                *at = (*at + (self.reported - before) * *scale).clamp(Vec2::ZERO, self.window - 1.0);
                *at
            }
            None => self.reported,
        }));
    }

    fn mouse_wheel_event(&mut self, _: f32, turn: f32) {
        if turn != 0.0 {
            self.turn_wheel(turn, Instant::now());
        }
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if self.relative.is_none() {
            self.mouse_motion_event(x, y);
        }
        self.note_focus();
        self.held_buttons.push(button);
        self.events.push(InputEvent::ButtonDown(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.release_buttons_unless(|held| held != button);
    }

    /// Every system sends this on losing the focus.
    fn window_minimized_event(&mut self) {
        self.release_buttons_unless(|_| false);
        self.events.push(InputEvent::Focus(false));
    }

    fn window_restored_event(&mut self) {
        self.events.push(InputEvent::Focus(true));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notches(system: System, steps: impl IntoIterator<Item = (u64, f32)>) -> usize {
        let (mut translator, start) = (EventTranslator::new(system), Instant::now());
        steps
            .into_iter()
            .for_each(|(ms, turn)| translator.turn_wheel(turn, start + Duration::from_millis(ms)));
        translator.events.len()
    }

    #[test]
    fn small_turns_of_a_touchpad_add_up_to_notches() {
        let steps = |count: u64| (0..count).map(|step| (8 * step, -NOTCH / 12.0));
        assert_eq!([notches(System::Windows, steps(25)), notches(System::MacOs, steps(25))], [2, 3]);
        assert_eq!(notches(System::Windows, [(0, 0.9 * NOTCH), (8, -NOTCH)]), 1);
    }

    #[test]
    fn each_slow_notch_of_a_wheel_counts_on_macos_however_small() {
        assert_eq!(notches(System::MacOs, [(0, 1.0), (200, 1.0), (400, -1.0)]), 3);
    }

    #[test]
    fn a_button_that_was_released_outside_the_window_is_not_held() {
        let mut translator = EventTranslator::new(System::Windows);
        translator.mouse_button_down_event(MouseButton::Left, 1.0, 1.0);
        translator.events.clear();
        translator.release_buttons_unless(|_| true);
        assert_eq!(translator.events, []);
        (0..2).for_each(|_| translator.release_buttons_unless(|_| false));
        assert_eq!(translator.events, [InputEvent::ButtonUp(MouseButton::Left)]);
    }

    #[test]
    fn a_shortcut_types_nothing_and_alt_gr_on_windows_types_its_character() {
        let mut translator = EventTranslator::new(System::Windows);
        for (character, alt) in [('v', false), ('@', true)] {
            translator.char_event(character, KeyMods { ctrl: true, alt, ..KeyMods::default() }, false);
        }
        assert_eq!(translator.events, [InputEvent::Text("@".into())]);
    }

    #[test]
    fn on_macos_a_key_is_known_by_its_letter_once_it_has_typed() {
        let mut translator = EventTranslator::new(System::MacOs);
        translator.key_down_event(KeyCode::A, KeyMods::default(), false);
        translator.char_event('q', KeyMods::default(), false);
        assert_eq!(
            translator.events.pop(),
            Some(InputEvent::Layout([(KeyCode::A, 'q')].into_iter().collect()))
        );
    }

    #[test]
    fn on_macos_a_moved_window_has_the_focus_again_at_the_next_click() {
        let mut translator = EventTranslator::new(System::MacOs);
        translator.window_minimized_event();
        translator.mouse_button_down_event(MouseButton::Left, 1.0, 1.0);
        assert_eq!(
            translator.events.iter().rfind(|it| matches!(it, InputEvent::Focus(_))),
            Some(&InputEvent::Focus(true))
        );
    }

    #[test]
    fn a_relative_pointer_stops_at_the_edge_and_leaves_it_at_once() {
        let mut translator =
            EventTranslator { window: Vec2::splat(100.0), ..EventTranslator::new(System::MacOs) };
        translator.relative = Some(RelativePointer { at: Vec2::ZERO, scale: 2.0 });
        [500.0, 490.0].into_iter().for_each(|x| translator.mouse_motion_event(x, 0.0));
        assert_eq!(translator.events, [99.0, 79.0].map(|x| InputEvent::PointerMoved(Vec2::new(x, 0.0))));
    }
}

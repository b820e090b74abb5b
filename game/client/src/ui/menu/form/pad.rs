//! Operates menus with a gamepad, by translating its buttons to keys. Text is typed on an on-screen keyboard.

use super::key_queue::key_event;
use super::screen_keyboard::ScreenKeyboard;
use super::shapes;
use crate::input::{Controls, Direction, InputCode, InputDevice, Labels};
use crate::platform::devices::PadButton;
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{DIM, PANEL};
use egui::{Align2, Event, Id, Key, LayerId, Order};
use std::time::Duration;

/// A held direction repeats, as a key does.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(90);

#[derive(Default)]
pub struct PadNavigation {
    /// Each press, and whether it is a repeat.
    presses: Vec<(InputCode, bool)>,
    /// The last direction, and the time until it repeats.
    repeating: Option<(InputCode, Duration)>,
    keyboard: Option<ScreenKeyboard>,
}

impl PadNavigation {
    /// Call once a frame, with the buttons that were pressed while a menu or the chat was open.
    pub fn update(&mut self, pressed: &[InputCode], controls: &Controls, elapsed: Duration) {
        self.repeating.take_if(|(code, _)| !controls.is_held(*code));
        if let Some((code, wait)) = &mut self.repeating {
            *wait = wait.saturating_sub(elapsed);
            if wait.is_zero() {
                *wait = REPEAT_INTERVAL;
                self.presses.push((*code, true));
            }
        }
        for &code in pressed.iter().filter(|it| it.device() == InputDevice::Pad) {
            self.presses.push((code, false));
            self.repeating = direction_of(code).map(|_| (code, REPEAT_DELAY));
        }
    }

    /// Call before the page is shown, which then gets the presses as keys.
    pub fn type_into(&mut self, context: &egui::Context, labels: &Labels) {
        let is_in_text = context.memory(|memory| memory.focused().is_some());
        self.keyboard.take_if(|_| !is_in_text || labels.device != InputDevice::Pad);
        let events: Vec<_> = std::mem::take(&mut self.presses)
            .into_iter()
            .filter_map(|it| self.translate(it, is_in_text))
            .collect();
        context.input_mut(|input| input.events.extend(events));
    }

    /// Call after the page is shown.
    pub fn draw(&self, context: &egui::Context, labels: &Labels) {
        if labels.device != InputDevice::Pad {
            return;
        }
        let (screen, field) = (context.screen_rect(), context.memory(|memory| memory.focused()));
        let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("pad")));
        let name = |button| labels.of(InputCode::Pad(button));
        let (confirm, back) = (labels.confirm(), labels.back());
        let hint = match (&self.keyboard, field) {
            (Some(_), _) => format!(
                "{confirm}: type · {}: erase · {}: shift · {back}: close",
                name(PadButton::West),
                name(PadButton::North)
            ),
            (None, Some(_)) => format!("{confirm}: type · {back}: back"),
            (None, None) => format!("{confirm}: select · {back}: back"),
        };
        let strip = screen.with_min_y(screen.bottom() - BODY - 2.0 * DOT);
        painter.rect_filled(strip, 0, PANEL);
        shapes::line(&painter, strip, Align2::CENTER_CENTER, &hint, DIM);
        if let Some(keyboard) = &self.keyboard {
            let field = field.and_then(|id| context.read_response(id)).map(|it| it.rect);
            keyboard.draw(&painter, screen.with_max_y(strip.top()), field);
        }
    }

    fn translate(&mut self, (code, repeat): (InputCode, bool), is_in_text: bool) -> Option<Event> {
        let key = match (&mut self.keyboard, direction_of(code), code) {
            (Some(keyboard), Some(direction), _) => {
                keyboard.step(direction);
                return None;
            }
            (Some(keyboard), _, InputCode::Pad(PadButton::South)) => {
                let event = keyboard.press();
                self.keyboard.take_if(|_| event == Some(key_event(Key::Enter, false)));
                return event;
            }
            (Some(keyboard), _, InputCode::Pad(PadButton::North)) => {
                keyboard.is_shifted ^= true;
                return None;
            }
            (Some(_), _, InputCode::Pad(PadButton::East)) => return self.keyboard.take().and(None),
            (None, _, InputCode::Pad(PadButton::South)) if is_in_text => {
                self.keyboard = Some(ScreenKeyboard::default());
                return None;
            }
            (None, _, InputCode::Pad(PadButton::North)) => return Some(Event::Copy),
            (_, Some(Direction::Left), _) => Key::ArrowLeft,
            (_, Some(Direction::Right), _) => Key::ArrowRight,
            (_, Some(Direction::Up), _) => Key::ArrowUp,
            (_, Some(Direction::Down), _) => Key::ArrowDown,
            (_, _, InputCode::Pad(PadButton::South)) => Key::Enter,
            (_, _, InputCode::Pad(PadButton::East | PadButton::Start)) => Key::Escape,
            (_, _, InputCode::Pad(PadButton::West)) => Key::Backspace,
            (_, _, InputCode::Pad(PadButton::RightBumper)) => Key::Tab,
            _ => return None,
        };
        Some(key_event(key, repeat))
    }
}

fn direction_of(code: InputCode) -> Option<Direction> {
    Some(match code {
        InputCode::Stick(direction) => direction,
        InputCode::Pad(PadButton::Left) => Direction::Left,
        InputCode::Pad(PadButton::Right) => Direction::Right,
        InputCode::Pad(PadButton::Up) => Direction::Up,
        InputCode::Pad(PadButton::Down) => Direction::Down,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::devices::{self, PadEvent};
    use PadButton::*;

    fn translated(buttons: &[PadButton], is_in_text: bool) -> Vec<Event> {
        let mut pad = PadNavigation::default();
        buttons.iter().filter_map(|it| pad.translate((InputCode::Pad(*it), false), is_in_text)).collect()
    }

    #[test]
    fn a_pads_buttons_are_translated_to_menu_keys() {
        let keys = [Key::ArrowDown, Key::Enter, Key::Backspace, Key::Escape, Key::Escape];
        assert_eq!(translated(&[Down, South, West, East, Start], false), keys.map(|it| key_event(it, false)));
    }

    #[test]
    fn in_a_text_field_it_types_on_the_screen_until_that_is_closed() {
        let text = |text: &str| Event::Text(text.into());
        assert_eq!(
            translated(&[South, South, Down, North, South, West, East, Down], true),
            [text("1"), text("Q"), key_event(Key::Backspace, false), key_event(Key::ArrowDown, false)]
        );
        assert_eq!(
            translated(&[South, Up, Left, South, East], true),
            [Key::Enter, Key::Escape].map(|it| key_event(it, false))
        );
    }

    #[test]
    fn a_held_direction_repeats_after_a_pause_and_stops_when_let_go() {
        let (mut pad, mut controls) = (PadNavigation::default(), Controls::new(Default::default()));
        let mut presses_in = |event: Option<bool>, frames| {
            let event = event.map(|is_down| devices::InputEvent::Pad(PadEvent::Button(Down, is_down)));
            pad.update(&event.map_or(Vec::new(), |it| controls.handle(&it)), &controls, Duration::ZERO);
            (0..frames).for_each(|_| pad.update(&[], &controls, Duration::from_millis(10)));
            std::mem::take(&mut pad.presses).len()
        };
        assert_eq!(
            [presses_in(Some(true), 39), presses_in(None, 19), presses_in(Some(false), 100)],
            [1, 3, 0]
        );
    }
}

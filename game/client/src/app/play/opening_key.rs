//! Keeps the key that opens the chat or the menu from being typed into it.

use crate::input::InputCode;
use crate::platform::devices::egui_key;
use egui::{Event, Key};

/// Drops a frame's typing up to the press of `opener`, with that press and its letter.
pub fn drop_typing_through(opener: InputCode, events: &mut Vec<Event>) {
    let physical = if let InputCode::Key(physical) = opener { egui_key(physical) } else { None };
    let is_opener = |event: &Event| matches!(event, Event::Key { physical_key, .. } if physical.is_some() && *physical_key == physical);
    let types = !matches!(physical, Some(Key::Enter | Key::Escape | Key::Tab));
    let end = events.iter().position(is_opener).map_or(events.len(), |at| {
        at + 1 + usize::from(types && matches!(events.get(at + 1), Some(Event::Text(_))))
    });
    events.drain(..end);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::devices::{KeyCode, MouseButton};

    #[test]
    fn only_what_is_typed_after_the_opening_key_is_left() {
        let text = |text: &str| Event::Text(text.into());
        let press = |key| Event::Key {
            key,
            physical_key: Some(key),
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let [enter, t, escape] = [KeyCode::Enter, KeyCode::T, KeyCode::Escape].map(InputCode::Key);
        for (opener, mut events, left) in [
            (enter, vec![text("d"), press(Key::Enter), text("h")], vec![text("h")]),
            (t, vec![press(Key::T), text("t"), press(Key::T), text("t")], vec![press(Key::T), text("t")]),
            (t, vec![press(Key::T), text("е"), press(Key::Enter)], vec![press(Key::Enter)]),
            (escape, vec![press(Key::Escape), press(Key::ArrowDown)], vec![press(Key::ArrowDown)]),
            (InputCode::Mouse(MouseButton::Middle), vec![text("/")], vec![]),
        ] {
            drop_typing_through(opener, &mut events);
            assert_eq!(events, left);
        }
    }
}

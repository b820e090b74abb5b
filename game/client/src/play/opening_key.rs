//! The key that opens the chat or the menu is not typed into it.

use egui::{Event, Key};

/// Drops a frame's typing up to and with the press of the key called `name`.
pub fn drop_typing_through(name: &str, events: &mut Vec<Event>) {
    let key = Key::from_name(name);
    let press = events
        .iter()
        .position(|event| matches!(event, Event::Key { key: it, pressed: true, .. } if Some(*it) == key));
    // A key's letter comes just before its press on X11, and just after it elsewhere.
    let letter = if key == Some(Key::Space) { " " } else { name };
    let is_letter_at =
        |at: usize| matches!(events.get(at), Some(Event::Text(text)) if text.eq_ignore_ascii_case(letter));
    let end = press.map_or(events.len(), |at| {
        at + 1 + usize::from(is_letter_at(at + 1) && !is_letter_at(at.wrapping_sub(1)))
    });
    events.drain(..end);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_typed_after_the_opening_key_is_left() {
        let text = |text: &str| Event::Text(text.into());
        let press = |key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        for (opener, mut events, left) in [
            ("Enter", vec![text("d"), press(Key::Enter), text("h")], vec![text("h")]),
            ("T", vec![text("t"), press(Key::T), text("t"), press(Key::T)], vec![text("t"), press(Key::T)]),
            ("T", vec![press(Key::T), text("t"), press(Key::Enter)], vec![press(Key::Enter)]),
            ("Escape", vec![press(Key::Escape), press(Key::ArrowDown)], vec![press(Key::ArrowDown)]),
            ("/", vec![text("/")], vec![]),
        ] {
            drop_typing_through(opener, &mut events);
            assert_eq!(events, left);
        }
    }
}

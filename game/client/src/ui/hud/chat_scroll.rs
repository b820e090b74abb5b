//! Scrolls the chat's history while the chat box is open.

use egui::{Event, Key};

/// How many messages `key` scrolls back. `page` is the number in view.
fn step(key: Key, page: isize) -> Option<isize> {
    match key {
        Key::ArrowUp => Some(1),
        Key::ArrowDown => Some(-1),
        Key::PageUp => Some(page),
        Key::PageDown => Some(-page),
        _ => None,
    }
}

pub fn is_scroll_key(key: Key) -> bool {
    step(key, 1).is_some()
}

/// The number of newest messages that are hidden after `events`, at most `most`.
pub fn scrolled(hidden: usize, events: &[Event], page: usize, most: usize) -> usize {
    let steps = events.iter().filter_map(|event| match event {
        Event::Key { key, pressed: true, .. } => step(*key, page.max(1) as isize),
        // Only the direction, since the size of a notch differs by platform.
        Event::MouseWheel { delta, .. } if delta.y != 0.0 => Some(delta.y.signum() as isize),
        _ => None,
    });
    steps.fold(hidden.min(most), |hidden, step| hidden.saturating_add_signed(step).min(most))
}

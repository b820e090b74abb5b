//! Queues the keys for menus, so that each frame handles one in the order typed, however slow the frames are.

use egui::{Event, Key};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuKey {
    Up,
    Down,
    Left,
    Right,
    Enter,
    Space,
    Erase,
    Back,
}

impl MenuKey {
    fn of(event: &Event) -> Option<Self> {
        let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        Some(match key {
            Key::ArrowUp => Self::Up,
            Key::Tab if modifiers.shift => Self::Up,
            Key::ArrowDown | Key::Tab => Self::Down,
            Key::ArrowLeft => Self::Left,
            Key::ArrowRight => Self::Right,
            Key::Enter => Self::Enter,
            Key::Space => Self::Space,
            Key::Backspace | Key::Delete => Self::Erase,
            Key::Escape => Self::Back,
            _ => return None,
        })
    }

    fn edits_text(self) -> bool {
        matches!(self, Self::Left | Self::Right | Self::Space | Self::Erase)
    }
}

#[derive(Default)]
pub struct KeyQueue {
    waiting: VecDeque<Event>,
}

impl KeyQueue {
    /// Returns this frame's menu key, and leaves egui only the text typed before the next one.
    pub fn next(&mut self, context: &egui::Context, in_text: bool) -> Option<MenuKey> {
        context.input_mut(|input| self.take_command(&mut input.events, in_text))
    }

    /// Drops all that has been typed so far.
    pub fn forget(&mut self, context: &egui::Context) {
        self.waiting.clear();
        context.input_mut(|input| input.events.retain(|event| !is_typed(event)));
    }

    /// Keeps all that has been typed for later frames.
    pub fn collect(&mut self, context: &egui::Context) {
        context.input_mut(|input| self.queue(&mut input.events));
    }

    fn queue(&mut self, events: &mut Vec<Event>) {
        for event in events.extract_if(.., |event| is_typed(event)) {
            let repeats = match event {
                Event::Key { key, repeat: true, .. } => Some(key),
                _ => None,
            };
            // Drop repeats that would click through several pages, or would still be queued after the key's release.
            let is_behind = self.waiting.iter().any(|waiting| MenuKey::of(waiting).is_some());
            if repeats.is_none_or(|key| !is_behind && !matches!(key, Key::Enter | Key::Escape | Key::Space)) {
                self.waiting.push_back(event);
            }
        }
    }

    fn take_command(&mut self, events: &mut Vec<Event>, in_text: bool) -> Option<MenuKey> {
        self.queue(events);
        let command = |event: &Event| MenuKey::of(event).filter(|command| !(in_text && command.edits_text()));
        let typing = self.waiting.iter().take_while(|event| command(event).is_none()).count();
        events.extend(self.waiting.drain(..typing));
        if in_text && typing > 0 {
            return None;
        }
        command(&self.waiting.pop_front()?)
    }
}

fn is_typed(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Copy | Event::Cut)
}

pub fn key_event(key: Key, repeat: bool) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat, modifiers: egui::Modifiers::NONE }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_one_slow_frame_take_effect_in_the_order_typed() {
        let text = |text: &str| Event::Text(text.into());
        let mut events = vec![text("a"), key_event(Key::Tab, false), text("b"), key_event(Key::Enter, false)];
        let mut keyboard = KeyQueue::default();
        let frames =
            [(); 5].map(|()| (keyboard.take_command(&mut events, true), std::mem::take(&mut events)));
        let expected = [
            (None, vec![text("a")]),
            (Some(MenuKey::Down), vec![]),
            (None, vec![text("b")]),
            (Some(MenuKey::Enter), vec![]),
            (None, vec![]),
        ];
        assert_eq!(frames, expected);
    }

    #[test]
    fn an_arrow_held_through_a_freeze_does_not_pile_up() {
        let (mut keyboard, mut events) = (KeyQueue::default(), vec![key_event(Key::ArrowDown, true); 50]);
        assert_eq!([(); 2].map(|()| keyboard.take_command(&mut events, false)), [Some(MenuKey::Down), None]);
    }

    #[test]
    fn a_held_arrow_repeats_and_a_held_enter_does_not() {
        let held = |key| KeyQueue::default().take_command(&mut vec![key_event(key, true)], false);
        assert_eq!([held(Key::ArrowRight), held(Key::Enter)], [Some(MenuKey::Right), None]);
    }
}

//! Converts key presses to the events that egui's text fields take: text, editing keys, copy, cut and paste.

use super::{InputEvent, KeyPress, egui_key};
use crate::platform::Instant;
use egui::Key;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

/// What is typed after a paste waits this long for its text, so that an Enter does not overtake it.
const PASTE_TIMEOUT: Duration = Duration::from_secs(2);
/// More than any field holds.
const MAX_PASTED_CHARACTERS: usize = 4_096;

enum Typed {
    Ready(egui::Event),
    Paste,
}

#[derive(Default)]
pub(super) struct Typing {
    waiting: VecDeque<Typed>,
    /// The clipboard read for the paste at the front of the queue, and its deadline.
    pending_paste: Option<(Receiver<String>, Instant)>,
}

impl Typing {
    pub fn push(&mut self, event: &InputEvent) {
        match event {
            InputEvent::KeyDown(press) => self.waiting.extend(typed(press)),
            InputEvent::Text(text) => self.waiting.push_back(Typed::Ready(egui::Event::Text(text.clone()))),
            _ => {}
        }
    }

    /// Returns what was typed, up to a paste whose text has not arrived. `read_clipboard` starts reading that text.
    pub fn take(&mut self, now: Instant, read_clipboard: impl Fn() -> Receiver<String>) -> Vec<egui::Event> {
        let mut events = Vec::new();
        while let Some(next) = self.waiting.pop_front() {
            let Typed::Ready(event) = next else {
                let (text, deadline) =
                    self.pending_paste.take().unwrap_or_else(|| (read_clipboard(), now + PASTE_TIMEOUT));
                match text.try_recv() {
                    Ok(text) => events.push(egui::Event::Paste(one_line(&text))),
                    Err(TryRecvError::Empty) if now < deadline => {
                        self.pending_paste = Some((text, deadline));
                        self.waiting.push_front(Typed::Paste);
                        break;
                    }
                    Err(_) => {}
                }
                continue;
            };
            events.push(event);
        }
        events
    }
}

fn typed(press: &KeyPress) -> Option<Typed> {
    let (modifiers, physical_key) = (press.modifiers, egui_key(press.physical));
    // Windows reports AltGr as Ctrl and Alt.
    let is_shortcut = modifiers.command && !modifiers.alt;
    Some(Typed::Ready(match (press.logical.or(physical_key)?, is_shortcut, modifiers.shift) {
        // Ignore repeats: each would start a clipboard read, and typing would wait for them all.
        (Key::V, true, _) | (Key::Insert, false, true) => return (!press.is_repeat).then_some(Typed::Paste),
        (Key::C | Key::Insert, true, _) => egui::Event::Copy,
        (Key::X, true, _) | (Key::Delete, false, true) => egui::Event::Cut,
        (key, ..) => {
            let is_alt_gr = modifiers.ctrl && modifiers.alt;
            let modifiers = if is_alt_gr { egui::Modifiers::NONE } else { modifiers };
            egui::Event::Key { key, physical_key, pressed: true, repeat: press.is_repeat, modifiers }
        }
    }))
}

/// Every field has one line, and what is copied from a terminal or a chat often ends in a line break.
fn one_line(text: &str) -> String {
    let lines = text.trim_matches(['\r', '\n']).chars().filter(|it| *it != '\r');
    lines.take(MAX_PASTED_CHARACTERS).map(|it| if it.is_control() { ' ' } else { it }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::devices::KeyCode;
    use egui::Modifiers;
    use std::sync::mpsc;

    const CTRL: Modifiers = Modifiers { ctrl: true, ..Modifiers::COMMAND };

    fn holding(text: &str) -> Receiver<String> {
        let (sender, receiver) = mpsc::channel();
        sender.send(text.into()).unwrap();
        receiver
    }

    fn typed_by(key: KeyCode, modifiers: Modifiers) -> Vec<egui::Event> {
        let mut typing = Typing::default();
        typing.push(&InputEvent::key(key, modifiers));
        typing.take(Instant::now(), || holding("keep.example\r\n"))
    }

    #[test]
    fn the_usual_shortcuts_paste_copy_and_cut() {
        let pasted = egui::Event::Paste("keep.example".into());
        for (key, modifiers, expected) in [
            (KeyCode::V, CTRL, &pasted),
            (KeyCode::Insert, Modifiers::SHIFT, &pasted),
            (KeyCode::C, CTRL, &egui::Event::Copy),
            (KeyCode::Insert, CTRL, &egui::Event::Copy),
            (KeyCode::X, CTRL, &egui::Event::Cut),
            (KeyCode::Delete, Modifiers::SHIFT, &egui::Event::Cut),
        ] {
            assert_eq!(typed_by(key, modifiers), std::slice::from_ref(expected), "{key:?}");
        }
    }

    #[test]
    fn alt_gr_on_windows_makes_no_shortcut() {
        for key in [KeyCode::V, KeyCode::X, KeyCode::A] {
            let events = typed_by(key, Modifiers { alt: true, ..CTRL });
            assert!(
                matches!(events[..], [egui::Event::Key { modifiers: Modifiers::NONE, .. }]),
                "{events:?}"
            );
        }
    }

    #[test]
    fn typing_waits_behind_a_paste_until_its_text_comes_or_is_given_up() {
        for is_answered in [true, false] {
            let (mut typing, start, (owner, text)) = (Typing::default(), Instant::now(), mpsc::channel());
            let events = [
                InputEvent::Text("a".into()),
                InputEvent::key(KeyCode::V, CTRL),
                InputEvent::Text("b".into()),
            ];
            events.iter().for_each(|event| typing.push(event));
            let text = std::cell::Cell::new(Some(text));
            let mut take = |after| typing.take(start + after, || text.take().unwrap());
            assert_eq!(take(Duration::ZERO), [egui::Event::Text("a".into())]);
            assert_eq!(take(PASTE_TIMEOUT / 2), []);

            is_answered.then(|| owner.send("one\ntwo".into()));
            let pasted = is_answered.then(|| egui::Event::Paste("one two".into()));
            assert_eq!(
                take(PASTE_TIMEOUT),
                Vec::from_iter(pasted.into_iter().chain([egui::Event::Text("b".into())]))
            );
        }
    }
}

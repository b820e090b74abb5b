//! The chat beside the result, and scrolling back through it.

use super::*;
use egui::{Event, Key, Modifiers, MouseWheelUnit};

impl Seat {
    fn hear(&mut self, numbers: std::ops::Range<usize>) {
        numbers.for_each(|number| self.hud.chat.add(vec![Span::new(&format!("line {number}"), TEXT)]));
    }

    /// The texts of a frame with the chat box open.
    fn texts_while_typing(&self, pane: Vec2, events: &[Event]) -> Vec<(String, Rect)> {
        texts_drawn(pane, |pen| {
            pen.painter.ctx().memory_mut(|memory| memory.request_focus(chat_field_id()));
            pen.painter.ctx().input_mut(|input| input.events = events.to_vec());
            self.draw(pen, pane, false);
        })
    }

    /// The numbers of the lines shown, newest first.
    fn lines_after(&self, events: &[Event]) -> Vec<usize> {
        let texts = self.texts_while_typing(WINDOW, events);
        texts.iter().filter_map(|(text, _)| text.strip_prefix("line ")?.parse().ok()).collect()
    }
}

fn press(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

fn wheel(turn: f32) -> Event {
    Event::MouseWheel { unit: MouseWheelUnit::Line, delta: vec2(0.0, turn), modifiers: Modifiers::NONE }
}

fn at_the_result(mode: Mode, bots: u32) -> Seat {
    let mut seat = Seat::new("Ada", bots, Terms { mode, time_limit_s: Some(1), ..Terms::default() });
    seat.play(0.5);
    seat
}

#[test]
fn during_the_result_the_table_the_chat_and_its_box_cover_nothing_of_each_other() {
    for (mode, bots) in Mode::ALL.into_iter().flat_map(|mode| [1, 7, 15, 63].map(|bots| (mode, bots))) {
        let mut seat = at_the_result(mode, bots);
        seat.hear(0..30);
        let field = chat_field(Rect::from_x_y_ranges(0.0..=WINDOW.x, 0.0..=WINDOW.y), true);
        let typing = [seat.texts_while_typing(WINDOW, &[]), vec![("the box".into(), field)]].concat();
        for texts in [seat.texts(WINDOW, false), typing] {
            let count = |start| texts.iter().filter(|(text, _)| text.starts_with(start)).count();
            assert!(count("line ") >= 5 && count("Next map") == 1 && count("Ada") >= 1, "{mode}: {texts:?}");
            assert!(bots > 15 || count("bot") == bots as usize, "{mode} with {bots} bots: {texts:?}");
            for (index, (text, area)) in texts.iter().enumerate() {
                let covered = texts[..index].iter().find(|(_, other)| other.intersects(*area));
                assert_eq!(covered, None, "under {text:?} in {mode} with {bots} bots");
            }
        }
    }
}

#[test]
fn the_longest_message_can_be_read_in_play_and_under_a_crowded_result() {
    let (name, text) = ("W".repeat(32), "W".repeat(Say::MAX_CHARACTERS));
    for time_limit_s in [1, 600] {
        let mut seat = Seat::new(&name, 31, Terms { time_limit_s: Some(time_limit_s), ..Terms::default() });
        seat.say(&text, false);
        for pane in PANES {
            for texts in [seat.texts(pane, false), seat.texts_while_typing(pane, &[])] {
                assert!(texts.iter().any(|(shown, _)| shown.ends_with(&text)), "in {pane}");
            }
        }
    }
}

#[test]
fn the_keys_and_the_wheel_scroll_through_every_line_and_stop_at_the_ends() {
    for mut seat in [at_the_result(Mode::Teams, 15), Seat::new("Ada", 0, Terms::default())] {
        seat.hear(0..100);
        let newest = |event| seat.lines_after(&[event])[0];
        let events =
            [press(Key::ArrowDown), press(Key::ArrowUp), wheel(0.01), wheel(-120.0), press(Key::ArrowDown)];
        assert_eq!(events.map(newest), [99, 98, 97, 98, 99]);
        for (key, end) in [(Key::PageUp, 0), (Key::PageDown, 99)] {
            let mut read = BTreeSet::from_iter(seat.lines_after(&[]));
            (0..30).for_each(|_| read.extend(seat.lines_after(&[press(key)])));
            let last_page = seat.lines_after(&[]);
            assert!(
                read.len() == 100 && last_page.len() >= 4 && last_page.contains(&end),
                "{key:?}: {read:?}"
            );
        }
    }
}

#[test]
fn new_lines_do_not_move_what_is_being_read_and_closing_the_box_returns_to_them() {
    let mut seat = Seat::new("Ada", 0, Terms::default());
    seat.hear(0..50);
    let read = seat.lines_after(&[press(Key::ArrowUp)]);
    seat.hear(50..52);
    assert_eq!(seat.lines_after(&[]), read);
    assert!(seat.texts_while_typing(WINDOW, &[]).iter().any(|(text, _)| text == "▼ 3 newer"));
    seat.assert_shows(false, &["line 51"]);
    assert_eq!(seat.lines_after(&[])[0], 51);
}

use super::*;
use egui::{Event, Key, Modifiers, MouseWheelUnit};

impl Fixture {
    fn hear(&mut self, numbers: std::ops::Range<usize>) {
        numbers.for_each(|number| self.hud.chat.add(vec![Span::new(&format!("line {number}"), TEXT)]));
    }

    /// The texts of a frame with the chat box open.
    fn texts_while_typing(&self, viewport: Vec2, events: &[Event]) -> Vec<(String, Rect)> {
        texts_drawn(viewport, |painter| {
            painter.ctx().memory_mut(|memory| memory.request_focus(chat_field_id()));
            painter.ctx().input_mut(|input| input.events = events.to_vec());
            self.draw(painter, viewport, false);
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

fn at_the_result(mode: Mode, bots: u32) -> Fixture {
    let mut fixture = Fixture::new(bots, MatchRules { mode, time_limit_s: Some(1), ..MatchRules::default() });
    fixture.play(0.5);
    fixture
}

#[test]
fn during_the_result_the_table_the_chat_and_its_box_cover_nothing_of_each_other() {
    for (mode, bots) in Mode::ALL.into_iter().flat_map(|mode| [1, 7, 15, 63].map(|bots| (mode, bots))) {
        let mut fixture = at_the_result(mode, bots);
        fixture.hear(0..30);
        let field = chat_field(Rect::from_x_y_ranges(0.0..=WINDOW.x, 0.0..=WINDOW.y), true);
        let typing = [fixture.texts_while_typing(WINDOW, &[]), vec![("the box".into(), field)]].concat();
        for texts in [fixture.texts(WINDOW, false), typing] {
            let count = |start| texts.iter().filter(|(text, _)| text.starts_with(start)).count();
            assert!(count("line ") >= 5 && count("Next map") == 1 && count("Ada") >= 1, "{mode}: {texts:?}");
            assert!(bots > 15 || count("bot") == bots as usize, "{mode} with {bots} bots: {texts:?}");
            assert_eq!(first_overlap(&texts), None, "in {mode} with {bots} bots");
        }
    }
}

#[test]
fn the_longest_message_can_be_read_in_play_and_under_a_crowded_result() {
    let (name, text) = ("W".repeat(32), "W".repeat(Say::MAX_CHARACTERS));
    for time_limit_s in [1, 600] {
        let mut fixture = Fixture::named(
            &name,
            31,
            MatchRules { time_limit_s: Some(time_limit_s), ..MatchRules::default() },
        );
        fixture.say(&text, false);
        for viewport in VIEWPORTS {
            for texts in [fixture.texts(viewport, false), fixture.texts_while_typing(viewport, &[])] {
                assert!(texts.iter().any(|(shown, _)| shown.ends_with(&text)), "in {viewport}");
            }
        }
    }
}

#[test]
fn the_keys_and_the_wheel_scroll_through_every_line_and_stop_at_the_ends() {
    for mut fixture in [at_the_result(Mode::Teams, 15), Fixture::new(0, MatchRules::default())] {
        fixture.hear(0..100);
        let newest = |event| fixture.lines_after(&[event])[0];
        let events =
            [press(Key::ArrowDown), press(Key::ArrowUp), wheel(0.01), wheel(-120.0), press(Key::ArrowDown)];
        assert_eq!(events.map(newest), [99, 98, 97, 98, 99]);
        for (key, end) in [(Key::PageUp, 0), (Key::PageDown, 99)] {
            let mut read = BTreeSet::from_iter(fixture.lines_after(&[]));
            (0..30).for_each(|_| read.extend(fixture.lines_after(&[press(key)])));
            let last_page = fixture.lines_after(&[]);
            assert!(
                read.len() == 100 && last_page.len() >= 4 && last_page.contains(&end),
                "{key:?}: {read:?}"
            );
        }
    }
}

#[test]
fn new_lines_do_not_move_what_is_being_read_and_closing_the_box_returns_to_them() {
    let mut fixture = Fixture::new(0, MatchRules::default());
    fixture.hear(0..50);
    let read = fixture.lines_after(&[press(Key::ArrowUp)]);
    fixture.hear(50..52);
    assert_eq!(fixture.lines_after(&[]), read);
    assert!(fixture.texts_while_typing(WINDOW, &[]).iter().any(|(text, _)| text == "▼ 3 newer"));
    fixture.assert_shows(false, &["line 51"]);
    assert_eq!(fixture.lines_after(&[])[0], 51);
}

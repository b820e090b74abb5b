//! The line that chat is typed into.

use crate::hud::{DANGER, DIM, PANEL};
use cinderkeep_engine::{Client, RpcError};
use cinderkeep_sim::{Cinderkeep, Say};
use egui_macroquad::egui::{self, Align2, Event, Key, Rect, RichText, TextEdit, vec2};

const WIDTH: f32 = 560.0;

#[derive(Default)]
pub struct ChatBox {
    text: String,
    has_opened: bool,
    /// Why the text is still here.
    failure: Option<RpcError>,
}

impl ChatBox {
    /// Shows the box near the bottom of `screen`, and returns whether it is done.
    pub fn show(&mut self, context: &egui::Context, screen: Rect, client: &mut Client<Cinderkeep>) -> bool {
        let entered = context.input_mut(|input| self.take_enter(&mut input.events));
        let id = egui::Id::new("chat text");
        if !context.memory(|memory| memory.has_focus(id)) {
            context.memory_mut(|memory| memory.request_focus(id));
        }
        let contents = |ui: &mut egui::Ui| {
            ui.set_width(WIDTH.min(screen.width() - 52.0));
            let field = TextEdit::singleline(&mut self.text).id(id).char_limit(Say::MAX_CHARACTERS);
            ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 5.0)));
            ui.label(match self.failure {
                Some(error) => RichText::new(format!("Not sent: {error}")).size(14.0).color(DANGER),
                None => RichText::new("Enter sends to everyone · Esc cancels").size(14.0).color(DIM),
            });
        };
        let area = egui::Area::new(egui::Id::new("chat")).pivot(Align2::LEFT_BOTTOM).fade_in(false);
        area.fixed_pos(screen.left_bottom() + vec2(16.0, -88.0)).show(context, |ui| {
            egui::Frame::new().fill(PANEL).corner_radius(6).inner_margin(10).show(ui, contents)
        });
        if entered && !self.text.trim().is_empty() {
            self.failure = client.call(&Say { text: self.text.clone(), team_only: false }).err();
            return self.failure.is_none();
        }
        entered
    }

    /// Whether Enter was pressed. The press that opened the box, and what came before it, is not typing.
    fn take_enter(&mut self, events: &mut Vec<Event>) -> bool {
        let is_enter = |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, .. });
        if !std::mem::replace(&mut self.has_opened, true) {
            events.drain(..events.iter().position(is_enter).map_or(0, |opening| opening + 1));
        }
        events.retain(|event| !matches!(event, Event::Key { key: Key::Enter, repeat: true, .. }));
        events.iter().any(is_enter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enter(repeat: bool) -> Event {
        Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat,
            modifiers: Default::default(),
        }
    }

    #[test]
    fn the_enter_that_opens_the_box_does_not_send_it_even_when_held() {
        let mut chat = ChatBox::default();
        let mut events = vec![Event::Text("d".into()), enter(false), Event::Text("h".into())];
        assert!(!chat.take_enter(&mut events));
        assert_eq!(events, [Event::Text("h".into())]);
        assert!(!chat.take_enter(&mut vec![enter(true)]));
        assert!(chat.take_enter(&mut vec![enter(false)]));
    }
}

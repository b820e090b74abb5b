use crate::input::{InputCode, InputDevice, Labels};
use crate::platform::devices::PadButton;
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, DANGER, DIM, HEALTHY, PANEL, TEXT, chat_field, chat_field_id, is_scroll_key};
use cinderkeep_engine::{Client, RpcError};
use cinderkeep_sim::{Cinderkeep, MatchState, Say};
use egui::{Event, FontId, Key, Label, Rect, RichText, TextEdit, Ui, Vec2, vec2};

#[derive(Default)]
pub struct ChatBox {
    text: String,
    team_only: bool,
    /// Why the last send failed.
    failure: Option<RpcError>,
}

impl ChatBox {
    pub fn new(team_only: bool) -> Self {
        Self { team_only, ..Self::default() }
    }

    /// Shows the box near the bottom of `screen`, and returns whether it is done.
    pub fn show(
        &mut self,
        context: &egui::Context,
        labels: &Labels,
        screen: Rect,
        client: &mut Client<Cinderkeep>,
    ) -> bool {
        let has_teams =
            !client.is_spectating() && client.game().is_some_and(|game| game.sides().next().is_some());
        let entered = context.input_mut(|input| self.take_keys(&mut input.events));
        self.team_only &= has_teams;
        if !context.memory(|memory| memory.has_focus(chat_field_id())) {
            context.memory_mut(|memory| memory.request_focus(chat_field_id()));
        }
        let is_result = client.scene().is_some_and(|scene| MatchState::is_decided(scene.world()));
        let (field, margin) = (chat_field(screen, is_result), vec2(4.0, 2.0) * DOT);
        egui::Area::new(egui::Id::new("chat")).fade_in(false).fixed_pos(field.min).show(context, |ui| {
            egui::Frame::new().fill(PANEL).inner_margin(margin).show(ui, |ui| {
                ui.set_width(field.width() - 2.0 * margin.x);
                self.show_rows(ui, labels, has_teams);
            })
        });
        if entered && !self.text.trim().is_empty() {
            self.failure = client.call(&Say { text: self.text.clone(), team_only: self.team_only }).err();
            return self.failure.is_none();
        }
        entered
    }

    fn show_rows(&mut self, ui: &mut Ui, labels: &Labels, has_teams: bool) {
        ui.style_mut().override_font_id = Some(FontId::proportional(BODY));
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (Vec2::ZERO, BODY);
        ui.horizontal(|ui| {
            let (audience, colour) = if self.team_only { ("Team: ", HEALTHY) } else { ("All: ", ACCENT) };
            ui.label(RichText::new(audience).color(colour));
            let field =
                TextEdit::singleline(&mut self.text).id(chat_field_id()).char_limit(Say::MAX_CHARACTERS);
            ui.add(
                field
                    .frame(false)
                    .margin(Vec2::ZERO)
                    .lock_focus(true)
                    .text_color(TEXT)
                    .desired_width(f32::INFINITY),
            );
        });
        let hint = match self.failure {
            Some(error) => RichText::new(format!("Not sent: {error}")).color(DANGER),
            None => RichText::new(key_hint(labels, has_teams)).color(DIM),
        };
        ui.add(Label::new(hint).truncate());
    }

    /// Handles Tab, removes the scroll keys (the HUD has used them), and returns whether Enter was pressed.
    fn take_keys(&mut self, events: &mut Vec<Event>) -> bool {
        let mut entered = false;
        events.retain(|event| {
            let Event::Key { key: key @ (Key::Enter | Key::Tab), pressed: true, repeat, .. } = event else {
                return !matches!(event, Event::Key { key, .. } if is_scroll_key(*key));
            };
            entered |= !repeat && *key == Key::Enter;
            self.team_only ^= !entered && !repeat && *key == Key::Tab;
            false
        });
        entered
    }
}

fn key_hint(labels: &Labels, has_teams: bool) -> String {
    let (sends, audience) = match labels.device {
        InputDevice::Keyboard => ("Enter sends".into(), "Tab".into()),
        InputDevice::Pad => {
            (format!("{} types", labels.confirm()), labels.of(InputCode::Pad(PadButton::RightBumper)))
        }
    };
    let audience =
        if has_teams && !labels.is_touch { format!(" · {audience}: all or team") } else { String::new() };
    format!("{sends}{audience} · {} cancels", labels.back())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::test_matches::joining;
    use crate::ui::menu::form::key_queue::key_event;

    use cinderkeep_native::flags::MatchFlags;
    use cinderkeep_sim::{Input, Mode};
    use std::time::Duration;

    /// A box for the team, after a frame with each list of events.
    fn team_box<const N: usize>(mode: Mode, frames: [Vec<Event>; N]) -> ChatBox {
        let settings = MatchFlags { mode: Some(mode), ..MatchFlags::default() }.settings();
        let (mut sandbox, seat) = joining(settings, "Ada");
        sandbox.run(Duration::from_secs(1), |_, _| Input::default());
        let (context, mut chat) = (egui::Context::default(), ChatBox::new(true));
        for mut events in frames {
            let _ = context.run(Default::default(), |context| {
                // Added inside the pass, as `Gui::show` does.
                context.input_mut(|input| input.events.append(&mut events));
                chat.show(context, &Labels::default(), context.screen_rect(), sandbox.client_mut(seat));
            });
        }
        chat
    }

    #[test]
    fn team_chat_stays_with_the_team_in_every_mode_that_has_sides() {
        let is_for_the_team = |mode| team_box(mode, [vec![]]).team_only;
        assert_eq!([Mode::Deathmatch, Mode::Teams, Mode::Goals].map(is_for_the_team), [false, true, true]);
    }

    #[test]
    fn no_text_is_lost_to_a_tab_right_after_the_box_opens() {
        let typed = || vec![Event::Text("go".into()), key_event(Key::Tab, false)];
        assert_eq!(team_box(Mode::Teams, [vec![], typed(), typed(), typed()]).text, "gogogo");
    }

    #[test]
    fn scrolling_does_not_move_the_text_cursor() {
        let typed = |text: &str| vec![Event::Text(text.into()), key_event(Key::ArrowUp, false)];
        assert_eq!(team_box(Mode::Teams, [vec![], vec![], typed("a"), typed("b"), typed("c")]).text, "abc");
    }

    #[test]
    fn the_enter_that_opened_the_box_does_not_send_it_while_held() {
        let mut chat = ChatBox::new(false);
        assert!(!chat.take_keys(&mut vec![key_event(Key::Enter, true)]));
        assert!(chat.take_keys(&mut vec![key_event(Key::Enter, false)]));
    }

    #[test]
    fn tab_changes_the_audience_and_types_nothing() {
        let (mut chat, mut events) =
            (ChatBox::new(false), vec![key_event(Key::Tab, false), key_event(Key::Tab, true)]);
        chat.take_keys(&mut events);
        assert!(chat.team_only && events.is_empty());
    }
}

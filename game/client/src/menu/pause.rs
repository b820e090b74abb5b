//! The menu behind Esc.

use super::form::{Console, Focus, Form, plates};
use super::{invitation::Invitation, notices, settings::SettingsPage};
use crate::connection::Hosting;
use crate::hud::DIM;
use crate::settings::Settings;
use crate::typeface::BODY;
use egui_macroquad::egui::{Align2, vec2};

const BUTTONS_WIDTH: f32 = 360.0;
const INVITATION_WIDTH: f32 = 500.0;

#[derive(Clone, Copy)]
pub enum PauseChoice {
    Resume,
    Leave,
    Quit,
}

pub struct PauseMenu {
    focus: Focus,
    settings: Option<SettingsPage>,
    is_paused: bool,
    hosting: Option<(Hosting, Invitation)>,
}

impl PauseMenu {
    pub fn new(is_paused: bool, hosting: Option<Hosting>) -> Self {
        let hosting = hosting.map(|hosting| (hosting, Invitation::new(hosting.address.ip())));
        Self { focus: Focus::default(), settings: None, is_paused, hosting }
    }

    pub fn is_in_settings(&self) -> bool {
        self.settings.is_some()
    }

    pub fn show(&mut self, console: &mut Console, settings: &mut Settings) -> Option<PauseChoice> {
        if let Some(page) = &mut self.settings {
            if page.show(console, settings) {
                self.settings = None;
            }
            return None;
        }
        let is_host = self.hosting.is_some();
        let size = match is_host {
            true => vec2(BUTTONS_WIDTH + INVITATION_WIDTH, 9.5 * BODY),
            false => vec2(BUTTONS_WIDTH, 4.0 * Form::BUTTON),
        };
        let heading = match (self.is_paused, is_host) {
            (true, _) => "Paused",
            (false, true) => "You are hosting",
            (false, false) => "Menu",
        };
        let mut form = Form::panel_without_buttons(console, heading, &mut self.focus, size);
        form.remark(if self.is_paused { "Esc returns to the match" } else { "The match goes on meanwhile" });
        if let Some((hosting, invitation)) = &mut self.hosting {
            let (left, right) = form
                .room
                .split_left_right_at_x(form.room.left() + BUTTONS_WIDTH.min(form.room.width() * 0.4));
            form.room = left;
            let right = right.with_min_x(right.left() + 24.0);
            let (above, below) = right.split_top_bottom_at_y(right.bottom() - 3.5 * BODY);
            invitation.show(
                &mut form,
                above.with_max_y(above.bottom() - 8.0),
                hosting.address.port(),
                hosting.lag_compensation,
            );
            let (label, digits) = below.split_top_bottom_at_y(below.top() + BODY);
            plates::line(
                form.painter(),
                label,
                Align2::LEFT_CENTER,
                "Your fingerprint, if a friend asks",
                DIM,
            );
            notices::draw_fingerprint(form.painter(), digits, hosting.fingerprint, DIM);
        }
        let mut choice = (form.button("Resume") || form.went_back()).then_some(PauseChoice::Resume);
        if form.button("Settings") {
            self.settings = Some(SettingsPage::default());
        }
        let leave = if is_host { "End the match" } else { "Leave the match" };
        for (text, leads_to) in [(leave, PauseChoice::Leave), ("Quit", PauseChoice::Quit)] {
            choice = choice.or(form.button(text).then_some(leads_to));
            if is_host {
                form.hint("This ends the match for everyone, and tells them so");
            }
        }
        choice
    }
}

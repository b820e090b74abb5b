//! The menu behind Esc.

use super::form::{Console, Focus, Form, plates};
use super::{certificate, invitation::Invitation, settings::SettingsPage};
use crate::connection::Hosting;
use crate::hud::DIM;
use crate::settings::Settings;
use crate::typeface::BODY;
use egui::{Align2, vec2};

const BUTTONS_WIDTH: f32 = 360.0;
const INVITATION_WIDTH: f32 = 500.0;

#[derive(Clone, Copy)]
pub enum PauseChoice {
    Resume,
    Spectate,
    Join,
    Leave,
    Quit,
}

/// Where the player is, in a match that can be both played and watched.
#[derive(Clone, Copy, PartialEq)]
pub enum Seating {
    Seated,
    Spectating { free_seats: u32 },
}

pub struct PauseMenu {
    /// Kept up to date while the menu is open. `None` where there is no choice.
    pub seating: Option<Seating>,
    is_over_replay: bool,
    focus: Focus,
    settings: Option<SettingsPage>,
    is_paused: bool,
    hosting: Option<(Invitation, Hosting)>,
}

impl PauseMenu {
    pub fn new(is_paused: bool, hosting: Option<Hosting>) -> Self {
        let hosting = hosting.map(|hosting| (Invitation::new(hosting.address.ip()), hosting));
        Self {
            seating: None,
            is_over_replay: false,
            focus: Focus::default(),
            settings: None,
            is_paused,
            hosting,
        }
    }

    pub fn over_replay() -> Self {
        Self { is_over_replay: true, ..Self::new(true, None) }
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
        let buttons = (4.0 + f32::from(self.seating.is_some())) * Form::BUTTON;
        let reach = self.hosting.as_ref().and_then(|(_, hosting)| hosting.reach());
        let news_height = reach.as_ref().map_or(0.0, |reach| Invitation::height_of(console.context, reach));
        let size = match is_host {
            true => vec2(BUTTONS_WIDTH + INVITATION_WIDTH, buttons.max(9.5 * BODY) + news_height),
            false => vec2(BUTTONS_WIDTH, buttons),
        };
        let heading = match (self.is_paused, is_host) {
            (true, _) => "Paused",
            (false, true) => "You are hosting",
            (false, false) => "Menu",
        };
        let mut form = Form::panel_without_buttons(console, heading, &mut self.focus, size);
        form.remark(&match (self.is_over_replay, self.is_paused) {
            (true, _) => format!("{} returns to the replay", form.labels.back()),
            (false, true) => format!("{} returns to the match", form.labels.back()),
            (false, false) => "The match goes on meanwhile".into(),
        });
        if let Some((invitation, hosting)) = &mut self.hosting {
            if let Some(reach) = &reach {
                let area = form.space(news_height);
                invitation.show_reach(&mut form, area, reach);
            }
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
            certificate::draw_fingerprint(form.painter(), digits, hosting.fingerprint, DIM);
        }
        let mut choice = (form.button("Resume") || form.went_back()).then_some(PauseChoice::Resume);
        if form.button("Settings") {
            self.settings = Some(SettingsPage::default());
        }
        choice = choice.or(self.seating.and_then(|seating| offer_change(&mut form, seating)));
        let leave = match (self.is_over_replay, is_host) {
            (true, _) => "Leave the replay",
            (false, true) => "End the match",
            (false, false) => "Leave the match",
        };
        for (text, leads_to) in [(leave, PauseChoice::Leave), ("Quit", PauseChoice::Quit)] {
            choice = choice.or(form.button(text).then_some(leads_to));
            if is_host {
                form.hint("This ends the match for everyone, and tells them so");
            }
        }
        choice
    }
}

fn offer_change(form: &mut Form, seating: Seating) -> Option<PauseChoice> {
    let (text, hint, choice) = match seating {
        Seating::Seated => ("Spectate", "Gives up your seat and score", Some(PauseChoice::Spectate)),
        Seating::Spectating { free_seats: 0 } => ("Join the match", "No seat is free just now", None),
        Seating::Spectating { .. } => ("Join the match", "Takes a free seat", Some(PauseChoice::Join)),
    };
    let is_pressed = form.button(text);
    form.hint(hint);
    choice.filter(|_| is_pressed)
}

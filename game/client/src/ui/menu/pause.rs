use super::form::{Form, FormFocus, MenuContext, shapes};
use super::{certificate, host_addresses::HostAddresses, settings::SettingsPage};
use crate::session::HostInfo;
use crate::settings::Settings;
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::DIM;
use egui::{Align2, vec2};

const STATUS_HEIGHT: f32 = BODY + 2.0 * DOT;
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

#[derive(Clone, Copy, PartialEq)]
pub enum SeatMenuState {
    Seated,
    Spectating { free_seats: u32 },
}

#[derive(Default)]
pub struct PauseMenu {
    /// Updated while the menu is open. `None` where seats cannot change: in the sandbox and in a replay.
    pub seat_status: Option<SeatMenuState>,
    is_over_replay: bool,
    focus: FormFocus,
    settings: Option<SettingsPage>,
    is_paused: bool,
    hosting: Option<(HostAddresses, HostInfo)>,
}

impl PauseMenu {
    pub fn new(is_paused: bool, hosting: Option<HostInfo>) -> Self {
        let hosting = hosting.map(|hosting| (HostAddresses::new(hosting.address.ip()), hosting));
        Self { is_paused, hosting, ..Self::default() }
    }

    pub fn over_replay() -> Self {
        Self { is_over_replay: true, ..Self::new(true, None) }
    }

    pub fn is_in_settings(&self) -> bool {
        self.settings.is_some()
    }

    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<PauseChoice> {
        if let Some(page) = &mut self.settings {
            if page.show(gui, settings) {
                self.settings = None;
            }
            return None;
        }
        let is_host = self.hosting.is_some();
        let buttons = (4.0 + f32::from(self.seat_status.is_some())) * Form::BUTTON;
        let reach = self.hosting.as_ref().and_then(|(_, hosting)| hosting.reach());
        let news_height = reach.as_ref().map_or(0.0, |reach| HostAddresses::height_of(gui.context, reach));
        let size = match is_host {
            true => vec2(BUTTONS_WIDTH + INVITATION_WIDTH, buttons.max(9.5 * BODY) + news_height),
            false => vec2(BUTTONS_WIDTH, buttons),
        };
        let heading = match (self.is_paused, is_host) {
            (true, _) => "Paused",
            (false, true) => "You are hosting",
            (false, false) => "Menu",
        };
        let mut form = Form::framed(gui, heading, &mut self.focus, size, STATUS_HEIGHT);
        form.status(&match (self.is_over_replay, self.is_paused) {
            (true, _) => format!("{} returns to the replay", form.labels.back()),
            (false, true) => format!("{} returns to the match", form.labels.back()),
            (false, false) => "The match goes on meanwhile".into(),
        });
        if let Some((addresses, hosting)) = &mut self.hosting {
            if let Some(reach) = &reach {
                let area = form.space(news_height);
                addresses.show_reach(&mut form, area, reach);
            }
            let (left, right) = form
                .room
                .split_left_right_at_x(form.room.left() + BUTTONS_WIDTH.min(form.room.width() * 0.4));
            form.room = left;
            let right = right.with_min_x(right.left() + 24.0);
            let (above, below) = right.split_top_bottom_at_y(right.bottom() - 3.5 * BODY);
            addresses.show(
                &mut form,
                above.with_max_y(above.bottom() - 8.0),
                hosting.address.port(),
                hosting.lag_compensation,
            );
            let (label, digits) = below.split_top_bottom_at_y(below.top() + BODY);
            shapes::line(
                form.painter(),
                label,
                Align2::LEFT_CENTER,
                "Your fingerprint, if a friend asks",
                DIM,
            );
            certificate::draw_fingerprint(form.painter(), digits, hosting.fingerprint, DIM);
        }
        let mut choice = (form.button("Resume") || form.back_pressed()).then_some(PauseChoice::Resume);
        if form.button("Settings") {
            self.settings = Some(SettingsPage::default());
        }
        choice = choice.or(self.seat_status.and_then(|seat_status| offer_change(&mut form, seat_status)));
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

fn offer_change(form: &mut Form, seat_status: SeatMenuState) -> Option<PauseChoice> {
    let (text, hint, choice) = match seat_status {
        SeatMenuState::Seated => ("Spectate", "Gives up your seat and score", Some(PauseChoice::Spectate)),
        SeatMenuState::Spectating { free_seats: 0 } => ("Join the match", "No seat is free just now", None),
        SeatMenuState::Spectating { .. } => ("Join the match", "Takes a free seat", Some(PauseChoice::Join)),
    };
    let is_pressed = form.button(text);
    form.hint(hint);
    choice.filter(|_| is_pressed)
}

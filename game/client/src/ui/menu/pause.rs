use super::form::{Form, FormFocus, MenuContext};
use super::settings::SettingsPage;
use crate::platform::IS_BROWSER;
use crate::settings::Settings;
use crate::ui::font::{BODY, DOT};
use egui::{Vec2, vec2};

const STATUS_HEIGHT: f32 = BODY + 2.0 * DOT;
const BUTTONS_WIDTH: f32 = 360.0;

/// What a host sees beside the buttons: how friends can join.
pub trait HostPanel {
    /// The room that it and the `buttons` take together.
    fn size_with(&self, context: &egui::Context, buttons: Vec2) -> Vec2;

    /// Leaves in `form.room` a place for the buttons, which would like that width.
    fn show(&mut self, form: &mut Form, buttons_width: f32);
}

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
    hosting: Option<Box<dyn HostPanel>>,
}

impl PauseMenu {
    pub fn new(is_paused: bool, hosting: Option<Box<dyn HostPanel>>) -> Self {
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
        // A page cannot close its tab.
        let exits = if IS_BROWSER { 1 } else { 2 };
        let buttons =
            vec2(BUTTONS_WIDTH, (2 + exits + usize::from(self.seat_status.is_some())) as f32 * Form::BUTTON);
        let size = self.hosting.as_ref().map_or(buttons, |it| it.size_with(gui.context, buttons));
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
        if let Some(hosting) = &mut self.hosting {
            hosting.show(&mut form, BUTTONS_WIDTH);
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
        for (text, leads_to) in
            [(leave, PauseChoice::Leave), ("Quit", PauseChoice::Quit)].into_iter().take(exits)
        {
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

use super::form::{Form, FormFocus, MenuContext, STATUS_HEIGHT};
use super::live_room::{LiveRoom, PageEnd};
use super::{match_page::MatchPage, players_page::PlayersPage, settings::SettingsPage};
use crate::common::text::capitalised;
use crate::platform::IS_BROWSER;
use crate::settings::Settings;
use cinderkeep_sim::control::Ballot;
use egui::{Vec2, vec2};

const BUTTONS_WIDTH: f32 = 360.0;

/// What a host sees beside the buttons: how friends can join.
pub trait HostPanel {
    /// The room that it and the `buttons` take together.
    fn size_with(&self, context: &egui::Context, buttons: Vec2) -> Vec2;

    /// Leaves in `form.area` a place for the buttons, which would like that width.
    fn show(&mut self, form: &mut Form, buttons_width: f32);
}

enum Page {
    Match(Box<MatchPage>),
    Players(PlayersPage),
    Settings(SettingsPage),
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
    page: Option<Page>,
    /// The number of the vote that was open when the menu opened. A later one must not move the buttons.
    vote: Option<Option<u32>>,
    /// Which of the vote's two buttons has the focus.
    ballot_button: usize,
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
        matches!(self.page, Some(Page::Settings(_)))
    }

    pub fn is_on_first_page(&self) -> bool {
        self.page.is_none()
    }

    /// There is no `room` in the sandbox or in a replay.
    pub fn show(
        &mut self,
        gui: &mut MenuContext,
        settings: &mut Settings,
        mut room: Option<LiveRoom<'_>>,
    ) -> Option<PauseChoice> {
        let end = match (&mut self.page, &mut room) {
            (Some(Page::Settings(page)), _) => page.show(gui, settings).then_some(PageEnd::Back),
            (Some(Page::Match(page)), Some(room)) => page.show(gui, room),
            (Some(Page::Players(page)), Some(room)) => page.show(gui, room),
            _ => return self.show_buttons(gui, room),
        }?;
        self.page = None;
        (end == PageEnd::Resume).then_some(PauseChoice::Resume)
    }

    fn show_buttons(&mut self, gui: &mut MenuContext, mut room: Option<LiveRoom<'_>>) -> Option<PauseChoice> {
        let open_vote = room.as_ref().and_then(|it| it.state.vote.clone()).filter(|it| it.can_vote);
        let vote_number = *self.vote.get_or_insert(open_vote.as_ref().map(|it| it.number));
        let is_host = self.hosting.is_some();
        // A page cannot close its tab.
        let exits = if IS_BROWSER { 1 } else { 2 };
        let optional = [vote_number.is_some(), room.is_some(), room.is_some(), self.seat_status.is_some()];
        let buttons = vec2(
            BUTTONS_WIDTH,
            (2 + exits + optional.iter().filter(|it| **it).count()) as f32 * Form::BUTTON,
        );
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
        if let Some(room) = &mut room {
            if let Some(vote) = vote_number {
                let area = form.button_area();
                let is_pressed = form.pair(area, ["Vote yes", "Vote no"], &mut self.ballot_button);
                let question = open_vote.filter(|it| it.number == vote).map(|it| capitalised(&it.question));
                form.hint(question.as_deref().unwrap_or("The vote is over"));
                if is_pressed && room.send(&Ballot { vote, is_yes: self.ballot_button == 0 }).is_ok() {
                    choice = Some(PauseChoice::Resume);
                }
            }
            if let (true, Some(info)) = (form.button("Match"), &room.state.info) {
                self.page = Some(Page::Match(Box::new(MatchPage::new(info))));
            }
            form.hint("Map, mode, bots and limits");
            if form.button("Players") {
                self.page = Some(Page::Players(PlayersPage::default()));
            }
            form.hint("Your team, mutes and kicks");
        }
        if form.button("Settings") {
            self.page = Some(Page::Settings(SettingsPage::default()));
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

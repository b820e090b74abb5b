//! The pause menu's Players page: the player's own team, and the other people.

use super::form::{Form, FormFocus, MenuContext, ROW, ScrollList, shapes};
use super::live_room::{LiveRoom, PageEnd};
use super::person_page::PersonPage;
use crate::common::players::{own_session, sessions};
use crate::common::text::capitalised;
use crate::ui::hud::{DIM, TEXT, team_name};
use cinderkeep_engine::PlayerId;
use cinderkeep_sim::control::Role;
use cinderkeep_sim::{ChooseTeam, GiveUp, Nickname, PlayerSession, Team};
use egui::{Align2, vec2};

const LINES: f32 = 7.0;
const GAP: f32 = 8.0;
/// A change of sides ends a life, so stepping through the sides must not send each one.
const TEAM_DELAY_S: f64 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    GiveUp,
    CopyKey,
    Back,
}

struct Person {
    player: PlayerId,
    nickname: Nickname,
    /// Their side, role and mutes.
    notes: String,
}

#[derive(Default)]
pub struct PlayersPage {
    focus: FormFocus,
    list: ScrollList,
    /// The side that the row shows, and egui's time at which to ask for it if that is still to be done.
    team: Option<(Team, Option<f64>)>,
    person: Option<PersonPage>,
    notice: Option<String>,
}

impl PlayersPage {
    pub fn show(&mut self, gui: &mut MenuContext, room: &mut LiveRoom<'_>) -> Option<PageEnd> {
        if let Some(page) = &mut self.person {
            let end = page.show(gui, room)?;
            self.person = None;
            return (end == PageEnd::Resume).then_some(end);
        }
        let (context, people, teams) = (gui.context, people(room), open_teams(room));
        let now = context.input(|input| input.time);
        let team_height = if teams.is_empty() { 0.0 } else { ROW + GAP };
        let mut form = Form::panel(gui, "Players", &mut self.focus, vec2(720.0, team_height + LINES * ROW));
        if let Some(own) = room.client.scene().and_then(own_session).filter(|_| !teams.is_empty()) {
            let (team, send_at) = self.team.get_or_insert((own.chosen_team, None));
            let before = *team;
            form.choice("Your team", team, &teams, |&team| match team {
                Team::None => format!("Any ({} now)", team_name(own.team)),
                team => team_name(team).into(),
            });
            form.hint("Friends who choose one side stay together, and bots fill the gaps");
            form.space(GAP);
            *send_at = if *team == before { *send_at } else { Some(now + TEAM_DELAY_S) };
        }
        let area = form.space(LINES * ROW);
        if people.is_empty() {
            shapes::sunken(form.painter(), area, false);
            shapes::line(form.painter(), area, Align2::CENTER_CENTER, "Nobody else is here", DIM);
        } else {
            let pressed = self.list.show(&mut form, area, people.len(), None, |form, index, line, colour| {
                let (name, notes) = line.split_left_right_at_fraction(0.45);
                shapes::line(form.painter(), name, Align2::LEFT_CENTER, &people[index].nickname, colour);
                let colour = if colour == TEXT { DIM } else { colour };
                shapes::line(form.painter(), notes, Align2::RIGHT_CENTER, &people[index].notes, colour);
            });
            form.hint("Choose someone to mute or kick");
            self.person = pressed.map(|index| PersonPage::new(people[index].player, people[index].nickname));
        }
        let button = form.footer(&[
            ("Give up life", Button::GiveUp),
            ("Copy my key", Button::CopyKey),
            ("Back", Button::Back),
        ]);
        let key = room.state.info.as_ref().and_then(|it| it.key.clone());
        let key_hint = key
            .as_ref()
            .map_or("A key is for playing online".into(), |key| format!("Your key here is {key}"));
        form.hint_buttons(&["For when you are stuck. It counts as a death", &key_hint, ""]);
        self.notice.take_if(|_| form.has_moved_focus());
        let mut end = (form.back_pressed() || button == Some(Button::Back)).then_some(PageEnd::Back);
        match (button, key) {
            (Some(Button::GiveUp), _) => {
                self.notice = room.send(&GiveUp).err();
                end = self.notice.is_none().then_some(PageEnd::Resume);
            }
            (Some(Button::CopyKey), Some(key)) => {
                context.copy_text(key);
                self.notice = Some("Copied. An operator needs it to make you a moderator".into());
            }
            _ => {}
        }
        let is_leaving = end.is_some() || self.person.is_some();
        if let Some((team, send_at)) = &mut self.team
            && send_at.take_if(|at| now >= *at || is_leaving).is_some()
            && let Err(problem) = room.send(&ChooseTeam(*team))
        {
            (self.notice, self.team, end) = (Some(problem), None, None);
        }
        self.notice.iter().for_each(|notice| form.status_notice(notice));
        end
    }
}

/// Empty if the player has no side to choose. `Team::None` leaves it to the balancing.
fn open_teams(room: &LiveRoom<'_>) -> Vec<Team> {
    let (Some(game), Some(scene), Some(player)) =
        (room.client.game(), room.client.scene(), room.client.player())
    else {
        return Vec::new();
    };
    let open = Vec::from_iter(game.sides().filter(|side| game.is_open_to(scene.world(), player, *side)));
    if open.is_empty() { open } else { [Team::None].into_iter().chain(open).collect() }
}

/// Everyone but the player and the bots. A crowd is in the order of its names, so that one can be found.
fn people(room: &LiveRoom<'_>) -> Vec<Person> {
    let state = &room.state;
    let seated = room.client.scene().into_iter().flat_map(sessions);
    let place = |it: &PlayerSession| (it.team != Team::None).then(|| format!("{} team", it.team));
    let players = seated.filter(|it| !it.is_bot).map(|it| (it.player, it.nickname, place(it)));
    let spectators =
        state.people.spectators.iter().map(|&(player, name)| (player, name, Some("watching".into())));
    let person = |(player, nickname, place): (PlayerId, Nickname, Option<String>)| {
        let notes = [
            place.as_deref(),
            (state.role_of(player) == Role::Owner).then_some("host"),
            (state.role_of(player) == Role::Moderator).then_some("moderator"),
            state.is_muted(player).then_some("muted"),
        ];
        Person {
            player,
            nickname,
            notes: capitalised(&Vec::from_iter(notes.into_iter().flatten()).join(", ")),
        }
    };
    let own = state.info.as_ref().map(|it| it.you);
    let mut people =
        Vec::from_iter(players.chain(spectators).filter(|(player, ..)| Some(*player) != own).map(person));
    if people.len() > cinderkeep_sim::tuning::crowd::PLAYERS {
        people.sort_by_cached_key(|it| it.nickname.to_lowercase());
    }
    people
}

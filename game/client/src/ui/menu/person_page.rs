//! What the player can do about one other person.

use super::form::{Form, FormFocus, MenuContext, STATUS_HEIGHT};
use super::live_room::{LiveRoom, PageEnd};
use cinderkeep_engine::PlayerId;
use cinderkeep_sim::Nickname;
use cinderkeep_sim::control::{MatchCommand, Role, VoteKind};
use egui::vec2;

const WIDTH: f32 = 720.0;
const BUTTONS_WIDTH: f32 = 400.0;

pub struct PersonPage {
    focus: FormFocus,
    player: PlayerId,
    nickname: Nickname,
    problem: Option<String>,
}

impl PersonPage {
    pub fn new(player: PlayerId, nickname: Nickname) -> Self {
        Self { focus: FormFocus::default(), player, nickname, problem: None }
    }

    pub fn show(&mut self, gui: &mut MenuContext, room: &mut LiveRoom<'_>) -> Option<PageEnd> {
        let (commands, player) = (self.commands(room), self.player);
        let size = vec2(WIDTH, Form::BUTTON * (2 + commands.len()) as f32);
        let mut form = Form::framed(gui, &self.nickname, &mut self.focus, size, STATUS_HEIGHT);
        form.area = form.area.shrink2(vec2((form.area.width() - BUTTONS_WIDTH) / 2.0, 0.0));
        let (muted, mut end) = (&mut room.state.muted, None);
        if form.button(if muted.contains(&player) { "Unmute for me" } else { "Mute for me" }) {
            *muted = &*muted ^ &[player].into();
            end = Some(PageEnd::Back);
        }
        form.hint("Their chat, emotes and pings. They are not told");
        for (text, hint, command) in commands {
            if form.button(text) {
                self.problem = room.send(&command).err();
                end = self.problem.is_none().then_some(PageEnd::Resume);
            }
            form.hint(hint);
        }
        self.problem.iter().for_each(|problem| form.status_error(problem));
        end.or((form.button("Back") || form.back_pressed()).then_some(PageEnd::Back))
    }

    /// Each with its button's text and hint.
    fn commands(&self, room: &LiveRoom<'_>) -> Vec<(&'static str, &'static str, MatchCommand)> {
        let (state, player) = (&room.state, self.player);
        let has_kick_votes = state.info.as_ref().is_some_and(|it| it.votes.contains(&VoteKind::Kick));
        if state.role() > state.role_of(player) {
            let mute = match state.people.muted.contains(&player) {
                true => ("Unmute for everyone", "", MatchCommand::Unmute(player)),
                false => ("Mute for everyone", "For an hour", MatchCommand::Mute(player)),
            };
            let ban = ("Ban", "Keeps their key and their address out for a day", MatchCommand::Ban(player));
            vec![mute, ("Kick", "They can come back", MatchCommand::Kick(player)), ban]
        } else if has_kick_votes && state.role_of(player) == Role::Player {
            vec![(
                "Vote to kick",
                "It needs three voters, and keeps them out for 10 minutes",
                MatchCommand::Kick(player),
            )]
        } else {
            Vec::new()
        }
    }
}

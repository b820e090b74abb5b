//! The pause menu's Match page, which changes the match or calls a vote on that.

use super::form::{Form, FormFocus, MenuContext, ROW, shapes};
use super::live_room::{LiveRoom, PageEnd};
use super::map_and_mode::{mode_name, modes};
use super::match_rows::{MAX_BOTS_OFFERED, choose_bots, choose_limits, choose_skill, choose_weapons};
use super::preview::Preview;
use crate::common::text::capitalised;
use crate::ui::font::DOT;
use crate::ui::hud::{DIM, ModeUi};
use cinderkeep_sim::control::{ChangeTiming, MatchCommand, MatchOptions, Role, RoomInfo, Setting};
use cinderkeep_sim::{Map, MatchRules, Mode};
use egui::{Align2, Rect, vec2};

const SIZE: egui::Vec2 = vec2(900.0, 8.0 * ROW);
const ROWS_WIDTH: f32 = 500.0;

/// An entry of the Mode row: a mode with its sides, and whether people play against bots.
type ModeChoice = ((Mode, Option<u8>), bool);

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Apply,
    Restart,
    Next,
    Back,
}

pub struct MatchPage {
    focus: FormFocus,
    /// The options when the page opened, with those of the next match. Only what differs from them is asked for.
    initial: MatchOptions,
    wanted: MatchOptions,
    when: ChangeTiming,
    /// The name of the map that was last looked for, and its picture if this client has it.
    preview: Option<(String, Option<Preview>)>,
    problem: Option<String>,
}

impl MatchPage {
    pub fn new(info: &RoomInfo) -> Self {
        let initial = info.options.clone().with(&info.upcoming);
        Self {
            focus: FormFocus::default(),
            wanted: initial.clone(),
            initial,
            when: ChangeTiming::Now,
            preview: None,
            problem: None,
        }
    }

    pub fn show(&mut self, gui: &mut MenuContext, room: &mut LiveRoom<'_>) -> Option<PageEnd> {
        let Some(info) = room.state.info.clone() else { return Some(PageEnd::Back) };
        let (context, is_vote, mut focus) =
            (gui.context, info.role == Role::Player, std::mem::take(&mut self.focus));
        let mut form = Form::panel(gui, "Match", &mut focus, SIZE);
        let (left, right) = form.area.split_left_right_at_x(form.area.left() + ROWS_WIDTH);
        form.area = left;
        let before = self.wanted.clone();
        self.choose(&mut form, &info);
        self.problem.take_if(|_| before != self.wanted);
        let picture = right.with_min_x(right.left() + 16.0).shrink2(vec2(0.0, 2.0 * DOT));
        self.draw_preview(context, &form, picture, room.client.game().map(|it| it.map()));

        let button = form.footer(&[
            (if is_vote { "Call a vote" } else { "Apply" }, Button::Apply),
            ("Restart", Button::Restart),
            ("Next map", Button::Next),
            ("Back", Button::Back),
        ]);
        let (changes, by_vote) = (self.changes(&info), if is_vote { ", if a vote passes" } else { "" });
        let summary = if changes.is_empty() {
            "Change something first".into()
        } else {
            capitalised(&Setting::list(&changes))
        };
        form.hint_buttons(&[
            &summary,
            &format!("Begins this match again{by_vote}"),
            &format!("Skips to the next map{by_vote}"),
            "",
        ]);
        self.problem.iter().for_each(|problem| form.status_error(problem));
        let is_back = form.back_pressed() || button == Some(Button::Back);
        drop(form);
        self.focus = focus;
        let command = match button {
            Some(Button::Apply) if !changes.is_empty() => MatchCommand::Change(changes, self.when),
            Some(Button::Restart) => MatchCommand::Restart,
            Some(Button::Next) => MatchCommand::Next,
            _ => return is_back.then_some(PageEnd::Back),
        };
        let barred =
            command.vote_kinds().into_iter().flatten().find(|it| is_vote && !info.votes.contains(it));
        self.problem = barred
            .map(|kind| format!("This server has no {kind} votes"))
            .or_else(|| room.send(&command).err());
        self.problem.is_none().then_some(PageEnd::Resume)
    }

    /// With nothing else changed, "now" brings forward what was to wait for the next match.
    fn changes(&self, info: &RoomInfo) -> Vec<Setting> {
        let changes = self.initial.changes_to(&self.wanted);
        if changes.is_empty() && self.when == ChangeTiming::Now { info.upcoming.clone() } else { changes }
    }

    fn choose(&mut self, form: &mut Form, info: &RoomInfo) {
        let wanted = &mut self.wanted;
        let maps_for = |mode| {
            Vec::from_iter(info.maps.iter().filter(|it| it.modes.contains(&mode)).map(|it| it.name.clone()))
        };
        form.choice("Map", &mut wanted.map, &maps_for(wanted.rules.mode), |name| capitalised(name));
        form.hint("Everyone stays, and downloads it if need be");

        let MatchRules { mode, sides, people_against_bots, .. } = wanted.rules;
        let before: ModeChoice = (
            (mode, sides.filter(|_| mode.has_choice_of_sides())),
            people_against_bots && mode == Mode::Teams,
        );
        let modes = modes().map(|it| (it, false)).chain([((Mode::Teams, None), true)]);
        let (modes, mut chosen) =
            (Vec::from_iter(modes.filter(|((mode, _), _)| !maps_for(*mode).is_empty())), before);
        form.choice("Mode", &mut chosen, &modes, |&(mode, is_against_bots)| {
            if is_against_bots { "People against bots".into() } else { mode_name(mode) }
        });
        form.hint(if chosen.1 {
            "All people on one team. With no bots set, there is one for each"
        } else {
            ModeUi::of(chosen.0.0).summary
        });
        if chosen != before {
            let ((mode, sides), is_against_bots) = chosen;
            for setting in
                [Setting::Mode(mode), Setting::Sides(sides), Setting::PeopleAgainstBots(is_against_bots)]
            {
                wanted.apply(&setting);
            }
            // If the last mode forced a change of map, go back to the initial map where possible.
            let (maps, was_forced) = (maps_for(mode), !maps_for(before.0.0).contains(&self.initial.map));
            let kept = [
                (!was_forced).then_some(&wanted.map),
                Some(&self.initial.map),
                Some(&wanted.map),
                maps.first(),
            ];
            let map = kept.into_iter().flatten().find(|it| maps.contains(it)).cloned();
            wanted.map = map.unwrap_or_default();
        }

        choose_bots(form, &mut wanted.bots, 0..=info.max_bots.min(MAX_BOTS_OFFERED));
        choose_skill(form, &mut wanted.skill);
        let [mut score, mut time] =
            [wanted.rules.score_limit, wanted.rules.time_limit_s].map(|it| it.or(Some(0)));
        choose_limits(form, wanted.rules.mode, [&mut score, &mut time]);
        let usual = MatchRules::standard(wanted.rules.mode);
        wanted.apply(&Setting::ScoreLimit(score.or(usual.score_limit).unwrap_or(0)));
        wanted.apply(&Setting::TimeLimit(time.or(usual.time_limit_s).unwrap_or(0)));
        choose_weapons(form, &mut wanted.rules.instagib);
        form.choice("When", &mut self.when, &[ChangeTiming::Now, ChangeTiming::NextMatch], |when| {
            if *when == ChangeTiming::Now { "Now" } else { "From the next match" }.into()
        });
        form.hint(match self.when {
            ChangeTiming::Now => "Any change but the bots' begins a new match",
            ChangeTiming::NextMatch => "This match is played to its end",
        });
    }

    fn draw_preview(&mut self, context: &egui::Context, form: &Form, area: Rect, current: Option<&Map>) {
        let name = &self.wanted.map;
        self.preview.take_if(|(shown, _)| shown != name);
        let (_, preview) = self.preview.get_or_insert_with(|| {
            let map = current.filter(|it| it.name() == name).cloned().or_else(|| Map::built_in(name).ok());
            (name.clone(), map.map(|map| Preview::new(context, map)))
        });
        if let Some(preview) = preview {
            return preview.draw(form.painter(), area);
        }
        shapes::sunken(form.painter(), area, false);
        shapes::line(form.painter(), area, Align2::CENTER_CENTER, "A custom map", DIM);
    }
}

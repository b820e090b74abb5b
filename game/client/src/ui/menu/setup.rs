//! The Play and Host pages, which choose a match.

use super::form::{Form, FormFocus, MenuContext, ROW};
use super::match_rows::{MAX_BOTS_OFFERED, choose_bots, choose_limits, choose_skill, choose_weapons};
use super::{map_and_mode, map_card::MapCard};
use crate::session::MapList;
use crate::settings::Settings;
use crate::ui::{font::DOT, hud::ModeUi};
use egui::{Rect, vec2};

const WIDTH: f32 = 900.0;
const ROWS_WIDTH: f32 = 440.0;
/// Lower than usual, so that the Host page fits the smallest window.
const HOST_ROW: f32 = 36.0;
const MATCH_ROWS: usize = 7;

/// The rows that the Host page has and the Play page lacks.
pub trait HostRows {
    /// How many rows there are, and how many tab stops.
    fn count(&self) -> (usize, usize);

    /// Shows the rows, and takes what else it needs from the bottom of `beside`. Returns whether Enter was pressed in a field.
    fn show(&mut self, form: &mut Form, settings: &mut Settings, beside: &mut Rect) -> bool;

    /// Why the match cannot start.
    fn problem(&self) -> Option<&str>;

    /// One line on how friends will get in.
    fn directory_line(&self, settings: &Settings) -> String;
}

#[derive(Clone, Copy, PartialEq)]
pub enum SetupChoice {
    Start,
    /// Only the Host page has it.
    Directory,
    Back,
}

pub struct SetupPage {
    focus: FormFocus,
    card: MapCard,
}

impl SetupPage {
    /// It opens with the focus on the button that starts the match.
    pub fn new(hosting: Option<&dyn HostRows>) -> Self {
        Self {
            focus: FormFocus::on(MATCH_ROWS + hosting.map_or(0, |it| it.count().1)),
            card: MapCard::default(),
        }
    }

    pub fn show(
        &mut self,
        gui: &mut MenuContext,
        settings: &mut Settings,
        map_list: &mut MapList,
        mut hosting: Option<&mut dyn HostRows>,
    ) -> Option<SetupChoice> {
        self.card.refresh_maps(map_list);
        let (heading, action, rows) = match &hosting {
            Some(hosting) => ("Host a match", "Host", MATCH_ROWS + hosting.count().0),
            None => ("Play against bots", "Start", MATCH_ROWS),
        };
        let row_height = if hosting.is_some() { HOST_ROW } else { ROW };
        let height = row_height * rows.max(MATCH_ROWS + 1) as f32;
        let mut form = Form::panel(gui, heading, &mut self.focus, vec2(WIDTH, height));
        let (left, right) = form.area.split_left_right_at_x(form.area.left() + ROWS_WIDTH);
        let mut right = right.with_min_x(right.left() + 16.0).shrink2(vec2(0.0, 2.0 * DOT));
        form.area = left.with_min_y(left.top() + (height - row_height * rows as f32) / 2.0);
        form.row_height = row_height;
        map_and_mode::choose(&mut form, settings, map_list);
        choose_match(&mut form, settings, hosting.is_some());
        let is_entered = hosting.as_mut().is_some_and(|it| it.show(&mut form, settings, &mut right));
        let is_playable = self.card.show(&form, right, map_list, settings);
        let directory = hosting.is_some().then_some(("Directory", SetupChoice::Directory));
        let buttons = Vec::from_iter(
            [(action, SetupChoice::Start)].into_iter().chain(directory).chain([("Back", SetupChoice::Back)]),
        );
        let button = form.footer(&buttons);
        if let Some(line) = hosting.as_ref().map(|it| it.directory_line(settings)) {
            form.hint_buttons(&[&line, &line, ""]);
        }
        if form.back_pressed() {
            return Some(SetupChoice::Back);
        } else if button.is_some_and(|it| it != SetupChoice::Start) {
            return button;
        }
        if !is_playable && form.is_on_first_of_last(buttons.len()) {
            form.status_error("Choose another map, or mend this one");
        }
        if let Some(problem) = hosting.as_ref().and_then(|it| it.problem()) {
            form.status_error(problem);
            return None;
        }
        button.or(is_entered.then_some(SetupChoice::Start))
    }
}

fn choose_match(form: &mut Form, settings: &mut Settings, is_hosting: bool) {
    let (bots, fewest) =
        if is_hosting { (&mut settings.bots_when_hosting, 0) } else { (&mut settings.bots, 1) };
    choose_bots(form, bots, fewest..=MAX_BOTS_OFFERED);
    if !is_hosting {
        form.hint("The larger the map, the more it takes");
    }
    choose_skill(form, &mut settings.skill);
    choose_limits(form, settings.mode, [&mut settings.score_limit, &mut settings.time_limit]);
    choose_weapons(form, &mut settings.instagib);
}

pub fn summary(settings: &Settings) -> String {
    let (mode, skill) = (ModeUi::title(settings.mode, settings.instagib), settings.skill);
    let bots = match settings.bots {
        0 => "no bots".into(),
        1 => format!("1 {skill} bot"),
        bots => format!("{bots} {skill} bots"),
    };
    format!("{mode} on {} with {bots}", settings.map_title())
}

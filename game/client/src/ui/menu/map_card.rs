//! The chosen map's picture and facts, or why it cannot be played.

use super::form::{Form, shapes};
use super::{map_and_mode, preview::Preview};
use crate::common::text::capitalised;
use crate::platform::Instant;
use crate::ui::font::BODY;
use crate::ui::hud::{DANGER, DIM, TEXT};
use crate::{session::MapList, settings::Settings};
use egui::{Align2, Rect};
use std::time::Duration;

/// The maps folder is rescanned this often, so that a map that is added or saved in Tiled shows by itself.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct MapCard {
    preview: Option<Preview>,
    refreshed_at: Option<Instant>,
}

impl MapCard {
    pub fn refresh_maps(&mut self, map_list: &mut MapList) {
        map_list.poll();
        match self.refreshed_at {
            None => map_list.reload(),
            Some(time) if time.elapsed() > REFRESH_INTERVAL => map_list.refresh(),
            Some(_) => return,
        }
        self.refreshed_at = Some(Instant::now());
    }

    /// Returns whether the map can be played, as far as is known.
    pub fn show(&mut self, form: &Form, area: Rect, map_list: &MapList, settings: &Settings) -> bool {
        let map = match map_and_mode::chosen_map(map_list, settings) {
            Ok(Some(map)) => map,
            Ok(None) => {
                shapes::sunken(form.painter(), area, false);
                shapes::line(form.painter(), area, Align2::CENTER_CENTER, "Reading the map…", DIM);
                return true;
            }
            Err(problem) => {
                draw_problem(form, area, &problem);
                return false;
            }
        };
        self.preview.take_if(|preview| preview.map != *map);
        let preview = self.preview.get_or_insert_with(|| Preview::new(form.painter().ctx(), map.clone()));
        let (picture, caption) = area.split_top_bottom_at_y(area.bottom() - BODY - 4.0);
        preview.draw(form.painter(), picture);
        let (count, things) = match (map.goals().len(), map.flag_stands().len()) {
            (0, 0) => (map.pickups().len(), "pickups"),
            (0, flags) => (flags, "flags"),
            (goals, _) => (goals, "goals"),
        };
        let facts = format!("{} × {}, {count} {things}", map.width(), map.height());
        let line = caption.shrink2([0.0, 2.0].into());
        let taken = shapes::paragraph(form.painter(), line, Align2::RIGHT_CENTER, &facts, DIM);
        let name = line.with_max_x(taken.left() - 12.0);
        shapes::line(form.painter(), name, Align2::LEFT_CENTER, &capitalised(map.name()), TEXT);
        true
    }
}

fn draw_problem(form: &Form, area: Rect, problem: &str) {
    shapes::sunken(form.painter(), area, false);
    let inside = area.shrink(12.0);
    let (heading, text) = inside.split_top_bottom_at_y(inside.top() + BODY + 4.0);
    shapes::paragraph(form.painter(), heading, Align2::LEFT_TOP, "This map cannot be played", DANGER);
    shapes::paragraph(form.painter(), text, Align2::LEFT_TOP, problem, DIM);
}

//! The chosen map's picture and facts, or why it cannot be played.

use super::form::{Form, plates};
use super::{contest, preview::Preview};
use crate::hud::{DANGER, DIM, TEXT};
use crate::typeface::BODY;
use crate::wording::capitalised;
use crate::{settings::Settings, shelf::Shelf};
use egui::{Align2, Rect};
use std::time::{Duration, Instant};

/// So that a map that is dropped in the folder, or saved again in Tiled, shows by itself.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct MapCard {
    preview: Option<Preview>,
    refreshed_at: Option<Instant>,
}

impl MapCard {
    pub fn keep_fresh(&mut self, shelf: &mut Shelf) {
        shelf.poll();
        match self.refreshed_at {
            None => shelf.reload(),
            Some(time) if time.elapsed() > REFRESH_INTERVAL => shelf.refresh(),
            Some(_) => return,
        }
        self.refreshed_at = Some(Instant::now());
    }

    /// Whether the map can be played, as far as is known.
    pub fn show(&mut self, form: &Form, area: Rect, shelf: &Shelf, settings: &Settings) -> bool {
        let map = match contest::chosen_map(shelf, settings) {
            Ok(Some(map)) => map,
            Ok(None) => {
                plates::sunken(form.painter(), area, false);
                plates::line(form.painter(), area, Align2::CENTER_CENTER, "Reading the map…", DIM);
                return true;
            }
            Err(problem) => {
                draw_problem(form, area, &problem);
                return false;
            }
        };
        self.preview.take_if(|preview| preview.map() != map);
        let preview = self.preview.get_or_insert_with(|| Preview::new(form.painter().ctx(), map.clone()));
        let (picture, caption) = area.split_top_bottom_at_y(area.bottom() - BODY - 4.0);
        preview.draw(form.painter(), picture);
        let (count, things) = match map.goals().len() {
            0 => (map.pickups().len(), "pickups"),
            goals => (goals, "goals"),
        };
        let facts = format!("{} × {}, {count} {things}", map.width(), map.height());
        let line = caption.shrink2([0.0, 2.0].into());
        let taken = plates::paragraph(form.painter(), line, Align2::RIGHT_CENTER, &facts, DIM);
        let name = line.with_max_x(taken.left() - 12.0);
        plates::line(form.painter(), name, Align2::LEFT_CENTER, &capitalised(map.name()), TEXT);
        true
    }
}

fn draw_problem(form: &Form, area: Rect, problem: &str) {
    plates::sunken(form.painter(), area, false);
    let inside = area.shrink(12.0);
    let (heading, text) = inside.split_top_bottom_at_y(inside.top() + BODY + 4.0);
    plates::paragraph(form.painter(), heading, Align2::LEFT_TOP, "This map cannot be played", DANGER);
    plates::paragraph(form.painter(), text, Align2::LEFT_TOP, problem, DIM);
}

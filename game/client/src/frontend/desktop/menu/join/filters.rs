//! The row under the list: the search, the order and the filters.

use crate::common::text::capitalised;
use crate::ui::menu::form::Form;
use cinderkeep_directory::{ListQuery, SortOrder};
use cinderkeep_sim::Mode;
use egui::Rect;

pub const TAB_STOPS: usize = 5;
/// Room for the arrow that marks the focus.
const LABEL_WIDTH: f32 = 24.0;
/// Mode, order, empty and full. The search has what they leave.
const WIDTHS: [f32; 4] = [206.0, 194.0, 112.0, 88.0];
const MAX_SEARCH_CHARACTERS: usize = 60;

pub fn show(form: &mut Form, area: Rect, query: &mut ListQuery) {
    let (search, rest) = area.split_left_right_at_x(area.right() - WIDTHS.iter().sum::<f32>());
    let mut left = rest.left();
    let [mode, order, empty, full] = WIDTHS.map(|width| {
        left += width;
        rest.with_min_x(left - width).with_max_x(left)
    });
    let (whole, label_width) = (form.area, std::mem::replace(&mut form.label_width, LABEL_WIDTH));
    form.area = search;
    form.text("", &mut query.search, "Search", MAX_SEARCH_CHARACTERS);
    form.hint("Part of a server's name or of its map");
    form.area = mode;
    let modes = Vec::from_iter([String::new()].into_iter().chain(Mode::ALL.map(|it| it.to_string())));
    form.choice(
        "",
        &mut query.mode,
        &modes,
        |it| if it.is_empty() { "Any mode".into() } else { capitalised(it) },
    );
    form.area = order;
    form.choice("", &mut query.sort, &SortOrder::ALL, |it| format!("By {}", it.name()));
    form.hint("The order of the listed servers. Your own come first");
    form.tick_box(empty, "Empty", &mut query.empty);
    form.hint("Shows servers with no players");
    form.tick_box(full, "Full", &mut query.full);
    form.hint("Shows servers with no free seat");
    (form.area, form.label_width) = (whole, label_width);
}

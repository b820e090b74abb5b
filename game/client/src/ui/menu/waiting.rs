//! The panels shown while connecting, reconnecting or loading a map.

use super::form::{Form, FormFocus, MenuContext, draw_panel, shapes};
use crate::common::text::capitalised;
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, DIM, TEXT};
use cinderkeep_engine::transport::Download;
use egui::{Align2, Painter, Rect, Vec2, vec2};

const SIZE: Vec2 = vec2(480.0, 3.0 * BODY);
const CAPTION: f32 = BODY + 12.0;

/// Shows what is being waited for, and any map download's progress. Returns whether the player cancelled.
pub fn waiting(gui: &mut MenuContext, heading: &str, what: &str, progress: Option<Download>) -> bool {
    let mut focus = FormFocus::on_only_button();
    let mut form = Form::panel(gui, heading, &mut focus, SIZE);
    if let Some(amounts) = draw_progress(form.painter(), form.area, what, progress) {
        form.status(&amounts);
    }
    form.footer(&[("Cancel", ())]).is_some() || form.back_pressed()
}

/// Drawn over the last frame. It has no button, because a player who is still jumping and clicking would hit it.
pub fn reconnecting(context: &egui::Context, menu_key: &str) {
    let painter = context.layer_painter(egui::LayerId::background());
    let space = draw_panel(&painter, "Reconnecting", SIZE + vec2(0.0, CAPTION));
    let (space, caption) = space.split_top_bottom_at_y(space.bottom() - CAPTION);
    draw_progress(&painter, space, "The connection to the server was lost", None);
    let hint = format!("To leave, open the menu with {menu_key}");
    shapes::line(&painter, caption, Align2::CENTER_CENTER, &hint, DIM);
}

/// Shown between two maps. It has no button, because a player who is still clicking would hit it.
pub fn next_map(context: &egui::Context, map_name: &str, progress: Option<Download>) {
    let painter = context.layer_painter(egui::LayerId::background());
    let caption = if progress.is_some() { CAPTION } else { 0.0 };
    let space = draw_panel(&painter, "Next map", SIZE + vec2(0.0, caption));
    let (space, caption) = space.split_top_bottom_at_y(space.bottom() - caption);
    if let Some(amounts) = draw_progress(&painter, space, &capitalised(map_name), progress) {
        shapes::line(&painter, caption, Align2::CENTER_CENTER, &amounts, DIM);
    }
}

/// Draws `what` over a progress bar or a spinner, and returns the download's caption.
fn draw_progress(painter: &Painter, area: Rect, what: &str, progress: Option<Download>) -> Option<String> {
    let (text, area) = area.split_top_bottom_at_y(area.bottom() - BODY);
    shapes::line(painter, text, Align2::CENTER_CENTER, what, TEXT);
    match progress {
        Some(download) => draw_bar(painter, area, download.fraction()),
        None => draw_spinner(painter, area),
    }
    progress.map(|it| format!("Receiving the map: {}", amounts(it.received as f64, it.total as f64)))
}

fn draw_spinner(painter: &Painter, area: Rect) {
    const DOTS: u8 = 9;
    let seconds = painter.ctx().input(|input| input.time);
    for dot in 0..DOTS {
        let age = (seconds * 10.0 - f64::from(dot)).rem_euclid(f64::from(DOTS + 3)) as usize;
        let colour = [TEXT, ACCENT, ACCENT, shapes::DARK_ACCENT].get(age).copied().unwrap_or(shapes::IRON);
        let at = area.center() + vec2((f32::from(dot) - f32::from(DOTS / 2)) * 12.0 * DOT, 0.0);
        shapes::notched(painter, Rect::from_center_size(at, Vec2::splat(8.0 * DOT)), colour);
    }
}

fn draw_bar(painter: &Painter, area: Rect, share: f32) {
    let (well, number) = area.split_left_right_at_x(area.right() - 64.0);
    shapes::sunken(painter, well, false);
    let (inside, share) = (well.shrink(2.0 * DOT), share.clamp(0.0, 1.0));
    let filled = inside.with_max_x(inside.left() + (inside.width() * share / DOT).floor() * DOT);
    painter.rect_filled(filled, 0, shapes::DARK_ACCENT);
    painter.rect_filled(filled.with_max_y(filled.bottom() - 2.0 * DOT), 0, ACCENT);
    shapes::line(painter, number, Align2::RIGHT_CENTER, &format!("{}%", (share * 100.0).floor()), DIM);
}

fn amounts(received: f64, total: f64) -> String {
    match total < 1e6 {
        true => format!("{:.0} of {:.0} kB", (received / 1e3).floor(), (total / 1e3).ceil()),
        false => format!("{:.1} of {:.1} MB", received / 1e6, total / 1e6),
    }
}

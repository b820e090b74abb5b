//! That a server or a map is awaited.

use super::form::{Console, Focus, Form, draw_panel, plates};
use crate::hud::{DIM, EMBER, TEXT};
use crate::typeface::{BODY, DOT};
use crate::wording::capitalised;
use cinderkeep_engine::internal::Download;
use egui::{Align2, Rect, Vec2, vec2};

const SIZE: Vec2 = vec2(480.0, 3.0 * BODY);
const CAPTION: f32 = BODY + 12.0;

/// Shows that `what` is awaited, and how much of its map has come. Whether the player gave up.
pub fn waiting(console: &mut Console, heading: &str, what: &str, progress: Option<Download>) -> bool {
    let mut focus = Focus::on_only_button();
    let mut form = Form::panel(console, heading, &mut focus, SIZE);
    let below = draw_subject(form.painter(), form.room, what);
    if let Some(amounts) = draw_progress(form.painter(), below, progress) {
        form.remark(&amounts);
    }
    form.footer(&[("Cancel", ())]).is_some() || form.went_back()
}

/// Over the last picture of a match. It has no button, which a player who goes on jumping and clicking would hit.
pub fn reconnecting(context: &egui::Context, menu_key: &str) {
    let painter = context.layer_painter(egui::LayerId::background());
    let room = draw_panel(&painter, "Reconnecting", SIZE + vec2(0.0, CAPTION));
    let (room, caption) = room.split_top_bottom_at_y(room.bottom() - CAPTION);
    draw_embers(&painter, draw_subject(&painter, room, "The connection to the server was lost"));
    plates::line(
        &painter,
        caption,
        Align2::CENTER_CENTER,
        &format!("To leave, open the menu with {menu_key}"),
        DIM,
    );
}

/// Between two maps. It has no button, which a player who goes on clicking would hit.
pub fn next_map(context: &egui::Context, map_name: &str, progress: Option<Download>) {
    let painter = context.layer_painter(egui::LayerId::background());
    let caption = if progress.is_some() { CAPTION } else { 0.0 };
    let room = draw_panel(&painter, "Next map", SIZE + vec2(0.0, caption));
    let (room, caption) = room.split_top_bottom_at_y(room.bottom() - caption);
    let below = draw_subject(&painter, room, &capitalised(map_name));
    if let Some(amounts) = draw_progress(&painter, below, progress) {
        plates::line(&painter, caption, Align2::CENTER_CENTER, &amounts, DIM);
    }
}

/// Gives what to say of a download.
fn draw_progress(painter: &egui::Painter, area: Rect, progress: Option<Download>) -> Option<String> {
    match progress {
        Some(download) => draw_bar(painter, area, download.share()),
        None => draw_embers(painter, area),
    }
    progress.map(|it| format!("Receiving the map: {}", amounts(it.received as f64, it.total as f64)))
}

/// Gives the room under it.
fn draw_subject(painter: &egui::Painter, area: Rect, what: &str) -> Rect {
    let (text, below) = area.split_top_bottom_at_y(area.bottom() - BODY);
    plates::line(painter, text, Align2::CENTER_CENTER, what, TEXT);
    below
}

fn draw_embers(painter: &egui::Painter, area: Rect) {
    const EMBERS: u8 = 9;
    let seconds = painter.ctx().input(|input| input.time);
    for ember in 0..EMBERS {
        let age = (seconds * 10.0 - f64::from(ember)).rem_euclid(f64::from(EMBERS + 3)) as usize;
        let colour = [TEXT, EMBER, EMBER, plates::COAL].get(age).copied().unwrap_or(plates::IRON);
        let at = area.center() + vec2((f32::from(ember) - f32::from(EMBERS / 2)) * 12.0 * DOT, 0.0);
        plates::notched(painter, Rect::from_center_size(at, Vec2::splat(8.0 * DOT)), colour);
    }
}

fn draw_bar(painter: &egui::Painter, area: Rect, share: f32) {
    let (well, number) = area.split_left_right_at_x(area.right() - 64.0);
    plates::sunken(painter, well, false);
    let (inside, share) = (well.shrink(2.0 * DOT), share.clamp(0.0, 1.0));
    let filled = inside.with_max_x(inside.left() + (inside.width() * share / DOT).floor() * DOT);
    painter.rect_filled(filled, 0, plates::COAL);
    painter.rect_filled(filled.with_max_y(filled.bottom() - 2.0 * DOT), 0, EMBER);
    plates::line(painter, number, Align2::RIGHT_CENTER, &format!("{}%", (share * 100.0).floor()), DIM);
}

fn amounts(received: f64, total: f64) -> String {
    match total < 1e6 {
        true => format!("{:.0} of {:.0} kB", (received / 1e3).floor(), (total / 1e3).ceil()),
        false => format!("{:.1} of {:.1} MB", received / 1e6, total / 1e6),
    }
}

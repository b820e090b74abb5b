use super::rows::{RowState, ServerRow};
use crate::frontend::desktop::server_list::{FAIR_PING, WORST_PING};
use crate::ui::font::DOT;
use crate::ui::hud::{ACCENT, DANGER, DIM, HEALTHY, TEXT};
use crate::ui::menu::form::{ScrollList, icons, shapes};
use egui::{Align2, Color32, Painter, Rect, vec2};

pub const EYE: usize = 0;
pub const STAR: usize = 1;

const INDENT: f32 = 10.0 * DOT;
/// From this width on, the columns are wider.
const ROOMY: f32 = 800.0;

/// Name, map, mode, players, ping and lag compensation. The name has what the others leave.
fn columns(area: Rect) -> [Rect; 6] {
    let widths = match area.width() < ROOMY {
        true => [96.0, 126.0, 84.0, 54.0, 66.0],
        false => [140.0, 140.0, 96.0, 70.0, 116.0],
    };
    let mut left = ScrollList::button_area(area, EYE).left() - widths.iter().sum::<f32>();
    let mut columns = [area.with_max_x(left - 4.0 * DOT); 6];
    for (column, width) in columns[1..].iter_mut().zip(widths) {
        *column = area.with_min_x(left).with_max_x(left + width - 2.0 * DOT);
        left += width;
    }
    columns
}

pub fn draw_heading(painter: &Painter, area: Rect) {
    let mut columns = columns(area);
    columns[5].max.x = area.right();
    for (column, text) in columns.into_iter().zip(["Server", "Map", "Mode", "Players", "Ping", "Lag comp."]) {
        shapes::line(painter, column, Align2::LEFT_CENTER, text, DIM);
    }
}

/// `colour` is the row's text colour. `button` is the focused button, if the row has the focus.
pub fn draw_row(painter: &Painter, area: Rect, row: &ServerRow, colour: Color32, button: Option<usize>) {
    let is_lit = colour != TEXT;
    let colour_or = |usual| if is_lit { colour } else { usual };
    let write =
        |area, text: &str, usual| shapes::line(painter, area, Align2::LEFT_CENTER, text, colour_or(usual));
    let [mut name, map, mode, players, ping, compensation] = columns(area);
    if !row.is_server() {
        let tie = Rect::from_min_size(name.left_center() + vec2(2.0 * DOT, -DOT), vec2(4.0 * DOT, DOT));
        painter.rect_filled(tie, 0, colour_or(shapes::IRON_EDGE));
        name.min.x += INDENT;
    }
    if row.needs_password {
        icons::draw(
            painter,
            name.left_center() + vec2(3.5 * DOT, -0.5 * DOT),
            icons::LOCK,
            colour_or(ACCENT),
        );
        name.min.x += INDENT;
    }
    let trouble = match row.state {
        RowState::Open | RowState::Full => None,
        RowState::Pending => Some(("Asking…", DIM)),
        RowState::NoAnswer => Some(("No answer", DIM)),
        RowState::Closed(why) => Some((why, DANGER)),
    };
    let words = if row.is_server() && trouble.is_none() { TEXT } else { DIM };
    write(name, &row.name, words);
    match trouble {
        Some((text, usual)) => write(map.union(players), text, usual),
        None => {
            write(map, &row.map, words);
            write(mode, &row.mode, words);
            match row.state {
                RowState::Full => write(players, "Full", DANGER),
                _ => write(players, &row.players, words),
            }
        }
    }
    if let Some(time) = row.ping {
        let usual =
            [HEALTHY, ACCENT, DANGER][usize::from(time >= FAIR_PING) + usize::from(time > WORST_PING)];
        write(ping, &time.as_millis().to_string(), usual);
    }
    match row.lag_compensation {
        Some(true) => write(compensation, "On", HEALTHY),
        Some(false) => write(compensation, "Off", DIM),
        None => {}
    }
    let signs = [(icons::EYE, trouble.is_none(), DIM), (icons::STAR, row.is_favourite, ACCENT)];
    for (place, (icon, is_on, usual)) in signs.into_iter().enumerate().take(row.buttons()) {
        let area = ScrollList::button_area(area, place).shrink2(vec2(DOT, 3.0 * DOT));
        let is_chosen = is_lit && button == Some(place);
        if is_chosen {
            shapes::notched(painter, area, shapes::INSET);
        }
        let colour = match (is_chosen, is_on) {
            (true, true) => ACCENT,
            (true, false) => DIM,
            (false, true) => colour_or(usual),
            (false, false) if is_lit => shapes::DARK_ACCENT.lerp_to_gamma(ACCENT, 0.5),
            (false, false) => shapes::IRON,
        };
        icons::draw(painter, area.center(), icon, colour);
    }
}

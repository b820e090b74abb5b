//! Draws the list's heading and lines.

use super::lines::{Line, State};
use crate::hud::{DANGER, DIM, EMBER, HEALTHY, TEXT};
use crate::menu::form::{List, icons, plates};
use crate::servers::{FAIR_PING, WORST_PING};
use crate::typeface::DOT;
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
    let mut left = List::knob_area(area, EYE).left() - widths.iter().sum::<f32>();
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
        plates::line(painter, column, Align2::LEFT_CENTER, text, DIM);
    }
}

/// `colour` is what reads on the line. `knob` is the one in focus, if the line is.
pub fn draw_line(painter: &Painter, area: Rect, line: &Line, colour: Color32, knob: Option<usize>) {
    let is_lit = colour != TEXT;
    let ink = |usual| if is_lit { colour } else { usual };
    let write = |area, text: &str, usual| plates::line(painter, area, Align2::LEFT_CENTER, text, ink(usual));
    let [mut name, map, mode, players, ping, compensation] = columns(area);
    if !line.is_server() {
        let tie = Rect::from_min_size(name.left_center() + vec2(2.0 * DOT, -DOT), vec2(4.0 * DOT, DOT));
        painter.rect_filled(tie, 0, ink(plates::IRON_EDGE));
        name.min.x += INDENT;
    }
    if line.needs_password {
        icons::draw(painter, name.left_center() + vec2(3.5 * DOT, -0.5 * DOT), icons::LOCK, ink(EMBER));
        name.min.x += INDENT;
    }
    let trouble = match line.state {
        State::Open | State::Full => None,
        State::Awaited => Some(("Asking…", DIM)),
        State::Silent => Some(("No answer", DIM)),
        State::Shut(why) => Some((why, DANGER)),
    };
    let words = if line.is_server() && trouble.is_none() { TEXT } else { DIM };
    write(name, &line.name, words);
    match trouble {
        Some((text, usual)) => write(map.union(players), text, usual),
        None => {
            write(map, &line.map, words);
            write(mode, &line.mode, words);
            match line.state {
                State::Full => write(players, "Full", DANGER),
                _ => write(players, &line.players, words),
            }
        }
    }
    if let Some(time) = line.ping {
        let usual = [HEALTHY, EMBER, DANGER][usize::from(time >= FAIR_PING) + usize::from(time > WORST_PING)];
        write(ping, &time.as_millis().to_string(), usual);
    }
    match line.lag_compensation {
        Some(true) => write(compensation, "On", HEALTHY),
        Some(false) => write(compensation, "Off", DIM),
        None => {}
    }
    let signs = [(icons::EYE, trouble.is_none(), DIM), (icons::STAR, line.is_favourite, EMBER)];
    for (place, (icon, is_on, usual)) in signs.into_iter().enumerate().take(line.knobs()) {
        let area = List::knob_area(area, place).shrink2(vec2(DOT, 3.0 * DOT));
        let is_chosen = is_lit && knob == Some(place);
        if is_chosen {
            plates::notched(painter, area, plates::WELL);
        }
        let colour = match (is_chosen, is_on) {
            (true, true) => EMBER,
            (true, false) => DIM,
            (false, true) => ink(usual),
            (false, false) if is_lit => plates::COAL.lerp_to_gamma(EMBER, 0.5),
            (false, false) => plates::IRON,
        };
        icons::draw(painter, area.center(), icon, colour);
    }
}

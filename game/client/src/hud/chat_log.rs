//! Chat, joins and leaves, above the gauges on the left.

use super::gauges;
use super::ink::{DIM, EMBER, HEALTHY, Span, TEXT};
use super::layout::MARGIN;
use super::pen::Pen;
use crate::roster::session_of;
use crate::typeface::{BODY, DOT};
use cinderkeep_engine::Scene;
use cinderkeep_sim::ChatLine;
use egui::{Align2, Id, Rect, vec2};
use std::collections::VecDeque;

const MAX_LINES: usize = 12;
const LINE_SECONDS: f32 = 10.0;
const WIDTH: f32 = 480.0;
/// With less room beside the scores, the lines go below them, and cover them only while typing.
const LEAST_WIDTH: f32 = 280.0;
/// The shares of the pane's height that the lines may take, in play and while typing.
const HEIGHT_SHARES: [f32; 2] = [0.2, 0.45];

/// While this has the keyboard, older lines are shown too.
pub fn chat_field_id() -> Id {
    Id::new("chat text")
}

/// Where chat is typed in `screen`: a row for the text, and one for a hint.
pub fn chat_field(screen: Rect) -> Rect {
    let corner = screen.left_bottom() + vec2(MARGIN, -MARGIN - gauges::HEIGHT - 3.0 * DOT);
    Align2::LEFT_BOTTOM
        .anchor_size(corner, vec2(WIDTH.min(screen.width() - 2.0 * MARGIN), 2.0 * BODY + 4.0 * DOT))
}

pub fn spoken(line: &ChatLine, scene: &Scene) -> Vec<Span> {
    if line.is_from_server() {
        return vec![Span::new(&format!("[Server] {}", line.text), EMBER)];
    }
    let unknown = || Span::Name(line.nickname.to_string(), line.player, TEXT);
    let speaker = session_of(line.player, scene).map_or_else(unknown, Span::player);
    let (mark, colour) = match (line.by_spectator, line.team_only) {
        (true, _) => ("[Spectator] ", DIM),
        (false, true) => ("[Team] ", HEALTHY),
        (false, false) => ("", TEXT),
    };
    vec![Span::new(mark, colour), speaker, Span::new(&format!(": {}", line.text), colour)]
}

#[derive(Default)]
pub struct ChatLog {
    /// With their ages in seconds, newest first.
    lines: VecDeque<(Vec<Span>, f32)>,
}

impl ChatLog {
    pub fn add(&mut self, line: Vec<Span>) {
        self.lines.push_front((line, 0.0));
        self.lines.truncate(MAX_LINES);
    }

    pub fn animate(&mut self, dt: f32) {
        self.lines.iter_mut().for_each(|(_, age)| *age += dt);
    }

    /// Keeps to the left of `board`, or else below it.
    pub fn draw(&self, pen: &Pen, board: Option<Rect>) {
        let is_typing = pen.painter.ctx().memory(|memory| memory.has_focus(chat_field_id()));
        let field = chat_field(pen.screen());
        let room = board.map_or(f32::INFINITY, |board| board.left() - field.left() - MARGIN);
        let width = if room >= LEAST_WIDTH { room.min(field.width()) } else { field.width() };
        let ceiling = board.filter(|_| room < LEAST_WIDTH && !is_typing).map(|board| board.bottom());
        let bottom = if is_typing { field.top() - DOT } else { field.bottom() };
        let top = bottom - pen.screen().height() * HEIGHT_SHARES[usize::from(is_typing)];
        let mut at = field.left_top() + vec2(0.0, bottom - field.top());
        for (line, age) in &self.lines {
            let opacity = if is_typing { 1.0 } else { (LINE_SECONDS - age) * 2.0 };
            let meets_board = ceiling.is_some_and(|y| at.y - pen.paragraph_height(width, line) < y);
            if opacity <= 0.0 || at.y - BODY < top || meets_board {
                break;
            }
            at.y = pen.faded(opacity).paragraph(at, Align2::LEFT_BOTTOM, width, line).top();
        }
    }
}

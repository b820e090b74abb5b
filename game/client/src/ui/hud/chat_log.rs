//! Chat, joins and leaves, above the gauges on the left.

use super::margins::MARGIN;
use super::painter::HudPainter;
use super::style::{ACCENT, DIM, HEALTHY, Span, TEXT};
use super::{chat_scroll, gauges};
use crate::common::players::session_of;
use crate::ui::font::{BODY, DOT};
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::{ChatLine, Nickname};
use egui::{Align2, Id, Rect, vec2};
use std::{cell::Cell, collections::VecDeque};

const MAX_LINES: usize = 200;
const LINE_SECONDS: f32 = 10.0;
const WIDTH: f32 = 480.0;
/// With less room beside the scores, the lines go below them.
const LEAST_WIDTH: f32 = 280.0;
/// The fractions of the viewport's height that the lines may take, in play and while typing.
const HEIGHT_SHARES: [f32; 2] = [0.2, 0.45];
/// The height of a one-row message, with its padding.
const ROW: f32 = BODY + 2.0 * DOT;
/// Tall enough for the longest name and message in the widest letters.
const LONGEST_LINE: f32 = 6.0 * BODY + 2.0 * DOT;
/// The rows of chat that the result screen leaves free.
const ROWS_UNDER_RESULT: f32 = 5.0;

/// While the field with this id has the focus, older lines are shown too.
pub fn chat_field_id() -> Id {
    Id::new("chat text")
}

/// Where chat is typed in `screen`: a row for the text, and one for a hint. The result hides the gauges.
pub fn chat_field(screen: Rect, is_result: bool) -> Rect {
    let below = if is_result { 0.0 } else { gauges::HEIGHT + 3.0 * DOT };
    let corner = screen.left_bottom() + vec2(MARGIN, -MARGIN - below);
    Align2::LEFT_BOTTOM
        .anchor_size(corner, vec2(WIDTH.min(screen.width() - 2.0 * MARGIN), 2.0 * BODY + 4.0 * DOT))
}

/// The top of the chat's area during the result screen.
pub fn top_under_result(screen: Rect) -> f32 {
    chat_field(screen, true).top() - ROWS_UNDER_RESULT * ROW - 2.0 * DOT
}

pub fn player_notice(player: PlayerId, nickname: Nickname, news: &str) -> Vec<Span> {
    vec![Span::Name(nickname.to_string(), player, DIM), Span::new(news, DIM)]
}

pub fn format_message(line: &ChatLine, scene: &Scene) -> Vec<Span> {
    if line.is_from_server() {
        return vec![Span::new(&format!("[Server] {}", line.text), ACCENT)];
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
    /// How many of the newest are scrolled out of view. Drawing sets it, since only that knows how many fit.
    hidden: Cell<usize>,
}

impl ChatLog {
    pub fn add(&mut self, line: Vec<Span>) {
        self.lines.push_front((line, 0.0));
        self.lines.truncate(MAX_LINES);
        // Keep the scroll position on the same messages.
        *self.hidden.get_mut() += usize::from(self.hidden.get() > 0);
    }

    pub fn animate(&mut self, dt: f32) {
        self.lines.iter_mut().for_each(|(_, age)| *age += dt);
    }

    pub fn is_shown(&self, painter: &HudPainter) -> bool {
        is_typing(painter) || self.lines.front().is_some_and(|(_, age)| *age < LINE_SECONDS)
    }

    /// Avoids `board`, the scoreboard's area.
    pub fn draw(&self, painter: &HudPainter, board: Option<Rect>, is_result: bool) {
        let (is_typing, mut area) = (is_typing(painter), lines_area(painter, board, is_result));
        self.hidden.set(if is_typing { self.scroll(painter, area) } else { 0 });
        let hidden = self.hidden.get();
        if hidden > 0 {
            let note = [Span::new(&format!("▼ {hidden} newer"), ACCENT)];
            area.max.y = painter.label(area.left_bottom(), Align2::LEFT_BOTTOM, &note).top();
        }
        let lines = self.lines.iter().skip(hidden).take_while(|(_, age)| is_typing || *age < LINE_SECONDS);
        let mut at = area.left_bottom();
        for (line, age) in lines.clone().take(fitting(painter, area, lines)) {
            let opacity = if is_typing { 1.0 } else { (LINE_SECONDS - age) * 2.0 };
            at.y = painter.faded(opacity).paragraph(at, Align2::LEFT_BOTTOM, area.width(), line).top();
        }
    }

    /// How many lines are hidden after this frame's keys and wheel.
    fn scroll(&self, painter: &HudPainter, area: Rect) -> usize {
        let above_note = area.with_max_y(area.bottom() - ROW);
        let most = match fitting(painter, area, self.lines.iter()) == self.lines.len() {
            true => 0,
            false => self.lines.len() - fitting(painter, above_note, self.lines.iter().rev()).max(1),
        };
        let page = fitting(painter, above_note, self.lines.iter().skip(self.hidden.get()));
        painter.ctx().input(|input| chat_scroll::scrolled(self.hidden.get(), &input.events, page, most))
    }
}

fn is_typing(painter: &HudPainter) -> bool {
    painter.ctx().memory(|memory| memory.has_focus(chat_field_id()))
}

/// The area for messages. Under the result screen it is twice as wide, because it has few rows there.
fn lines_area(painter: &HudPainter, board: Option<Rect>, is_result: bool) -> Rect {
    let (screen, is_typing) = (painter.screen(), is_typing(painter));
    let field = chat_field(screen, is_result);
    let bottom = if is_typing { field.top() - DOT } else { field.bottom() };
    let top = bottom - (screen.height() * HEIGHT_SHARES[usize::from(is_typing)]).max(LONGEST_LINE);
    let area = Rect::from_x_y_ranges(field.x_range(), top..=bottom);
    match board {
        None => area,
        Some(board) if is_result => area
            .with_min_y(top.max(board.bottom()))
            .with_max_x((area.left() + 2.0 * WIDTH).min(screen.right() - MARGIN)),
        Some(board) if board.left() - MARGIN - area.left() >= LEAST_WIDTH => {
            area.with_max_x(area.right().min(board.left() - MARGIN))
        }
        Some(board) => area.with_min_y(top.max(board.bottom())),
    }
}

/// How many of the first `lines` fit in `area`.
fn fitting<'a>(painter: &HudPainter, area: Rect, lines: impl Iterator<Item = &'a (Vec<Span>, f32)>) -> usize {
    let mut left = area.height();
    let fits = |(line, _): &&(Vec<Span>, f32)| {
        left -= painter.paragraph_height(area.width(), line);
        left >= 0.0
    };
    lines.take_while(fits).count()
}

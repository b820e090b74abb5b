//! The open vote, and the keys that answer it.

use super::HudFrame;
use super::clock::seconds_until;
use super::margins::MARGIN;
use super::painter::HudPainter;
use super::style::{ACCENT, DANGER, DIM, HEALTHY, Span, TEXT};
use cinderkeep_sim::control::OpenVote;
use egui::{Align2, vec2};

const WIDTH: f32 = 340.0;

/// At the left edge, or in the corner that the scoreboard and the chat leave free.
pub fn draw(painter: &HudPainter, frame: &HudFrame<'_>, vote: &OpenVote, shows_board: bool) {
    let seconds = seconds_until(vote.ends_at, frame.scene).ceil();
    let question = [Span::Words(format!("{} asks: ", vote.caller), ACCENT), Span::new(&vote.question, TEXT)];
    let count = [
        Span::Words(format!("Yes {}  ", vote.yes), HEALTHY),
        Span::Words(format!("No {}  ", vote.no), DANGER),
        Span::Words(format!("of {} · {seconds} s", vote.voters), DIM),
    ];
    let keys = match vote.ballot {
        _ if !vote.can_vote => vec![Span::new("You have no say in this one", DIM)],
        Some(is_yes) => vec![Span::new(if is_yes { "You voted yes" } else { "You voted no" }, DIM)],
        None if frame.hints.uses_pad || frame.hints.uses_touch => vec![Span::new("Vote in the menu", ACCENT)],
        None => vec![
            Span::new("F1 ", ACCENT),
            Span::new("Yes  ", TEXT),
            Span::new("F2 ", ACCENT),
            Span::new("No", TEXT),
        ],
    };
    let lines = [&question[..], &count, &keys];
    if shows_board {
        let mut at = painter.screen().shrink(MARGIN).right_bottom();
        for line in lines.into_iter().rev() {
            at.y = painter.paragraph(at, Align2::RIGHT_BOTTOM, WIDTH, line).top();
        }
    } else {
        let mut at = painter.screen().lerp_inside(vec2(0.0, 0.36)) + vec2(MARGIN, 0.0);
        for line in lines {
            at.y = painter.paragraph(at, Align2::LEFT_TOP, WIDTH, line).bottom();
        }
    }
}

//! The panel beside the final scores: the player's figures, the awards, the evening's tally and the poll.

use super::art::PANEL_MARGIN;
use super::clock::seconds_until;
use super::painter::HudPainter;
use super::style::{ACCENT, DIM, HEALTHY, IRON, Span, TEXT};
use super::{HudFrame, chat_log};
use crate::common::text::capitalised;
use crate::session::MatchResult;
use crate::ui::font::{BODY, DOT};
use crate::ui::map_picture;
use cinderkeep_sim::control::{Award, AwardKind, MatchReport, PollChoice};
use cinderkeep_sim::{Map, MatchState};
use egui::{Align2, Rect, TextureHandle, pos2, vec2};
use std::cell::{Cell, OnceCell};

pub const WIDTH: f32 = 600.0;
const GAP: f32 = 4.0 * DOT;
const CARD: egui::Vec2 = vec2(134.0, 116.0);
/// Where a row's second and third columns begin.
const COLUMNS: [f32; 2] = [200.0, 424.0];
/// A server's lists are cut to these lengths, so that they cannot cover the screen.
const MAX_AWARDS: usize = 4;
const MAX_TALLY_LINES: usize = 6;
const MAP_NAME_CHARACTERS: usize = 10;

#[derive(Default)]
pub struct ResultPanel {
    /// One for each choice, unless this build lacks its map.
    pictures: OnceCell<Vec<Option<TextureHandle>>>,
    /// The choice that was clicked or tapped. Drawing sets it, since only that knows where the cards are.
    pub clicked: Cell<Option<u8>>,
}

impl ResultPanel {
    /// In the middle of the painter's area. Returns the area that it covers.
    pub fn draw(
        &self,
        painter: &HudPainter,
        frame: &HudFrame<'_>,
        result: &MatchResult,
        match_state: &MatchState,
    ) -> Rect {
        let sections = sections(&result.report);
        let rows_height: f32 = sections.iter().map(|rows| BODY * rows.len() as f32 + GAP).sum();
        let has_poll = !result.choices.is_empty() && frame.info.is_some();
        let poll_height = if has_poll { BODY + CARD.y + 2.0 * GAP } else { 0.0 };
        let size = vec2(WIDTH, 2.0 * PANEL_MARGIN + rows_height + poll_height);
        let panel = painter.centred_panel(size, chat_log::top_under_result(painter.screen()));
        let inside = panel.shrink(PANEL_MARGIN);
        let mut corner = inside.left_top();
        for rows in &sections {
            for row in rows {
                for (cell, left) in row.iter().zip([0.0, COLUMNS[0], COLUMNS[1]]) {
                    painter.plain(corner + vec2(left, 0.0), Align2::LEFT_TOP, std::slice::from_ref(cell));
                }
                corner.y += BODY;
            }
            corner.y += GAP;
        }
        if has_poll {
            self.draw_poll(
                painter,
                frame,
                result,
                match_state,
                inside.with_min_y(inside.bottom() - poll_height + GAP),
            );
        }
        panel
    }

    fn draw_poll(
        &self,
        painter: &HudPainter,
        frame: &HudFrame<'_>,
        result: &MatchResult,
        match_state: &MatchState,
        area: Rect,
    ) {
        let seconds = match_state.ends_at.map_or(0.0, |end| seconds_until(end, frame.scene)).ceil();
        let how = match frame.hints {
            _ if frame.scene.local_player().is_none() => "The players choose",
            hints if hints.uses_touch => "Tap to vote",
            hints if hints.uses_pad => "Left, right to vote",
            _ => "Click to vote",
        };
        painter.plain(
            area.left_top(),
            Align2::LEFT_TOP,
            &[Span::Words(format!("Next match in {seconds} s"), ACCENT)],
        );
        painter.plain(area.right_top(), Align2::RIGHT_TOP, &[Span::new(how, DIM)]);
        let picture =
            |(index, choice)| picture(painter.ctx(), choice, (index == 0).then(|| frame.game.map()));
        let pictures = self.pictures.get_or_init(|| result.choices.iter().enumerate().map(picture).collect());
        let left = area.center().x - ((CARD.x + GAP) * result.choices.len() as f32 - GAP) / 2.0;
        let pressed_at =
            painter.ctx().input(|it| it.pointer.interact_pos().filter(|_| it.pointer.primary_pressed()));
        for ((index, choice), picture) in (0_u8..).zip(&result.choices).zip(pictures) {
            let card = Rect::from_min_size(
                pos2(left + (CARD.x + GAP) * f32::from(index), area.bottom() - CARD.y),
                CARD,
            );
            let (is_own, is_leader) = (result.pick == Some(index), result.counts.leader == index);
            painter.bordered(
                card,
                if is_own {
                    HEALTHY
                } else if is_leader {
                    ACCENT
                } else {
                    IRON
                },
            );
            if let Some(picture) = picture {
                let space = card.shrink(2.0 * DOT).with_max_y(card.bottom() - BODY - 3.0 * DOT);
                map_picture::draw(&painter.inner, picture, map_picture::fit(picture, space));
            }
            let name = if index == 0 {
                "Rematch".into()
            } else {
                capitalised(&choice.map).chars().take(MAP_NAME_CHARACTERS).collect()
            };
            let name = Span::Words(name, if is_leader { ACCENT } else { TEXT });
            painter.plain(card.center_bottom() - vec2(0.0, 2.0 * DOT), Align2::CENTER_BOTTOM, &[name]);
            if let votes @ 1.. = result.counts.votes[usize::from(index)] {
                let count = [Span::Words(votes.to_string(), if is_own { HEALTHY } else { TEXT })];
                painter.label(card.right_top() + vec2(-DOT, DOT), Align2::RIGHT_TOP, &count);
            }
            if frame.show_notices && pressed_at.is_some_and(|at| card.contains(at)) {
                self.clicked.set(Some(index));
            }
        }
    }
}

fn picture(context: &egui::Context, choice: &PollChoice, current: Option<&Map>) -> Option<TextureHandle> {
    match (&choice.sketch, current) {
        (Some(sketch), _) => Some(map_picture::of_sketch(context, sketch)),
        (None, Some(map)) => Some(map_picture::of_map(context, map)),
        (None, None) => Map::built_in(&choice.map).ok().map(|map| map_picture::of_map(context, &map)),
    }
}

type Row = Vec<Span>;

/// The player's figures, the awards and the tally, where there are any.
fn sections(report: &MatchReport) -> Vec<Vec<Row>> {
    let own = report.stats.map(|stats| {
        let accuracy = stats.accuracy().map_or("No shot fired".into(), |it| format!("Accuracy {it}%"));
        vec![
            Span::new("Your match", ACCENT),
            Span::Words(accuracy, TEXT),
            Span::Words(format!("Streak {}", stats.best_streak), TEXT),
        ]
    });
    let heading = (!report.tally.is_empty())
        .then(|| vec![Span::new("This evening", ACCENT), Span::new("Wins", DIM), Span::new("Kills", DIM)]);
    let tally = report.tally.iter().map(|line| {
        let wins = format!("{} of {}", line.wins, line.matches);
        vec![
            Span::Name(line.nickname.to_string(), line.player, TEXT),
            Span::Words(wins, TEXT),
            Span::Words(line.kills.to_string(), TEXT),
        ]
    });
    let awards = report.awards.iter().take(MAX_AWARDS).map(award_row);
    let tally = heading.into_iter().chain(tally.take(MAX_TALLY_LINES));
    let sections = [Vec::from_iter(own), awards.collect(), tally.collect()];
    sections.into_iter().filter(|rows| !rows.is_empty()).collect()
}

fn award_row(&Award { kind, player, nickname, value }: &Award) -> Row {
    let (title, figure) = match kind {
        AwardKind::BestAccuracy => ("Best aim", Some(format!("{value}%"))),
        AwardKind::LongestStreak => ("Longest streak", Some(format!("{value} kills"))),
        AwardKind::MostDamage => ("Most damage", Some(value.to_string())),
        AwardKind::FirstKill => ("First kill", None),
    };
    let winner = [Span::new(title, DIM), Span::Name(nickname.to_string(), player, TEXT)];
    winner.into_iter().chain(figure.map(|it| Span::Words(it, DIM))).collect()
}

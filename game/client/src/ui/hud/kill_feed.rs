use super::art::icon_of;
use super::names::name_of;
use super::painter::HudPainter;
use super::style::{ACCENT, Span};
use crate::ui::font::{BODY, DOT};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::{Kill, PlayerSession};
use egui::{Align2, Rect, StrokeKind, vec2};
use std::collections::VecDeque;

const MAX_LINES: usize = 5;
const LINE_SECONDS: f32 = 5.0;
const READING_SECONDS: f32 = 2.5;
const LINE_STEP: f32 = BODY + 3.0 * DOT;

struct FeedLine {
    spans: Vec<Span>,
    /// The player killed or died, or the player's side scored or was scored against.
    is_own: bool,
    /// Who killed, died or scored.
    players: [Option<PlayerId>; 2],
    seconds_left: f32,
}

#[derive(Default)]
pub struct KillFeed {
    /// Oldest first.
    lines: VecDeque<FeedLine>,
}

impl KillFeed {
    pub fn add(&mut self, kill: &Kill, scene: &Scene) {
        let killer = kill.killer.map_or(Span::Icon(Icon::Skull), |killer| name_of(killer, scene));
        let mut spans = vec![killer, Span::Icon(icon_of(kill.cause)), name_of(kill.victim, scene)];
        // Giving up has the skull as its cause too.
        spans.dedup();
        let is_own = scene.local_player().is_some_and(|me| kill.victim == me || kill.killer == Some(me));
        // A crowd's kills would push each other out before any could be read.
        let is_unread = |line: &FeedLine| line.is_own || line.seconds_left > LINE_SECONDS - READING_SECONDS;
        let is_full = self.lines.len() == MAX_LINES && self.lines.iter().all(is_unread);
        if is_full && !is_own && PlayerSession::is_crowd(scene.world()) {
            return;
        }
        self.push(spans, is_own, [kill.killer, Some(kill.victim)]);
    }

    pub fn push(&mut self, spans: Vec<Span>, is_own: bool, players: [Option<PlayerId>; 2]) {
        if self.lines.len() == MAX_LINES {
            // The player's own lines are removed last.
            self.lines.remove(self.lines.iter().position(|line| !line.is_own).unwrap_or(0));
        }
        self.lines.push_back(FeedLine { spans, is_own, players, seconds_left: LINE_SECONDS });
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }

    pub fn animate(&mut self, dt: f32) {
        self.lines.retain_mut(|line| {
            line.seconds_left -= dt;
            line.seconds_left > 0.0
        });
    }

    /// As many of the newest lines as `area` has room for.
    pub fn draw(&self, painter: &HudPainter, area: Rect, followed: Option<PlayerId>) {
        let hidden = self.lines.len().saturating_sub((area.height() / LINE_STEP) as usize);
        for (row, line) in self.lines.iter().skip(hidden).enumerate() {
            let painter = painter.faded(line.seconds_left * 3.0);
            let at = area.right_top() + vec2(0.0, LINE_STEP * row as f32);
            let panel = painter.label(at, Align2::RIGHT_TOP, &line.spans);
            if line.is_own || followed.is_some() && line.players.contains(&followed) {
                painter.over(panel).inner.rect_stroke(panel, 0, (DOT, ACCENT), StrokeKind::Outside);
            }
        }
    }
}

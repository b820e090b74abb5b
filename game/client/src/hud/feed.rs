//! Kills, chat, joins and leaves, in the top right corner.

use super::pen::{Pen, Span};
use egui_macroquad::egui::{Align2, vec2};
use std::collections::VecDeque;

const MAX_LINES: usize = 7;
const LINE_SECONDS: f32 = 6.0;
const CHAT_SECONDS: f32 = 12.0;
const WIDTH: f32 = 520.0;
/// Left free for the standing, in the other corner.
const SPARED_WIDTH: f32 = 240.0;

#[derive(Default)]
pub struct Feed {
    /// With the seconds that each has left, oldest first.
    lines: VecDeque<(Vec<Span>, f32)>,
}

impl Feed {
    pub fn add(&mut self, line: Vec<Span>) {
        self.keep(line, LINE_SECONDS);
    }

    pub fn add_chat(&mut self, line: Vec<Span>) {
        self.keep(line, CHAT_SECONDS);
    }

    /// The line nearest its end makes room, so that a run of kills does not push chat out.
    fn keep(&mut self, line: Vec<Span>, seconds: f32) {
        let ending = (0..self.lines.len()).min_by(|&a, &b| self.lines[a].1.total_cmp(&self.lines[b].1));
        if let Some(ending) = ending.filter(|_| self.lines.len() == MAX_LINES) {
            self.lines.remove(ending);
        }
        self.lines.push_back((line, seconds));
    }

    pub fn animate(&mut self, dt: f32) {
        self.lines.retain_mut(|(_, seconds_left)| {
            *seconds_left -= dt;
            *seconds_left > 0.0
        });
    }

    pub fn draw(&self, pen: &Pen) {
        let mut at = pen.screen().right_top() + vec2(-16.0, 16.0);
        let width = WIDTH.min(pen.screen().width() - SPARED_WIDTH);
        for (line, seconds_left) in &self.lines {
            at.y = pen.faded(seconds_left * 2.0).wrapped(at, Align2::RIGHT_TOP, 15.0, width, line).bottom()
                + 6.0;
        }
    }
}

//! Kills, joins and leaves, in the top right corner.

use super::pen::{Pen, Span};
use egui_macroquad::egui::{Align2, vec2};
use std::collections::VecDeque;

const MAX_LINES: usize = 6;
const LINE_SECONDS: f32 = 6.0;

#[derive(Default)]
pub struct Feed {
    /// With the seconds that each has left, oldest first.
    lines: VecDeque<(Vec<Span>, f32)>,
}

impl Feed {
    pub fn add(&mut self, line: Vec<Span>) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((line, LINE_SECONDS));
    }

    pub fn animate(&mut self, dt: f32) {
        self.lines.retain_mut(|(_, seconds_left)| {
            *seconds_left -= dt;
            *seconds_left > 0.0
        });
    }

    pub fn draw(&self, pen: &Pen) {
        let mut at = pen.screen().right_top() + vec2(-16.0, 16.0);
        for (line, seconds_left) in &self.lines {
            at.y = pen.faded(seconds_left * 2.0).spans(at, Align2::RIGHT_TOP, 15.0, line).bottom() + 6.0;
        }
    }
}

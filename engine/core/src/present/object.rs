//! One object in the picture.

use crate::state::layout::Layout;
use crate::{NetId, Tick};

/// Where one object stands in a frame.
#[derive(Clone, Copy)]
pub(crate) struct Pose<'a> {
    pub from: &'a [i32],
    pub to: &'a [i32],
    pub ticks: (Tick, Tick),
    pub alpha: f32,
    /// A predicted object shows the later state's unsmoothed fields, so that input shows at once.
    pub predicted: bool,
}

impl<'a> Pose<'a> {
    pub fn still(words: &'a [i32], tick: Tick) -> Self {
        Self { from: words, to: words, ticks: (tick, tick), alpha: 0.0, predicted: false }
    }
}

#[derive(Default)]
pub(super) struct Shown {
    pub from: Vec<i32>,
    pub to: Vec<i32>,
    pub ticks: (Tick, Tick),
    pub alpha: f32,
    pub predicted: bool,
    /// The whole-tick state that callbacks last reported. Empty until the object has started.
    pub reported: Vec<i32>,
    /// The part of past corrections that the picture still hides, in each word's units.
    pub error: Vec<f32>,
    pub placed: bool,
    pub requires: Option<NetId>,
    /// The tick since which it has had the one state that it was last placed with, if it was placed as resting.
    pub rests_since: Option<Tick>,
    /// Whether the scene's world has it as it now looks.
    pub is_blended: bool,
    /// Whether it came, and is going, by interest rather than by spawn and despawn.
    pub entered_view: bool,
    pub left_view: bool,
}

impl Shown {
    pub fn take_pose(&mut self, layout: &Layout, mut pose: Pose<'_>) {
        let teleported = |from: &[i32], to: &[i32]| layout.teleport_stamp(from) != layout.teleport_stamp(to);
        if teleported(pose.from, pose.to) {
            let (words, tick) =
                if pose.predicted { (pose.to, pose.ticks.1) } else { (pose.from, pose.ticks.0) };
            pose = Pose { predicted: pose.predicted, ..Pose::still(words, tick) };
        }
        let is_drawn = !self.from.is_empty();
        if is_drawn && teleported(&self.from, pose.from) {
            self.error.clear();
        }
        // The two timelines are a round trip apart, so a hand-over fades like a correction.
        let before = (is_drawn && self.predicted != pose.predicted).then(|| self.drawn(layout));
        pose.from.clone_into(&mut self.from);
        pose.to.clone_into(&mut self.to);
        (self.ticks, self.alpha, self.predicted, self.placed) =
            (pose.ticks, pose.alpha, pose.predicted, true);
        (self.requires, self.rests_since, self.is_blended) = (layout.required(self.state()), None, false);
        if let Some(before) = before {
            self.hide_jump(layout, &before, &self.drawn(layout));
        }
    }

    /// Keeps the picture where it is although the state jumped from `was` to `is`.
    pub fn hide_jump(&mut self, layout: &Layout, was: &[i32], is: &[i32]) {
        self.error.resize(was.len(), 0.0);
        self.is_blended = false;
        for at in layout.blendable(was, is) {
            self.error[at] += layout.words[at].kind.difference(was[at], is[at]) as f32;
        }
    }

    /// Shrinks what is hidden of past corrections to the share `keep`.
    pub fn fade(&mut self, keep: f32) {
        if self.error.is_empty() {
            return;
        }
        self.is_blended = false;
        self.error.iter_mut().for_each(|error| *error = if error.abs() < 0.01 { 0.0 } else { *error * keep });
        if self.error.iter().all(|error| *error == 0.0) {
            self.error.clear();
        }
    }

    fn drawn(&self, layout: &Layout) -> Vec<i32> {
        let mut words = Vec::new();
        self.blend(layout, &mut words, &mut Vec::new());
        words
    }

    pub fn state(&self) -> &[i32] {
        if self.predicted { &self.to } else { &self.from }
    }

    pub fn blend(&self, layout: &Layout, words: &mut Vec<i32>, fractions: &mut Vec<f32>) {
        self.state().clone_into(words);
        fractions.clear();
        fractions.resize(words.len(), 0.0);
        for at in layout.blendable(&self.from, &self.to) {
            let rise = layout.words[at].kind.difference(self.to[at], self.from[at]) as f32;
            let offset = rise * self.alpha + self.error.get(at).unwrap_or(&0.0);
            words[at] = self.from[at].wrapping_add(offset.round() as i32);
            fractions[at] = offset - offset.round();
        }
    }
}

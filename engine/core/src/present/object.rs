//! One object in a scene: its interpolation, and the smoothing of its corrections.

use crate::networked::layout::Layout;
use crate::{NetId, Tick};
use smallvec::SmallVec;

/// The two states that an object is drawn between in one frame.
#[derive(Clone, Copy)]
pub(crate) struct ObjectPose<'a> {
    pub from: &'a [i32],
    pub to: &'a [i32],
    pub ticks: (Tick, Tick),
    pub alpha: f32,
    /// A predicted object shows the later state's unsmoothed fields, so that input shows at once.
    pub predicted: bool,
}

impl<'a> ObjectPose<'a> {
    pub fn still(words: &'a [i32], tick: Tick) -> Self {
        Self { from: words, to: words, ticks: (tick, tick), alpha: 0.0, predicted: false }
    }
}

/// How far an object is drawn from its own position, because its base is drawn at a later moment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BaseShift {
    pub base: Option<NetId>,
    /// Where the words of the position begin.
    pub at: usize,
    /// In those words' units.
    pub by: [f32; 2],
}

#[derive(Default)]
pub(super) struct SceneObject {
    pub from: Vec<i32>,
    pub to: Vec<i32>,
    pub ticks: (Tick, Tick),
    pub alpha: f32,
    pub predicted: bool,
    /// The whole-tick state that callbacks last reported. Empty until the object has started.
    pub reported: Vec<i32>,
    /// The part of past corrections that is still being smoothed out, in each word's units.
    pub error: Vec<f32>,
    /// `None` until it has been set since the object started or teleported.
    shift: Option<BaseShift>,
    pub placed: bool,
    pub requires: Option<NetId>,
    /// The first tick of its unchanging state, if it was last placed as resting.
    pub rests_since: Option<Tick>,
    /// Whether the scene's world has its current blend.
    pub is_blended: bool,
    /// Whether it entered, and is leaving, the view, rather than spawning and despawning.
    pub entered_view: bool,
    pub left_view: bool,
}

impl SceneObject {
    pub fn set_pose(&mut self, layout: &Layout, mut pose: ObjectPose<'_>) {
        if layout.has_teleported(pose.from, pose.to) {
            let (words, tick) =
                if pose.predicted { (pose.to, pose.ticks.1) } else { (pose.from, pose.ticks.0) };
            pose = ObjectPose { predicted: pose.predicted, ..ObjectPose::still(words, tick) };
        }
        let is_drawn = !self.from.is_empty();
        if is_drawn && layout.has_teleported(&self.from, pose.from) {
            self.error.clear();
            self.shift = None;
        }
        // The two timelines are a round trip apart, so a switch between them is smoothed like a correction.
        let before = (is_drawn && self.predicted != pose.predicted).then(|| self.drawn(layout));
        pose.from.clone_into(&mut self.from);
        if is_drawn {
            layout.align_quaternions(&mut self.from, &self.to);
        }
        pose.to.clone_into(&mut self.to);
        layout.align_quaternions(&mut self.to, &self.from);
        (self.ticks, self.alpha, self.predicted, self.placed) =
            (pose.ticks, pose.alpha, pose.predicted, true);
        (self.requires, self.rests_since, self.is_blended) = (layout.required(self.state()), None, false);
        if let Some(before) = before {
            self.hide_jump(layout, &before, &self.drawn(layout));
        }
    }

    /// Adds the jump from `was` to `is` to the error, so that the drawn state does not move.
    pub fn hide_jump(&mut self, layout: &Layout, was: &[i32], is: &[i32]) {
        self.error.resize(was.len(), 0.0);
        self.is_blended = false;
        let [was, is] = [was, is].map(|words| {
            let mut words = SmallVec::<[i32; 32]>::from_slice(words);
            layout.align_quaternions(&mut words, &self.to);
            words
        });
        for at in layout.blendable(&was, &is) {
            self.error[at] += layout.words[at].kind.difference(was[at], is[at]) as f32;
        }
    }

    /// The jump from one base to another, or to none, is smoothed like a correction.
    pub fn set_shift(&mut self, new: BaseShift) {
        let old = self.shift.replace(new);
        self.is_blended &= old == Some(new);
        if let Some(old) = old.filter(|old| old.base != new.base) {
            self.error.resize(self.from.len(), 0.0);
            (0..2).for_each(|axis| self.error[new.at + axis] += old.by[axis] - new.by[axis]);
        }
    }

    /// Multiplies the remaining error by `keep`.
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

    /// The state `ticks` before the drawn one, at the object's present speed.
    pub fn earlier(&self, layout: &Layout, ticks: f32) -> Vec<i32> {
        let (mut words, span) = (self.drawn(layout), self.ticks.1.since(self.ticks.0).max(1) as f32);
        for at in layout.blendable(&self.from, &self.to) {
            let per_tick = layout.words[at].kind.difference(self.to[at], self.from[at]) as f32 / span;
            words[at] = words[at].wrapping_sub((per_tick * ticks).round() as i32);
        }
        words
    }

    pub fn has_started(&self) -> bool {
        !self.reported.is_empty()
    }

    pub fn state(&self) -> &[i32] {
        if self.predicted { &self.to } else { &self.from }
    }

    pub fn blend(&self, layout: &Layout, words: &mut Vec<i32>, fractions: &mut Vec<f32>) {
        self.state().clone_into(words);
        fractions.clear();
        fractions.resize(words.len(), 0.0);
        for at in layout.blendable(&self.from, &self.to) {
            let delta = layout.words[at].kind.difference(self.to[at], self.from[at]) as f32;
            let shift = self.shift.and_then(|it| it.by.get(at.checked_sub(it.at)?).copied());
            let offset = delta * self.alpha + self.error.get(at).unwrap_or(&0.0) + shift.unwrap_or(0.0);
            words[at] = self.from[at].wrapping_add(offset.round() as i32);
            fractions[at] = offset - offset.round();
        }
    }
}

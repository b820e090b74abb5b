//! Moves interpolated objects along with their bases.

use super::object::{BaseShift, ObjectPose};
use crate::state::relative::RelativeTo;
use crate::state::schema::TypeIndex;
use crate::{NetId, Scene};
use glam::Vec2;

impl Scene {
    /// Call it once every object is placed. `interpolated` gives a base's pose on the interpolated timeline.
    pub(crate) fn shift_relative<'a>(
        &mut self,
        interpolated: impl Fn(NetId, TypeIndex) -> Option<ObjectPose<'a>>,
    ) {
        let schema = self.world.schema.clone();
        for (kind, info) in (0..).zip(&schema.objects) {
            let Some(relative @ RelativeTo { position: (at, precision), .. }) = &info.relative else {
                continue;
            };
            let base_kind = schema.base_kind(relative);
            let (layout, position) =
                (&schema.object_type(base_kind).layout, &relative.base_position_in_words);
            for index in 0..self.objects.len() {
                let ((_, its_kind), shown) = self.objects.at(index);
                if its_kind != kind {
                    continue;
                }
                let base = (relative.base_in_words)(shown.state(), &[]).filter(|_| !shown.predicted);
                let carried = base.and_then(|base| {
                    let (drawn, past) =
                        (self.objects.get((base, base_kind))?, interpolated(base, base_kind)?);
                    let (words, fractions) = &mut self.blended;
                    drawn.blend(layout, words, fractions);
                    let alpha = if layout.has_teleported(past.from, past.to) { 0.0 } else { past.alpha };
                    let then = position(past.from, &[]).lerp(position(past.to, &[]), alpha);
                    Some((base, position(words, fractions) - then)).filter(|it| it.1.is_finite())
                });
                let by = carried.map_or(Vec2::ZERO, |it| it.1 / *precision as f32).to_array();
                self.objects.at_mut(index).set_shift(BaseShift { base: carried.map(|it| it.0), at: *at, by });
            }
        }
    }
}

//! What a player's rays are tested against: the hit shapes of the picture that the input was made at.

use crate::hits::{Claim, Perspective, Sight, Target};
use crate::state::schema::Kind;
use crate::time::Moment;
use crate::{HitShape, NetId, PlayerId, Ray, Scene, Tick};

/// A shape, and the two ticks that it was blended from.
type Drawn = (HitShape, (Tick, Tick));

pub(super) trait Picture {
    fn drawn(&self, id: NetId, kind: Kind) -> Option<Drawn>;
}

impl Picture for Scene {
    fn drawn(&self, id: NetId, kind: Kind) -> Option<Drawn> {
        let ticks = self.drawn_from(id, kind)?;
        let (kind, entry) = self.world().find(id)?;
        Some((self.world().hit_shape(kind, entry)?, ticks))
    }
}

/// A copy of a scene's shapes, for a press that has to wait for a tick while further frames are drawn.
pub(super) struct DrawnTargets {
    pub moment: Moment,
    /// Sorted by type and id.
    targets: Vec<((Kind, NetId), Drawn)>,
}

impl DrawnTargets {
    pub fn copy(scene: &Scene, moment: Moment) -> Self {
        let tables = scene.world().hittable();
        let keys = tables.flat_map(|(kind, table)| table.entries.iter().map(move |entry| (kind, entry.id)));
        let targets = keys.filter_map(|(kind, id)| Some(((kind, id), scene.drawn(id, kind)?))).collect();
        Self { moment, targets }
    }
}

impl Picture for DrawnTargets {
    fn drawn(&self, id: NetId, kind: Kind) -> Option<Drawn> {
        Some(self.targets[self.targets.binary_search_by_key(&(kind, id), |(key, _)| *key).ok()?].1)
    }
}

/// Hit shapes as a picture has them, noting for the server which ticks that took.
pub(super) struct AsDrawn<'a> {
    picture: &'a dyn Picture,
    pub sight: Sight,
    /// How far each claimed target is from its ray, so that the nearest keep their places.
    misses: Vec<f32>,
}

impl<'a> AsDrawn<'a> {
    pub fn new(picture: &'a dyn Picture, moment: Moment) -> Self {
        Self { picture, sight: Sight { moment, ..Sight::default() }, misses: Vec::new() }
    }
}

impl Perspective for AsDrawn<'_> {
    fn as_seen(&mut self, _: PlayerId, target: Target, ray: Ray) -> Option<HitShape> {
        /// In bounding radii. Further off, the server's own blend misses too.
        const NEAR: f32 = 5.0;
        let (shape, (from, to)) = self.picture.drawn(target.id, target.kind)?;

        let (tick, claims) = (self.sight.moment.tick(), &mut self.sight.claims);
        let miss = ray.closest_approach(shape.centre()).1 / shape.bounding_radius();
        if miss <= NEAR && (from, to) != (tick, tick + 1) && claims.iter().all(|it| it.object != target.id) {
            let at = self.misses.partition_point(|nearer| *nearer <= miss);
            if at < claims.capacity() {
                claims.truncate(claims.capacity() - 1);
                claims.insert(at, Claim { object: target.id, from, to });
                self.misses.insert(at, miss);
            }
        }
        Some(shape)
    }

    /// A client casts few rays, and targets that they only pass near are claimed too.
    fn wants_every_target(&self, _: PlayerId) -> bool {
        true
    }
}

//! A hit shape as a shooter saw it, which moves with its object's [base](crate::Declared::relative_to).

use crate::state::relative::RelativeTo;
use crate::state::schema::TypeIndex;
use crate::state::table::TableEntry;
use crate::{HitShape, NetId, PlayerId, World};
use glam::Vec2;

/// A hit shape at some moment, with its object's base and where that was then.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SeenShape {
    pub shape: HitShape,
    base: Option<(NetId, Vec2)>,
}

impl From<HitShape> for SeenShape {
    fn from(shape: HitShape) -> Self {
        Self { shape, base: None }
    }
}

impl SeenShape {
    pub fn of(world: &World, kind: TypeIndex, entry: &TableEntry) -> Option<Self> {
        let base = world.schema.object_type(kind).relative.as_ref().and_then(|relative| {
            let base = (relative.base)(world.tables[usize::from(kind)].value(entry)?)?;
            Some((base, find_base(world, relative, base)?.1))
        });
        Some(Self { shape: world.hit_shape(kind, entry)?, base })
    }

    /// A shooter who predicts the base sees that in the present, and so the object where the base has carried it since.
    pub fn carried(self, world: &World, kind: TypeIndex, shooter: PlayerId) -> HitShape {
        let motion = self.base.and_then(|(base, then)| {
            let (entry, now) = find_base(world, world.schema.object_type(kind).relative.as_ref()?, base)?;
            entry.is_predicted_by(shooter).then(|| now - then)
        });
        motion.map_or(self.shape, |motion| self.shape.moved(motion))
    }

    #[cfg(feature = "lag-compensation")]
    pub fn blend(self, to: Self, alpha: f32) -> Self {
        let later = |base| to.base.filter(|it| it.0 == base).map(|it| it.1);
        let base = self.base.map(|(base, from)| (base, from.lerp(later(base).unwrap_or(from), alpha)));
        Self { shape: self.shape.blend(to.shape, alpha), base }
    }
}

/// The base with this id, and its position, unless it is gone or lent.
fn find_base<'a>(world: &'a World, relative: &RelativeTo, base: NetId) -> Option<(&'a TableEntry, Vec2)> {
    let table = &world.tables[usize::from(world.schema.base_kind(relative))];
    let entry = &table.entries[table.index_of(base)?];
    Some((entry, (relative.base_position)(table.value(entry)?)?))
}

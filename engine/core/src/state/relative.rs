//! Objects that stand on another, their *base*, and are drawn and hit where that carries them.

use super::schema::{Schema, TypeIndex};
use super::table::TableEntry;
use crate::networked::value::{from_blended_words, from_words};
use crate::{Field, HitShape, NetId, Networked, PlayerId, Ref, World};
use glam::Vec2;
use std::any::Any;

type FromWords<T> = Box<dyn Fn(&[i32], &[f32]) -> T + Send + Sync>;
type FromValue<T> = Box<dyn Fn(&dyn Any) -> Option<T> + Send + Sync>;

/// What [`Declared::relative_to`](crate::Declared::relative_to) was given, with the types erased.
pub(crate) struct RelativeTo {
    /// Where the words of the object's position begin, and their precision.
    pub position: (usize, f64),
    pub base_kind: fn(&Schema) -> TypeIndex,
    pub base_in_words: FromWords<Option<NetId>>,
    pub base_position_in_words: FromWords<Vec2>,
    base: FromValue<NetId>,
    base_position: FromValue<Vec2>,
}

impl RelativeTo {
    pub fn new<T: Networked, B: Networked>(
        position: Field<T, Vec2>,
        base: fn(&T) -> Option<Ref<B>>,
        base_position: fn(&B) -> Vec2,
    ) -> Self {
        Self {
            position: position.offset_and_precision(),
            base_kind: Schema::object_kind::<B>,
            base_in_words: Box::new(move |words, _| Some(base(&from_words(words))?.id())),
            base_position_in_words: Box::new(move |words, fractions| {
                base_position(&from_blended_words(words, fractions))
            }),
            base: Box::new(move |object| Some(base(object.downcast_ref()?)?.id())),
            base_position: Box::new(move |object| object.downcast_ref().map(base_position)),
        }
    }

    /// The base with this id, and its position, unless it is gone or lent.
    fn find<'a>(&self, world: &'a World, base: NetId) -> Option<(&'a TableEntry, Vec2)> {
        let table = &world.tables[usize::from((self.base_kind)(&world.schema))];
        let entry = &table.entries[table.index_of(base)?];
        Some((entry, (self.base_position)(table.value(entry)?)?))
    }
}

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
    /// A shooter who predicts the base sees that in the present, and so the object where the base has carried it since.
    pub fn carried(self, world: &World, kind: TypeIndex, shooter: PlayerId) -> HitShape {
        let motion = self.base.and_then(|(base, then)| {
            let (entry, now) = world.schema.object_type(kind).relative.as_ref()?.find(world, base)?;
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

impl World {
    pub(crate) fn seen_shape(&self, kind: TypeIndex, entry: &TableEntry) -> Option<SeenShape> {
        let base = self.schema.object_type(kind).relative.as_ref().and_then(|relative| {
            let base = (relative.base)(self.tables[usize::from(kind)].value(entry)?)?;
            Some((base, relative.find(self, base)?.1))
        });
        Some(SeenShape { shape: self.hit_shape(kind, entry)?, base })
    }
}

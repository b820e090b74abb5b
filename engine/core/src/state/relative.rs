//! Objects that stand on another, their *base*, and are drawn and hit where that carries them.

use super::slots::Getter;
use crate::networked::value::{from_blended_words, from_words};
use crate::{Field, NetId, Networked, Ref};
use glam::Vec2;
use std::any::TypeId;

type FromWords<T> = Box<dyn Fn(&[i32], &[f32]) -> T + Send + Sync>;

/// What [`Declared::relative_to`](crate::Declared::relative_to) was given, with the types erased.
pub(crate) struct RelativeTo {
    /// Where the words of the object's position begin, and their precision.
    pub position: (usize, f64),
    pub base_type: TypeId,
    pub base_name: &'static str,
    pub base_in_words: FromWords<Option<NetId>>,
    pub base_position_in_words: FromWords<Vec2>,
    pub base: Getter<NetId>,
    pub base_position: Getter<Vec2>,
}

impl RelativeTo {
    pub fn new<T: Networked, B: Networked>(
        position: Field<T, Vec2>,
        base: fn(&T) -> Option<Ref<B>>,
        base_position: fn(&B) -> Vec2,
    ) -> Self {
        Self {
            position: position.offset_and_precision(),
            base_type: TypeId::of::<B>(),
            base_name: B::NAME,
            base_in_words: Box::new(move |words, _| Some(base(&from_words(words))?.id())),
            base_position_in_words: Box::new(move |words, fractions| {
                base_position(&from_blended_words(words, fractions))
            }),
            base: Box::new(move |object| Some(base(object.downcast_ref()?)?.id())),
            base_position: Box::new(move |object| object.downcast_ref().map(base_position)),
        }
    }
}

//! The types that a game networks, and how each is treated.

use super::layout::Layout;
use super::table::{Values, new_values};
use super::value::Networked;
use crate::{HitShape, PlayerId};
use std::any::{Any, TypeId};
use std::hash::Hasher;
use std::marker::PhantomData;

/// The most words in an object or event, so that its worst encoding fits a datagram.
pub(crate) const MAX_WORDS: usize = 160;

/// A type's index among the objects or among the events.
pub(crate) type Kind = u16;

/// Who runs an object's behaviours ahead of the server. Everyone else interpolates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, crate::Networked)]
#[non_exhaustive]
pub enum Prediction {
    /// No client: all draw it slightly in the past.
    #[default]
    Nobody,
    /// The player in its `#[net(owner)]` field.
    Owner,
    /// Every client that sees it.
    Everyone,
}

impl Prediction {
    pub(crate) fn includes(self, player: PlayerId, owner: Option<PlayerId>) -> bool {
        match self {
            Self::Nobody => false,
            Self::Owner => owner == Some(player),
            Self::Everyone => true,
        }
    }
}

/// The engine's own state for each object, stored in the words after the game's.
#[derive(Clone, Copy, Debug, Default, crate::Networked)]
pub(crate) struct Header {
    pub prediction: Prediction,
    /// How many predictable spawns and events the object has made.
    pub children: u32,
}

/// A game's function of one of its types, with the type erased.
pub(crate) type Getter<R> = Box<dyn Fn(&dyn Any) -> Option<R> + Send + Sync>;

pub(crate) struct TypeInfo {
    pub name: &'static str,
    pub type_id: TypeId,
    pub layout: Layout,
    pub prediction: Prediction,
    /// The lowest execution order among the behaviours bound to the type.
    pub order: i32,
    pub hit_shape: Option<Getter<HitShape>>,
    pub new_values: fn() -> Box<dyn Values>,
}

impl TypeInfo {
    fn new<T: Networked>() -> Self {
        const { assert!(T::WORDS <= MAX_WORDS, "an object or event is limited to 160 words of 32 bits: split it") };
        Self {
            name: T::NAME,
            type_id: TypeId::of::<T>(),
            layout: Layout::of::<T>(),
            prediction: Prediction::Nobody,
            order: i32::MAX,
            hit_shape: None,
            new_values: new_values::<T>,
        }
    }

    pub fn stride(&self) -> usize {
        self.layout.words.len()
    }

    pub fn header(&self, words: &[i32]) -> Header {
        super::value::from_words(&words[self.stride() - <Header as super::value::Value>::WORDS..])
    }

    pub fn is_predicted_by(&self, player: PlayerId, words: &[i32]) -> bool {
        self.header(words).prediction.includes(player, self.layout.owner(words))
    }
}

/// The list of a game's networked types, filled in by [`Game::schema`](crate::Game::schema).
///
/// Peers whose schemas differ in any type, field or option refuse each other at the handshake.
#[derive(Default)]
pub struct Schema {
    pub(crate) objects: Vec<TypeInfo>,
    pub(crate) events: Vec<TypeInfo>,
    pub(crate) input: Layout,
}

impl Schema {
    /// Declares a type of object: state that lasts, from spawn to despawn.
    pub fn object<T: Networked>(&mut self) -> ObjectType<'_, T> {
        let mut info = TypeInfo::new::<T>();
        info.layout.field::<Header>("(engine)", 0.0, false, false);
        ObjectType(declare(&mut self.objects, info), PhantomData)
    }

    /// Declares a type of event: something that happens at one tick and shows once.
    pub fn event<E: Networked>(&mut self) {
        declare(&mut self.events, TypeInfo::new::<E>());
    }

    pub(crate) fn object_kind<T: Networked>(&self) -> Kind {
        find(&self.objects, TypeId::of::<T>(), T::NAME, "object")
    }

    pub(crate) fn event_kind<E: Networked>(&self) -> Kind {
        find(&self.events, TypeId::of::<E>(), E::NAME, "event")
    }

    pub(crate) fn object_type(&self, kind: Kind) -> &TypeInfo {
        &self.objects[usize::from(kind)]
    }

    pub(crate) fn event_type(&self, kind: Kind) -> &TypeInfo {
        &self.events[usize::from(kind)]
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for (section, types) in [("objects", &self.objects), ("events", &self.events)] {
            hasher.write(section.as_bytes());
            types.iter().for_each(|info| hasher.write(info.layout.signature.as_bytes()));
        }
        hasher.write(self.input.signature.as_bytes());
        hasher.finish()
    }
}

fn declare(types: &mut Vec<TypeInfo>, info: TypeInfo) -> &mut TypeInfo {
    let repeated = types.iter().any(|known| known.type_id == info.type_id);
    assert!(!repeated, "{} is declared twice in Game::schema", info.name);
    types.push_mut(info)
}

pub(crate) fn find(types: &[TypeInfo], type_id: TypeId, name: &str, method: &str) -> Kind {
    match types.iter().position(|info| info.type_id == type_id) {
        Some(kind) => kind as Kind,
        None => panic!("add `schema.{method}::<{name}>()` to Game::schema"),
    }
}

/// Options for a type of object, from [`Schema::object`].
pub struct ObjectType<'a, T>(&'a mut TypeInfo, PhantomData<T>);

impl<T: Networked> ObjectType<'_, T> {
    /// Who predicts a new object of this type. The default is nobody.
    pub fn predicted_by(self, prediction: Prediction) -> Self {
        self.0.prediction = prediction;
        self
    }

    /// Makes the objects targets for [`Context::raycast`](crate::Context::raycast). Build the
    /// shape from `smooth` fields, so that it moves as the object is drawn.
    pub fn hit_shape(self, shape: fn(&T) -> Option<HitShape>) -> Self {
        self.0.hit_shape = Some(Box::new(move |object| shape(object.downcast_ref()?)));
        self
    }
}

//! The options of a networked type.

use super::relative::RelativeTo;
use super::schema::{TypeInfo, UpdateLimit};
use crate::networked::value::from_words;
use crate::{Area, Field, HitShape, Networked, PlayerId, Prediction, Ref, Tick, Vec2, World};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

/// Options for a type, from [`Schema::object`](crate::Schema::object) or [`event`](crate::Schema::event).
///
/// A type is global, sent to every client, unless given interest rules. A client must pass them all.
/// They hold only under [`Netcode::Snapshots`](crate::Netcode::Snapshots): under the others, every client has everything.
pub struct Declared<'a, T, const IS_OBJECT: bool>(&'a mut TypeInfo, PhantomData<T>);

impl<'a, T: Networked, const IS_OBJECT: bool> Declared<'a, T, IS_OBJECT> {
    pub(super) fn new(info: &'a mut TypeInfo) -> Self {
        Self(info, PhantomData)
    }

    /// Sends each only to viewers whose area shares a grid cell with its own, and an object to its owner.
    pub fn in_grid(self, area: fn(&T) -> Area) -> Self {
        self.0.audience.area = Some(Box::new(move |words| area(&from_words(words))));
        self
    }

    /// Sends each only to viewers in its group, such as a team or a room. Nobody is in a group above 63.
    pub fn in_group(self, group: fn(&T) -> u8) -> Self {
        self.0.audience.group = Some(Box::new(move |words| group(&from_words(words))));
        self
    }

    /// Sends each only to the players that `filter` accepts. It runs for each of them at every snapshot.
    pub fn filter(self, filter: fn(&World, &T, PlayerId) -> bool) -> Self {
        self.0.audience.filter =
            Some(Box::new(move |world, words, player| filter(world, &from_words(words), player)));
        self
    }

    /// Sends them to no client, as for the server's own bookkeeping.
    pub fn unsent(self) -> Self {
        self.0.audience.is_nobody = true;
        self
    }

    /// Leaves them out of replays. All else is recorded, whoever it is sent to.
    pub fn unrecorded(self) -> Self {
        self.0.is_recorded = false;
        self
    }
}

impl<T: Networked> Declared<'_, T, true> {
    /// How often these update, relative to others, when a client's budget is short. The default is 1.
    ///
    /// # Panics
    /// Unless `weight` is above zero.
    pub fn priority(self, weight: f32) -> Self {
        assert!(weight > 0.0, "a priority must be above zero");
        self.0.priority = weight;
        self
    }

    /// Weighs each object by its state at the snapshot's tick, instead of by its distance from the
    /// viewer, which gives 0.2 to 1. It multiplies [`Self::priority`].
    pub fn priority_by(self, weight: fn(&T, Tick) -> f32) -> Self {
        self.0.priority_by = Some(Box::new(move |words, tick| weight(&from_words(words), tick)));
        self
    }

    /// Once there are over 64 of these objects, sends the changes of only `per_second` of them. It is for what every
    /// player has and every player is sent, such as a score, whose traffic would grow with the square of the players.
    ///
    /// Changed objects take turns. Two turns in three go to the one that has waited longest, and the third goes by
    /// `weight` times the wait. A change to what `urgent` returns never waits, and nor do spawns, despawns and a
    /// client's own objects.
    ///
    /// # Panics
    /// If `per_second` is zero.
    pub fn limit_updates<U: Hash + 'static>(
        self,
        per_second: u16,
        weight: fn(&T) -> f32,
        urgent: fn(&T) -> U,
    ) -> Self {
        assert!(per_second > 0, "an update limit must be above zero");
        let weight_and_urgent_hash = Box::new(move |words: &[i32]| {
            let object = from_words(words);
            (weight(&object), fnv::FnvBuildHasher::default().hash_one(urgent(&object)))
        });
        self.0.update_limit = Some(UpdateLimit { per_second: per_second.into(), weight_and_urgent_hash });
        self
    }

    /// Keeps the objects when [`Server::load`](crate::Server::load) despawns the rest, as for a
    /// player's name and team.
    pub fn lasting(self) -> Self {
        self.0.lasting = true;
        self
    }

    /// Who predicts a new object of this type. The default is nobody.
    pub fn predicted_by(self, prediction: Prediction) -> Self {
        self.0.prediction = prediction;
        self
    }

    /// Draws each object relative to its `base`, such as the moving platform that it stands on.
    ///
    /// A player can stand on a platform only if they predict it, and so they see it ahead of the players whom they
    /// interpolate. With this, those are drawn, and hit, where they were *on the platform*. The rules still keep
    /// `position` in the world's coordinates, and move it with the base themselves. A change of base fades like a
    /// correction, so keep the base through a jump. The base's rotation, and any base of its own, are ignored.
    ///
    /// ```
    /// # use cinderkeep_engine::*;
    /// #[derive(Networked)]
    /// struct Lift {
    ///     #[net(precision = 0.01, smooth)]
    ///     position: Vec2,
    /// }
    ///
    /// #[derive(Networked)]
    /// struct Hero {
    ///     #[net(precision = 0.01, smooth)]
    ///     position: Vec2,
    ///     stands_on: Option<Ref<Lift>>,
    /// }
    ///
    /// fn schema(schema: &mut Schema) {
    ///     schema.object::<Lift>().predicted_by(Prediction::Everyone);
    ///     schema.object::<Hero>().relative_to(Hero::POSITION, |hero| hero.stands_on, |lift| lift.position);
    /// }
    /// ```
    ///
    /// # Panics
    /// Unless `position` is `smooth`.
    pub fn relative_to<B: Networked>(
        self,
        position: Field<T, Vec2>,
        base: fn(&T) -> Option<Ref<B>>,
        base_position: fn(&B) -> Vec2,
    ) -> Self {
        let relative = RelativeTo::new(position, base, base_position);
        assert!(
            self.0.layout.words[relative.position.0].smooth,
            "the relative position of {} must be `smooth`",
            T::NAME
        );
        self.0.relative = Some(relative);
        self
    }

    /// Makes the objects targets for [`Context::raycast`](crate::Context::raycast) and the other queries. Build the
    /// shape from `smooth` fields, so that it moves as the object is drawn.
    pub fn hit_shape(self, shape: fn(&T) -> Option<HitShape>) -> Self {
        self.0.hit_shape = Some(Box::new(move |object| shape(object.downcast_ref()?)));
        self
    }
}

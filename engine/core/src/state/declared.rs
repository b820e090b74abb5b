//! The options of a networked type.

use super::schema::TypeInfo;
use crate::networked::value::from_words;
use crate::{Area, HitShape, Networked, PlayerId, Prediction, Tick, World};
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
    #[doc(hidden)]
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

    /// Makes the objects targets for [`Context::raycast`](crate::Context::raycast). Build the
    /// shape from `smooth` fields, so that it moves as the object is drawn.
    pub fn hit_shape(self, shape: fn(&T) -> Option<HitShape>) -> Self {
        self.0.hit_shape = Some(Box::new(move |object| shape(object.downcast_ref()?)));
        self
    }
}

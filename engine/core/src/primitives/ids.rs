//! Ids for players and objects that mean the same on every peer.

use crate::primitives::random::mix;
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, fmt, hash, marker::PhantomData};

/// A person or a bot. A server counts them from 1 and never gives one to someone else. A person who
/// gives up their seat and takes one again leaves and joins under the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

impl fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// An object or an event, of any type. Worlds iterate in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NetId {
    /// The server's serial number for the object, or for the ancestor of a predicted one.
    pub(crate) root: u32,
    /// Zero for the root itself.
    pub(crate) path: u32,
}

impl NetId {
    /// No object or event has it.
    pub(crate) const NONE: Self = Self { root: 0, path: 0 };

    /// Keys that are too large, and descendants past the first generation, are hashed into the upper half of `path`.
    const HASHED: u32 = 1 << 31;

    /// The id of this object's spawn with that `key`, which a client can predict.
    pub(crate) fn child(self, key: u64) -> NetId {
        let path = match u32::try_from(key) {
            Ok(path @ 1..Self::HASHED) if self.path == 0 => path,
            _ => mix(mix(self.path.into()) ^ key) as u32 | Self::HASHED,
        };
        NetId { root: self.root, path }
    }

    /// The id `steps` further on among the hashed ones.
    pub(crate) fn offset(self, steps: u32) -> NetId {
        NetId { root: self.root, path: self.path.wrapping_add(steps) | Self::HASHED }
    }

    /// For an event's id: the object that emitted it, if a client could have predicted that.
    pub(crate) fn emitter(self) -> Option<NetId> {
        (self.root != 0).then_some(self)
    }

    pub(crate) fn bits(self) -> u64 {
        u64::from(self.root) << 32 | u64::from(self.path)
    }
}

impl fmt::Debug for NetId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path {
            0 => write!(formatter, "#{}", self.root),
            path => write!(formatter, "#{}.{path}", self.root),
        }
    }
}

/// A [`NetId`] that names an object of type `T`. It may outlive the object.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Ref<T>(NetId, PhantomData<fn() -> T>);

impl<T> Ref<T> {
    pub(crate) fn new(id: NetId) -> Self {
        Self(id, PhantomData)
    }

    /// The id without its type.
    pub fn id(self) -> NetId {
        self.0
    }
}

// By hand, since the derives would ask the same of `T`.
impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Ref<T> {}

impl<T> PartialOrd for Ref<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Ref<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> hash::Hash for Ref<T> {
    fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

//! What each word of a type means: enough to encode, interpolate and name it without the Rust type.

use crate::{NetId, PlayerId, Ref};
use std::{fmt::Write, ops::Range};

/// A type's [`Value::describe`](super::value::Value::describe).
type Describe = fn(&mut Layout, f64);

/// How the engine treats one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordKind {
    /// A tag, length, flag or id: never blended.
    Exact,
    /// A count, which may be `smooth`.
    Integer,
    /// A float, as a count of its precision's steps.
    Real,
    /// An angle, signed, that wraps at `bits` bits.
    Angle {
        /// From 1 to 16.
        bits: u8,
    },
    /// A [`Button`](crate::Button).
    Button,
    /// An [`Axis`](crate::Axis).
    Axis,
}

impl WordKind {
    /// Brings a sum or difference back into range. For an angle that is the short way round.
    pub(crate) fn wrap(self, word: i32) -> i32 {
        match self {
            Self::Angle { bits } => {
                let unused = 32 - u32::from(bits.clamp(1, 16));
                word << unused >> unused
            }
            _ => word,
        }
    }

    pub(crate) fn difference(self, to: i32, from: i32) -> i32 {
        self.wrap(to.wrapping_sub(from))
    }

    /// Whether the word tends to move along a curve, so that extrapolation estimates it well.
    pub(crate) fn is_continuous(self) -> bool {
        matches!(self, Self::Real | Self::Angle { .. })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WordInfo {
    pub kind: WordKind,
    pub smooth: bool,
    pub owner_only: bool,
    pub decays: bool,
}

/// A leaf field. Nested structs are flattened (`weapon.heat`); a container or an enum is one field.
#[derive(Clone, Debug)]
pub(crate) struct FieldLayout {
    pub name: String,
    pub range: Range<usize>,
    /// Whether it seldom changes for most clients: it is not continuous, or it is `owner_only`.
    pub quiet: bool,
}

/// The description of a type's words, which [`Value::describe`](super::value::Value::describe) builds.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub(crate) words: Vec<WordInfo>,
    pub(crate) fields: Vec<FieldLayout>,
    /// Everything declared, as text. Peers compare its hash.
    pub(crate) signature: String,
    /// Where each quaternion's words begin.
    pub(super) quaternions: Vec<usize>,
    owner: Option<usize>,
    requires: Option<usize>,
    teleport: Option<usize>,
    scope: FieldScope,
    /// Where the words of the last complete field begin.
    last_field: usize,
}

/// What the field being described passes down to its parts.
#[derive(Clone, Debug, Default)]
struct FieldScope {
    path: String,
    smooth: bool,
    owner_only: bool,
    in_container: bool,
}

/// What `#[net(owner)]` can mark.
#[diagnostic::on_unimplemented(message = "an `owner` field is a `PlayerId` or an `Option<PlayerId>`")]
pub trait OwnerField {}
impl OwnerField for PlayerId {}
impl OwnerField for Option<PlayerId> {}

/// What `#[net(requires)]` can mark.
#[diagnostic::on_unimplemented(message = "a `requires` field is a `Ref<T>` or an `Option<Ref<T>>`")]
pub trait RequiresField {}
impl<T> RequiresField for Ref<T> {}
impl<T> RequiresField for Option<Ref<T>> {}

/// What `#[net(teleport)]` can mark.
#[diagnostic::on_unimplemented(message = "a `teleport` field is a counter (`u8`, `u16`, `u32`) or a `Tick`")]
pub trait TeleportField {}
impl TeleportField for u8 {}
impl TeleportField for u16 {}
impl TeleportField for u32 {}
impl TeleportField for crate::Tick {}

/// What `#[net(decays)]` can mark.
#[diagnostic::on_unimplemented(message = "a field that `decays` is an `Axis`, an `f32` or a `Vec2`")]
pub trait DecayingField {}
impl DecayingField for f32 {}
impl DecayingField for glam::Vec2 {}

impl Layout {
    /// The layout of a whole type of that many `words`.
    pub(crate) fn new(name: &str, words: usize, describe: Describe) -> Self {
        let mut layout = Self::default();
        layout.label(name);
        describe(&mut layout, 0.0);
        assert_eq!(layout.words.len(), words, "{name} describes another number of words than it has");
        let in_fields: usize = layout.fields.iter().map(|field| field.range.len()).sum();
        assert_eq!(in_fields, words, "{name} describes words that are in no field or container");
        layout
    }

    /// Declares the next word.
    pub fn word(&mut self, kind: WordKind) {
        let blends = kind.is_continuous() || kind == WordKind::Integer;
        let (smooth, owner_only) = (self.scope.smooth && blends, self.scope.owner_only);
        self.words.push(WordInfo { kind, smooth, owner_only, decays: false });
        let _ = write!(self.signature, "{kind:?},");
    }

    /// Adds `label` to what peers must agree on.
    pub fn label(&mut self, label: &str) {
        let _ = write!(self.signature, "{label};");
    }

    /// Declares a named field. `smooth` and `owner_only` pass down to its parts.
    pub fn field(&mut self, name: &str, describe: Describe, precision: f64, smooth: bool, owner_only: bool) {
        self.label(&format!("{name} {precision} {smooth} {owner_only}"));
        let outer = self.scope.clone();
        if !outer.path.is_empty() {
            self.scope.path.push('.');
        }
        self.scope.path.push_str(name);
        self.scope.smooth |= smooth;
        self.scope.owner_only |= owner_only;

        let (start, fields_before) = (self.words.len(), self.fields.len());
        describe(self, precision);
        self.last_field = start;
        let inner = std::mem::replace(&mut self.scope, outer);
        let range = start..self.words.len();
        if self.fields.len() == fields_before && !inner.in_container && !range.is_empty() {
            let continuous = self.words[range.clone()].iter().any(|it| it.kind.is_continuous());
            let quiet = !continuous || inner.owner_only;
            self.fields.push(FieldLayout { name: inner.path, range, quiet });
        }
    }

    /// Declares parts that make up one field together, such as a list's length and items.
    pub fn container(&mut self, describe: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope.in_container, true);
        describe(self);
        self.scope.in_container = outer;
    }

    #[doc(hidden)]
    pub fn mark_owner<V: OwnerField>(&mut self) {
        self.owner = self.last_words("owner", 1, self.owner);
    }

    #[doc(hidden)]
    pub fn mark_requires<V: RequiresField>(&mut self) {
        // An id's root and path.
        self.requires = self.last_words("requires", 2, self.requires);
    }

    #[doc(hidden)]
    pub fn mark_teleport<V: TeleportField>(&mut self) {
        self.teleport = self.last_words("teleport", 1, self.teleport);
    }

    #[doc(hidden)]
    pub fn mark_decays<V: DecayingField>(&mut self) {
        self.label("decays");
        self.words[self.last_field..].iter_mut().for_each(|word| word.decays = true);
    }

    /// Where the last `count` words start. Inside a container the mark is ignored, as it is not the object's.
    fn last_words(&mut self, role: &str, count: usize, earlier: Option<usize>) -> Option<usize> {
        self.label(role);
        let start = self.words.len().checked_sub(count).filter(|_| !self.scope.in_container);
        assert!(
            start.is_none() || earlier.is_none(),
            "only one field, nested ones included, can be `{role}`{}",
            if role == "owner" { ", and a `Custody` has one" } else { "" }
        );
        start.or(earlier)
    }

    pub(crate) fn has_owner(&self) -> bool {
        self.owner.is_some()
    }

    pub(crate) fn has_requirement(&self) -> bool {
        self.requires.is_some()
    }

    pub(crate) fn has_owner_only(&self) -> bool {
        self.words.iter().any(|word| word.owner_only)
    }

    // An absent option is all zeros, and no player or object is numbered zero.
    pub(crate) fn owner(&self, words: &[i32]) -> Option<PlayerId> {
        Some(PlayerId(words[self.owner?] as u32)).filter(|player| player.0 != 0)
    }

    pub(crate) fn required(&self, words: &[i32]) -> Option<NetId> {
        let at = self.requires?;
        Some(NetId { root: words[at] as u32, path: words[at + 1] as u32 }).filter(|id| id.root != 0)
    }

    pub(crate) fn teleport_counter(&self, words: &[i32]) -> i32 {
        self.teleport.map_or(0, |at| words[at])
    }

    /// Such states are never blended.
    pub(crate) fn has_teleported(&self, from: &[i32], to: &[i32]) -> bool {
        self.teleport_counter(from) != self.teleport_counter(to)
    }

    /// The indices of the words that can be blended between two states. A container whose
    /// length, tag or keys differ is left out: its words mean different things in the two.
    pub(crate) fn blendable<'a>(
        &'a self,
        from: &'a [i32],
        to: &'a [i32],
    ) -> impl Iterator<Item = usize> + 'a {
        let teleported = self.has_teleported(from, to);
        let same_shape = move |range: &Range<usize>| {
            range.clone().all(|at| self.words[at].kind != WordKind::Exact || from[at] == to[at])
        };
        let ranges = self.fields.iter().map(|field| field.range.clone());
        ranges
            .filter(move |range| !teleported && same_shape(range))
            .flatten()
            .filter(|&at| self.words[at].smooth)
    }
}

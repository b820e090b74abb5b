//! The types that a game networks, and how each is treated.

use super::relative::RelativeTo;
use super::slots::{AnySlots, Getter, new_values};
use super::spawn_counts::SpawnCounts;
use crate::networked::layout::Layout;
use crate::networked::shape::Shape;
use crate::networked::value::{Networked, Value, append_words, from_words, layout_of};
use crate::rpc::{RpcInfo, RpcSender};
use crate::state::interest::Audience;
use crate::{Declared, HitShape, PlayerId, Rpc, Tick};
use std::any::TypeId;
use std::hash::Hasher;

/// A type's index among the objects or among the events.
pub(crate) type TypeIndex = u16;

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
    #[inline]
    pub(crate) fn includes(self, player: PlayerId, owner: Option<PlayerId>) -> bool {
        match self {
            Self::Nobody => false,
            Self::Owner => owner == Some(player),
            Self::Everyone => true,
        }
    }
}

/// The engine's own state for each object, stored in the words after the game's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ObjectHeader {
    pub prediction: Prediction,
    pub spawn_counts: SpawnCounts,
}

impl ObjectHeader {
    pub fn new(prediction: Prediction) -> Self {
        Self { prediction, ..Self::default() }
    }

    /// `spawn_counters` is the number that the object's type has.
    pub fn append_words(&self, spawn_counters: usize, words: &mut Vec<i32>) {
        let [children, further @ ..] = self.spawn_counts.0;
        append_words(&BaseHeader { prediction: self.prediction, children }, words);
        words.extend(further[..spawn_counters - 1].iter().map(|word| *word as i32));
    }
}

/// The words of an [`ObjectHeader`] that every type has. Replays store these names.
#[derive(crate::Networked)]
struct BaseHeader {
    prediction: Prediction,
    /// The first spawn counter.
    children: u32,
}

type WeightAndHashFn = Box<dyn Fn(&[i32]) -> (f32, u64) + Send + Sync>;
type PriorityFn = Box<dyn Fn(&[i32], Tick) -> f32 + Send + Sync>;

/// From [`Declared::limit_updates`].
pub(crate) struct UpdateLimit {
    pub per_second: f32,
    pub weight_and_urgent_hash: WeightAndHashFn,
}

/// How long a server keeps states as baselines. Past that it sends objects in full.
pub(crate) const BASELINE_SECONDS: u32 = 1;
/// The same for a type with an [`UpdateLimit`], whose changes may be held back.
const LIMITED_BASELINE_SECONDS: u32 = 30;

pub(crate) struct TypeInfo {
    pub name: &'static str,
    pub type_id: TypeId,
    pub layout: Layout,
    pub shape: Shape,
    pub is_recorded: bool,
    pub prediction: Prediction,
    /// The lowest execution order among the behaviours bound to the type.
    pub order: i32,
    pub hit_shape: Option<Getter<HitShape>>,
    pub relative: Option<RelativeTo>,
    pub audience: Audience,
    pub priority: f32,
    pub priority_by: Option<PriorityFn>,
    pub update_limit: Option<UpdateLimit>,
    pub lasting: bool,
    /// How many of its objects' [`SpawnCounts`] are in use.
    pub spawn_counters: usize,
    pub new_values: fn() -> Box<dyn AnySlots>,
}

impl TypeInfo {
    fn new<T: Networked>() -> Self {
        Self {
            name: T::NAME,
            type_id: TypeId::of::<T>(),
            layout: layout_of::<T>(),
            shape: T::shape(0.0),
            is_recorded: true,
            prediction: Prediction::Nobody,
            order: i32::MAX,
            hit_shape: None,
            relative: None,
            audience: Audience::default(),
            priority: 1.0,
            priority_by: None,
            update_limit: None,
            lasting: false,
            spawn_counters: 1,
            new_values: new_values::<T>,
        }
    }

    pub fn baseline_seconds(&self) -> u32 {
        if self.update_limit.is_some() { LIMITED_BASELINE_SECONDS } else { BASELINE_SECONDS }
    }

    pub fn stride(&self) -> usize {
        self.layout.words.len()
    }

    /// Adds the remaining spawn counters. Only types with predicted behaviours need them, and they cost words.
    pub fn add_spawn_counters(&mut self) {
        while self.spawn_counters < SpawnCounts::MAX_COUNTERS {
            self.spawn_counters += 1;
            let name = format!("(spawn counter {})", self.spawn_counters);
            self.layout.field(&name, u32::describe, 0.0, false, false);
            if let Shape::Struct(parts) = &mut self.shape {
                parts.push((name, Shape::Whole));
            }
        }
    }

    pub fn header(&self, words: &[i32]) -> ObjectHeader {
        let counters = &words[self.stride() - self.spawn_counters..];
        let counts = std::array::from_fn(|at| counters.get(at).map_or(0, |word| *word as u32));
        ObjectHeader { prediction: self.prediction_in(words), spawn_counts: SpawnCounts(counts) }
    }

    fn prediction_in(&self, words: &[i32]) -> Prediction {
        from_words::<BaseHeader>(&words[self.stride() - self.spawn_counters - Prediction::WORDS..]).prediction
    }

    pub fn is_predicted_by(&self, player: PlayerId, words: &[i32]) -> bool {
        self.prediction_in(words).includes(player, self.layout.owner(words))
    }
}

/// The list of a game's networked types, filled in by [`Game::schema`](crate::Game::schema).
///
/// Peers refuse each other at the handshake if they differ in a type, a field or its options, an RPC, or in
/// which types are predicted or lasting. Interest and priority matter only on the server.
pub struct Schema {
    pub(crate) objects: Vec<TypeInfo>,
    pub(crate) events: Vec<TypeInfo>,
    pub(crate) input: Layout,
    /// First those of the schedule's handlers, in their order, and then the host's.
    pub(crate) server_rpcs: Vec<RpcInfo>,
    pub(crate) client_rpcs: Vec<RpcInfo>,
    pub(crate) cell_size: f32,
}

impl Schema {
    pub(crate) fn new(input: Layout) -> Self {
        let (objects, events, server_rpcs, client_rpcs) = Default::default();
        Self { objects, events, input, server_rpcs, client_rpcs, cell_size: 4.0 }
    }

    /// Declares a type of object: state that lasts, from spawn to despawn.
    ///
    /// # Panics
    /// If it is declared twice, has an `owner_only` field but no owner, or has two fields, nested ones included,
    /// that are `owner`, `requires` or `teleport`. A [`Custody`](crate::Custody) holds an `owner`.
    pub fn object<T: Networked>(&mut self) -> Declared<'_, T, true> {
        let mut info = TypeInfo::new::<T>();
        let lacks_owner = info.layout.has_owner_only() && !info.layout.has_owner();
        assert!(!lacks_owner, "{} has an `owner_only` field but no `owner` field", T::NAME);
        info.layout.field("(engine)", BaseHeader::describe, 0.0, false, false);
        info.shape = Shape::of_fields(vec![("game", info.shape), ("engine", BaseHeader::shape(0.0))]);
        Declared::new(declare(&mut self.objects, info))
    }

    /// Declares a type of event: something that happens at one tick and shows once.
    ///
    /// # Panics
    /// If it is declared twice, or has an `owner_only` field.
    pub fn event<E: Networked>(&mut self) -> Declared<'_, E, false> {
        let info = TypeInfo::new::<E>();
        assert!(
            !info.layout.has_owner_only(),
            "the event {} cannot have `owner_only` fields: choose who gets it with `filter`",
            E::NAME
        );
        Declared::new(declare(&mut self.events, info))
    }

    /// Declares an RPC that the server sends to clients.
    pub fn rpc<R: Rpc>(&mut self) {
        self.client_rpcs.push(RpcInfo::of::<R>(RpcSender::Server));
    }

    /// Declares an RPC that players and spectators send to [`Host::receive_call`](crate::host::Host::receive_call). The
    /// rules never see it, and under no netcode does another client. Without a host it is dropped.
    ///
    /// # Panics
    /// When the game starts, if the schedule has a handler for clients' `R` too.
    pub fn host_rpc<R: Rpc>(&mut self) {
        let info = |sender| RpcInfo { is_for_host: true, ..RpcInfo::of::<R>(sender) };
        self.server_rpcs.extend([RpcSender::Player, RpcSender::Spectator].map(info));
    }

    /// Sets the side of the interest grid's cells, in the game's units. The default is 4.
    ///
    /// # Panics
    /// Unless `size` is above zero.
    pub fn grid_cell_size(&mut self, size: f32) {
        assert!(size > 0.0, "a grid cell's size must be above zero");
        self.cell_size = size;
    }

    pub(crate) fn object_kind<T: Networked>(&self) -> TypeIndex {
        find(&self.objects, TypeId::of::<T>(), T::NAME, "object")
    }

    pub(crate) fn base_kind(&self, relative: &RelativeTo) -> TypeIndex {
        find(&self.objects, relative.base_type, relative.base_name, "object")
    }

    pub(crate) fn event_kind<E: Networked>(&self) -> TypeIndex {
        find(&self.events, TypeId::of::<E>(), E::NAME, "event")
    }

    pub(crate) fn object_type(&self, kind: TypeIndex) -> &TypeInfo {
        &self.objects[usize::from(kind)]
    }

    pub(crate) fn event_type(&self, kind: TypeIndex) -> &TypeInfo {
        &self.events[usize::from(kind)]
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for (section, types) in [("objects", &self.objects), ("events", &self.events)] {
            hasher.write(section.as_bytes());
            for info in types {
                hasher.write(info.layout.signature.as_bytes());
                hasher.write(&[
                    info.prediction as u8,
                    info.lasting.into(),
                    info.update_limit.is_some().into(),
                ]);
            }
        }
        hasher.write(self.input.signature.as_bytes());
        for (section, rpcs) in [("to the server", &self.server_rpcs), ("to clients", &self.client_rpcs)] {
            hasher.write(section.as_bytes());
            for info in rpcs {
                let text = format!("{} {} {:?} {};", info.name, info.reliable, info.sender, info.is_for_host);
                hasher.write(text.as_bytes());
            }
        }
        hasher.finish()
    }
}

fn declare(types: &mut Vec<TypeInfo>, info: TypeInfo) -> &mut TypeInfo {
    let repeated = types.iter().any(|known| known.type_id == info.type_id);
    assert!(!repeated, "{} is declared twice in Game::schema", info.name);
    types.push_mut(info)
}

#[inline]
pub(crate) fn find(types: &[TypeInfo], type_id: TypeId, name: &str, method: &str) -> TypeIndex {
    match types.iter().position(|info| info.type_id == type_id) {
        Some(kind) => kind as TypeIndex,
        None => panic!("add `schema.{method}::<{name}>()` to Game::schema"),
    }
}

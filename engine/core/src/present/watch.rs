//! Callbacks from a scene to the visuals.

use crate::networked::item_changes::Collection;
use crate::networked::value::{Value, from_words};
use crate::primitives::message;
use crate::state::schema::{TypeInfo, find};
use crate::state::state_list::StateList;
use crate::{Field, NetId, Networked, Ref, Rpc, Scene};
use std::any::TypeId;
use sync_wrapper::SyncWrapper;

/// An object that has started or been destroyed.
#[non_exhaustive]
pub struct Seen<'a, T> {
    /// Its id.
    pub id: Ref<T>,
    /// Its first or last state.
    pub object: &'a T,
    /// The frame, which no longer holds a destroyed object.
    pub scene: &'a Scene,
}

/// A field, or an item of one, whose presented value has changed.
#[non_exhaustive]
pub struct Change<'a, T, V> {
    /// The object's id.
    pub id: Ref<T>,
    /// The object, with the new value.
    pub object: &'a T,
    /// The value that was last presented.
    pub previous: V,
    /// The value now.
    pub new: V,
    /// The frame.
    pub scene: &'a Scene,
}

type RpcCallback<V> = SyncWrapper<Box<dyn FnMut(&mut V, &Scene, &[u8]) + Send>>;
type Callback<V> = SyncWrapper<Box<dyn FnMut(&mut V, &Scene, NetId, &[i32]) + Send>>;
type LoadedCallback<V> = SyncWrapper<Box<dyn FnMut(&mut V, &Scene) + Send>>;

struct TypedCallback<V> {
    type_id: TypeId,
    name: &'static str,
    call: Callback<V>,
}

/// A set of callbacks that keep a view `V` (sprites, sounds, a HUD) in step with a [`Scene`].
///
/// They fire once for what is presented, never during resimulation, and cannot write to the world.
/// Within a frame: world loaded, leaves, destroys in reverse execution order, starts in execution
/// order, enters, changes, events, RPCs.
///
/// It is `Send` and `Sync`, whatever `V` is.
pub struct Watch<V> {
    world_loaded: Vec<LoadedCallback<V>>,
    destroys: Vec<TypedCallback<V>>,
    starts: Vec<TypedCallback<V>>,
    changes: Vec<TypedCallback<V>>,
    events: Vec<TypedCallback<V>>,
    enters: Vec<TypedCallback<V>>,
    leaves: Vec<TypedCallback<V>>,
    rpcs: Vec<(TypeId, &'static str, RpcCallback<V>)>,
}

fn callback<T: Networked, V>(
    call: impl FnMut(&mut V, &Scene, NetId, &[i32]) + Send + 'static,
) -> TypedCallback<V> {
    TypedCallback { type_id: TypeId::of::<T>(), name: T::NAME, call: SyncWrapper::new(Box::new(call)) }
}

fn object_callback<T: Networked, V>(
    mut call: impl FnMut(&mut V, Seen<'_, T>) + Send + 'static,
) -> TypedCallback<V> {
    callback::<T, V>(move |view, scene, id, words| {
        call(view, Seen { id: Ref::new(id), object: &from_words(words), scene })
    })
}

impl<V> Watch<V> {
    /// A watch with no callbacks.
    pub fn new() -> Self {
        Self {
            world_loaded: Vec::new(),
            destroys: Vec::new(),
            starts: Vec::new(),
            changes: Vec::new(),
            events: Vec::new(),
            enters: Vec::new(),
            leaves: Vec::new(),
            rpcs: Vec::new(),
        }
    }

    /// Calls back in a world's first frame, before any start: the place to attach a camera and a UI.
    pub fn on_world_loaded(&mut self, call: impl FnMut(&mut V, &Scene) + Send + 'static) -> &mut Self {
        self.world_loaded.push(SyncWrapper::new(Box::new(call)));
        self
    }

    /// Calls back at the first sight of a `T`. All that start in the frame are in the scene already.
    pub fn on_start<T: Networked>(
        &mut self,
        call: impl FnMut(&mut V, Seen<'_, T>) + Send + 'static,
    ) -> &mut Self {
        self.starts.push(object_callback(call));
        self
    }

    /// Calls back when a `T` that has started is gone.
    pub fn on_destroy<T: Networked>(
        &mut self,
        call: impl FnMut(&mut V, Seen<'_, T>) + Send + 'static,
    ) -> &mut Self {
        self.destroys.push(object_callback(call));
        self
    }

    /// Calls back, after its start, for a `T` that existed before and has now come into view.
    pub fn on_enter<T: Networked>(
        &mut self,
        call: impl FnMut(&mut V, Seen<'_, T>) + Send + 'static,
    ) -> &mut Self {
        self.enters.push(object_callback(call));
        self
    }

    /// Calls back, before its destroy, for a `T` that lives on out of view.
    pub fn on_leave<T: Networked>(
        &mut self,
        call: impl FnMut(&mut V, Seen<'_, T>) + Send + 'static,
    ) -> &mut Self {
        self.leaves.push(object_callback(call));
        self
    }

    /// Calls back with the index or key of each item of an array, list or map that has changed. One that
    /// was added has no previous value, and one that was removed no new. Lists are compared index by index.
    pub fn on_item<T: Networked, C: Value + Collection>(
        &mut self,
        field: Field<T, C>,
        mut call: impl FnMut(&mut V, &C::Key, Change<'_, T, Option<&C::Item>>) + Send + 'static,
    ) -> &mut Self {
        self.on_change(field, move |view, change| {
            let Change { id, object, scene, .. } = change;
            change.previous.differences(&change.new, |key, previous, new| {
                call(view, key, Change { id, object, previous, new, scene })
            });
        })
    }

    /// Calls back for each `R` from the server, in the first frame after it arrives. Objects that it
    /// names may not be in the scene yet.
    pub fn on_rpc<R: Rpc>(&mut self, mut call: impl FnMut(&mut V, R, &Scene) + Send + 'static) -> &mut Self {
        let decode_and_call = move |view: &mut V, scene: &Scene, payload: &[u8]| {
            if let Some(rpc) = message::decode(payload) {
                call(view, rpc, scene);
            }
        };
        self.rpcs.push((TypeId::of::<R>(), R::NAME, SyncWrapper::new(Box::new(decode_and_call))));
        self
    }

    /// Calls back when `field` differs from the last frame. First sight is a start, not a change.
    /// A smooth field reports its values at whole ticks.
    pub fn on_change<T: Networked, F: Value>(
        &mut self,
        field: Field<T, F>,
        mut call: impl FnMut(&mut V, Change<'_, T, F>) + Send + 'static,
    ) -> &mut Self {
        self.changes.push(callback::<T, V>(move |view, scene, id, words| {
            let (before, after) = words.split_at(words.len() / 2);
            if field.differs(before, after) {
                let (previous, new) = (field.read(before), field.read(after));
                call(view, Change { id: Ref::new(id), object: &from_words(after), previous, new, scene });
            }
        }));
        self
    }

    /// Calls back once for each `E`: at once if it was predicted, or when the picture reaches its tick.
    pub fn on_event<E: Networked>(
        &mut self,
        mut call: impl FnMut(&mut V, &E, &Scene) + Send + 'static,
    ) -> &mut Self {
        self.events
            .push(callback::<E, V>(move |view, scene, _, words| call(view, &from_words(words), scene)));
        self
    }

    /// Runs the callbacks for one frame. Call it once for every frame, since each frame holds only its own changes.
    ///
    /// # Panics
    /// In the first frame, if a callback waits for a type that the game's schema does not declare.
    pub fn dispatch(&mut self, scene: &Scene, view: &mut V) {
        let (changes, schema) = (&scene.changes, &scene.world().schema);
        if changes.world_loaded {
            let of_objects = [&self.leaves, &self.destroys, &self.starts, &self.enters, &self.changes];
            for it in of_objects.into_iter().flatten() {
                find(&schema.objects, it.type_id, it.name, "object");
            }
            for it in &self.events {
                find(&schema.events, it.type_id, it.name, "event");
            }
            for (type_id, name, _) in &self.rpcs {
                let is_declared = schema.client_rpcs.iter().any(|info| info.type_id == *type_id);
                assert!(is_declared, "declare the RPC {name} with Schema::rpc");
            }
            self.world_loaded.iter_mut().for_each(|call| call.get_mut()(view, scene));
        }
        let mut notify = |callbacks: &mut [TypedCallback<V>], changes: &StateList, types: &[TypeInfo]| {
            for (id, kind, words) in changes.iter() {
                let matching =
                    callbacks.iter_mut().filter(|it| it.type_id == types[usize::from(kind)].type_id);
                matching.for_each(|it| it.call.get_mut()(view, scene, id, words));
            }
        };
        notify(&mut self.leaves, &changes.left, &schema.objects);
        notify(&mut self.destroys, &changes.destroyed, &schema.objects);
        notify(&mut self.starts, &changes.started, &schema.objects);
        notify(&mut self.enters, &changes.entered, &schema.objects);
        notify(&mut self.changes, &changes.changed, &schema.objects);
        notify(&mut self.events, &changes.events, &schema.events);
        for rpc in &changes.rpcs {
            let matching =
                self.rpcs.iter_mut().filter(|it| it.0 == schema.client_rpcs[usize::from(rpc.kind)].type_id);
            matching.for_each(|(_, _, call)| call.get_mut()(view, scene, &rpc.payload));
        }
    }
}

impl<V> Default for Watch<V> {
    fn default() -> Self {
        Self::new()
    }
}

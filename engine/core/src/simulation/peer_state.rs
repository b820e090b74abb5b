//! State that each peer keeps for itself, and that a rollback restores with the objects.

use std::any::{Any, TypeId, type_name};

trait AnyState: Any + Send + Sync {
    fn clone_box(&self) -> Box<dyn AnyState>;
}

impl<T: Any + Clone + Send + Sync> AnyState for T {
    fn clone_box(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }
}

/// One value of each type that the rules have asked for. A slot is empty while its value is lent.
#[derive(Default)]
pub(crate) struct PeerStates(Vec<(TypeId, Option<Box<dyn AnyState>>)>);

impl Clone for PeerStates {
    fn clone(&self) -> Self {
        let copies = self.0.iter().map(|(id, state)| (*id, state.as_deref().map(AnyState::clone_box)));
        Self(copies.collect())
    }
}

impl PeerStates {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn lend<T: Any + Default>(&mut self) -> Box<T> {
        let Some((_, slot)) = self.0.iter_mut().find(|it| it.0 == TypeId::of::<T>()) else {
            self.0.push((TypeId::of::<T>(), None));
            return Box::default();
        };
        let state = slot.take().and_then(|it| (it as Box<dyn Any>).downcast().ok());
        state.unwrap_or_else(|| panic!("`with_peer_state` is called for {} within itself", type_name::<T>()))
    }

    pub(super) fn give_back<T: Any + Clone + Send + Sync>(&mut self, state: Box<T>) {
        if let Some((_, slot)) = self.0.iter_mut().find(|it| it.0 == TypeId::of::<T>()) {
            *slot = Some(state);
        }
    }
}

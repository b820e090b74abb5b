//! One tick, copied out of a server or a scene.

use crate::rpc::{EncodedRpc, Recipients};
use crate::simulation::event::EventHeader;
use crate::simulation::state::SimulationState;
use crate::state::history::History;
use crate::state::state_list::StateList;
use crate::{Game, Tick};

/// A tick's states, its events, and the reliable RPCs that went to everyone. It holds no input.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(super) tick: Tick,
    pub(super) is_first: bool,
    /// In id order.
    pub(super) objects: StateList,
    pub(super) events: StateList,
    pub(super) rpcs: Vec<EncodedRpc>,
}

impl Frame {
    /// Copies the tick that `history` has just recorded.
    pub(crate) fn copy<G: Game>(state: &SimulationState<G>, history: &History, is_first: bool) -> Self {
        let schema = &state.world.schema;
        let (mut objects, mut events) = (StateList::default(), StateList::default());
        objects.refill(history.states_at(state.tick).filter(|it| schema.object_type(it.1).is_recorded));
        let recorded = state.events.iter().filter(|it| schema.event_type(it.1).is_recorded);
        events.refill(recorded.map(|(id, kind, words)| (id, kind, EventHeader::split(words).0)));
        let public = state.rpcs_to_clients.iter().filter(|(recipients, rpc)| {
            *recipients == Recipients::All && schema.client_rpcs[usize::from(rpc.kind)].reliable
        });
        Self { tick: state.tick, is_first, objects, events, rpcs: public.map(|it| it.1.clone()).collect() }
    }

    /// The tick that it copies.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Whether it is the first since [`Server::load`](crate::Server::load), and so belongs in a new replay.
    pub fn is_first_after_load(&self) -> bool {
        self.is_first
    }

    /// About how many bytes of memory it holds, for bounding a queue of frames.
    pub fn size(&self) -> usize {
        let rpcs: usize = self.rpcs.iter().map(|rpc| rpc.payload.len()).sum();
        size_of::<Self>() + self.objects.size() + self.events.size() + rpcs
    }
}

//! One tick, copied out of a server.

use crate::rpc::Call;
use crate::rpc::Recipients;
use crate::simulation::event::EventHeader;
use crate::simulation::queue::Queue;
use crate::simulation::state::State;
use crate::state::history::History;
use crate::{Game, Tick};

/// A tick's states, its events, and the reliable calls that went to everyone. It holds no input.
#[derive(Clone, Debug)]
pub struct Frame {
    tick: Tick,
    is_first: bool,
    /// In id order.
    pub(super) objects: Queue,
    pub(super) events: Queue,
    pub(super) calls: Vec<Call>,
}

impl Frame {
    /// Copies the tick that `history` has just recorded.
    pub(crate) fn copy<G: Game>(state: &State<G>, history: &History, is_first: bool) -> Self {
        let (schema, mut objects, mut events) = (&state.world.schema, Queue::default(), Queue::default());
        for (id, kind, words) in
            history.states_at(state.tick).filter(|it| schema.object_type(it.1).is_recorded)
        {
            objects.push(id, kind, |out| out.extend(words));
        }
        for (id, kind, words) in state.events.iter().filter(|it| schema.event_type(it.1).is_recorded) {
            events.push(id, kind, |out| out.extend(EventHeader::split(words).0));
        }
        let public = state.sent.iter().filter(|(recipients, call)| {
            *recipients == Recipients::All && schema.client_rpcs[usize::from(call.kind)].reliable
        });
        Self { tick: state.tick, is_first, objects, events, calls: public.map(|it| it.1.clone()).collect() }
    }

    /// Which tick it is.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Whether it is the first since [`Server::load`](crate::Server::load), and so belongs in a new replay.
    pub fn is_first_after_load(&self) -> bool {
        self.is_first
    }

    /// About how many bytes of memory it holds, for bounding a queue of frames.
    pub fn size(&self) -> usize {
        let calls: usize = self.calls.iter().map(|call| call.payload.len()).sum();
        size_of::<Self>() + self.objects.size() + self.events.size() + calls
    }
}

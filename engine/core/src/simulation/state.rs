//! A simulation's state, and the role of the peer that runs it.

use super::peer_state::PeerStates;
use crate::hits::target_index::TargetIndex;
use crate::input::controls::{count_presses, has_held_button};
use crate::input::tick_input::TickInput;
use crate::networked::value::{Value, append_words, from_words};
use crate::rpc::{EncodedRpc, Recipients, RpcSender};
use crate::state::state_list::StateList;
use crate::state::table::TableEntry;
use crate::{Game, NetId, Networked, PlayerId, Rpc, RpcError, Schema, Tick, TickRate, World};
use std::sync::Arc;

/// More objects than a few dozen players spawn or despawn at once.
pub(super) const USUAL_BATCH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PeerRole {
    Authority,
    Predictor(PlayerId),
    /// Predicts every object, from guessed inputs.
    RollbackPredictor,
}

impl PeerRole {
    #[inline]
    pub fn simulates(self, entry: &TableEntry) -> bool {
        match self {
            Self::Authority | Self::RollbackPredictor => true,
            Self::Predictor(player) => entry.is_adopted || entry.is_predicted_by(player),
        }
    }
}

/// The last ids that the authority gave out for what no client predicts.
#[derive(Clone, Copy, Default)]
pub(crate) struct IdCounters {
    pub objects: u32,
    pub events: u32,
}

/// Everything that hooks can reach. It is apart from the schedule, which is borrowed while they run.
pub(crate) struct SimulationState<G: Game> {
    pub game: G,
    pub world: World,
    pub tick: Tick,
    pub rate: TickRate,
    pub role: PeerRole,
    pub seed: u64,
    pub counters: IdCounters,
    pub peer_states: PeerStates,
    /// In player order.
    pub inputs: Vec<(PlayerId, TickInput<G::Input>)>,
    /// This tick's output, which whoever steps the simulation takes or discards: events and RPCs.
    pub events: StateList,
    pub rpcs_to_clients: Vec<(Recipients, EncodedRpc)>,
    pub rpcs_to_server: Vec<EncodedRpc>,
    /// Buffers from RPCs that have been sent, for reuse.
    pub spare_payloads: Vec<Vec<u8>>,
    pub(super) targets: TargetIndex,
    pub(super) spawns: StateList,
    pub(super) despawns: Vec<NetId>,
    input_words: Vec<i32>,
}

impl<G: Game> SimulationState<G> {
    pub(super) fn new(game: G, schema: Arc<Schema>, rate: TickRate, seed: u64, role: PeerRole) -> Self {
        Self {
            game,
            world: World::new(schema),
            tick: Tick(0),
            rate,
            role,
            seed,
            counters: IdCounters::default(),
            peer_states: PeerStates::default(),
            inputs: Vec::new(),
            events: StateList::preallocated(),
            rpcs_to_clients: Vec::new(),
            rpcs_to_server: Vec::new(),
            spare_payloads: Vec::new(),
            targets: TargetIndex::default(),
            spawns: StateList::preallocated(),
            despawns: Vec::with_capacity(USUAL_BATCH),
            input_words: Vec::with_capacity(G::Input::WORDS),
        }
    }

    pub fn discard_output(&mut self) {
        self.events.clear();
        self.rpcs_to_clients.clear();
        self.rpcs_to_server.clear();
    }

    pub fn events_of_type<E: Networked>(&self) -> impl Iterator<Item = E> {
        let wanted = self.world.schema.event_kind::<E>();
        self.events.iter().filter(move |(_, kind, _)| *kind == wanted).map(|(_, _, words)| from_words(words))
    }

    /// Only the authority's RPCs are sent.
    pub fn send<R: Rpc>(&mut self, recipients: Recipients, rpc: &R) -> Result<(), RpcError> {
        let spare = self.spare_payloads.pop().unwrap_or_default();
        let encoded =
            EncodedRpc::new(&self.world.schema.client_rpcs, rpc, RpcSender::Server, "Schema::rpc", spare)?;
        self.rpcs_to_clients.extend((self.role == PeerRole::Authority).then_some((recipients, encoded)));
        Ok(())
    }

    pub(super) fn input_of(&self, player: PlayerId) -> Option<&TickInput<G::Input>> {
        Some(&self.inputs[self.inputs.binary_search_by_key(&player, |(player, _)| *player).ok()?].1)
    }

    /// Puts `player`'s input in `input_words`, and gives its lateness.
    fn load_input_words(&mut self, player: PlayerId) -> Option<u32> {
        let TickInput { input, lateness } = self.input_of(player)?.clone();
        self.input_words.clear();
        append_words(&input, &mut self.input_words);
        Some(lateness)
    }

    /// How late `player`'s press is, if this tick's input has one.
    pub(super) fn press_lateness(&mut self, player: PlayerId) -> Option<u32> {
        self.load_input_words(player)
            .filter(|_| count_presses(&self.world.schema.input, &self.input_words) > 0)
    }

    /// Whether `player` has a button down in this tick that they pressed in an earlier one.
    pub(super) fn holds_a_button(&mut self, player: PlayerId) -> bool {
        self.load_input_words(player).is_some()
            && has_held_button(&self.world.schema.input, &self.input_words)
    }

    pub(super) fn next_object_id(&mut self) -> Option<NetId> {
        self.counters.objects = self.counters.objects.wrapping_add(1);
        (self.role == PeerRole::Authority).then_some(NetId { root: self.counters.objects, path: 0 })
    }

    pub(super) fn next_event_id(&mut self) -> Option<NetId> {
        self.counters.events = self.counters.events.wrapping_add(1);
        (self.role == PeerRole::Authority).then_some(NetId { root: 0, path: self.counters.events })
    }
}

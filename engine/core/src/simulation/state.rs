//! What a simulation holds, and for whom it runs.

use super::context::Context;
use super::queue::Queue;
use crate::hits::Perspective;
use crate::hits::targets::Targets;
use crate::input::controls::{count_presses, has_held_button};
use crate::input::tick_input::TickInput;
use crate::rpc::{Call, Recipients};
use crate::state::table::Entry;
use crate::state::value::{Value, append_words};
use crate::{Game, NetId, PlayerId, Random, Rpc, RpcError, Schema, Tick, TickRate, World};
use std::sync::Arc;

/// More objects than a few dozen players spawn or despawn at once.
pub(super) const USUAL_BATCH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Authority,
    Predictor(PlayerId),
    /// Predicts every object, from guessed inputs.
    Guesser,
}

impl Role {
    #[inline]
    pub fn simulates(self, entry: &Entry) -> bool {
        match self {
            Self::Authority | Self::Guesser => true,
            Self::Predictor(player) => entry.is_adopted || entry.is_predicted_by(player),
        }
    }
}

/// The last ids that the authority gave out for what no client predicts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub objects: u32,
    pub events: u32,
}

/// All that hooks can reach, apart from the schedule that calls them.
pub(crate) struct State<G: Game> {
    pub game: G,
    pub world: World,
    pub tick: Tick,
    pub rate: TickRate,
    pub role: Role,
    pub seed: u64,
    pub counters: Counters,
    /// In player order.
    pub inputs: Vec<(PlayerId, TickInput<G::Input>)>,
    /// This tick's output, which whoever steps the simulation takes or discards: events, calls to
    /// clients and calls to the server.
    pub events: Queue,
    pub sent: Vec<(Recipients, Call)>,
    pub called: Vec<Call>,
    /// The payloads of calls that have been sent, for the next ones.
    pub spare_payloads: Vec<Vec<u8>>,
    pub(super) targets: Targets,
    pub(super) spawns: Queue,
    pub(super) despawns: Vec<NetId>,
    input_words: Vec<i32>,
}

impl<G: Game> State<G> {
    pub(super) fn new(game: G, schema: Arc<Schema>, rate: TickRate, seed: u64, role: Role) -> Self {
        Self {
            game,
            world: World::new(schema),
            tick: Tick(0),
            rate,
            role,
            seed,
            counters: Counters::default(),
            inputs: Vec::new(),
            events: Queue::roomy(),
            sent: Vec::new(),
            called: Vec::new(),
            spare_payloads: Vec::new(),
            targets: Targets::default(),
            spawns: Queue::roomy(),
            despawns: Vec::with_capacity(USUAL_BATCH),
            input_words: Vec::with_capacity(G::Input::WORDS),
        }
    }

    pub fn discard_output(&mut self) {
        self.events.clear();
        self.sent.clear();
        self.called.clear();
    }

    /// Only the authority's calls go anywhere.
    pub fn send<R: Rpc>(&mut self, recipients: Recipients, rpc: &R) -> Result<(), RpcError> {
        let call = Call::to_clients(&self.world.schema, rpc, self.spare_payloads.pop().unwrap_or_default())?;
        self.sent.extend((self.role == Role::Authority).then_some((recipients, call)));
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
        (self.role == Role::Authority).then_some(NetId { root: self.counters.objects, path: 0 })
    }

    pub(super) fn next_event_id(&mut self) -> Option<NetId> {
        self.counters.events = self.counters.events.wrapping_add(1);
        (self.role == Role::Authority).then_some(NetId { root: 0, path: self.counters.events })
    }

    pub(super) fn context<'a>(
        &'a mut self,
        perspective: &'a mut dyn Perspective,
        stream: u64,
        predictable: bool,
    ) -> Context<'a, G> {
        let random = Random::new(self.seed).fork(self.tick.0.into()).fork(stream);
        Context { state: self, perspective, predictable, stream, random, current: None }
    }
}

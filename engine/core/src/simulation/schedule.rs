//! The execution order.

use super::behaviour::{AnyBehaviour, Behaviour, is_bound};
use crate::input::MAX_INPUT_WORDS;
use crate::input::tick_input::TickInput;
use crate::networked::value::{Value, layout_of};
use crate::primitives::message;
use crate::rpc::{RpcInfo, RpcSender};
use crate::state::schema::TypeIndex;
use crate::{Context, Game, PlayerId, Rpc, Schema};

/// A game's behaviours, run lowest order first, and in the order listed where orders are equal.
pub struct Schedule<G: Game> {
    pub(crate) behaviours: Vec<ScheduledBehaviour<G>>,
    pub(crate) handlers: Vec<(RpcInfo, Handler<G>)>,
}

type Handler<G> = Box<dyn Fn(&mut Context<'_, G>, PlayerId, &[u8]) + Send>;

pub(crate) struct ScheduledBehaviour<G: Game> {
    order: i32,
    pub name: &'static str,
    pub authority_only: bool,
    pub behaviour: Box<dyn AnyBehaviour<G>>,
    bound_kind: fn(&Schema) -> Option<TypeIndex>,
}

impl<G: Game> Schedule<G> {
    /// An empty schedule.
    pub fn new() -> Self {
        Self { behaviours: Vec::new(), handlers: Vec::new() }
    }

    /// Adds a behaviour that runs on the server, and on a client for the objects that it predicts.
    ///
    /// Use it for everything that moves, enemies too. Under [`Netcode::Snapshots`](crate::Netcode::Snapshots) a type
    /// that nobody predicts still runs only on the server.
    #[must_use]
    pub fn at(self, order: i32, behaviour: impl Behaviour<G>) -> Self {
        self.with(order, behaviour, false)
    }

    /// Adds a behaviour that a predicting client skips, for what must never be taken back: damage, deaths and scores.
    /// Under the input-only netcodes it runs on every peer, once a tick is confirmed.
    ///
    /// Do not move targets in it. Under [`Netcode::Rollback`](crate::Netcode::Rollback) a client would draw them where
    /// they were at the last confirmed tick, so they would look hit and not be. A debug build's server under that
    /// netcode panics if such a behaviour moves a hit shape for a quarter of a second.
    #[must_use]
    pub fn authority_at(self, order: i32, behaviour: impl Behaviour<G>) -> Self {
        self.with(order, behaviour, true)
    }

    /// Lets players send the RPC `R`. `handler` runs on the server at the start of a tick, with the
    /// player whose connection it came from. Its fields are whatever that client chose to send.
    /// Under the input-only netcodes it runs on every peer, so send secrets with [`Schema::host_rpc`].
    ///
    /// # Panics
    /// If `R` has a handler already.
    #[must_use]
    pub fn on_rpc<R: Rpc>(self, handler: fn(&mut Context<'_, G>, PlayerId, R)) -> Self {
        let decode_and_handle = move |context: &mut Context<'_, G>, sender: PlayerId, payload: &[u8]| {
            if let Some(rpc) = message::decode(payload) {
                handler(context, sender, rpc);
            }
        };
        self.with_handler(RpcInfo::of::<R>(RpcSender::Player), Box::new(decode_and_handle))
    }

    /// Lets spectators send the RPC `R`, which they cannot otherwise. `handler` also gets the name
    /// that they asked for, unchecked, since no hook has told the rules of them.
    ///
    /// # Panics
    /// If `R` has a handler for spectators already.
    #[must_use]
    pub fn on_spectator_rpc<R: Rpc>(self, handler: fn(&mut Context<'_, G>, PlayerId, &str, R)) -> Self {
        let decode_and_handle = move |context: &mut Context<'_, G>, sender: PlayerId, payload: &[u8]| {
            if let Some((name, rpc)) = message::decode::<(String, R)>(payload) {
                handler(context, sender, &name, rpc);
            }
        };
        self.with_handler(RpcInfo::of::<R>(RpcSender::Spectator), Box::new(decode_and_handle))
    }

    /// Lets the host send the *command* `C`, as with [`Server::command_sender`](crate::Server::command_sender). No client
    /// can. `handler` runs at the start of a tick, in order with the joins, leaves and RPCs. Under the input-only
    /// netcodes it runs on every peer, so a command must hold no secret.
    ///
    /// # Panics
    /// If `C` has such a handler already.
    #[must_use]
    pub fn on_command<C: Rpc>(self, handler: fn(&mut Context<'_, G>, C)) -> Self {
        let decode_and_handle = move |context: &mut Context<'_, G>, _: PlayerId, payload: &[u8]| {
            if let Some(command) = message::decode(payload) {
                handler(context, command);
            }
        };
        self.with_handler(RpcInfo::of::<C>(RpcSender::Server), Box::new(decode_and_handle))
    }

    fn with_handler(mut self, info: RpcInfo, handler: Handler<G>) -> Self {
        let route = |info: &RpcInfo| (info.type_id, info.sender);
        let is_taken = self.handlers.iter().any(|(known, _)| route(known) == route(&info));
        assert!(!is_taken, "{} has two handlers in Game::schedule, and only the first would run", info.name);
        self.handlers.push((info, handler));
        self
    }

    fn with<B: Behaviour<G>>(mut self, order: i32, behaviour: B, authority_only: bool) -> Self {
        let bound_kind = |schema: &Schema| is_bound::<B::Object>().then(|| schema.object_kind::<B::Object>());
        let new = ScheduledBehaviour {
            order,
            name: std::any::type_name::<B>(),
            authority_only,
            behaviour: Box::new(behaviour),
            bound_kind,
        };
        self.behaviours.insert(self.behaviours.partition_point(|it| it.order <= order), new);
        self
    }
}

impl<G: Game> Default for Schedule<G> {
    fn default() -> Self {
        Self::new()
    }
}

/// The game's declared types, with its input and each type's place in the execution order.
pub(crate) fn complete_schema<G: Game>() -> Schema {
    const { assert!(G::Input::WORDS <= MAX_INPUT_WORDS, "an input is limited to 32 words of 32 bits") };
    let mut schema = Schema::new(layout_of::<TickInput<G::Input>>());
    G::schema(&mut schema);
    let schedule = G::schedule();
    for (info, _) in schedule.handlers.iter().filter(|(info, _)| info.sender != RpcSender::Server) {
        let is_private = schema.server_rpcs.iter().any(|it| it.type_id == info.type_id);
        assert!(
            !is_private,
            "{} is for the host alone, so the schedule cannot have a handler for it",
            info.name
        );
    }
    schema.server_rpcs.splice(..0, schedule.handlers.into_iter().map(|(info, _)| info));
    for scheduled in schedule.behaviours.iter().rev() {
        if let Some(kind) = (scheduled.bound_kind)(&schema) {
            let info = &mut schema.objects[usize::from(kind)];
            info.order = scheduled.order;
            if !scheduled.authority_only {
                info.add_spawn_counters();
            }
        }
    }
    schema
}

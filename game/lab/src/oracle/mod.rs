//! A test oracle: records the server's states, and checks what clients draw against them.

mod history;
#[cfg(test)]
mod tests;

use crate::{FRAME, FRAMES_PER_SECOND};
use cinderkeep_engine::internal::ObjectState;
use cinderkeep_engine::{Angle, Area, Client, NetId, Netcode, Sandbox, Scene, Server, Tick, Vec2, World};
use cinderkeep_sim::{Cinderkeep, PlayerCharacter, PlayerSession};
use history::StateHistory;
use std::collections::BTreeMap;
use std::time::Duration;

/// Longer than any client lags, an outage included.
const TICKS_KEPT: u32 = 1_800;
/// Long enough for a change to reach a client on any playable link.
const DELIVERY_SECONDS: f32 = 3.0;
/// How far around its character a client must have drawn everything.
const ON_SCREEN_TILES: Vec2 = Vec2::new(22.0, 13.0);

/// The fields of a character that the metrics compare.
pub type CharacterState = (Vec2, Vec2, Angle, u8, f32);

pub fn state_of(character: &PlayerCharacter) -> CharacterState {
    (character.position, character.velocity, character.aim, character.health, character.weapon.heat)
}

fn scores(world: &World) -> impl Iterator<Item = (i32, u32)> {
    world.iter::<PlayerSession>().map(|(_, session)| (session.score, session.deaths))
}

/// It must record a match from its start, since a tick that it lacks counts as a desync.
#[derive(Default)]
pub struct Oracle {
    history: StateHistory,
    characters: BTreeMap<Tick, BTreeMap<NetId, CharacterState>>,
    newest: Option<Tick>,
    /// When a character last changed.
    pub quiet_since: Duration,
}

impl Oracle {
    /// Moves the sandbox on by a frame, in steps short enough to see every tick.
    pub fn advance(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        self.advance_with(sandbox, |_| {});
    }

    pub fn advance_with(
        &mut self,
        sandbox: &mut Sandbox<Cinderkeep>,
        mut after_step: impl FnMut(&mut Sandbox<Cinderkeep>),
    ) {
        let steps = sandbox.server().info().tick_rate.hz() / FRAMES_PER_SECOND + 1;
        self.record_tick(sandbox);
        for step in 0..steps {
            sandbox.advance(FRAME * (step + 1) / steps - FRAME * step / steps);
            after_step(sandbox);
            self.record_tick(sandbox);
        }
    }

    fn record_tick(&mut self, sandbox: &Sandbox<Cinderkeep>) {
        let (tick, world) = (sandbox.server().tick(), sandbox.server().world());
        if self.newest.replace(tick) == Some(tick) {
            return;
        }
        self.history.add(tick, world);
        let state = world.iter::<PlayerCharacter>().map(|(id, it)| (id.id(), state_of(it))).collect();
        if self.characters.last_key_value().is_none_or(|(_, last)| *last != state) {
            self.quiet_since = sandbox.now();
        }
        self.characters.insert(tick, state);
        if self.characters.len() > 2 * TICKS_KEPT as usize {
            self.forget_before(tick - TICKS_KEPT);
        }
    }

    fn forget_before(&mut self, tick: Tick) {
        self.history.forget_before(tick);
        self.characters = self.characters.split_off(&tick);
    }

    /// Frees all that a client which is up to date cannot still draw.
    pub fn shrink(&mut self, server: &Server<Cinderkeep>) {
        self.forget_before(server.tick() - server.info().tick_rate.ticks(DELIVERY_SECONDS));
        self.characters.clear();
    }

    pub fn has_reached(&self, tick: Tick) -> bool {
        Some(tick) <= self.newest
    }

    /// The characters at `tick`, if that is past and still kept.
    pub fn at(&self, tick: Tick) -> Option<&BTreeMap<NetId, CharacterState>> {
        self.characters.get(&tick)
    }

    /// How many objects the client draws from a state that the server is not known to have had at that tick.
    pub fn wrong_states(&self, client: &Client<Cinderkeep>) -> u64 {
        let (Some(scene), Some(info)) = (client.scene(), client.info()) else { return 0 };
        let is_unconfirmed = |is_predicted| match info.netcode {
            Netcode::Snapshots => is_predicted,
            // Every drawn state is predicted. The engine compares the hashes of confirmed ticks instead.
            Netcode::Rollback { .. } => true,
            _ => false,
        };
        let is_false = |(tick, state): &(Tick, ObjectState<'_>)| {
            self.history.hash_at(state.id, *tick) != Some(state.public_hash())
        };
        let states = scene.drawn_states().filter(|(is_predicted, _)| !is_unconfirmed(*is_predicted));
        states.filter(|(_, ends)| ends.iter().any(is_false)).count() as u64
    }

    /// How many objects the client still draws wrongly, or lacks on its screen, long after their last change.
    pub fn stale_objects(&self, client: &Client<Cinderkeep>, server: &Server<Cinderkeep>) -> u64 {
        let since = server.tick() - server.info().tick_rate.ticks(DELIVERY_SECONDS);
        let mut drawn: BTreeMap<_, _> = (client.scene().into_iter().flat_map(Scene::drawn_states))
            .map(|(_, [_, (_, state)])| (state.id, state.public_hash()))
            .collect();
        let own = client.player().and_then(|me| server.world().owned_by::<PlayerCharacter>(me));
        let screen = own.map(|(_, it)| Area::around(it.position, ON_SCREEN_TILES));
        let mut stale = 0;
        server.world().visit_states(|state| {
            let is_at_rest = self.history.hash_at(state.id, since).is_some()
                && self.history.hashes_since(state.id, since).count() == 1;
            let is_wrong = match drawn.remove(&state.id) {
                Some(hash) => hash != state.public_hash(),
                None => state.is_sent_to(screen, server.world()),
            };
            stale += usize::from(is_at_rest && is_wrong);
        });
        let leftover = drawn.keys().filter(|id| self.history.hashes_since(**id, since).next().is_none());
        (stale + leftover.count()) as u64
    }
}

/// All that [`agrees`] compares, to tell whether the server's world has come to rest.
pub fn compared_state(world: &World) -> impl PartialEq + use<> {
    (
        Vec::from_iter(scores(world)),
        Vec::from_iter(
            world.iter::<PlayerCharacter>().map(|(id, it)| (id, it.grounded.then(|| state_of(it)))),
        ),
    )
}

/// Whether the client draws the server's scores, every character on its screen, and none wrongly. One in the
/// air is not compared, since on a jump pad it never comes to rest.
pub fn agrees(client: &Client<Cinderkeep>, truth: &World) -> bool {
    let (Some(scene), Some(me)) = (client.scene(), client.player()) else { return false };
    let (drawn, centre) = (scene.world(), truth.owned_by::<PlayerCharacter>(me).map(|(_, it)| it.position));
    let on_screen = |it: &PlayerCharacter| {
        centre.is_some_and(|centre| (it.position - centre).abs().cmple(ON_SCREEN_TILES).all())
    };
    scores(drawn).eq(scores(truth))
        && drawn.iter::<PlayerCharacter>().all(|(id, it)| {
            truth.get(id).is_some_and(|real| !real.grounded || state_of(real) == state_of(it))
        })
        && truth.iter::<PlayerCharacter>().all(|(id, it)| !on_screen(it) || drawn.get(id).is_some())
}

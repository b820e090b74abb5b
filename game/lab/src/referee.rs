//! The server's true states, to hold clients against.

use crate::FRAME;
use cinderkeep_engine::{Angle, Client, NetId, Netcode, Sandbox, Tick, Vec2, World};
use cinderkeep_sim::{Cinderkeep, PlayerCharacter, PlayerSession};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

/// Longer than any picture lags, an outage included.
const TICKS_KEPT: usize = 1_800;
/// Half of the widest screen.
const ON_SCREEN_TILES: Vec2 = Vec2::new(22.0, 13.0);

/// What every client is told of a character.
pub type Visible = (Vec2, Vec2, Angle, u8, f32);

pub fn visible(character: &PlayerCharacter) -> Visible {
    (character.position, character.velocity, character.aim, character.health, character.weapon.heat)
}

fn scores(world: &World) -> impl Iterator<Item = (i32, u32)> {
    world.iter::<PlayerSession>().map(|(_, session)| (session.score, session.deaths))
}

#[derive(Default)]
pub struct Referee {
    /// Newest first, one for every tick.
    states: VecDeque<(Tick, BTreeMap<NetId, Visible>)>,
    /// When a character last changed.
    pub quiet_since: Duration,
}

impl Referee {
    /// Moves the sandbox on by a frame, in steps short enough to see every tick.
    pub fn advance(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        self.advance_with(sandbox, |_| {});
    }

    pub fn advance_with(
        &mut self,
        sandbox: &mut Sandbox<Cinderkeep>,
        mut after_step: impl FnMut(&mut Sandbox<Cinderkeep>),
    ) {
        for step in [FRAME / 2, FRAME - FRAME / 2] {
            sandbox.advance(step);
            after_step(sandbox);
            let server = sandbox.server();
            if self.states.front().is_none_or(|(newest, _)| *newest < server.tick()) {
                let state =
                    server.world().iter::<PlayerCharacter>().map(|(id, it)| (id.id(), visible(it))).collect();
                if self.states.front().is_none_or(|(_, last)| *last != state) {
                    self.quiet_since = sandbox.now();
                }
                self.states.push_front((server.tick(), state));
                self.states.truncate(TICKS_KEPT);
            }
        }
    }

    /// The characters at `tick`, if that is past and still kept.
    pub fn at(&self, tick: Tick) -> Option<&BTreeMap<NetId, Visible>> {
        let age = self.states.front()?.0.0.checked_sub(tick.0)?;
        self.states.get(age as usize).map(|(_, state)| state)
    }

    /// How many other characters the client draws from a state that the server did not have at that tick.
    pub fn false_states(&self, client: &Client<Cinderkeep>) -> u64 {
        // Under rollback they are guesses, and the hashes of confirmed ticks stand in.
        let guesses = client.info().is_some_and(|it| matches!(it.netcode, Netcode::Rollback { .. }));
        let Some(scene) = client.scene().filter(|_| !guesses) else { return 0 };
        let others =
            scene.world().iter::<PlayerCharacter>().filter(|(_, it)| Some(it.owner) != client.player());
        let is_false = |id| {
            let blend = scene.blend(id)?;
            Some(self.at(blend.ticks.0)?.get(&id.id()) != Some(&visible(&blend.from)))
        };
        others.filter(|(id, _)| is_false(*id) == Some(true)).count() as u64
    }
}

/// Whether the client draws the server's scores, every character on its screen, and none wrongly.
pub fn agrees(client: &Client<Cinderkeep>, truth: &World) -> bool {
    let (Some(scene), Some(me)) = (client.scene(), client.player()) else { return false };
    let (drawn, centre) = (scene.world(), truth.owned_by::<PlayerCharacter>(me).map(|(_, it)| it.position));
    let on_screen = |it: &PlayerCharacter| {
        centre.is_some_and(|centre| (it.position - centre).abs().cmple(ON_SCREEN_TILES).all())
    };
    scores(drawn).eq(scores(truth))
        && drawn.iter::<PlayerCharacter>().all(|(id, it)| truth.get(id).map(visible) == Some(visible(it)))
        && truth.iter::<PlayerCharacter>().all(|(id, it)| !on_screen(it) || drawn.get(id).is_some())
}

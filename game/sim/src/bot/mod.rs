//! Players that think for themselves, and act through the same [`Input`] as people.

mod gunner;
mod navigator;
mod pilot;
mod routes;
mod skill;

pub(crate) use routes::Routes;
pub use skill::Skill;

use crate::{Cinderkeep, Input, PlayerCharacter};
use cinderkeep_engine::{PlayerId, Random, World};
use gunner::Gunner;
use navigator::Navigator;

/// One bot's mind. It is no part of the simulation, which sees only its inputs.
#[derive(Clone, Debug)]
pub struct Bot {
    random: Random,
    navigator: Navigator,
    gunner: Gunner,
}

impl Bot {
    /// A bot that plays the same way whenever it has the same seed and sees the same things.
    pub fn new(seed: u64, _: Skill) -> Self {
        Self { random: Random::new(seed), navigator: Navigator::default(), gunner: Gunner::default() }
    }

    /// What `me` does next, `dt` seconds after the last call. `world` is a server's or a scene's,
    /// in which it hunts only those in view.
    pub fn think(&mut self, game: &Cinderkeep, world: &World, me: PlayerId, dt: f32) -> Input {
        let Some((_, character)) = world.owned_by::<PlayerCharacter>(me) else {
            (self.navigator, self.gunner) = Default::default();
            return Input::default();
        };
        let senses = Senses { game, world, me: character, dt };
        let moves = self.navigator.steer(&senses, &mut self.random);
        let (aim, fire) = self.gunner.aim_and_fire(&senses, &mut self.random);
        Input { aim, fire, ..moves }
    }
}

/// What a living bot has to go on.
struct Senses<'a> {
    game: &'a Cinderkeep,
    world: &'a World,
    me: &'a PlayerCharacter,
    dt: f32,
}

impl Senses<'_> {
    fn nearest_enemy(&self, accept: impl Fn(&PlayerCharacter) -> bool) -> Option<&PlayerCharacter> {
        let distance = |other: &PlayerCharacter| other.position.distance_squared(self.me.position);
        let characters = self.world.iter::<PlayerCharacter>().map(|(_, character)| character);
        let enemies = characters.filter(|other| other.owner != self.me.owner && accept(other));
        enemies.min_by(|first, second| distance(first).total_cmp(&distance(second)))
    }
}

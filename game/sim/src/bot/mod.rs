//! Players that think for themselves, and act through the same [`Input`] as people.
//!
//! The eyes pick a target, errands pick places to go, the navigator gets there and the gunner shoots.

mod aim;
mod ballistics;
mod errands;
mod eyes;
mod gunner;
mod navigator;
mod pilot;
mod routes;
mod skill;
mod stances;

pub(crate) use routes::Routes;
pub use skill::Skill;

use crate::tuning::bot::SkillTuning;
use crate::{Cinderkeep, Input, PlayerCharacter};
use cinderkeep_engine::{PlayerId, Random, Ref, World};
use errands::{Errands, Tour};
use eyes::Eyes;
use gunner::Gunner;
use navigator::Navigator;
use routes::Directions;

/// One bot's mind. It is no part of the simulation, which sees only its inputs.
#[derive(Clone, Debug)]
pub struct Bot {
    skill: Skill,
    random: Random,
    directions: Directions,
    tour: Tour,
    life: Life,
}

/// What a bot forgets with its character.
#[derive(Clone, Debug, Default)]
struct Life {
    character: Option<Ref<PlayerCharacter>>,
    eyes: Eyes,
    errands: Errands,
    navigator: Navigator,
    gunner: Gunner,
}

impl Bot {
    /// A bot that plays the same way whenever it has the same seed and sees the same things.
    pub fn new(seed: u64, skill: Skill) -> Self {
        let (directions, tour, life) = Default::default();
        Self { skill, random: Random::new(seed), directions, tour, life }
    }

    /// What `me` does next, `dt` seconds after the last call. `world` is a server's or a scene's,
    /// in which it hunts only those in view. The map may differ from the last call's.
    pub fn think(&mut self, game: &Cinderkeep, world: &World, me: PlayerId, dt: f32) -> Input {
        let Some(character) = self.find_character(game, world, me) else { return Input::default() };
        let senses = &Senses { game, world, me: character, skill: self.skill.tuning(), dt };
        let Self { random, directions, tour, life, .. } = self;

        let outlook = life.eyes.look(senses, random);
        life.errands.review(senses, &outlook, tour, directions, random);

        let hops = outlook.is_fight() && random.chance(senses.skill.hops_per_s * dt);
        let moves = life.navigator.steer(senses, directions, hops, random);
        life.gunner.work(senses, &outlook, moves, random)
    }

    fn find_character<'a>(
        &mut self,
        game: &Cinderkeep,
        world: &'a World,
        me: PlayerId,
    ) -> Option<&'a PlayerCharacter> {
        if !self.directions.are_for(game.routes()) {
            (self.directions, self.tour) = (Directions::new(game.routes()), Tour::new(game.routes()));
            self.life = Life::default();
        }
        // Looking a character up by its owner reads them all.
        let known = self.life.character.and_then(|id| world.get(id)).filter(|it| it.owner == me);
        known.or_else(|| {
            let (id, character) = world.owned_by(me)?;
            self.life = Life { character: Some(id), ..Life::default() };
            Some(character)
        })
    }
}

/// What a living bot has to go on.
struct Senses<'a> {
    game: &'a Cinderkeep,
    world: &'a World,
    me: &'a PlayerCharacter,
    skill: &'static SkillTuning,
    dt: f32,
}

impl<'a> Senses<'a> {
    fn enemies(&self) -> impl Iterator<Item = (Ref<PlayerCharacter>, &'a PlayerCharacter)> {
        self.world.iter::<PlayerCharacter>().filter(|(_, it)| it.opposes(self.me.owner, self.me.team))
    }

    /// The share of the way that something which trails by `lag_s` catches up in this call.
    fn catch_up(&self, lag_s: f32) -> f32 {
        self.dt / (self.dt + lag_s)
    }
}

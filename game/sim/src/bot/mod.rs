//! Players that think for themselves, and act through the same [`Input`] as people.
//!
//! The eyes pick a target, errands pick places to go, the navigator gets there and the gunner shoots.
//! In a match of goals, the hands grab and throw.

mod aim;
mod ballistics;
mod errands;
mod eyes;
mod gunner;
mod hands;
mod lobs;
mod navigator;
mod pilot;
mod plays;
mod routes;
mod skill;
mod stances;
mod tour;

pub(crate) use routes::Routes;
pub use skill::Skill;

use crate::map::Platforms;
use crate::tuning::bot::SkillTuning;
use crate::{Cinderkeep, Input, PlayerCharacter, Prop};
use cinderkeep_engine::{PlayerId, Random, Ref, World};
use errands::Errands;
use eyes::Eyes;
use gunner::Gunner;
use hands::Hands;
use navigator::Navigator;
use routes::{Directions, Foothold, Vicinity};
use tour::Tour;

/// One bot's mind. It is no part of the simulation, which sees only its inputs.
#[derive(Clone, Debug)]
pub struct Bot {
    skill: Skill,
    random: Random,
    /// The hash of the map that it last played on.
    map_hash: Option<u64>,
    vicinity: Vicinity,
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
    hands: Hands,
}

impl Bot {
    /// A bot that plays the same way whenever it has the same seed and sees the same things.
    pub fn new(seed: u64, skill: Skill) -> Self {
        let (map_hash, vicinity, directions, tour, life) = Default::default();
        Self { skill, random: Random::new(seed), map_hash, vicinity, directions, tour, life }
    }

    /// What `me` does next, `dt` seconds after the last call. `world` is a server's or a scene's,
    /// in which it hunts only those in view. The map may differ from the last call's.
    pub fn think(&mut self, game: &Cinderkeep, world: &World, me: PlayerId, dt: f32) -> Input {
        let Some(character) = self.find_character(game, world, me) else { return Input::default() };
        let load = Prop::held_by(world, me).map(|(_, prop)| prop);
        let Self { random, vicinity, directions, tour, life, skill, .. } = self;
        let is_whole = game.routes().is_whole;
        if !is_whole && vicinity.follow(game.map(), character, world.iter::<PlayerCharacter>().count(), dt) {
            *directions = Directions::new(vicinity.routes());
            tour.move_to(vicinity.routes());
            life.errands.drop_plan();
        }
        let routes = if is_whole { game.routes() } else { vicinity.routes() };
        let senses = &Senses { game, routes, world, me: character, load, skill: skill.tuning(), dt };

        let outlook = life.eyes.look(senses, random);
        life.errands.review(senses, &outlook, tour, directions, random);

        let throw = life.hands.wind_up(senses, random);
        let hops = throw.is_none() && outlook.is_fight() && random.chance(senses.skill.hops_per_s * dt);
        let moves = life.navigator.steer(senses, directions, hops, random);
        let input = match throw {
            Some(way) => life.gunner.point(senses, way, moves),
            None => life.gunner.work(senses, &outlook, moves, random),
        };
        life.hands.work(senses, life.errands.seeks_props(senses), input)
    }

    fn find_character<'a>(
        &mut self,
        game: &Cinderkeep,
        world: &'a World,
        me: PlayerId,
    ) -> Option<&'a PlayerCharacter> {
        if self.map_hash.replace(game.routes().map_hash) != Some(game.routes().map_hash) {
            (self.directions, self.tour) = (Directions::new(game.routes()), Tour::new(game.routes()));
            (self.vicinity, self.life) = Default::default();
        }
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
    routes: &'a Routes,
    world: &'a World,
    me: &'a PlayerCharacter,
    /// The prop that it holds.
    load: Option<&'a Prop>,
    skill: &'static SkillTuning,
    dt: f32,
}

impl<'a> Senses<'a> {
    fn enemies(&self) -> impl Iterator<Item = (Ref<PlayerCharacter>, &'a PlayerCharacter)> {
        self.world.iter::<PlayerCharacter>().filter(|(_, it)| it.opposes(self.me.owner, self.me.team))
    }

    /// Where it stands. On a heap of props, that is the floor beneath.
    fn foothold(&self) -> Option<Foothold> {
        let (map, footholds, position) = (self.game.map(), &self.routes.footholds, self.me.position);
        let under_heap = || {
            let is_on_prop = !map.supports(position, PlayerCharacter::HALF_SIZE, Platforms::Block);
            footholds
                .below(position)
                .filter(|at| is_on_prop && map.is_clear_between(position, footholds[*at]))
        };
        self.me.grounded.then(|| footholds.under(position).or_else(under_heap)).flatten()
    }

    /// The share of the way that something which trails by `lag_s` catches up in this call.
    fn catch_up(&self, lag_s: f32) -> f32 {
        self.dt / (self.dt + lag_s)
    }
}

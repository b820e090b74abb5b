//! Bots, which play through the same [`Input`] as people.
//!
//! On each call `perception` picks a target, `planner` picks navigation goals, `nav` finds a path to the best
//! one, `path_follower` moves along it and `combat` shoots. Each mode adds its `plan`.

mod aim;
mod ballistics;
mod combat;
mod melee;
mod move_controller;
mod nav;
mod path_follower;
mod patrol;
mod perception;
mod plan;
mod planner;
mod positioning;
mod prop_handling;
mod skill;
mod swing;
pub(crate) mod throws;

pub(crate) use nav::{NavGoal, NavGraph};
pub(crate) use plan::{AddGoal, BotPlan, HuntPlan};
pub use skill::Skill;

use crate::map::Platforms;
use crate::tuning::bot::SkillTuning;
use crate::{Cinderkeep, Hook, Input, PlayerCharacter, PlayerSession, Prop};
use cinderkeep_engine::{PlayerId, Random, Ref, Vec2, World};
use combat::Combat;
use nav::{LocalGraph, NavNode, PathSearch};
use path_follower::PathFollower;
use patrol::Patrol;
use perception::Perception;
use planner::Planner;
use prop_handling::PropHandler;

/// One bot's AI. It is outside the simulation, which sees only its inputs.
#[derive(Clone, Debug)]
pub struct Bot {
    skill: Skill,
    random: Random,
    /// The hash of the map that it last played on.
    map_hash: Option<u64>,
    local: LocalGraph,
    search: PathSearch,
    patrol: Patrol,
    life: PerLife,
}

/// The state that is reset at each respawn.
#[derive(Clone, Debug, Default)]
struct PerLife {
    character: Option<Ref<PlayerCharacter>>,
    perception: Perception,
    planner: Planner,
    follower: PathFollower,
    combat: Combat,
    prop_handler: PropHandler,
}

impl Bot {
    /// A bot that plays the same way whenever it has the same seed and sees the same things.
    pub fn new(seed: u64, skill: Skill) -> Self {
        let (map_hash, local, search, patrol, life) = Default::default();
        Self { skill, random: Random::new(seed), map_hash, local, search, patrol, life }
    }

    /// The next input of `me`, `dt` seconds after the last call. `world` is the server's, or a client's
    /// scene, in which the bot hunts only enemies in view. The map may differ from the last call's.
    pub fn think(&mut self, game: &Cinderkeep, world: &World, me: PlayerId, dt: f32) -> Input {
        let Some(character) = self.find_character(game, world, me) else { return Input::default() };
        let held_prop = Prop::held_by(world, me).map(|(_, prop)| prop);
        let Self { random, local, search, patrol, life, skill, .. } = self;
        let is_whole = game.nav_graph().is_whole;
        // How many share the budget for building local graphs: the server's bots, or all people if this is a client.
        let bots = || {
            let is_bot = world.owned_by::<PlayerSession>(me).is_some_and(|(_, it)| it.is_bot);
            world.iter::<PlayerSession>().filter(|(_, it)| it.is_bot == is_bot).count()
        };
        if !is_whole && local.update(game.map(), character, bots, dt) {
            *search = PathSearch::new(&local.graph);
            patrol.move_to(&local.graph);
            life.planner.invalidate();
        }
        let graph = if is_whole { game.nav_graph() } else { &local.graph };
        let plan = game.mode().bot_plan;
        let context =
            &BotContext { game, plan, graph, world, me: character, held_prop, skill: skill.tuning(), dt };

        let threats = life.perception.update(context, random);
        life.planner.update(context, &threats, patrol, search, random);

        let throw = life.prop_handler.wind_up(context, random);
        let hops = throw.is_none() && threats.in_combat() && random.chance(context.skill.hops_per_s * dt);
        let moves = life.follower.steer(context, search, hops, random);
        let input = match throw {
            Some(way) => life.combat.point(context, way, moves),
            None => life.combat.update(context, &threats, moves, random),
        };
        // Until a swing's hook has caught, the aim is the swing's.
        let is_throwing_hook = moves.hook.held && !matches!(character.hook, Hook::OnStone { .. });
        let input = if is_throwing_hook { Input { select: input.select, ..moves } } else { input };
        life.prop_handler.update(context, life.planner.seeks_props(context), input)
    }

    fn find_character<'a>(
        &mut self,
        game: &Cinderkeep,
        world: &'a World,
        me: PlayerId,
    ) -> Option<&'a PlayerCharacter> {
        let map_hash = game.map().content_hash();
        if self.map_hash.replace(map_hash) != Some(map_hash) {
            self.search = PathSearch::new(game.nav_graph());
            (self.local, self.life, self.patrol) = Default::default();
            self.patrol.move_to(game.nav_graph());
        }
        let known = self.life.character.and_then(|id| world.get(id)).filter(|it| it.owner == me);
        known.or_else(|| {
            let (id, character) = world.owned_by(me)?;
            self.life = PerLife { character: Some(id), ..PerLife::default() };
            Some(character)
        })
    }
}

/// What one call of [`Bot::think`] reads.
pub(crate) struct BotContext<'a> {
    pub game: &'a Cinderkeep,
    pub plan: &'static dyn BotPlan,
    pub graph: &'a NavGraph,
    pub world: &'a World,
    pub me: &'a PlayerCharacter,
    pub held_prop: Option<&'a Prop>,
    pub skill: &'static SkillTuning,
    pub dt: f32,
}

impl<'a> BotContext<'a> {
    pub fn enemies(&self) -> impl Iterator<Item = (Ref<PlayerCharacter>, &'a PlayerCharacter)> {
        self.world.iter::<PlayerCharacter>().filter(|(_, it)| it.opposes(self.me.owner, self.me.team))
    }

    pub fn nearest(&self, points: impl Iterator<Item = Vec2>) -> Option<Vec2> {
        let distance = |point: &Vec2| point.distance(self.me.position);
        points.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The node that the bot stands on. On a heap of props, that is the floor beneath.
    fn current_node(&self) -> Option<NavNode> {
        let (map, nodes, position) = (self.game.map(), &self.graph.nodes, self.me.position);
        let under_heap = || {
            let is_on_prop =
                map.slope_under(position, PlayerCharacter::HALF_SIZE, Platforms::Block).is_none();
            nodes.below(position).filter(|at| is_on_prop && map.is_clear_between(position, nodes[*at]))
        };
        self.me.grounded.then(|| nodes.under(position).or_else(under_heap)).flatten()
    }

    /// The interpolation factor for exponential smoothing with the time constant `lag_s`.
    fn smoothing(&self, lag_s: f32) -> f32 {
        self.dt / (self.dt + lag_s)
    }
}

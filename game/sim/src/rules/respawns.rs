//! Spawns characters, away from enemies.

use super::{Context, Few, despawn_owned_by, resuming, sessions::session_of};
use crate::state::ResumePoint;
use crate::tuning::{life, view};
use crate::{Cinderkeep, Map, MatchState, PlayerCharacter, PlayerSession, Respawn, Team};
use cinderkeep_engine::{Behaviour, PlayerId, Random, Vec2};
use std::cell::RefCell;

const MAX_SPAWNS_COMPARED: usize = 128;
const SPAWNS_SAMPLED: usize = 16;

#[derive(Default)]
pub(super) struct Respawns(RefCell<SpawnScratch>);

/// Buffers that are reused to avoid allocation. They carry no state between ticks.
#[derive(Default)]
struct SpawnScratch {
    /// Where everyone is, or is about to appear.
    others: Vec<(Team, Vec2)>,
    /// The spawn points that the player may use.
    spawns: Vec<Vec2>,
    /// For each of them, the distance to the nearest enemy.
    clearances: Vec<f32>,
}

impl Behaviour<Cinderkeep> for Respawns {
    // One pass for all, so that those who spawn in the same tick keep away from each other too.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let (now, soon, world) = (context.tick(), context.after(view::SPAWN_NOTICE_S), context.world());
        if MatchState::is_decided(world) || !context.game().allows_spawns(world) {
            return;
        }
        let waiting: Few<_> = world
            .iter::<PlayerSession>()
            .filter(|(_, it)| it.respawn_at.is_some_and(|at| at <= soon))
            .map(|(id, it)| (id, it.team, resuming::place_of(context, it.player).or(it.spawn_place)))
            .collect();
        if waiting.is_empty() {
            return;
        }
        let scratch = &mut *self.0.borrow_mut();
        scratch.others.clear();
        if waiting.iter().any(|(.., place)| place.is_none()) {
            scratch.others.reserve(world.iter::<PlayerSession>().count());
            scratch.others.extend(world.iter::<PlayerCharacter>().map(|(_, it)| (it.team, it.position)));
            scratch.others.extend(waiting.iter().filter_map(|(_, team, place)| Some((*team, (*place)?))));
        }
        for (id, team, place) in waiting {
            let position = place.unwrap_or_else(|| {
                scratch.list_spawns(team, context.game().map());
                scratch.sample_spawns(context.random());
                scratch.measure_clearances(team);
                let position = scratch.choose(context.random());
                scratch.others.push_mut((team, position)).1
            });
            let Some(session) = context.get_mut(id) else { continue };
            session.spawn_place = Some(position);
            if session.respawn_at <= Some(now) {
                let character = PlayerCharacter::new(id, session, position);
                despawn_owned_by::<ResumePoint>(context, character.owner);
                context.spawn(character);
            }
        }
    }
}

pub(super) fn respawn_early(context: &mut Context<'_>, player: PlayerId, _: Respawn) {
    let (soon, latest) = (context.after(view::SPAWN_NOTICE_S), context.after(life::EARLY_RESPAWN_S));
    if let Some(session) =
        session_of(context, player).filter(|it| it.respawn_at.is_some_and(|at| at <= latest))
    {
        session.respawn_at = session.respawn_at.min(Some(soon));
    }
}

impl SpawnScratch {
    fn list_spawns(&mut self, team: Team, map: &Map) {
        self.spawns.clear();
        self.spawns.reserve(map.spawns().len());
        self.spawns.extend(map.spawns_for(team));
    }

    /// Comparing every spawn point of a huge map with every player would hold up the tick.
    fn sample_spawns(&mut self, random: &mut Random) {
        if self.spawns.len() > MAX_SPAWNS_COMPARED {
            for index in 0..SPAWNS_SAMPLED {
                let other = index + random.below((self.spawns.len() - index) as u32) as usize;
                self.spawns.swap(index, other);
            }
            self.spawns.truncate(SPAWNS_SAMPLED);
        }
    }

    fn measure_clearances(&mut self, team: Team) {
        self.clearances.clear();
        self.clearances.resize(self.spawns.len(), f32::INFINITY);
        for (side, at) in &self.others {
            // A friend only rules out the very point that it stands on.
            let counts_within = if side.opposes(team) { f32::INFINITY } else { 1.0 };
            for (least, spawn) in self.clearances.iter_mut().zip(&self.spawns) {
                let squared = at.distance_squared(*spawn);
                *least = if squared < counts_within && squared < *least { squared } else { *least };
            }
        }
        self.clearances.iter_mut().for_each(|squared| *squared = squared.sqrt());
    }

    /// Picks at random among the spawn points that are nearly as good as the best, to prevent spawn camping.
    fn choose(&self, random: &mut Random) -> Vec2 {
        let enough = self.clearances.iter().copied().fold(0.0, f32::max) * life::SPAWN_DISTANCE_SHARE;
        let mut choices = (0..self.clearances.len()).filter(|index| self.clearances[*index] >= enough);
        let choice = random.below(choices.clone().count() as u32);
        self.spawns
            [choices.nth(choice as usize).expect("a map has a spawn point, and the best is good enough")]
    }
}

//! New characters, away from enemies.

use super::{Context, sessions::session_of};
use crate::tuning::{life, sight};
use crate::{Cinderkeep, PlayerCharacter, PlayerSession, Respawn, Round, Team};
use cinderkeep_engine::{Behaviour, PlayerId, Vec2};

pub(crate) struct Respawns;

impl Behaviour<Cinderkeep> for Respawns {
    // One pass for all, so that those who spawn in the same tick keep away from each other too.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let (now, soon, world) = (context.tick(), context.after(sight::SPAWN_NOTICE_S), context.world());
        let waiting: Vec<_> = world
            .iter::<PlayerSession>()
            .filter(|(_, it)| it.respawn_at.is_some_and(|at| at <= soon))
            .map(|(id, it)| (id, it.team, it.spawn_place))
            .collect();
        if waiting.is_empty() || Round::is_decided(world) {
            return;
        }
        let living = world.iter::<PlayerCharacter>().map(|(_, it)| (it.team, it.position));
        let mut others: Vec<_> =
            living.chain(waiting.iter().filter_map(|(_, team, place)| Some((*team, (*place)?)))).collect();
        for (id, team, place) in waiting {
            let position = place.unwrap_or_else(|| {
                let choices = furthest_from(&others, team, context.game().map().spawns());
                others.push_mut((team, choices[context.random().below(choices.len() as u32) as usize])).1
            });
            let Some(session) = context.get_mut(id) else { continue };
            session.spawn_place = Some(position);
            if session.respawn_at <= Some(now) {
                let character = PlayerCharacter::new(id, session, position);
                context.spawn(character);
            }
        }
    }
}

pub(crate) fn respawn_early(context: &mut Context<'_>, player: PlayerId, _: Respawn) {
    let (soon, latest) = (context.after(sight::SPAWN_NOTICE_S), context.after(life::EARLY_RESPAWN_S));
    if let Some(session) =
        session_of(context, player).filter(|it| it.respawn_at.is_some_and(|at| at <= latest))
    {
        session.respawn_at = session.respawn_at.min(Some(soon));
    }
}

/// The best spawn point and those nearly as good, so that nobody can wait at the only choice.
fn furthest_from(others: &[(Team, Vec2)], team: Team, spawns: &[Vec2]) -> Vec<Vec2> {
    // A friend only rules out the very point that it stands on.
    let counts = |(side, at): &&(Team, Vec2), spawn: &Vec2| side.opposes(team) || at.distance(*spawn) < 1.0;
    let clearance = |spawn: &Vec2| {
        others
            .iter()
            .filter(|it| counts(it, spawn))
            .map(|(_, at)| at.distance(*spawn))
            .fold(f32::MAX, f32::min)
    };
    let enough = spawns.iter().map(clearance).fold(0.0, f32::max) * life::SPAWN_DISTANCE_SHARE;
    spawns.iter().copied().filter(|spawn| clearance(spawn) >= enough).collect()
}

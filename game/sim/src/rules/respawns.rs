//! New characters, away from enemies.

use super::{Context, sessions::session_of};
use crate::tuning::life;
use crate::{Cinderkeep, PlayerCharacter, PlayerSession, Respawn};
use cinderkeep_engine::{Behaviour, PlayerId, Vec2};

pub(crate) struct Respawns;

impl Behaviour<Cinderkeep> for Respawns {
    // One pass for all, so that those who spawn in the same tick keep away from each other too.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let (now, world) = (context.tick(), context.world());
        let due: Vec<_> = world
            .iter::<PlayerSession>()
            .filter(|(_, session)| session.respawn_at.is_some_and(|at| at <= now))
            .map(|(id, session)| (session.player, id))
            .collect();
        if due.is_empty() {
            return;
        }
        let mut enemies: Vec<Vec2> = world.iter::<PlayerCharacter>().map(|(_, it)| it.position).collect();
        for (player, session) in due {
            let choices = furthest_from(&enemies, context.game().map().spawns());
            let position = choices[context.random().below(choices.len() as u32) as usize];
            enemies.push(position);
            context.spawn(PlayerCharacter::new(player, session, position));
        }
    }
}

pub(crate) fn respawn_early(context: &mut Context<'_>, player: PlayerId, _: Respawn) {
    let (now, latest) = (context.tick(), context.after(life::EARLY_RESPAWN_S));
    if let Some(session) =
        session_of(context, player).filter(|it| it.respawn_at.is_some_and(|at| at <= latest))
    {
        session.respawn_at = Some(now);
    }
}

/// The best spawn point and those nearly as good, so that nobody can wait at the only choice.
fn furthest_from(enemies: &[Vec2], spawns: &[Vec2]) -> Vec<Vec2> {
    let clearance =
        |spawn: &Vec2| enemies.iter().map(|enemy| enemy.distance(*spawn)).fold(f32::MAX, f32::min);
    let enough = spawns.iter().map(clearance).fold(0.0, f32::max) * life::SPAWN_DISTANCE_SHARE;
    spawns.iter().copied().filter(|spawn| clearance(spawn) >= enough).collect()
}

//! Puts players on sides, and keeps those even.

use super::Context;
use crate::{Cinderkeep, Mode, PlayerCharacter, PlayerSession, Round, Team};
use cinderkeep_engine::{Behaviour, Ref, World};

pub(crate) struct Teams;

impl Behaviour<Cinderkeep> for Teams {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        // The result shows the sides as they played.
        if Round::is_decided(context.world()) {
            return;
        }
        while let Some((session, team)) = next_move(context.world(), context.game().terms().mode) {
            let Some(session) = context.get_mut(session) else { return };
            session.team = team;
            let player = session.player;
            // It comes back at once, in the new colours and away from the old friends.
            if let Some((character, _)) = context.world().owned_by::<PlayerCharacter>(player) {
                context.despawn(character);
            }
        }
    }
}

fn next_move(world: &World, mode: Mode) -> Option<(Ref<PlayerSession>, Team)> {
    let on = |team: Team| world.iter::<PlayerSession>().filter(move |(_, it)| it.team == team);
    if mode == Mode::Deathmatch {
        return on(Team::Red).chain(on(Team::Blue)).next().map(|(id, _)| (id, Team::None));
    }
    let round = Round::of(world).copied().unwrap_or_default();
    let strength = |team, score| (on(team).count(), on(team).filter(|(_, it)| !it.is_bot).count(), score);
    let (red, blue) = (strength(Team::Red, round.red_score), strength(Team::Blue, round.blue_score));
    let (weaker, stronger) = if red <= blue { (Team::Red, Team::Blue) } else { (Team::Blue, Team::Red) };
    // Whoever loses least by it: a bot, else someone who is dead, else the last to have come.
    let mover = || on(stronger).max_by_key(|(_, it)| (it.is_bot, it.respawn_at.is_some(), it.player));
    let moved = on(Team::None).next().or_else(|| mover().filter(|_| red.0.abs_diff(blue.0) > 1));
    moved.map(|(id, _)| (id, weaker))
}

//! Where a bot goes to score: to a loose prop, and with it to a place that it can throw from.

use super::Senses;
use super::lobs::tiles_to;
use super::routes::Wish;
use crate::tuning::bot::goals::*;
use crate::{Few, Goal, Mode, PlayerCharacter, Prop};
use cinderkeep_engine::{PlayerId, Vec2};

/// Offers `wish` the places that get the bot nearer to scoring.
pub(super) fn consider(senses: &Senses<'_>, mut wish: impl FnMut(Wish)) {
    let (routes, targets) = (senses.routes, senses.targets().collect::<Few<_>>());
    if senses.load.is_some() {
        let posts = targets.iter().flat_map(|(index, _)| routes.posts(*index));
        return posts.for_each(|&place| wish(Wish { place, reluctance_s: DELIVER_S }));
    }
    let characters = senses.world.iter::<PlayerCharacter>();
    let seekers: Few<Vec2> =
        characters.filter(|(_, it)| !senses.is_carrier(it.owner)).map(|(_, it)| it.position).collect();
    for (_, prop) in senses.world.iter::<Prop>().filter(|(_, it)| it.custody.holder().is_none()) {
        let position = prop.motion.position;
        let haul = targets.iter().map(|(_, goal)| tiles_to(goal, position)).min_by(f32::total_cmp);
        let Some((place, haul)) = routes.footholds.below(position).zip(haul) else { continue };
        let distance = senses.me.position.distance(position);
        let is_contested = seekers.iter().any(|other| other.distance(position) < distance);
        let contest_s = if is_contested { CONTESTED_S } else { 0.0 };
        wish(Wish { place, reluctance_s: FETCH_S + haul * HAUL_S_PER_TILE + contest_s });
    }
}

impl<'a> Senses<'a> {
    /// In any other mode, a bot takes no interest in props.
    pub fn plays_goals(&self) -> bool {
        self.game.terms().mode == Mode::Goals
    }

    pub fn is_carrier(&self, player: PlayerId) -> bool {
        self.plays_goals() && Prop::held_by(self.world, player).is_some()
    }

    /// The goals that it can score in, each with its index among the map's.
    pub fn targets(&self) -> impl Iterator<Item = (usize, &'a Goal)> {
        let goals = self.game.map().goals().iter().enumerate();
        goals.filter(|(_, goal)| goal.team != self.me.team && goal.is_open(self.world))
    }
}

//! What a bot has noticed: no more than a screen shows, and no sooner than a person would.

use super::Senses;
use crate::tuning::bot::sight::*;
use crate::{Firebomb, PlayerCharacter};
use cinderkeep_engine::{Random, Ref, Vec2};

/// At how many points a firebomb's arc is checked.
const ARC_POINTS: u8 = 8;

/// What a bot has had time to react to.
pub(super) struct Outlook<'a> {
    /// Its target, which may have been hidden for a moment.
    pub enemy: Option<&'a PlayerCharacter>,
    /// Where a firebomb will come nearest.
    pub danger: Option<Vec2>,
    /// Whether either is new.
    pub is_news: bool,
}

impl Outlook<'_> {
    pub fn is_fight(&self) -> bool {
        self.enemy.is_some() || self.danger.is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Eyes {
    next_glance_s: f32,
    target: Option<Sighting<PlayerCharacter>>,
    hidden_s: f32,
    bomb: Option<Sighting<Firebomb>>,
    danger: Vec2,
}

#[derive(Clone, Debug)]
struct Sighting<T> {
    object: Ref<T>,
    reaction_left_s: f32,
}

impl<T> Sighting<T> {
    /// Lets time pass, and returns whether the reaction comes now.
    fn sinks_in(&mut self, dt: f32) -> bool {
        let was_pending = self.reacted_to().is_none();
        self.reaction_left_s -= dt;
        was_pending && self.reacted_to().is_some()
    }

    fn reacted_to(&self) -> Option<Ref<T>> {
        (self.reaction_left_s <= 0.0).then_some(self.object)
    }
}

impl Eyes {
    pub fn look<'a>(&mut self, senses: &Senses<'a>, random: &mut Random) -> Outlook<'a> {
        let new_target = self.target.as_mut().is_some_and(|it| it.sinks_in(senses.dt));
        let new_bomb = self.bomb.as_mut().is_some_and(|it| it.sinks_in(senses.dt));
        self.hidden_s += senses.dt;
        self.next_glance_s -= senses.dt;
        if self.next_glance_s <= 0.0 {
            // Uneven, so that bots which spawn together do not all look in the same tick.
            self.next_glance_s = GLANCE_S * random.range(0.5..1.5);
            self.look_for_enemies(senses, random);
            self.look_for_bombs(senses, random);
        }
        Outlook {
            enemy: self.target.as_ref().and_then(|it| senses.world.get(it.reacted_to()?)),
            danger: self.bomb.as_ref().and_then(Sighting::reacted_to).map(|_| self.danger),
            is_news: new_target || new_bomb,
        }
    }

    /// Stays with one enemy until it is gone, or another is much nearer. One who carries a prop seems nearer.
    fn look_for_enemies(&mut self, senses: &Senses<'_>, random: &mut Random) {
        let distance = |it: &PlayerCharacter| {
            let share = if senses.is_carrier(it.owner) { CARRIER_DISTANCE_SHARE } else { 1.0 };
            it.position.distance(senses.me.position) * share
        };
        let kept = self.target.as_ref().and_then(|it| senses.world.get(it.object));
        if kept.is_some_and(|it| senses.sees(it)) {
            self.hidden_s = 0.0;
        }
        let kept = kept.filter(|_| self.hidden_s < MEMORY_S);
        if kept.is_none() {
            self.target = None;
        }
        let (mut within, mut found) =
            (kept.map_or(f32::MAX, |it| distance(it) * SWITCH_DISTANCE_SHARE), None);
        for (object, enemy) in senses.enemies() {
            if distance(enemy) < within && senses.sees(enemy) {
                (within, found) = (distance(enemy), Some(object));
            }
        }
        if let Some(object) = found {
            let reaction_left_s = random.range(senses.skill.reaction_s.clone());
            (self.target, self.hidden_s) = (Some(Sighting { object, reaction_left_s }), 0.0);
        }
    }

    fn look_for_bombs(&mut self, senses: &Senses<'_>, random: &mut Random) {
        if self.bomb.as_ref().is_some_and(|it| senses.world.get(it.object).is_some()) {
            return;
        }
        let hostile = senses.world.iter::<Firebomb>().filter(|(_, it)| senses.me.opposes(it.owner, it.team));
        let threat = hostile.filter_map(|(object, bomb)| Some((object, threat_of(senses, bomb)?))).next();
        self.bomb = threat.map(|(object, danger)| {
            self.danger = danger;
            let is_heeded = random.chance(senses.skill.flee_share);
            let reaction_s = random.range(senses.skill.reaction_s.clone());
            Sighting { object, reaction_left_s: if is_heeded { reaction_s } else { f32::INFINITY } }
        });
    }
}

/// Where `bomb` will burst or pass, if that is near.
fn threat_of(senses: &Senses<'_>, bomb: &Firebomb) -> Option<Vec2> {
    let mut from_the_end = (1..=ARC_POINTS)
        .rev()
        .map(|at| bomb.position_at(bomb.flight_s * f32::from(at) / f32::from(ARC_POINTS)));
    let places = [0.0, THREAT_AHEAD_S].map(|seconds| senses.me.position + senses.me.velocity * seconds);
    from_the_end.find(|point| places.iter().any(|place| place.distance(*point) < THREAT_TILES))
}

impl Senses<'_> {
    /// Whether `other` is on screen, with no wall in between.
    pub fn sees(&self, other: &PlayerCharacter) -> bool {
        (other.position - self.me.position).abs().cmple(HALF_TILES).all()
            && self.game.map().is_clear_between(self.me.muzzle(), other.position)
    }
}

//! What a bot notices. It sees no more than a screen shows, and has a person's reaction time.

use super::BotContext;
use crate::tuning::bot::perception::*;
use crate::{Firebomb, PlayerCharacter};
use cinderkeep_engine::{Random, Ref, Vec2};

/// At how many points a firebomb's arc is checked.
const ARC_POINTS: u8 = 8;

/// The threats whose reaction time has passed.
pub(super) struct Threats<'a> {
    /// Its target, which may have been hidden for a moment.
    pub enemy: Option<&'a PlayerCharacter>,
    /// Where a firebomb will come nearest.
    pub danger: Option<Vec2>,
    /// Whether either is new.
    pub is_new: bool,
}

impl Threats<'_> {
    pub fn in_combat(&self) -> bool {
        self.enemy.is_some() || self.danger.is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Perception {
    next_scan_s: f32,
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
    /// Counts the reaction time down, and returns whether it has just run out.
    fn advance(&mut self, dt: f32) -> bool {
        let was_pending = self.reacted_to().is_none();
        self.reaction_left_s -= dt;
        was_pending && self.reacted_to().is_some()
    }

    fn reacted_to(&self) -> Option<Ref<T>> {
        (self.reaction_left_s <= 0.0).then_some(self.object)
    }
}

impl Perception {
    pub fn update<'a>(&mut self, context: &BotContext<'a>, random: &mut Random) -> Threats<'a> {
        let new_target = self.target.as_mut().is_some_and(|it| it.advance(context.dt));
        let new_bomb = self.bomb.as_mut().is_some_and(|it| it.advance(context.dt));
        self.hidden_s += context.dt;
        self.next_scan_s -= context.dt;
        if self.next_scan_s <= 0.0 {
            // Jittered, so that bots which spawn together do not all scan in the same tick.
            self.next_scan_s = SCAN_S * random.range(0.5..1.5);
            self.look_for_enemies(context, random);
            self.look_for_bombs(context, random);
        }
        Threats {
            enemy: self.target.as_ref().and_then(|it| context.world.get(it.reacted_to()?)),
            danger: self.bomb.as_ref().and_then(Sighting::reacted_to).map(|_| self.danger),
            is_new: new_target || new_bomb,
        }
    }

    /// Keeps one target until it is gone, or another is much nearer. A carrier counts as nearer.
    fn look_for_enemies(&mut self, context: &BotContext<'_>, random: &mut Random) {
        let distance = |it: &PlayerCharacter| {
            let share =
                if context.game.is_carrier(context.world, it.owner) { CARRIER_DISTANCE_SHARE } else { 1.0 };
            it.position.distance(context.me.position) * share
        };
        let kept = self.target.as_ref().and_then(|it| context.world.get(it.object));
        if kept.is_some_and(|it| context.sees(it)) {
            self.hidden_s = 0.0;
        }
        let kept = kept.filter(|_| self.hidden_s < MEMORY_S);
        if kept.is_none() {
            self.target = None;
        }
        let (mut within, mut found) =
            (kept.map_or(f32::MAX, |it| distance(it) * SWITCH_DISTANCE_SHARE), None);
        for (object, enemy) in context.enemies() {
            if distance(enemy) < within && context.sees(enemy) {
                (within, found) = (distance(enemy), Some(object));
            }
        }
        if let Some(object) = found {
            let reaction_left_s = random.range(context.skill.reaction_s.clone());
            (self.target, self.hidden_s) = (Some(Sighting { object, reaction_left_s }), 0.0);
        }
    }

    fn look_for_bombs(&mut self, context: &BotContext<'_>, random: &mut Random) {
        if self.bomb.as_ref().is_some_and(|it| context.world.get(it.object).is_some()) {
            return;
        }
        let hostile =
            context.world.iter::<Firebomb>().filter(|(_, it)| context.me.opposes(it.owner, it.team));
        let threat = hostile.filter_map(|(object, bomb)| Some((object, threat_of(context, bomb)?))).next();
        self.bomb = threat.map(|(object, danger)| {
            self.danger = danger;
            let reacts = random.chance(context.skill.flee_share);
            let reaction_s = random.range(context.skill.reaction_s.clone());
            Sighting { object, reaction_left_s: if reacts { reaction_s } else { f32::INFINITY } }
        });
    }
}

/// Where `bomb` will burst or pass, if that is near.
fn threat_of(context: &BotContext<'_>, bomb: &Firebomb) -> Option<Vec2> {
    let mut from_the_end = (1..=ARC_POINTS)
        .rev()
        .map(|at| bomb.position_at(bomb.flight_s * f32::from(at) / f32::from(ARC_POINTS)));
    let places = [0.0, THREAT_AHEAD_S].map(|seconds| context.me.position + context.me.velocity * seconds);
    from_the_end.find(|point| places.iter().any(|place| place.distance(*point) < THREAT_TILES))
}

impl BotContext<'_> {
    /// Whether `other` is on screen, with no wall in between.
    pub fn sees(&self, other: &PlayerCharacter) -> bool {
        (other.position - self.me.position).abs().cmple(HALF_TILES).all()
            && self.game.map().is_clear_between(self.me.muzzle(), other.position)
    }
}

//! Decides where a bot would like to be. One search then weighs every wish against its distance.

use super::eyes::Outlook;
use super::routes::{Directions, Wish};
use super::tour::Tour;
use super::{Senses, plays, stances};
use crate::tuning::bot::errands::*;
use crate::tuning::bot::sight::GLANCE_S;
use crate::{Pickup, PickupKind, PlayerCharacter, Prop, WeaponKind};
use cinderkeep_engine::{Random, Vec2};

#[derive(Clone, Debug, Default)]
pub(super) struct Errands {
    plan_age_s: f32,
    plan_lasts_s: f32,
    was_laden: bool,
    hunts: bool,
    mood_left_s: f32,
    /// Where it has been lingering, and for how long.
    haunt: Vec2,
    lingered_s: f32,
}

impl Errands {
    /// Gives `directions` new wishes, if it is time to.
    pub fn review(
        &mut self,
        senses: &Senses<'_>,
        outlook: &Outlook<'_>,
        tour: &mut Tour,
        directions: &mut Directions,
        random: &mut Random,
    ) {
        let routes = senses.routes;
        self.pass_time(senses, random);
        let was_laden = std::mem::replace(&mut self.was_laden, senses.load.is_some());
        let is_news = outlook.is_news || was_laden != self.was_laden;
        // Only a firebomb turns it from its way out, or a prop that it keeps losing would hold it here.
        if is_news && !self.must_leave() || outlook.is_news && outlook.danger.is_some() {
            self.plan_lasts_s = 0.0;
        }
        let Some(here) = senses.foothold() else { return };
        tour.visit(routes, here);
        let is_idle = self.plan_age_s >= GLANCE_S && directions.leg_from(routes, here).is_none();
        if !is_idle && self.plan_age_s < self.plan_lasts_s {
            return;
        }

        let lasts_s = match (senses.plays_goals(), outlook.is_fight()) {
            (true, _) => PLAY_S,
            (false, true) => senses.skill.strafe_s.clone(),
            (false, false) => PLAN_S,
        };
        self.plan_age_s = 0.0;
        self.plan_lasts_s = if self.must_leave() { LEAVE_S } else { random.range(lasts_s) };
        directions.start_over(here);

        let is_far_enough = |wish: &Wish| !self.must_leave() || self.is_away(routes.footholds[wish.place]);
        let mut wish = |wish: Wish| _ = is_far_enough(&wish).then(|| directions.add(routes, wish));
        if outlook.is_fight() {
            stances::consider(senses, outlook, random).for_each(&mut wish);
        }
        if outlook.danger.is_none() {
            pickups(senses).for_each(&mut wish);
            if senses.load.is_some() || self.seeks_props(senses) {
                plays::consider(senses, &mut wish);
            }
        }
        if self.hunts && !senses.plays_goals() {
            let places = senses.enemies().filter_map(|(_, it)| routes.footholds.below(it.position));
            places.for_each(|place| wish(Wish { place, reluctance_s: HUNT_S }));
        }
        let bearing = (!routes.is_whole).then(|| bearing(senses)).flatten();
        for place in tour.unvisited(routes) {
            let rest_tiles = bearing
                .map_or(0.0, |it| it.distance(routes.footholds[place]) - it.distance(senses.me.position));
            wish(Wish { place, reluctance_s: PATROL_S + rest_tiles * BEARING_S_PER_TILE });
        }
        if !directions.lead_anywhere_from(routes, here) {
            tour.start_over();
        }
    }

    /// Makes it plan anew as soon as it stands.
    pub fn drop_plan(&mut self) {
        self.plan_lasts_s = 0.0;
    }

    /// In a match of goals it goes after props whenever it would otherwise hunt.
    pub fn seeks_props(&self, senses: &Senses<'_>) -> bool {
        self.hunts && senses.plays_goals()
    }

    fn pass_time(&mut self, senses: &Senses<'_>, random: &mut Random) {
        self.plan_age_s += senses.dt;
        self.mood_left_s -= senses.dt;
        if self.mood_left_s <= 0.0 {
            (self.hunts, self.mood_left_s) = (random.chance(senses.skill.hunt_share), random.range(MOOD_S));
        }
        let had_to_leave = self.must_leave();
        self.lingered_s += senses.dt;
        if self.is_away(senses.me.position) {
            (self.haunt, self.lingered_s) = (senses.me.position, 0.0);
        }
        if self.must_leave() != had_to_leave {
            self.plan_lasts_s = 0.0;
        }
    }

    fn must_leave(&self) -> bool {
        self.lingered_s > LINGER_S
    }

    fn is_away(&self, position: Vec2) -> bool {
        (position - self.haunt).abs().cmpgt(LINGER_TILES).any()
    }
}

/// The pickups that are there, and of use.
fn pickups(senses: &Senses<'_>) -> impl Iterator<Item = Wish> {
    let PlayerCharacter { health, weapon, .. } = *senses.me;
    let health_share = f32::from(health) / f32::from(PlayerCharacter::MAX_HEALTH);
    let health_s =
        (health_share < 1.0).then_some(HEALTH_S.start + (HEALTH_S.end - HEALTH_S.start) * health_share);
    let is_armed = WeaponKind::ALL.into_iter().any(|kind| kind != WeaponKind::Rifle && weapon.carries(kind));
    let weapon_s = if is_armed { FURTHER_WEAPON_S } else { FIRST_WEAPON_S };
    senses.world.iter::<Pickup>().filter(|(_, it)| it.returns_at.is_none()).filter_map(move |(_, pickup)| {
        let reluctance_s = match pickup.kind {
            PickupKind::Health => health_s?,
            PickupKind::Weapon(kind) => (!weapon.carries(kind)).then_some(weapon_s)?,
        };
        Some(Wish { place: senses.routes.footholds.under(pickup.position)?, reluctance_s })
    })
}

/// What it strolls toward when it knows only the routes around it.
fn bearing(senses: &Senses<'_>) -> Option<Vec2> {
    let distance = |place: &Vec2| place.distance(senses.me.position);
    let nearer = |a: &Vec2, b: &Vec2| distance(a).total_cmp(&distance(b));
    match (senses.plays_goals(), senses.load) {
        (true, Some(_)) => senses.targets().map(|(_, goal)| goal.min.midpoint(goal.max)).min_by(nearer),
        (true, None) => senses.world.iter::<Prop>().map(|(_, it)| it.motion.position).min_by(nearer),
        (false, _) => senses.enemies().map(|(_, it)| it.position).min_by(nearer),
    }
}

//! A bot's aim and trigger, with a person's faults.

use super::Senses;
use crate::PlayerCharacter;
use crate::tuning::bot::*;
use cinderkeep_engine::{Angle, Button, PlayerId, Random, Vec2};

/// How far ahead a bot with no target looks.
const IDLE_AIM_TILES: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Gunner {
    target: Option<PlayerId>,
    /// Where the bot believes its target is, from the muzzle.
    gaze: Vec2,
    error: Angle,
    error_left_s: f32,
    bursting: bool,
    /// Until the burst starts or ends.
    wait_s: f32,
    trigger: Button,
}

impl Gunner {
    pub fn aim_and_fire(&mut self, senses: &Senses<'_>, random: &mut Random) -> (Vec2, Button) {
        let (me, dt) = (senses.me, senses.dt);
        let target = self.pick_target(senses, random);
        let ahead =
            Vec2::X * IDLE_AIM_TILES.copysign(if me.velocity.x == 0.0 { self.gaze.x } else { me.velocity.x });
        let wanted = target.map_or(ahead, |target| target.position - me.muzzle());
        self.gaze = self.gaze.lerp(wanted, dt / (dt + AIM_LAG_S));

        if target.is_some() {
            self.waver(dt, random);
            self.pace_bursts(dt, random);
        }
        self.trigger = self.trigger.then(self.bursting && !me.weapon.overheated);
        (me.muzzle() + self.error.direction().rotate(self.gaze), self.trigger)
    }

    /// Stays with one enemy for as long as it is in sight. A new one takes a moment to react to.
    fn pick_target<'a>(
        &mut self,
        senses: &'a Senses<'_>,
        random: &mut Random,
    ) -> Option<&'a PlayerCharacter> {
        let eye = senses.me.muzzle();
        let in_sight = |enemy: &PlayerCharacter| {
            eye.distance(enemy.position) <= SIGHT_TILES
                && senses.game.map().is_clear_between(eye, enemy.position)
        };
        let kept = senses.nearest_enemy(|enemy| Some(enemy.owner) == self.target && in_sight(enemy));
        if kept.is_some() {
            return kept;
        }
        let found = senses.nearest_enemy(in_sight);
        self.target = found.map(|enemy| enemy.owner);
        self.bursting = false;
        self.wait_s = random.range(REACTION_S);
        found
    }

    fn waver(&mut self, dt: f32, random: &mut Random) {
        self.error_left_s -= dt;
        if self.error_left_s <= 0.0 {
            self.error = Angle::from_degrees(random.range(-AIM_ERROR_DEGREES..AIM_ERROR_DEGREES));
            self.error_left_s = random.range(AIM_ERROR_S);
        }
    }

    fn pace_bursts(&mut self, dt: f32, random: &mut Random) {
        self.wait_s -= dt;
        if self.wait_s <= 0.0 {
            self.bursting = !self.bursting;
            self.wait_s = random.range(if self.bursting { BURST_S } else { BURST_PAUSE_S });
        }
    }
}

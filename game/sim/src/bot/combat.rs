//! A bot's choice of weapon, and its trigger finger.

use super::Senses;
use super::aim::Aim;
use super::eyes::Outlook;
use crate::tuning::bot::gunnery::*;
use crate::tuning::weapons::DRAW_S;
use crate::{Input, WeaponKind};
use cinderkeep_engine::{Angle, Button, Random};

#[derive(Clone, Debug, Default)]
pub(super) struct Gunner {
    aim: Aim,
    trigger: Button,
    pausing: bool,
    /// Until the burst or the pause ends.
    wait_s: f32,
    cooling: bool,
    next_choice_s: f32,
    /// How long the launcher has been in hand with no sound throw to make.
    baulked_s: f32,
}

impl Gunner {
    /// `moves`, with the aim, the trigger and the weapon keys set too.
    pub fn work(
        &mut self,
        senses: &Senses<'_>,
        outlook: &Outlook<'_>,
        mut moves: Input,
        random: &mut Random,
    ) -> Input {
        self.next_choice_s -= senses.dt;
        let is_cool = self.watch_heat(senses);
        let Some(enemy) = outlook.enemy else {
            self.cease_fire();
            return Input { aim: self.aim.rest(senses), ..moves };
        };
        if let Some(kind) = self.choose_weapon(senses, enemy.position.distance(senses.me.position)) {
            moves.select[kind as usize].pressed = true;
        }
        let bearing = self.aim.track(senses, enemy, random);
        let mut fires =
            bearing.is_on_target && senses.sees(enemy) && self.pace_bursts(senses, random) && is_cool;
        let throws = senses.me.weapon.kind == WeaponKind::Firebomb;
        if fires && throws {
            fires = bearing.throw.is_some_and(|throw| throw.is_sound(senses, bearing.cursor));
            self.baulked_s = if fires { 0.0 } else { self.baulked_s + senses.dt };
        }
        self.trigger = self.trigger.then(fires);
        // A press can wait for the weapon to be ready, and by then a throw may no longer be sound.
        let is_drawing = self.next_choice_s > CHOICE_S - DRAW_S;
        self.trigger.pressed &= !throws && !is_drawing;
        Input { aim: bearing.cursor, fire: self.trigger, ..moves }
    }

    /// `moves`, with the aim turning toward `way` and the trigger let go.
    pub fn point(&mut self, senses: &Senses<'_>, way: Angle, moves: Input) -> Input {
        self.cease_fire();
        Input { aim: self.aim.point(senses, way), ..moves }
    }

    /// The next fight then opens with a burst.
    fn cease_fire(&mut self) {
        (self.trigger, self.pausing, self.wait_s) = (Button::default(), true, 0.0);
    }

    /// The weapon to draw for a target at `distance`, if it is not the one in hand.
    fn choose_weapon(&mut self, senses: &Senses<'_>, distance: f32) -> Option<WeaponKind> {
        if self.next_choice_s > 0.0 {
            return None;
        }
        let weapon = senses.me.weapon;
        let is_usable =
            |kind| weapon.carries(kind) && (kind != WeaponKind::Firebomb || self.baulked_s < CHOICE_S);
        let fits = |kind: WeaponKind| {
            kind.tuning().bots_draw_at_tiles.as_ref().is_some_and(|it| it.contains(&distance))
        };
        let fitting = WeaponKind::ALL.into_iter().filter(|kind| is_usable(*kind) && fits(*kind));
        let best = fitting.max_by_key(|kind| kind.tuning().bots_liking);
        let kind = Some(best.unwrap_or_default()).filter(|it| *it != weapon.kind)?;
        (self.next_choice_s, self.baulked_s) = (CHOICE_S, 0.0);
        Some(kind)
    }

    /// Whether the heat allows a shot.
    fn watch_heat(&mut self, senses: &Senses<'_>) -> bool {
        let weapon = senses.me.weapon;
        let heat_after = weapon.heat + 1.0 / f32::from(weapon.kind.tuning().shots_to_overheat);
        self.cooling = heat_after > HEAT_LIMIT || self.cooling && weapon.heat > RESUME_HEAT;
        !(weapon.overheated || self.cooling && senses.skill.minds_heat)
    }

    /// Whether a burst is on.
    fn pace_bursts(&mut self, senses: &Senses<'_>, random: &mut Random) -> bool {
        self.wait_s -= senses.dt;
        if self.wait_s <= 0.0 {
            self.pausing = !self.pausing;
            let skill = senses.skill;
            self.wait_s =
                random.range(if self.pausing { &skill.burst_pause_s } else { &skill.burst_s }.clone());
        }
        !self.pausing
    }
}

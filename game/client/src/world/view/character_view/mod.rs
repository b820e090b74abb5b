//! Draws a character. Its animation state is cosmetic, and no part of the simulation.

mod chain;
pub mod held_weapon;
pub mod knight;
mod sword;

use super::art;
use super::effects::Effects;
use super::timing::{AnimationClock, Timer};
use crate::world::render::colour::{self, FLAME, WHITE};
use crate::world::render::{ART_PIXEL, Canvas};
use cinderkeep_engine::{PlayerId, Vec2};
use cinderkeep_sim::tuning::movement::FALL_TILES_PER_S;
use cinderkeep_sim::{PlayerCharacter, WeaponKind};
use held_weapon::HeldWeapon;
use knight::{Gaze, Skin};

/// Two steps.
const STRIDE_TILES: f32 = 4.2;
const STANDING_TILES_PER_S: f32 = 0.8;
/// Slower than this, up or down, is the top of a jump.
const HOVERING_TILES_PER_S: f32 = 5.0;
const BREATH_S: f32 = 1.3;
const BLINK_EVERY_S: f32 = 3.7;

/// How a character looked when it was last seen, for its corpse.
#[derive(Clone, Copy)]
pub struct LastSeen {
    pub owner: PlayerId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub faces_left: bool,
    pub weapon: WeaponKind,
}

impl LastSeen {
    pub fn of(character: &PlayerCharacter) -> Self {
        let PlayerCharacter { owner, position, velocity, aim, weapon, .. } = *character;
        Self { owner, position, velocity, faces_left: aim.direction().x < 0.0, weapon: weapon.kind }
    }
}

#[derive(Default)]
pub struct CharacterView {
    pub weapon: HeldWeapon,
    pub chain: chain::Chain,
    pub sword: sword::SwordSwing,
    age_s: f32,
    /// The phase of the run cycle, from 0 to 1.
    stride: f32,
    /// As of the last frame, since callbacks see the state after a landing or a jump.
    last_fall_tiles_per_s: f32,
    last_feet: Vec2,
    flash: Timer,
    landing: Timer,
    somersault: Timer,
    burning: Timer,
}

impl CharacterView {
    pub fn appear(&mut self) {
        self.flash = Timer::lasting(0.35);
    }

    pub fn flinch(&mut self) {
        self.flash = Timer::lasting(0.08);
    }

    pub fn ignite(&mut self) {
        self.burning = Timer::lasting(0.7);
    }

    pub fn land(&mut self, character: &PlayerCharacter, effects: &mut Effects) {
        let force = (self.last_fall_tiles_per_s / FALL_TILES_PER_S).clamp(0.0, 1.0);
        (self.landing, self.somersault) = (Timer::lasting(0.2 * force), Timer::default());
        effects.landing(character.feet(), force);
    }

    pub fn take_off(&self, effects: &mut Effects) {
        effects.take_off(self.last_feet);
    }

    pub fn jump_again(&mut self, character: &PlayerCharacter, effects: &mut Effects) {
        self.somersault = Timer::lasting(0.32);
        effects.air_jump(character.feet());
    }

    pub fn animate(&mut self, character: &PlayerCharacter, effects: &mut Effects, clock: AnimationClock) {
        let PlayerCharacter { position, velocity, weapon, .. } = *character;
        self.age_s += clock.dt;
        (self.last_fall_tiles_per_s, self.last_feet) = (velocity.y, character.feet());
        self.weapon.animate(clock.dt);
        self.sword.animate(clock.dt);
        for timer in [&mut self.flash, &mut self.landing, &mut self.somersault, &mut self.burning] {
            timer.advance(clock.dt);
        }
        if is_running(character) {
            let stride = self.stride + velocity.x.abs() * clock.dt / STRIDE_TILES;
            if (2.0 * stride).floor() > (2.0 * self.stride).floor() {
                effects.footstep(character.feet(), velocity.x.signum());
            }
            self.stride = stride.fract();
        }
        if weapon.overheated {
            let muzzle = held_weapon::muzzle(position, character.aim.direction(), weapon.kind);
            clock.intervals(0.06).for_each(|_| effects.steam(muzzle));
        }
        if self.burning.left() > 0.0 {
            clock.intervals(0.03).for_each(|_| effects.burn(position));
        }
    }

    /// The column of the knight's sheet.
    pub(super) fn pose(&self, character: &PlayerCharacter, aim: Vec2) -> u16 {
        let velocity = character.velocity;
        let is_retreating = velocity.x * aim.x.signum() < -STANDING_TILES_PER_S;
        match (character.grounded, self.somersault.progress(), self.landing.progress()) {
            (false, Some(share), _) => {
                knight::SOMERSAULT.once(if is_retreating { 1.0 - share } else { share })
            }
            (false, ..) if velocity.y > HOVERING_TILES_PER_S => knight::FALL.looped(self.age_s * 7.0),
            (false, ..) => knight::JUMP.first + u16::from(velocity.y > -HOVERING_TILES_PER_S),
            // A running character shows only the start of the landing, or it would seem to slide.
            (true, _, Some(share)) if share < 0.4 || !is_running(character) => knight::LAND.once(share),
            _ if is_retreating => knight::RUN_BACKWARDS.looped(self.stride),
            _ if is_running(character) => knight::RUN.looped(self.stride),
            _ => knight::IDLE.looped(self.age_s / BREATH_S),
        }
    }

    fn gaze(&self, aim: Vec2) -> Gaze {
        match aim.y {
            _ if self.age_s % BLINK_EVERY_S > BLINK_EVERY_S - 0.12 || self.flash.left() > 0.0 => Gaze::Shut,
            ..-0.45 => Gaze::Up,
            0.45.. => Gaze::Down,
            _ => Gaze::Ahead,
        }
    }

    /// `aim` is a unit vector, and `shield_s` what is left of the spawn protection.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        character: &PlayerCharacter,
        skin: Skin,
        aim: Vec2,
        shield_s: f32,
    ) {
        let projection = canvas.projection();
        if !projection.shows(character.position, 3.0) {
            return;
        }
        // Rounded once for all its parts, which would otherwise tremble against each other.
        let at = projection.on_pixel(character.position);
        // Only a hint of the light around it: a fighter must stand out, and keep its colour.
        let tint = canvas.light_at(at).lerp(WHITE, 0.6);
        let (column, flash) = (self.pose(character, aim), 0.85 * self.flash.left());
        let [metal, cloth] = skin.layers(column, tint, flash);
        for layer in [metal, cloth, self.gaze(aim).eyes(column)] {
            canvas.sprite(layer.flip_x(aim.x.signum() < 0.0), at);
        }
        if self.burning.left() > 0.0 {
            canvas.glow(at, 1.4, colour::light(FLAME, 0.45 * self.burning.left()));
        }
        let crouch = Vec2::Y * (2.0 * self.landing.left()).round() * ART_PIXEL;
        if self.sword.is_on() {
            self.sword.draw(canvas, at + crouch, aim, tint);
        } else {
            self.weapon.draw(canvas, &character.weapon, at + crouch, aim, tint);
        }
        // It flickers as it runs out.
        if shield_s > 0.4 || shield_s % 0.1 > 0.05 {
            let shield = art::SHIELD.looped(self.age_s * 2.0).tint(WHITE.with_w(0.5));
            canvas.sprite(shield, at - Vec2::Y * 3.0 * ART_PIXEL);
        }
    }
}

fn is_running(character: &PlayerCharacter) -> bool {
    character.grounded && character.velocity.x.abs() > STANDING_TILES_PER_S
}

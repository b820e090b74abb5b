use crate::world::render::colour::{self, FLAME_CORE, rgb};
use crate::world::render::{ART_PIXEL, Canvas, Colour, Sprite};
use crate::world::view::timing::Timer;
use crate::world::view::weapon_sprites;
use crate::world::weapon_visuals;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::tuning::weapons::DRAW_S;
use cinderkeep_sim::{Weapon, WeaponKind};

const FLASH_S: f32 = 0.075;
const RED_HOT: Colour = rgb(0xff3c14);
/// The heat at which a barrel starts to glow.
const GLOWS_FROM: f32 = 0.3;
/// How far the muzzle climbs for each pixel of recoil.
const CLIMB_RADIANS: f32 = 0.05;
/// How far below the aim a weapon starts when the player switches to it.
const HOLSTER_RADIANS: f32 = 1.5;

/// Where a knight at `position` holds its weapon. Aimed up or down, it is held out, clear of the face.
pub fn grip(position: Vec2, aim: Vec2) -> Vec2 {
    let reach =
        vec2(aim.x.signum() * (5.0 + 3.0 * aim.y.min(0.0).powi(2) - 2.0 * aim.y.max(0.0)), 2.0 + 3.0 * aim.y);
    position + reach.round() * ART_PIXEL
}

pub fn muzzle(position: Vec2, aim: Vec2, kind: WeaponKind) -> Vec2 {
    grip(position, aim) + aim * weapon_visuals::of(kind).barrel_pixels * ART_PIXEL
}

#[derive(Default)]
pub struct HeldWeapon {
    recoil: Timer,
    flash: Timer,
    drawing: Timer,
}

impl HeldWeapon {
    pub fn fire(&mut self, kind: WeaponKind) {
        (self.recoil, self.flash) =
            (Timer::lasting(weapon_visuals::of(kind).recoil_s), Timer::lasting(FLASH_S));
    }

    pub fn switch(&mut self) {
        *self = Self { drawing: Timer::lasting(DRAW_S), ..Self::default() };
    }

    pub fn animate(&mut self, dt: f32) {
        [&mut self.recoil, &mut self.flash, &mut self.drawing]
            .into_iter()
            .for_each(|timer| timer.advance(dt));
    }

    /// `aim` is a unit vector.
    pub fn draw(&self, canvas: &mut Canvas, weapon: &Weapon, position: Vec2, aim: Vec2, tint: Colour) {
        let (kind, look, facing) = (weapon.kind, weapon_visuals::of(weapon.kind), aim.x.signum());
        let (recoil_pixels, holstered) =
            (look.recoil_pixels * self.recoil.left().powi(2), self.drawing.left());
        // The muzzle climbs only after the flash, which therefore lies along the shot.
        let climb = CLIMB_RADIANS * recoil_pixels * (1.0 - self.flash.left());
        let direction = Vec2::from_angle(facing * (HOLSTER_RADIANS * holstered.powi(2) - climb)).rotate(aim);
        let held_at = grip(position, aim) - (aim * recoil_pixels).round() * ART_PIXEL;
        let along = |sprite: Sprite, direction| sprite.flip_y(facing < 0.0).turn(direction);

        canvas
            .sprite(along(weapon_sprites::held(kind), direction).tint(tint).flash(0.7 * holstered), held_at);
        let heat = ((weapon.heat - GLOWS_FROM) / (1.0 - GLOWS_FROM)).clamp(0.0, 1.0);
        let glow = if weapon.overheated { heat.max(0.85) } else { heat };
        if glow > 0.0 {
            // At first it only adds light, which leaves a weapon's own colours clean.
            let hot = (RED_HOT.lerp(FLAME_CORE, 0.45 * heat.powi(3)) * glow.sqrt()).with_w(glow * glow);
            canvas.sprite(along(weapon_sprites::barrel(kind), direction).tint(hot), held_at);
            let middle = held_at + direction * (look.barrel_pixels - 3.0) * ART_PIXEL;
            canvas.glow(middle, 0.7, colour::light(RED_HOT, 0.5 * glow));
        }
        if let Some(share) = self.flash.progress() {
            let at = muzzle(position, aim, kind) - aim * 2.0 * ART_PIXEL;
            canvas.glow(at + aim * 0.3, 1.1, colour::light(look.colour, 0.4 * (1.0 - share)));
            canvas.sprite(along(weapon_sprites::flash(kind).once(share), aim), at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_vertical_a_weapon_is_held_as_its_mirror_image() {
        const MIRROR: Vec2 = vec2(-1.0, 1.0);
        for (kind, degrees) in
            WeaponKind::ALL.into_iter().flat_map(|kind| (-89..90_i8).map(move |at| (kind, at)))
        {
            let aim = Vec2::from_angle(f32::from(degrees).to_radians());
            let right = muzzle(Vec2::ZERO, aim, kind);
            assert!(right.x > 0.0 && muzzle(Vec2::ZERO, aim * MIRROR, kind) == right * MIRROR, "{degrees}°");
        }
    }
}

//! A character's picture, and the animation that only the picture has.

use super::effects::Effects;
use crate::paint::colour::{self, FLAME, FLAME_CORE, INK, WHITE, rgb};
use crate::paint::{Canvas, Colour};
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::PlayerCharacter;
use std::f32::consts::{PI, TAU};

const HALF: Vec2 = PlayerCharacter::HALF_SIZE;
const LEG_TILES: f32 = HALF.y * 0.6;
const STRIDE_TILES: f32 = 2.6;
const STEAM_EVERY_SECONDS: f32 = 0.06;
const STEEL: Colour = rgb(0xaab2c4);
const STOCK: Colour = rgb(0x7a4e2d);
const SHIELD: Colour = rgb(0x9fdcff);

#[derive(Default)]
pub struct Puppet {
    seconds: f32,
    stride: f32,
    /// These three jump to 1 and fall back to 0.
    recoil: f32,
    flinch: f32,
    squash: f32,
    next_steam: f32,
}

impl Puppet {
    /// From where shots start to the end of the barrel.
    pub const RIFLE_TILES: f32 = 0.95;

    pub fn fire(&mut self) {
        self.recoil = 1.0;
    }

    pub fn flinch(&mut self) {
        self.flinch = 1.0;
    }

    pub fn land(&mut self) {
        self.squash = 1.0;
    }

    pub fn animate(&mut self, character: &PlayerCharacter, effects: &mut Effects, dt: f32) {
        self.seconds += dt;
        self.stride = (self.stride + character.velocity.x * dt * TAU / STRIDE_TILES) % TAU;
        for (pulse, seconds) in [(&mut self.recoil, 0.1), (&mut self.flinch, 0.12), (&mut self.squash, 0.16)]
        {
            *pulse = (*pulse - dt / seconds).max(0.0);
        }
        if character.weapon.overheated && self.seconds >= self.next_steam {
            self.next_steam = self.seconds + STEAM_EVERY_SECONDS;
            effects.steam(character.muzzle() + character.aim.direction() * Self::RIFLE_TILES * 0.8);
        }
    }

    /// `aim` is a unit vector.
    pub fn draw(&self, canvas: &mut Canvas, character: &PlayerCharacter, aim: Vec2, protected: bool) {
        if !canvas.projection().shows(character.position, 3.0) {
            return;
        }
        let shimmer = if protected { 0.5 + 0.5 * (self.seconds * 16.0).sin() } else { 0.0 };
        let tint = colour::of_player(character.owner).lerp(WHITE, self.flinch.max(0.45 * shimmer));
        self.draw_leg(canvas, character, -1.0, colour::darkened(tint, 0.45));
        self.draw_leg(canvas, character, 1.0, colour::darkened(tint, 0.65));
        self.draw_body(canvas, character, aim, tint);
        self.draw_rifle(canvas, character, aim, tint);
        if protected {
            let (radius, edge) =
                (HALF.y + 0.42 + 0.04 * shimmer, colour::light(SHIELD, 0.35 + 0.3 * shimmer));
            canvas.rings(
                character.position,
                [(radius * 0.6, Colour::ZERO), (radius, edge), (radius + 0.05, Colour::ZERO)],
            );
        }
    }

    fn draw_leg(&self, canvas: &mut Canvas, character: &PlayerCharacter, side: f32, paint: Colour) {
        const BOOT: Vec2 = vec2(0.16, 0.09);
        let pace = (character.velocity.x / 8.0).clamp(-1.0, 1.0);
        let step = if character.grounded {
            let phase = self.stride + if side > 0.0 { PI } else { 0.0 };
            vec2(-0.3 * phase.cos() - 0.12 * side, -0.2 * phase.sin().max(0.0)) * pace.abs()
        } else {
            vec2(0.07 * side - 0.14 * pace, -0.07 - 0.06 * side * pace)
        };
        let hip = character.position + vec2(side * HALF.x * 0.35, HALF.y - LEG_TILES * 1.4);
        let foot = character.position + vec2(side * HALF.x * 0.5, HALF.y - BOOT.y) + step;
        canvas.inked(|canvas| {
            canvas.bar(hip, foot, 0.15, paint);
            canvas.ellipse(foot, BOOT, paint);
        });
    }

    /// A hooded figure that fills the hit shape, leans into its run and looks along its aim.
    fn draw_body(&self, canvas: &mut Canvas, character: &PlayerCharacter, aim: Vec2, tint: Colour) {
        let running = if character.grounded { (character.velocity.x.abs() / 8.0).min(1.0) } else { 0.0 };
        let bob = 0.04 * running * (2.0 * self.stride).sin() + 0.012 * (self.seconds * 3.0).sin();
        let radius = HALF.x * (1.0 + 0.12 * self.squash);
        let lean = (character.velocity.x * 0.008).clamp(-0.1, 0.1);
        let head = character.position + vec2(lean, HALF.x - HALF.y + 0.2 * self.squash + bob);
        let belly =
            character.position + vec2(0.0, HALF.y - LEG_TILES * 0.7 - HALF.x + 0.08 * self.squash + bob);
        let flutter = 0.05 * (self.seconds * 14.0).sin() * (character.velocity.length() / 10.0).min(1.0);
        let trail = (character.velocity * -0.018).clamp_length_max(0.25) + vec2(-0.3 * aim.x, flutter);
        let hood_tip = head + vec2(0.0, -radius - 0.28) + trail * vec2(1.0, 0.5);
        canvas.inked(|canvas| {
            let hood = [head - vec2(0.85, 0.4) * radius, hood_tip, head + vec2(0.85, -0.4) * radius];
            canvas.polygon(&hood, tint);
            canvas.capsule(head, belly, radius, colour::darkened(tint, 0.72));
        });
        canvas.ellipse(head, Vec2::splat(radius), tint);
        let face = head + aim * vec2(0.26, 0.2) * radius - Vec2::Y * radius * 0.15;
        canvas.ellipse(face, vec2(0.68, 0.46) * radius, INK);
        let blinking = self.seconds % 3.7 < 0.1 || self.flinch > 0.3;
        let eye = vec2(0.15, if blinking { 0.05 } else { 0.24 }) * radius;
        for side in [-1.0, 1.0] {
            canvas.ellipse(face + (aim * vec2(0.12, 0.08) + vec2(0.27 * side, 0.0)) * radius, eye, WHITE);
        }
    }

    fn draw_rifle(&self, canvas: &mut Canvas, character: &PlayerCharacter, aim: Vec2, tint: Colour) {
        let down = aim.perp() * aim.x.signum();
        let grip = character.muzzle() - aim * 0.13 * self.recoil;
        let at = |along: f32, below: f32| grip + aim * along + down * below;
        let heat = character.weapon.heat;
        let barrel = STEEL.lerp(rgb(0xff4a1f), if character.weapon.overheated { 1.0 } else { heat * heat });
        let parts = [
            (at(0.0, 0.17), at(0.3, 0.07), 0.15, STOCK),
            (at(0.46, 0.05), at(0.5, 0.26), 0.1, colour::darkened(STEEL, 0.45)),
            (at(0.55, 0.0), at(Self::RIFLE_TILES, 0.0), 0.09, barrel),
            (at(0.24, 0.03), at(0.66, 0.03), 0.17, colour::darkened(STEEL, 0.7)),
        ];
        canvas.inked(|canvas| {
            for (from, to, width, paint) in parts {
                canvas.bar(from, to, width, paint);
            }
            canvas.ellipse(at(0.28, 0.15), Vec2::splat(0.09), tint);
        });
        if self.recoil > 0.4 {
            let (tip, side) = (at(Self::RIFLE_TILES + 0.05, 0.0), aim.perp());
            canvas.glow(tip, 0.9, colour::light(FLAME, 0.45 * self.recoil));
            for (size, paint) in [(self.recoil, FLAME), (0.6 * self.recoil, FLAME_CORE)] {
                let flame = [Vec2::ZERO, aim * 0.22 - side * 0.22, aim * 0.85, aim * 0.22 + side * 0.22];
                canvas.polygon(&flame.map(|corner| tip + corner * size), paint);
            }
        }
    }
}

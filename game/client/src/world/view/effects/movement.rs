use super::{Effects, Kind, Spec, Tracer, dust_puff};
use crate::world::render::Colour;
use crate::world::render::colour::{FLAME, WHITE};
use crate::world::view::art;
use crate::world::weapon_visuals::Trace;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::{HookImpact, PlayerCharacter};
use std::f32::consts::PI;

const SIDES: [f32; 2] = [-1.0, 1.0];

impl Effects {
    /// `heading` is -1 or 1.
    pub fn footstep(&mut self, feet: Vec2, heading: f32) {
        self.dust(1, feet, vec2(-3.0 * heading, -1.0));
    }

    pub fn take_off(&mut self, feet: Vec2) {
        SIDES.into_iter().for_each(|side| self.dust(2, feet, vec2(3.0 * side, -2.0)));
    }

    /// `force` runs from 0 to 1.
    pub fn landing(&mut self, feet: Vec2, force: f32) {
        for side in SIDES {
            self.dust(
                1 + (3.0 * force) as u32,
                feet + Vec2::X * 0.2 * side,
                Vec2::X * side * (3.0 + 6.0 * force),
            );
        }
    }

    fn dust(&mut self, count: u32, feet: Vec2, velocity: Vec2) {
        self.spray(count, dust_puff(), feet - Vec2::Y * 0.12, velocity, 0.2);
    }

    pub fn air_jump(&mut self, feet: Vec2) {
        self.burst(feet, art::FLAT_RING, WHITE * 0.75, 0.28);
        self.spray(3, Spec(Kind::Wisp(art::PUFF), WHITE * 0.55, 0.35), feet, Vec2::Y * 6.0, 0.9);
    }

    pub fn hook_impact(&mut self, impact: &HookImpact) {
        if impact.has_caught {
            self.spray(4, dust_puff(), impact.position, Vec2::X * 3.0, PI);
        } else {
            self.clash(impact.position);
        }
    }

    /// The sparks of iron on iron.
    pub fn clash(&mut self, at: Vec2) {
        self.burst(at, art::STAR, WHITE, 0.14);
        self.spray(8, Spec(Kind::Spark, FLAME, 0.3), at, Vec2::X * 12.0, PI);
    }

    /// The spawn effect: a bolt from above that lands at `at`.
    pub fn spawn_flash(&mut self, at: Vec2, colour: Colour) {
        let feet = at + Vec2::Y * PlayerCharacter::HALF_SIZE.y;
        self.tracers.add(Tracer { trace: Trace::Beam, start: feet - Vec2::Y * 3.5, end: feet, colour }, 0.3);
        self.burst(feet, art::FLAT_RING, colour, 0.4);
        self.add_light(at, 6.0, colour * 1.5, 0.5);
        self.sparkle(at, colour, 9);
    }

    /// The effect of a pickup that is taken or respawns.
    pub fn pop(&mut self, at: Vec2, colour: Colour) {
        self.burst(at, art::RING, colour, 0.3);
        self.glow(at, 1.3, colour * 0.6, 0.3);
        self.sparkle(at, colour, 6);
    }

    fn sparkle(&mut self, at: Vec2, colour: Colour, stars: u32) {
        self.spray(stars, Spec(Kind::Wisp(art::STAR), colour.lerp(WHITE, 0.5), 0.5), at, Vec2::X * 10.0, PI);
    }

    /// The sparks that rise from a waiting pickup.
    pub fn shimmer(&mut self, at: Vec2, colour: Colour) {
        let from = self.within(at, vec2(0.55, 0.35));
        self.add(Spec(Kind::Mote, colour.lerp(WHITE, 0.4), 0.9), from, Vec2::ZERO);
    }
}

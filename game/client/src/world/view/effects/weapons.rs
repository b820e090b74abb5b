use super::{DUST, Effects, Kind, SMOKE, Spec, Tracer};
use crate::world::render::colour::{FLAME, FLAME_CORE, WHITE};
use crate::world::render::{ART_PIXEL, Colour};
use crate::world::view::character_view::held_weapon;
use crate::world::view::{art, weapon_sprites};
use crate::world::weapon_visuals::{self, Trace};
use cinderkeep_engine::World;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::{Map, Shot};
use std::f32::consts::PI;

impl Effects {
    /// `shooter` is where the one who fired is drawn.
    pub fn shot(&mut self, shot: &Shot, shooter: Vec2, map: &Map, world: &World) {
        let (look, aim) = (weapon_visuals::of(shot.weapon), (shot.end - shot.origin).normalize_or(Vec2::X));
        let (grip, muzzle) =
            (held_weapon::grip(shooter, aim), held_weapon::muzzle(shooter, aim, shot.weapon));
        // The muzzle may be in a wall, where no light would leave it.
        self.add_light(
            shot.origin + aim * 0.3,
            4.0 + 10.0 * look.kick_tiles,
            look.colour * 1.4,
            0.08 + look.recoil_s / 3.0,
        );
        self.spray(look.smoke_puffs, Spec(Kind::Wisp(art::PUFF), DUST * 0.6, 0.6), muzzle, aim * 8.0, 0.5);
        if let Some(casing) = weapon_sprites::casing(shot.weapon) {
            let thrown = self.within(vec2(-3.5 * aim.x.signum(), -8.0), Vec2::splat(1.5));
            self.add(Spec(Kind::Scrap(casing), WHITE, 3.0), shooter.midpoint(grip), thrown);
        }
        let Some(trace) = look.trace else { return };
        for line in shot.tracers(map, world) {
            if (line.end - muzzle).dot(aim) > 0.0 {
                let tracer = Tracer { trace, start: muzzle, end: line.end, colour: look.colour };
                let pace = if trace == Trace::Pellet { self.random.range(0.6..1.0) } else { 1.0 };
                self.tracers.add(tracer, tracer.lifetime_s() * pace);
                if trace == Trace::Beam {
                    self.frost_along(tracer);
                }
            }
            if line.met_wall {
                self.impact(line.end - aim * ART_PIXEL, -aim, trace, look.colour);
            }
        }
    }

    fn frost_along(&mut self, Tracer { start, end, colour, .. }: Tracer) {
        const MOTES_PER_TILE: f32 = 2.5;
        let (direction, tiles) = (end - start).normalize_and_length();
        let count = (tiles * MOTES_PER_TILE).min(80.0);
        for mote in 0..count as u16 {
            let at = start.lerp(end, f32::from(mote) / count);
            let sway = direction.perp() * (f32::from(mote) * 0.9).sin() * 2.2;
            let seconds = self.random.range(0.4..0.8);
            self.add(Spec(Kind::Mote, colour.lerp(WHITE, 0.6), seconds), at, sway + direction);
        }
        self.add(
            Spec(Kind::Burst(art::FLAT_RING, direction.perp()), colour, 0.3),
            start + direction * 0.6,
            Vec2::ZERO,
        );
    }

    fn impact(&mut self, at: Vec2, away: Vec2, trace: Trace, colour: Colour) {
        let sparks = match trace {
            Trace::Pellet => 2,
            Trace::Bullet => 4,
            Trace::Beam => {
                self.burst(at, art::RING, colour, 0.3);
                self.glow(at, 1.4, colour * 0.7, 0.35);
                self.add_light(at + away * 0.2, 5.0, colour * 1.6, 0.4);
                14
            }
        };
        self.spray(1, Spec(Kind::Wisp(art::PUFF), DUST * 0.6, 0.45), at, away * 4.0, 0.6);
        self.spray(sparks, Spec(Kind::Spark, colour, 0.4), at, away * 13.0 - Vec2::Y * 2.0, 1.2);
        self.burst(at, art::STAR, colour.lerp(WHITE, 0.5), 0.16);
    }

    pub fn steam(&mut self, at: Vec2) {
        self.spray(1, Spec(Kind::Wisp(art::PUFF), WHITE * 0.6, 0.6), at, Vec2::NEG_Y * 6.0, 0.5);
    }

    pub fn bomb_trail(&mut self, at: Vec2) {
        let fire = FLAME.lerp(FLAME_CORE, self.random.range(-0.3..0.5));
        self.spray(1, Spec(Kind::Wisp(art::PUFF), SMOKE * 0.8, 0.7), at, Vec2::X * 2.0, PI);
        self.spray(1, Spec(Kind::Wisp(art::PUFF), fire, 0.2), at, Vec2::X * 3.0, PI);
    }

    pub fn blast(&mut self, at: Vec2) {
        self.add_light(at, 10.0, FLAME.lerp(FLAME_CORE, 0.2) * 3.0, 0.5);
        self.spray(8, Spec(Kind::Wisp(art::CLOUD), SMOKE * 0.75, 1.3), at, Vec2::X * 12.0, PI);
        self.burst(at, art::FIREBALL, WHITE, 0.42);
        self.spray(20, Spec(Kind::Spark, FLAME, 0.8), at, Vec2::X * 28.0, PI);
        self.spray(12, Spec(Kind::Mote, FLAME, 1.4), at, Vec2::X * 15.0, PI);
        self.spray(7, Spec(Kind::Scrap(art::RUBBLE), WHITE, 3.0), at, Vec2::NEG_Y * 20.0, 1.5);
    }
}

//! What each effect is made of.

use super::particles::{Particle, Particles, Shape};
use crate::paint::colour::{self, FLAME, FLAME_CORE, WHITE, rgb};
use crate::paint::{Canvas, Colour};
use cinderkeep_engine::{Random, Vec2};
use cinderkeep_sim::Map;
use std::f32::consts::PI;

const BLOOD: Colour = rgb(0xd11f2e);
const HURT_SECONDS: f32 = 0.4;
const DUST: Colour = rgb(0xa79fa6);

pub struct Effects {
    particles: Particles,
    random: Random,
    /// Jumps to 1 when the player is hit, and falls back to 0.
    hurt: f32,
}

impl Effects {
    pub fn new() -> Self {
        Self { particles: Particles::default(), random: Random::new(0), hurt: 0.0 }
    }

    pub fn animate(&mut self, map: &Map, dt: f32) {
        self.particles.animate(map, dt);
        self.hurt = (self.hurt - dt / HURT_SECONDS).max(0.0);
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.particles.draw(canvas);
        if self.hurt > 0.0 {
            canvas.vignette(1.0, BLOOD * 0.55 * self.hurt);
        }
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.particles.is_empty()
    }

    pub fn hurt(&mut self) {
        self.hurt = 1.0;
    }

    pub fn tracer(&mut self, start: Vec2, end: Vec2, tint: Colour) {
        self.particles.add(still(Shape::Tracer { end }, start, 0.06, tint, 0.14));
    }

    pub fn sparks(&mut self, wall: Vec2, away: Vec2) {
        let at = wall + away * 0.06;
        self.particles.add(still(Shape::Flash, at, 0.55, colour::light(FLAME, 0.8), 0.1));
        self.spray(4, away * 11.0, 1.2, still(Shape::Spark, at, 0.06, colour::light(FLAME_CORE, 1.0), 0.32));
        self.spray(1, away * 2.0, 0.6, still(Shape::Puff, at, 0.2, DUST * 0.35, 0.45));
    }

    pub fn blood(&mut self, wound: Vec2, along: Vec2) {
        self.particles.add(still(Shape::Flash, wound, 0.5, BLOOD * 0.8, 0.12));
        self.spray(7, along * 10.0 - Vec2::Y * 3.0, 0.6, still(Shape::Drop, wound, 0.06, BLOOD, 1.3));
    }

    pub fn death(&mut self, at: Vec2, tint: Colour) {
        self.particles.add(still(Shape::Flash, at, 1.8, colour::light(tint, 0.7), 0.22));
        self.particles.add(still(Shape::Ring, at, 2.4, colour::light(tint, 0.9), 0.35));
        self.spray(36, Vec2::NEG_Y * 14.0, PI, still(Shape::Drop, at, 0.075, BLOOD, 2.4));
        self.spray(7, Vec2::NEG_Y * 15.0, 1.4, still(Shape::Chunk, at, 0.17, tint, 1.6));
    }

    pub fn arrival(&mut self, at: Vec2, tint: Colour) {
        self.particles.add(still(Shape::Ring, at, 1.8, colour::light(tint, 0.9), 0.45));
        self.spray(6, Vec2::NEG_Y * 6.0, PI, still(Shape::Puff, at, 0.12, colour::light(tint, 0.9), 0.55));
    }

    pub fn dust(&mut self, feet: Vec2) {
        for side in [-3.5, 3.5] {
            self.spray(2, Vec2::new(side, -0.9), 0.25, still(Shape::Puff, feet, 0.16, DUST * 0.4, 0.35));
        }
    }

    pub fn air_jump(&mut self, feet: Vec2) {
        self.particles.add(still(Shape::Ring, feet, 0.75, WHITE * 0.45, 0.25));
        self.spray(4, Vec2::Y * 4.0, 1.3, still(Shape::Puff, feet, 0.16, WHITE * 0.4, 0.35));
    }

    pub fn steam(&mut self, at: Vec2) {
        self.spray(1, Vec2::NEG_Y * 4.0, 0.4, still(Shape::Puff, at, 0.15, WHITE * 0.35, 0.6));
    }

    /// Varied copies of `like`, thrown at up to `velocity`, within `spread` radians of its direction.
    fn spray(&mut self, count: u32, velocity: Vec2, spread: f32, like: Particle) {
        for _ in 0..count {
            let turn = Vec2::from_angle(self.random.range(-spread..spread));
            self.particles.add(Particle {
                velocity: turn.rotate(velocity) * self.random.range(0.3..1.0),
                size: like.size * self.random.range(0.6..1.2),
                lifetime: like.lifetime * self.random.range(0.6..1.0),
                ..like
            });
        }
    }
}

fn still(shape: Shape, position: Vec2, size: f32, colour: Colour, lifetime: f32) -> Particle {
    Particle { shape, position, velocity: Vec2::ZERO, size, colour, lifetime }
}

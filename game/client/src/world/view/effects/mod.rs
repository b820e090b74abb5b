//! Short-lived visual effects. Each sort has a pool of fixed size.

mod corpse;
mod damage;
mod debris;
mod movement;
mod particle;
mod props;
mod tracer;
mod weapons;

use super::art::{self, Animation};
use super::pool::FixedPool;
use super::timing::Timer;
use crate::world::render::colour::{self, rgb};
use crate::world::render::{Canvas, Colour, Light};
use cinderkeep_engine::{Random, Vec2};
use cinderkeep_sim::Map;
use corpse::CorpsePart;
use debris::Debris;
use particle::{Kind, Particle};
use tracer::Tracer;

const BLOOD: Colour = rgb(0xd4222e);
const DUST: Colour = rgb(0xa79fae);
const SMOKE: Colour = rgb(0x6c6684);

pub struct Effects {
    /// Blood, casings and rubble. They last long, so they have their own pool and cannot crowd out the rest.
    long_lived: FixedPool<Particle, 400>,
    corpses: FixedPool<CorpsePart, 48>,
    particles: FixedPool<Particle, 700>,
    /// The only particles drawn in front of characters, which smoke and blasts must not hide.
    flames: FixedPool<Particle, 100>,
    tracers: FixedPool<Tracer, 128>,
    lights: FixedPool<Light, 16>,
    /// Reddens the window's edges.
    damage_flash: Timer,
    random: Random,
}

impl Effects {
    pub fn new() -> Self {
        Self {
            long_lived: FixedPool::default(),
            corpses: FixedPool::default(),
            particles: FixedPool::default(),
            flames: FixedPool::default(),
            tracers: FixedPool::default(),
            lights: FixedPool::default(),
            damage_flash: Timer::default(),
            random: Random::new(0),
        }
    }

    pub fn animate(&mut self, map: &Map, dt: f32) {
        self.long_lived.advance(dt, |particle| particle.advance(map, dt));
        self.corpses.advance(dt, |part| part.advance(map, dt));
        self.particles.advance(dt, |particle| particle.advance(map, dt));
        self.flames.advance(dt, |particle| particle.advance(map, dt));
        self.tracers.age(dt);
        self.lights.age(dt);
        self.damage_flash.advance(dt);
    }

    pub fn add_lights(&self, canvas: &mut Canvas) {
        for (light, life) in self.lights.iter() {
            canvas.add_light(Light { colour: light.colour * life.left(), ..*light });
        }
    }

    pub fn draw_behind_characters(&self, canvas: &mut Canvas) {
        self.long_lived.iter().for_each(|(particle, life)| particle.draw(canvas, *life));
        self.corpses.iter().for_each(|(part, life)| part.draw(canvas, *life));
        self.particles.iter().for_each(|(particle, life)| particle.draw(canvas, *life));
    }

    pub fn draw_over_characters(&self, canvas: &mut Canvas) {
        self.tracers.iter().for_each(|(tracer, life)| tracer.draw(canvas, *life));
        self.flames.iter().for_each(|(particle, life)| particle.draw(canvas, *life));
        if self.damage_flash.left() > 0.0 {
            canvas.vignette(1.2, BLOOD * 0.5 * self.damage_flash.left());
        }
    }

    fn add_light(&mut self, position: Vec2, reach_tiles: f32, colour: Colour, seconds: f32) {
        self.lights.add(Light { position, reach_tiles, colour: colour.truncate() }, seconds);
    }

    fn glow(&mut self, at: Vec2, radius_tiles: f32, colour: Colour, seconds: f32) {
        self.add(Spec(Kind::Glow { radius_tiles }, colour::light(colour, 1.0), seconds), at, Vec2::ZERO);
    }

    /// Plays `animation` once, in place.
    fn burst(&mut self, at: Vec2, animation: Animation, colour: Colour, seconds: f32) {
        self.add(Spec(Kind::Burst(animation, Vec2::X), colour, seconds), at, Vec2::ZERO);
    }

    fn add(&mut self, Spec(kind, colour, seconds): Spec, at: Vec2, velocity: Vec2) {
        let particle = Particle { kind, body: Debris::new(at, velocity), colour };
        match kind {
            Kind::Drop { .. } | Kind::Scrap(_) => self.long_lived.add(particle, seconds),
            Kind::Flame => self.flames.add(particle, seconds),
            _ => self.particles.add(particle, seconds),
        }
    }

    /// Throws particles at up to `velocity`, within `spread` radians of its direction.
    fn spray(&mut self, count: u32, spec: Spec, at: Vec2, velocity: Vec2, spread: f32) {
        let Spec(kind, colour, seconds) = spec;
        for _ in 0..count {
            let turn = Vec2::from_angle(self.random.range(-spread..spread)) * self.random.range(0.35..1.0);
            let varied = Spec(kind, colour, seconds * self.random.range(0.6..1.0));
            self.add(varied, at, turn.rotate(velocity));
        }
    }

    /// A random point in the box around `centre`.
    fn within(&mut self, centre: Vec2, half_size: Vec2) -> Vec2 {
        centre + half_size * Vec2::new(self.random.range(-1.0..1.0), self.random.range(-1.0..1.0))
    }
}

/// A particle's kind, its colour and its lifetime in seconds.
#[derive(Clone, Copy)]
struct Spec(Kind, Colour, f32);

fn dust_puff() -> Spec {
    Spec(Kind::Wisp(art::PUFF), DUST * 0.65, 0.42)
}

#[cfg(test)]
impl Effects {
    pub fn tracers(&self) -> usize {
        self.tracers.iter().count()
    }

    pub fn corpse_parts(&self) -> usize {
        self.corpses.iter().count()
    }

    pub fn shows_blood(&self) -> bool {
        self.long_lived.iter().any(|(particle, _)| matches!(particle.kind, Kind::Drop { .. }))
    }
}

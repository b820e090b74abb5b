//! Everything that shows for a moment and then is gone. Each sort has a pool of fixed size.

mod arms;
mod flotsam;
mod motion;
mod particle;
mod remains;
mod sport;
mod tracer;
mod wounds;

use super::pool::Pool;
use super::timing::Cue;
use crate::paint::colour::{self, rgb};
use crate::paint::{Canvas, Colour, Light};
use cinderkeep_engine::{Random, Vec2};
use cinderkeep_sim::Map;
use flotsam::Flotsam;
use particle::{Kind, Particle};
use remains::Remnant;
use tracer::Tracer;

const BLOOD: Colour = rgb(0xd4222e);
const DUST: Colour = rgb(0xa79fae);
const SMOKE: Colour = rgb(0x6c6684);

pub struct Effects {
    /// Blood, casings and rubble. They lie for long, and must not crowd out the rest.
    litter: Pool<Particle, 400>,
    remains: Pool<Remnant, 48>,
    particles: Pool<Particle, 700>,
    /// The only particles in front of the figures, whom no smoke or blast may hide.
    flames: Pool<Particle, 100>,
    tracers: Pool<Tracer, 128>,
    lights: Pool<Light, 16>,
    /// Reddens the window's edges.
    own_pain: Cue,
    random: Random,
}

impl Effects {
    pub fn new() -> Self {
        Self {
            litter: Pool::default(),
            remains: Pool::default(),
            particles: Pool::default(),
            flames: Pool::default(),
            tracers: Pool::default(),
            lights: Pool::default(),
            own_pain: Cue::default(),
            random: Random::new(0),
        }
    }

    pub fn animate(&mut self, map: &Map, dt: f32) {
        self.litter.advance(dt, |particle| particle.advance(map, dt));
        self.remains.advance(dt, |remnant| remnant.advance(map, dt));
        self.particles.advance(dt, |particle| particle.advance(map, dt));
        self.flames.advance(dt, |particle| particle.advance(map, dt));
        self.tracers.age(dt);
        self.lights.age(dt);
        self.own_pain.advance(dt);
    }

    pub fn add_lights(&self, canvas: &mut Canvas) {
        for (light, life) in self.lights.iter() {
            canvas.add_light(Light { colour: light.colour * life.left(), ..*light });
        }
    }

    pub fn draw_behind_figures(&self, canvas: &mut Canvas) {
        self.litter.iter().for_each(|(particle, life)| particle.draw(canvas, *life));
        self.remains.iter().for_each(|(remnant, life)| remnant.draw(canvas, *life));
        self.particles.iter().for_each(|(particle, life)| particle.draw(canvas, *life));
    }

    pub fn draw_over_figures(&self, canvas: &mut Canvas) {
        self.tracers.iter().for_each(|(tracer, life)| tracer.draw(canvas, *life));
        self.flames.iter().for_each(|(particle, life)| particle.draw(canvas, *life));
        if self.own_pain.left() > 0.0 {
            canvas.vignette(1.2, BLOOD * 0.5 * self.own_pain.left());
        }
    }

    fn shine(&mut self, position: Vec2, reach_tiles: f32, colour: Colour, seconds: f32) {
        self.lights.add(Light { position, reach_tiles, colour: colour.truncate() }, seconds);
    }

    fn glow(&mut self, at: Vec2, radius_tiles: f32, colour: Colour, seconds: f32) {
        self.add(Recipe(Kind::Glow { radius_tiles }, colour::light(colour, 1.0), seconds), at, Vec2::ZERO);
    }

    fn add(&mut self, Recipe(kind, colour, seconds): Recipe, at: Vec2, velocity: Vec2) {
        let particle = Particle { kind, body: Flotsam::new(at, velocity), colour };
        match kind {
            Kind::Drop { .. } | Kind::Scrap(_) => self.litter.add(particle, seconds),
            Kind::Flame => self.flames.add(particle, seconds),
            _ => self.particles.add(particle, seconds),
        }
    }

    /// Throws particles at up to `velocity`, within `spread` radians of its direction.
    fn spray(&mut self, count: u32, recipe: Recipe, at: Vec2, velocity: Vec2, spread: f32) {
        let Recipe(kind, colour, seconds) = recipe;
        for _ in 0..count {
            let turn = Vec2::from_angle(self.random.range(-spread..spread)) * self.random.range(0.35..1.0);
            let varied = Recipe(kind, colour, seconds * self.random.range(0.6..1.0));
            self.add(varied, at, turn.rotate(velocity));
        }
    }

    /// A point of the box around `centre`.
    fn within(&mut self, centre: Vec2, half_size: Vec2) -> Vec2 {
        centre + half_size * Vec2::new(self.random.range(-1.0..1.0), self.random.range(-1.0..1.0))
    }
}

/// A particle's kind, its colour and its lifetime in seconds.
#[derive(Clone, Copy)]
struct Recipe(Kind, Colour, f32);

#[cfg(test)]
impl Effects {
    pub fn tracers(&self) -> usize {
        self.tracers.iter().count()
    }

    pub fn remnants(&self) -> usize {
        self.remains.iter().count()
    }

    pub fn shows_blood(&self) -> bool {
        self.litter.iter().any(|(particle, _)| matches!(particle.kind, Kind::Drop { .. }))
    }
}

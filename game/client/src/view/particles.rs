//! Short-lived shapes, bounded in number.

use crate::paint::{Canvas, Colour, colour};
use crate::scenery::tile_under;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Map, Tile};
use std::collections::VecDeque;

/// Past this, the oldest makes room.
const MAX_PARTICLES: usize = 500;

#[derive(Clone, Copy)]
pub enum Shape {
    /// Falls, and stays where it lands.
    Drop,
    /// Falls, and bounces.
    Chunk,
    /// Falls, stretched along its path.
    Spark,
    /// Slows down and swells.
    Puff,
    /// Widens to its size.
    Ring,
    Flash,
    /// Shrinks toward its end.
    Tracer {
        end: Vec2,
    },
}

#[derive(Clone, Copy)]
pub struct Particle {
    pub shape: Shape,
    pub position: Vec2,
    pub velocity: Vec2,
    pub size: f32,
    pub colour: Colour,
    pub lifetime: f32,
}

#[derive(Default)]
pub struct Particles {
    /// With their ages in seconds, oldest first.
    live: VecDeque<(Particle, f32)>,
}

impl Particles {
    pub fn add(&mut self, particle: Particle) {
        if self.live.len() == MAX_PARTICLES {
            self.live.pop_front();
        }
        self.live.push_back((particle, 0.0));
    }

    pub fn animate(&mut self, map: &Map, dt: f32) {
        // Ages are checked before they grow, so that even in a slow frame each is drawn once.
        self.live.retain(|(particle, age)| *age < particle.lifetime);
        for (particle, age) in &mut self.live {
            *age += dt;
            match particle.shape {
                Shape::Drop => particle.fall(map, 0.0, dt),
                Shape::Chunk | Shape::Spark => particle.fall(map, 0.45, dt),
                Shape::Puff => {
                    particle.position += particle.velocity * dt;
                    particle.velocity *= (-4.0 * dt).exp();
                }
                Shape::Ring | Shape::Flash | Shape::Tracer { .. } => {}
            }
        }
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for (particle, age) in &self.live {
            particle.draw(canvas, (age / particle.lifetime).min(0.9));
        }
    }
}

impl Particle {
    fn fall(&mut self, map: &Map, bounce: f32, dt: f32) {
        const GRAVITY: f32 = 32.0;
        self.velocity.y += GRAVITY * dt;
        for axis in [Vec2::X, Vec2::Y] {
            let next = self.position + self.velocity * axis * dt;
            if tile_under(map, next) == Tile::Solid {
                self.velocity *= (1.0 - 2.0 * axis) * bounce;
            } else {
                self.position = next;
            }
        }
    }

    /// `spent` is the share of its life that has passed.
    fn draw(&self, canvas: &mut Canvas, spent: f32) {
        let Self { position, size, colour, .. } = *self;
        let left = 1.0 - spent;
        match self.shape {
            Shape::Tracer { end } => {
                let tail = position.lerp(end, spent * spent);
                canvas.streak(tail, end, size * 2.6, colour::light(colour, 0.8 * left));
                canvas.streak(tail, end, size, colour::light(colour::FLAME_CORE, 1.3 * left));
            }
            _ if !canvas.projection().shows(position, size + 1.0) => {}
            Shape::Drop => canvas.rect(position - size, position + size, colour * (3.0 * left).min(1.0)),
            Shape::Chunk => canvas.ellipse(position, Vec2::splat(size * (3.0 * left).min(1.0)), colour),
            Shape::Spark => {
                canvas.streak(position - self.velocity * 0.035, position, size, colour * left.sqrt())
            }
            Shape::Puff => canvas.ellipse(position, Vec2::splat(size * (0.6 + spent)), colour * left),
            Shape::Flash => canvas.glow(position, size, colour * left),
            Shape::Ring => {
                let radius = size * (1.0 - left * left * 0.8);
                let rings =
                    [(radius * 0.7, Colour::ZERO), (radius * 0.94, colour * left), (radius, Colour::ZERO)];
                canvas.rings(position, rings);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_particles_keeps_only_the_newest() {
        let mut particles = Particles::default();
        for count in 0..5_000 {
            let (position, velocity, colour) = (Vec2::ZERO, Vec2::ZERO, Colour::ONE);
            particles.add(Particle {
                shape: Shape::Drop,
                position,
                velocity,
                size: count as f32,
                colour,
                lifetime: 1.0,
            });
        }
        assert_eq!(particles.live.len(), MAX_PARTICLES);
        assert_eq!(particles.live.back().map(|(particle, _)| particle.size), Some(4_999.0));
    }
}

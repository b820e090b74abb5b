use super::debris::Debris;
use crate::world::render::{ART_PIXEL, Canvas, Colour, colour};
use crate::world::view::art::{self, Animation};
use crate::world::view::timing::Timer;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::Map;

const DRAG_PER_SECOND: f32 = 5.0;
const LIFT_TILES_PER_S2: f32 = 7.0;
const TUMBLES_PER_SECOND: f32 = 5.0;

#[derive(Clone, Copy)]
pub enum Kind {
    /// Plays once where it is, pointing along a unit vector.
    Burst(Animation, Vec2),
    /// Plays once while it slows down and rises.
    Wisp(Animation),
    /// A wisp of fire on a burning knight.
    Flame,
    /// A pixel that moves like a wisp.
    Mote,
    /// Bounces, stretched along its path.
    Spark,
    /// Falls, and stays as a stain where it lands.
    Drop {
        pixels: f32,
    },
    /// Tumbles, bounces, and lies where it lands.
    Scrap(Animation),
    Glow {
        radius_tiles: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Particle {
    pub kind: Kind,
    pub body: Debris,
    pub colour: Colour,
}

impl Particle {
    /// Returns whether the particle is still alive.
    pub fn advance(&mut self, map: &Map, dt: f32) -> bool {
        let body = &mut self.body;
        match self.kind {
            Kind::Burst(..) | Kind::Glow { .. } => return true,
            Kind::Wisp(_) | Kind::Flame | Kind::Mote => {
                body.velocity =
                    (body.velocity - Vec2::Y * LIFT_TILES_PER_S2 * dt) * (-DRAG_PER_SECOND * dt).exp();
                body.position += body.velocity * dt;
                return true;
            }
            // A particle that starts inside a wall would settle on the seams between its tiles.
            _ if map.is_solid_at(body.position) => return false,
            Kind::Spark => body.fall(map, Vec2::ZERO, 0.45, dt),
            Kind::Drop { .. } => body.fall(map, Vec2::ZERO, 0.0, dt),
            Kind::Scrap(_) => body.fall(map, Vec2::splat(ART_PIXEL), 0.4, dt),
        }
        !body.is_in_lava(map)
    }

    pub fn draw(&self, canvas: &mut Canvas, life: Timer) {
        let (Debris { position, velocity, settled }, spent) = (self.body, 1.0 - life.left());
        let fading = self.colour * life.fade_over(1.0);
        match self.kind {
            Kind::Burst(frames, way) => {
                canvas.sprite(frames.once(spent).turn(way).tint(self.colour), position)
            }
            Kind::Wisp(frames) => canvas.sprite(frames.once(spent).tint(self.colour), position),
            Kind::Flame => canvas.sprite(art::FLAME.once(spent).tint(self.colour), position),
            Kind::Mote => art::speck(canvas, position, Vec2::ONE, self.colour * life.fade_over(0.2)),
            Kind::Spark => {
                let tail = if settled.is_some() { Vec2::X * ART_PIXEL } else { velocity * 0.02 };
                let cooling = colour::FLAME_CORE.lerp(self.colour, (2.0 * spent).min(1.0));
                art::line(canvas, position - tail, position, 1.0, cooling * life.fade_over(0.1));
            }
            Kind::Drop { pixels } => match settled {
                None => art::speck(canvas, position, Vec2::splat(pixels), fading),
                Some(way) => {
                    // It spreads along the surface and soaks in. On a wall it runs down, too.
                    let size =
                        if way.x == 0.0 { vec2(2.0 * pixels, pixels) } else { vec2(pixels, 3.0 * pixels) };
                    let soaked = position + way * pixels * ART_PIXEL / 2.0;
                    art::speck(canvas, soaked, size, colour::darkened(fading, 0.72));
                }
            },
            Kind::Scrap(frames) => {
                let turns = if settled.is_some() { 0.0 } else { life.age_s() * TUMBLES_PER_SECOND };
                canvas.sprite(frames.looped(turns).tint(fading), position);
            }
            Kind::Glow { radius_tiles } => {
                if canvas.projection().shows(position, radius_tiles) {
                    canvas.glow(position, radius_tiles, self.colour * life.left());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_falls_is_dropped_if_it_begins_inside_a_wall() {
        let map = Map::built_in("keep").unwrap();
        for kind in [Kind::Spark, Kind::Drop { pixels: 1.0 }, Kind::Scrap(art::CASING)] {
            let stays = [map.spawns()[0], Vec2::splat(0.5)].map(|at| {
                Particle { kind, body: Debris::new(at, Vec2::X), colour: Colour::ONE }.advance(&map, 0.01)
            });
            assert_eq!(stays, [true, false]);
        }
    }
}

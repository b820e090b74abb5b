use super::{Effects, Kind, Spec, dust_puff};
use crate::world::render::Colour;
use crate::world::render::colour::WHITE;
use crate::world::view::art;
use cinderkeep_engine::Vec2;
use std::f32::consts::PI;

impl Effects {
    pub fn grab(&mut self, at: Vec2, colour: Colour) {
        self.burst(at, art::RING, colour, 0.2);
    }

    /// `away` is the normal of what was struck, and `force` runs from 0 to 1.
    pub fn knock(&mut self, at: Vec2, away: Vec2, force: f32) {
        for along in [away.perp(), -away.perp()] {
            let (puffs, velocity) = (1 + (2.5 * force) as u32, along * (3.0 + 6.0 * force) + away);
            self.spray(puffs, dust_puff(), at + along * 0.3, velocity, 0.3);
        }
        if force > 0.5 {
            self.burst(at, art::STAR, WHITE, 0.16);
        }
    }

    pub fn goal_mote(&mut self, centre: Vec2, half_size: Vec2, colour: Colour) {
        let from = self.within(centre, half_size);
        self.add(Spec(Kind::Mote, colour.lerp(WHITE, 0.5), 0.8), from, (centre - from) * 3.0);
    }

    /// In the colour of the side that scored.
    pub fn goal(&mut self, at: Vec2, colour: Colour) {
        self.add_light(at, 9.0, colour * 1.2, 0.7);
        self.glow(at, 3.0, colour * 0.55, 0.5);
        self.burst(at, art::RING, WHITE, 0.35);
        self.spray(10, Spec(Kind::Wisp(art::CLOUD), colour * 0.7, 0.6), at, Vec2::X * 15.0, PI);
        self.spray(16, Spec(Kind::Wisp(art::STAR), colour.lerp(WHITE, 0.5), 0.9), at, Vec2::X * 26.0, PI);
        self.spray(36, Spec(Kind::Spark, colour, 1.1), at, Vec2::NEG_Y * 28.0, 2.0);
        self.spray(24, Spec(Kind::Mote, colour.lerp(WHITE, 0.3), 1.6), at, Vec2::X * 24.0, PI);
    }
}

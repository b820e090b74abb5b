//! The lighting and atmosphere of the four built-in looks, which a map chooses with its `look` property.

use crate::world::render::{Colour, Sheet, colour::rgb};
use cinderkeep_assets::scenery::{self, Pictures};
use cinderkeep_engine::glam::{Vec2, Vec3, vec2, vec3};
use cinderkeep_sim::Map;

pub struct Look {
    pub name: &'static str,
    pub pictures: &'static Pictures,
    pub ambient: Vec3,
    /// The light of the fixture that shines.
    pub fixture_light: Vec3,
    /// From 0 to 1: how much of an open space has a wall behind it.
    pub walled: f32,
    /// From 0, where the wall's gaps are random, to 1, where the wall forms evenly spaced piers.
    pub regularity: f32,
    pub has_sky: bool,
    pub has_cobwebs: bool,
    /// Dust, spores, embers or snow.
    pub motes: Colour,
    /// In tiles a second.
    pub wind: Vec2,
    /// In tiles, on average.
    pub mote_spacing: f32,
}

/// The first is for closed maps that name no other. Open ones get the first with a sky.
pub static LOOKS: [Look; Map::LOOKS.len()] = [
    Look {
        name: "keep",
        pictures: &scenery::KEEP,
        ambient: vec3(0.74, 0.8, 1.02),
        fixture_light: vec3(0.4, 0.8, 1.4),
        walled: 0.54,
        regularity: 0.25,
        has_sky: false,
        has_cobwebs: true,
        motes: rgb(0xb08a68),
        wind: vec2(0.25, -0.2),
        mote_spacing: 4.5,
    },
    Look {
        name: "depths",
        pictures: &scenery::DEPTHS,
        ambient: vec3(0.76, 0.88, 0.92),
        fixture_light: vec3(0.2, 1.4, 1.3),
        walled: 0.42,
        regularity: 0.0,
        has_sky: false,
        has_cobwebs: true,
        motes: rgb(0x6cd0a0),
        wind: vec2(-0.15, -0.25),
        mote_spacing: 4.0,
    },
    Look {
        name: "foundry",
        pictures: &scenery::FOUNDRY,
        ambient: vec3(0.84, 0.82, 0.9),
        fixture_light: vec3(1.7, 0.55, 0.1),
        walled: 0.3,
        regularity: 1.0,
        has_sky: false,
        has_cobwebs: false,
        motes: rgb(0xf07428),
        wind: vec2(0.5, -1.4),
        mote_spacing: 3.5,
    },
    Look {
        name: "spire",
        pictures: &scenery::SPIRE,
        ambient: vec3(0.82, 0.86, 1.0),
        fixture_light: vec3(1.2, 0.7, 0.2),
        walled: 0.4,
        regularity: 0.6,
        has_sky: true,
        has_cobwebs: false,
        motes: rgb(0xb4c0e0),
        wind: vec2(-1.6, 1.3),
        mote_spacing: 2.6,
    },
];

impl Look {
    pub fn of(map: &Map) -> &'static Self {
        let named = LOOKS.iter().find(|look| map.property("look") == Some(look.name));
        named.or_else(|| LOOKS.iter().find(|look| look.has_sky && map.is_open())).unwrap_or(&LOOKS[0])
    }

    pub fn sheet(&self) -> Sheet {
        Sheet::new(self.pictures.pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_look_that_a_map_may_name_is_drawn() {
        assert_eq!(LOOKS.each_ref().map(|look| look.name), Map::LOOKS);
    }
}

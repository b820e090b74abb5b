//! Decorations: how each is drawn, and what light it gives.

use super::atlas::{self, BOTTOM_MIDDLE, Strip, TOP_MIDDLE};
use super::{cell_hash, look::Look};
use crate::world::render::colour::{self, rgb};
use crate::world::render::{ART_PIXEL, Canvas, Colour, Light};
use cinderkeep_engine::glam::{IVec2, Vec2, Vec3, vec2, vec3};

const TORCH_LIGHT: Vec3 = vec3(2.8, 1.2, 0.1);
const LAVA_LIGHT: Vec3 = vec3(1.6, 0.42, 0.0);
const EMBER: Colour = rgb(0xffa040);
const FLAME_FRAMES_PER_SECOND: f32 = 12.0;
const BANNER_FRAMES_PER_SECOND: f32 = 6.0;
/// From the bottom of a torch's cell to its flame.
const FLAME_HEIGHT_TILES: f32 = 2.6;

/// In the order in which they are drawn. Lengths are in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecorKind {
    /// Centred on its cell, above which it needs three more.
    Fixture {
        variant: u16,
    },
    Banner,
    /// Down from the platform in its cell.
    Post {
        length: i32,
    },
    /// Up from its cell.
    Pillar {
        length: i32,
    },
    Cobweb {
        on_the_right: bool,
    },
    CeilingProp {
        variant: u16,
    },
    Chain {
        length: i32,
    },
    FloorProp {
        variant: u16,
    },
    /// Above the floor that its cell lies on.
    Sconce,
    Brazier,
    /// The light and the sparks of the lava in its cell.
    Heat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decor {
    pub kind: DecorKind,
    pub cell: IVec2,
}

impl Decor {
    pub fn light(self, look: &Look, seconds: f32) -> Option<Light> {
        let time = self.own_time(seconds);
        let (height, reach_tiles, colour) = match self.kind {
            DecorKind::Sconce | DecorKind::Brazier => {
                let flicker = 1.0 + 0.05 * (time * 9.0).sin() + 0.04 * (time * 15.7).sin();
                (FLAME_HEIGHT_TILES, 8.0, TORCH_LIGHT * flicker)
            }
            DecorKind::Fixture { variant: 0 } => (1.5, 6.0, look.fixture_light * (1.0 + 0.08 * time.sin())),
            DecorKind::Heat => (0.9, 6.0, LAVA_LIGHT * (1.0 + 0.15 * (time * 2.0).sin())),
            _ => return None,
        };
        Some(Light { position: self.above_foot(height), reach_tiles, colour })
    }

    pub fn draw(self, canvas: &mut Canvas, look: &Look, seconds: f32) {
        let (sheet, time, mirrored) = (look.sheet(), self.own_time(seconds), cell_hash(self.cell, 1) < 0.5);
        let standing = |strip: Strip, frame| strip.sprite(sheet, frame, BOTTOM_MIDDLE);
        let frame_at = |rate: f32| (time * rate) as u32 as u16;
        let (foot, top) = (self.above_foot(0.0), self.above_foot(1.0));
        match self.kind {
            DecorKind::Fixture { variant } => canvas.sprite(standing(atlas::FIXTURE, variant), foot),
            DecorKind::Banner => {
                canvas.sprite(standing(atlas::BANNER, frame_at(BANNER_FRAMES_PER_SECOND)), foot)
            }
            DecorKind::Post { length } => {
                (0..length)
                    .for_each(|down| canvas.sprite(standing(atlas::POST, 0), self.above_foot(-down as f32)));
            }
            DecorKind::Pillar { length } => {
                for up in 0..length {
                    let frame = match up {
                        0 => 3,
                        _ if up == length - 1 => 0,
                        _ => 1 + up as u16 % 2,
                    };
                    canvas.sprite(standing(atlas::PILLAR, frame), self.above_foot(up as f32));
                }
            }
            DecorKind::Cobweb { on_the_right } => {
                let corner = top + vec2(if on_the_right { 0.5 } else { -0.5 }, 0.0);
                canvas.sprite(atlas::COBWEB.sprite(sheet, 0, Vec2::ZERO).flip_x(on_the_right), corner);
            }
            DecorKind::CeilingProp { variant } => {
                canvas.sprite(atlas::CEILING_PROP.sprite(sheet, variant, TOP_MIDDLE).flip_x(mirrored), top);
            }
            DecorKind::Chain { length } => {
                let links = 2 * length - 3;
                for link in 0..=links {
                    let down = link as f32 / 2.0;
                    let sway = 0.7 * ART_PIXEL * down * (1.5 * time - 0.25 * down).sin();
                    let strip = if link < links { atlas::LINK } else { atlas::CHAIN_END };
                    canvas.sprite(strip.sprite(sheet, mirrored.into(), TOP_MIDDLE), top + vec2(sway, down));
                }
            }
            DecorKind::FloorProp { variant } => {
                canvas.sprite(standing(atlas::FLOOR_PROP, variant).flip_x(mirrored), foot)
            }
            DecorKind::Sconce | DecorKind::Brazier => {
                let (strip, height) =
                    if self.kind == DecorKind::Sconce { (atlas::SCONCE, 1.5) } else { (atlas::BRAZIER, 0.0) };
                canvas.sprite(standing(strip, frame_at(FLAME_FRAMES_PER_SECOND)), self.above_foot(height));
                self.draw_sparks(canvas, look, FLAME_HEIGHT_TILES, 0.3, time);
            }
            DecorKind::Heat => self.draw_sparks(canvas, look, 0.8, 1.0, time),
        }
    }

    fn draw_sparks(self, canvas: &mut Canvas, look: &Look, height: f32, spread: f32, time: f32) {
        for spark in 0..3 {
            let lives = time * 0.5 + spark as f32 / 3.0;
            let (age, roll) = (lives.fract(), cell_hash(self.cell + IVec2::Y * lives as i32, spark));
            let drift = spread * (2.0 * roll - 1.0) + 0.25 * age * (7.0 * (age + roll)).sin();
            let sprite =
                atlas::MOTE.sprite(look.sheet(), 0, Vec2::ZERO).tint(colour::light(EMBER, 1.0 - age * age));
            canvas.sprite(sprite, self.above_foot(height + 2.2 * age) + vec2(drift, 0.0));
        }
    }

    fn above_foot(self, tiles: f32) -> Vec2 {
        self.cell.as_vec2() + vec2(0.5, 1.0 - tiles)
    }

    /// Offsets the time for each cell, so that decorations do not animate in step.
    fn own_time(self, seconds: f32) -> f32 {
        seconds + 40.0 * cell_hash(self.cell, 0)
    }
}

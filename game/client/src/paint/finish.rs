//! The shaders.
//!
//! macroquad's own reads a texture for every pixel, which on software GL costs four times as much
//! as these do. Blending and thin triangles cost too, hence opaque finishes and bricks by formula.

use anyhow::{Result, anyhow};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::{Material, MaterialParams, PipelineParams, ShaderSource, load_material};

const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
varying vec4 colour;
varying vec2 world;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * vec4(position, 1);
    colour = color0 / 255.0;
    world = texcoord;
}";

const PLAIN: &str = "#version 100
precision highp float;
varying vec4 colour;
void main() {
    gl_FragColor = colour;
}";

// Two courses a tile. The nudge keeps a pixel's centre from falling exactly on a joint's edge.
const BRICKS: &str = "#version 100
precision highp float;
varying vec4 colour;
varying vec2 world;
void main() {
    float y = world.y * 2.0 + 0.003;
    float x = world.x + 0.003 + floor(y) * 0.5;
    float seed = fract(floor(x) * 0.7549 + floor(y) * 0.5698);
    float grain = fract(seed * seed * 37.0);
    float brick = step(0.055, fract(x)) * step(fract(y), 0.89);
    gl_FragColor = vec4(colour.rgb * (0.4 + brick * (0.4 + 0.3 * grain)), colour.a);
}";

/// How a shape's colour reaches the window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Blended,
    Opaque,
    BlendedBricks,
    OpaqueBricks,
}

pub struct Materials([Material; 4]);

impl Materials {
    pub fn load() -> Result<Self> {
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
        Ok(Self([load(PLAIN, blend)?, load(PLAIN, None)?, load(BRICKS, blend)?, load(BRICKS, None)?]))
    }

    pub fn of(&self, finish: Finish) -> &Material {
        &self.0[finish as usize]
    }
}

fn load(fragment: &str, color_blend: Option<BlendState>) -> Result<Material> {
    let pipeline_params = PipelineParams { color_blend, ..Default::default() };
    let params = MaterialParams { pipeline_params, ..Default::default() };
    load_material(ShaderSource::Glsl { vertex: VERTEX, fragment }, params)
        .map_err(|error| anyhow!("the graphics driver refused a shader: {:?}", error.to_string()))
}

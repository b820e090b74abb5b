//! The shaders. On software GL every texture read counts, so each does as few as it can.
//!
//! Samplers are `highp`, since Mesa would otherwise convert what they read to half floats and back.

use anyhow::{Result, anyhow};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::{
    Material, MaterialParams, PipelineParams, ShaderSource, UniformDesc, UniformType, load_material,
};

/// The light that a full byte of the light texture stands for.
pub const BRIGHTEST: f32 = 4.0;

// `normal` holds whether the corner is textured, and its flash.
const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
varying vec4 colour;
varying vec2 texel;
varying vec2 style;
varying vec2 screen;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * vec4(position, 1);
    colour = color0 / 255.0;
    texel = texcoord;
    style = normal.xy;
    screen = gl_Position.xy * 0.5 + 0.5;
}";

// Every fragment shader starts with this. The driver drops what one does not use.
const FRAGMENT_HEADER: &str = "#version 100
precision highp float;
varying vec4 colour;
varying vec2 texel;
varying vec2 style;
varying vec2 screen;
uniform highp sampler2D Texture;
";

const PLAIN: &str = "void main() {
    vec4 art = mix(vec4(1.0), texture2D(Texture, texel), style.x);
    gl_FragColor = mix(art, art.aaaa, style.y) * colour;
}";

// Only wholly opaque art takes light. The rest glows by itself. Light art gains less than dark
// art does, so that it never burns out.
const LIT: &str = "uniform highp sampler2D Light;
uniform float Brightest;
void main() {
    vec4 art = texture2D(Texture, texel);
    vec3 light = mix(vec3(1.0), texture2D(Light, screen).rgb * Brightest, step(0.998, art.a));
    vec3 lit = art.rgb * light / (1.0 + art.rgb * max(light - 1.0, 0.0));
    gl_FragColor = vec4(lit, art.a) * colour;
}";

const HAZE: &str = "void main() {
    float nearness = max(1.0 - length(texel), 0.0);
    gl_FragColor = colour * nearness * nearness;
}";

const ENLARGED: &str = "uniform highp sampler2D Backdrop;
uniform vec2 Shift;
void main() {
    vec4 scenery = texture2D(Texture, texel + Shift);
    gl_FragColor = scenery + texture2D(Backdrop, texel) * (1.0 - scenery.a);
}";

// `mean` is that of a square of side `1 / zoom`, which is at most a texel, in one bilinear read.
// Here `texel` counts texels.
const RESAMPLING: &str = "uniform float Zoom;
uniform vec2 TexelSize;
uniform vec2 LastTexel;
vec4 mean(vec2 centre, float zoom) {
    vec2 edge = floor(centre + 0.5);
    vec2 at = edge + clamp((centre - edge) * zoom, -0.5, 0.5);
    return texture2D(Texture, min(at, LastTexel) * TexelSize);
}
";

const MAGNIFIED: &str = "void main() {
    gl_FragColor = mean(texel, Zoom);
}";

// A pixel is larger than a texel, so it is read in quarters.
const MINIFIED: &str = "void main() {
    vec2 way = vec2(0.25, -0.25) / Zoom;
    float zoom = max(2.0 * Zoom, 1.0);
    gl_FragColor = 0.25 * (mean(texel + way.xx, zoom) + mean(texel + way.xy, zoom)
        + mean(texel + way.yx, zoom) + mean(texel + way.yy, zoom));
}";

pub struct Materials {
    /// Sprites and shapes, blended.
    pub plain: Material,
    /// Sprites in the scenery buffer, lit by the light map.
    pub lit: Material,
    /// The glow of the air around a light.
    pub haze: Material,
    /// The scenery buffer, enlarged over the backdrop.
    pub enlarged: Material,
    /// Resamples the finished picture for a larger window.
    pub magnified: Material,
    /// Resamples it for a smaller window.
    pub minified: Material,
}

impl Materials {
    pub fn load() -> Result<Self> {
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
        let blended = || MaterialParams {
            pipeline_params: PipelineParams { color_blend, ..Default::default() },
            ..Default::default()
        };
        let lit = MaterialParams {
            uniforms: vec![UniformDesc::new("Brightest", UniformType::Float1)],
            textures: vec!["Light".into()],
            ..blended()
        };
        let enlarged = MaterialParams {
            uniforms: vec![UniformDesc::new("Shift", UniformType::Float2)],
            textures: vec!["Backdrop".into()],
            ..Default::default()
        };
        let resampling = |main: &str| {
            let uniforms = vec![
                UniformDesc::new("Zoom", UniformType::Float1),
                UniformDesc::new("TexelSize", UniformType::Float2),
                UniformDesc::new("LastTexel", UniformType::Float2),
            ];
            load(&[RESAMPLING, main].concat(), MaterialParams { uniforms, ..Default::default() })
        };
        let lit = load(LIT, lit)?;
        lit.set_uniform("Brightest", BRIGHTEST);
        Ok(Self {
            plain: load(PLAIN, blended())?,
            lit,
            haze: load(HAZE, blended())?,
            enlarged: load(ENLARGED, enlarged)?,
            magnified: resampling(MAGNIFIED)?,
            minified: resampling(MINIFIED)?,
        })
    }
}

fn load(body: &str, params: MaterialParams) -> Result<Material> {
    let fragment = &[FRAGMENT_HEADER, body].concat();
    load_material(ShaderSource::Glsl { vertex: VERTEX, fragment }, params)
        .map_err(|error| anyhow!("the graphics driver refused a shader: {:?}", error.to_string()))
}

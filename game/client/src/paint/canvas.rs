//! Shapes in tile units, batched into few draw calls.

use super::{Colour, Projection, colour};
use anyhow::{Result, anyhow};
use cinderkeep_engine::Vec2;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude as quad;
use std::f32::consts::{PI, TAU};

/// A batch is sent once it holds this many vertices.
pub const BATCH_VERTICES: usize = 16_000;

// macroquad's own shader reads a texture for every pixel, which is most of the cost on software GL.
const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec4 color0;
varying vec4 colour;
uniform mat4 Model;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * Model * vec4(position, 1);
    colour = color0 / 255.0;
}";
const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
varying vec4 colour;
void main() {
    gl_FragColor = colour;
}";

pub struct Canvas {
    material: quad::Material,
    mesh: quad::Mesh,
    projection: Projection,
}

impl Canvas {
    pub fn new() -> Result<Self> {
        let premultiplied = BlendState::new(
            Equation::Add,
            BlendFactor::One,
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let pipeline_params = quad::PipelineParams { color_blend: Some(premultiplied), ..Default::default() };
        let material = quad::load_material(
            quad::ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER },
            quad::MaterialParams { pipeline_params, ..Default::default() },
        )
        .map_err(|error| anyhow!("the graphics driver refused a shader: {:?}", error.to_string()))?;
        let mesh = quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Ok(Self { material, mesh, projection: Projection::new(Vec2::ONE, Vec2::ZERO) })
    }

    /// Clears the window to `background`, and shows what `draw` paints.
    pub fn frame(&mut self, projection: Projection, background: Colour, draw: impl FnOnce(&mut Self)) {
        self.projection = projection;
        let half = quad::Vec2::from(projection.window().to_array()) / 2.0;
        quad::clear_background(background.to_array().into());
        quad::set_camera(&quad::Camera2D { target: half, zoom: half.recip(), ..Default::default() });
        quad::gl_use_material(&self.material);
        draw(self);
        self.flush();
        quad::gl_use_default_material();
        quad::set_default_camera();
    }

    pub fn projection(&self) -> Projection {
        self.projection
    }

    pub fn rect(&mut self, min: Vec2, max: Vec2, colour: Colour) {
        self.shaded_rect(min, max, |_| colour);
    }

    /// A rectangle on whole pixels, with the colour that `shade` gives each corner.
    pub fn shaded_rect(&mut self, min: Vec2, max: Vec2, shade: impl Fn(Vec2) -> Colour) {
        let first = self.begin_shape();
        for corner in [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)] {
            self.vertex(self.projection.to_pixels(corner).round(), shade(corner));
        }
        self.mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|at| first + at));
    }

    /// A convex polygon, clockwise on the screen, whose edge fades over one pixel.
    pub fn polygon(&mut self, points: &[Vec2], colour: Colour) {
        let (first, count) = (self.begin_shape(), points.len());
        for (at, &point) in points.iter().enumerate() {
            let arriving = (point - points[(at + count - 1) % count]).normalize_or_zero();
            let leaving = (points[(at + 1) % count] - point).normalize_or_zero();
            let outward = -(arriving + leaving).normalize_or_zero().perp() * 0.6;
            let pixel = self.projection.to_pixels(point);
            self.vertex(pixel - outward, colour);
            self.vertex(pixel + outward, Colour::ZERO);
            let [this, next] = [at, (at + 1) % count].map(|at| first + 2 * at as u16);
            self.mesh.indices.extend([this, this + 1, next + 1, this, next + 1, next]);
            if at > 0 && at + 1 < count {
                self.mesh.indices.extend([first, this, next]);
            }
        }
    }

    pub fn ellipse(&mut self, centre: Vec2, radii: Vec2, colour: Colour) {
        self.polygon(&circle::<16>().map(|spoke| centre + spoke * radii), colour);
    }

    /// A line with round ends.
    pub fn capsule(&mut self, from: Vec2, to: Vec2, radius: f32, colour: Colour) {
        let side = (to - from).normalize_or(Vec2::X).perp() * radius;
        let points: [Vec2; 14] = std::array::from_fn(|at| {
            let spoke = Vec2::from_angle((at % 7) as f32 * PI / 6.0).rotate(side);
            if at < 7 { from + spoke } else { to - spoke }
        });
        self.polygon(&points, colour);
    }

    /// A line with square ends.
    pub fn bar(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour) {
        let side = (to - from).normalize_or(Vec2::X).perp() * width / 2.0;
        self.polygon(&[from - side, to - side, to + side, from + side], colour);
    }

    /// A line that fades toward its sides and its `tail`.
    pub fn streak(&mut self, tail: Vec2, head: Vec2, width: f32, colour: Colour) {
        let side = (head - tail).normalize_or_zero().perp() * width;
        let first = self.begin_shape();
        for (end, colour) in [(tail, colour * 0.15), (head, colour)] {
            for (point, colour) in [(end - side, Colour::ZERO), (end, colour), (end + side, Colour::ZERO)] {
                self.vertex(self.projection.to_pixels(point), colour);
            }
        }
        self.mesh.indices.extend([0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4].map(|at| first + at));
    }

    /// A disc that fades from its centre to nothing.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.rings(centre, &[(0.0, colour), (radius * 0.4, colour * 0.35), (radius, Colour::ZERO)]);
    }

    /// Circles of the given radii and colours, with a gradient from each to the next.
    pub fn rings(&mut self, centre: Vec2, rings: &[(f32, Colour)]) {
        const SPOKES: u16 = 20;
        let first = self.begin_shape();
        for spoke in circle::<{ SPOKES as usize }>() {
            for &(radius, colour) in rings {
                self.vertex(self.projection.to_pixels(centre + spoke * radius), colour);
            }
        }
        let count = rings.len() as u16;
        for (spoke, ring) in (0..SPOKES).flat_map(|spoke| (1..count).map(move |ring| (spoke, ring))) {
            let [this, next] = [spoke, (spoke + 1) % SPOKES].map(|spoke| first + spoke * count + ring);
            self.mesh.indices.extend([this - 1, this, next, this - 1, next, next - 1]);
        }
    }

    fn begin_shape(&mut self) -> u16 {
        if self.mesh.vertices.len() >= BATCH_VERTICES {
            self.flush();
        }
        self.mesh.vertices.len() as u16
    }

    fn vertex(&mut self, pixel: Vec2, colour: Colour) {
        self.mesh.vertices.push(quad::Vertex {
            position: quad::vec3(pixel.x, pixel.y, 0.0),
            uv: quad::Vec2::ZERO,
            color: colour::to_bytes(colour),
            normal: quad::Vec4::ZERO,
        });
    }

    fn flush(&mut self) {
        quad::draw_mesh(&self.mesh);
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
    }
}

fn circle<const SPOKES: usize>() -> [Vec2; SPOKES] {
    // The platform's sine is several times faster than the portable one that `Vec2` uses.
    std::array::from_fn(|at| (at as f32 * TAU / SPOKES as f32).sin_cos())
        .map(|(sin, cos)| Vec2::new(cos, sin))
}

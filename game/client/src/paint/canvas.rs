//! Triangles in pixels, batched into few draw calls.

use super::finish::{Finish, Materials};
use super::{Colour, Pane, Projection, colour};
use cinderkeep_engine::Vec2;
use macroquad::miniquad::{PassAction, RenderingBackend, window};
use macroquad::prelude as quad;

/// A batch is sent once it holds this many vertices.
pub const BATCH_VERTICES: usize = 8_000;

pub struct Canvas {
    /// Only for clearing. macroquad would clear the unused depth buffer too, which is slow on software GL.
    eraser: Box<dyn RenderingBackend>,
    materials: Materials,
    mesh: quad::Mesh,
    projection: Projection,
    pub(super) inking: bool,
}

impl Canvas {
    /// Must come before anything is drawn: a new backend binds a vertex array of its own.
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self {
            eraser: window::new_rendering_backend(),
            materials: Materials::load()?,
            mesh: quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None },
            projection: Projection::new(Vec2::ONE, Vec2::ZERO),
            inking: false,
        })
    }

    pub fn clear(&mut self, background: Colour) {
        let clear = PassAction::Clear { color: Some(background.into()), depth: None, stencil: None };
        self.eraser.begin_default_pass(clear);
        self.eraser.end_render_pass();
    }

    /// Shows what `draw` paints in `pane`, which is the projection's window.
    pub fn frame(&mut self, pane: Pane, projection: Projection, draw: impl FnOnce(&mut Self)) {
        self.projection = projection;
        let half = quad::Vec2::from(pane.size.to_array()) / 2.0;
        // OpenGL counts rows from the bottom.
        let below = crate::window::size().y - pane.corner.y - pane.size.y;
        let viewport = Some((pane.corner.x as i32, below as i32, pane.size.x as i32, pane.size.y as i32));
        quad::set_camera(&quad::Camera2D {
            target: half,
            zoom: half.recip(),
            viewport,
            ..Default::default()
        });
        self.switch_to(Finish::Blended);
        draw(self);
        self.flush();
        quad::gl_use_default_material();
        quad::set_default_camera();
    }

    /// Paints with another finish than the usual, blended one. Each call costs a draw call.
    pub fn with(&mut self, finish: Finish, draw: impl FnOnce(&mut Self)) {
        self.switch_to(finish);
        draw(self);
        self.switch_to(Finish::Blended);
    }

    /// Gives the polygons that `draw` paints a dark outline.
    pub fn inked(&mut self, draw: impl FnOnce(&mut Self)) {
        self.inking = true;
        draw(self);
        self.inking = false;
    }

    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// Adds one shape. `triangles` holds three indices into `vertices` for each.
    pub(super) fn add(
        &mut self,
        vertices: impl IntoIterator<Item = (Vec2, Colour)>,
        triangles: impl IntoIterator<Item = u16>,
    ) {
        if self.mesh.vertices.len() >= BATCH_VERTICES {
            self.flush();
        }
        let (first, projection) = (self.mesh.vertices.len() as u16, self.projection);
        self.mesh.indices.extend(triangles.into_iter().map(|index| first + index));
        self.mesh.vertices.extend(vertices.into_iter().map(|(pixel, colour)| quad::Vertex {
            position: quad::vec3(pixel.x, pixel.y, 0.0),
            uv: projection.to_world(pixel).to_array().into(),
            color: colour::to_bytes(colour),
            normal: quad::Vec4::ZERO,
        }));
    }

    fn switch_to(&mut self, finish: Finish) {
        self.flush();
        quad::gl_use_material(self.materials.of(finish));
    }

    fn flush(&mut self) {
        if !self.mesh.vertices.is_empty() {
            quad::draw_mesh(&self.mesh);
            self.mesh.vertices.clear();
            self.mesh.indices.clear();
        }
    }
}

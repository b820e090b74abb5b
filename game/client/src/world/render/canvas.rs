//! Triangles in pixels, batched into few draw calls.

use super::map_images::MapImages;
use super::scenery_buffer::SceneryBuffer;
use super::shaders::Materials;
use super::trim::Trimmer;
use super::{Colour, Projection, Sheet, Viewport, colour};
use crate::platform::BATCH_VERTICES;
use cinderkeep_engine::glam::{IVec2, Vec2};
use macroquad::prelude as quad;

pub(super) struct Vertex {
    pub pixel: Vec2,
    /// From 0 to 1 across the texture in use. `None` paints plain colour.
    pub texel: Option<Vec2>,
    pub colour: Colour,
    pub flash: f32,
}

pub(super) struct LoadedSheet {
    sheet: Sheet,
    texture: quad::Texture2D,
    pub size: Vec2,
    pub trimmer: Trimmer,
}

impl LoadedSheet {
    fn new(sheet: Sheet) -> Self {
        let image = sheet.decode();
        let texture = quad::Texture2D::from_image(&image);
        texture.set_filter(quad::FilterMode::Nearest);
        Self { sheet, size: texture.size().to_array().into(), texture, trimmer: Trimmer::new(&image) }
    }
}

pub struct Canvas {
    pub(super) materials: Materials,
    pub(super) buffer: SceneryBuffer,
    /// The render target, when the picture needs resampling.
    pub(super) offscreen: Option<quad::RenderTarget>,
    sheets: Vec<LoadedSheet>,
    /// Kept here, so that the images outlive a `WorldView` and viewports share them.
    pub(super) map_images: Option<MapImages>,
    mesh: quad::Mesh,
    /// The viewport without its letterbox bars.
    pub(super) picture: Viewport,
    pub(super) projection: Projection,
}

impl Canvas {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self {
            materials: Materials::load()?,
            buffer: SceneryBuffer::new(IVec2::ONE),
            offscreen: None,
            sheets: Vec::new(),
            map_images: None,
            mesh: quad::Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None },
            picture: Viewport::whole(Vec2::ONE),
            projection: Projection::new(Vec2::ONE, Vec2::ZERO),
        })
    }

    /// Call only if the scenery does not cover the window, because software GL clears slowly.
    pub fn clear(&mut self, background: Colour) {
        quad::clear_background(quad::Color::from(background.to_array()));
    }

    /// Renders what `draw` paints into `viewport`, whose size is the projection's window.
    pub fn frame(&mut self, viewport: Viewport, projection: Projection, draw: impl FnOnce(&mut Self)) {
        self.picture = Viewport { corner: viewport.corner + projection.corner, size: projection.window() };
        self.projection = projection.rendered();
        self.buffer.begin_frame(self.projection);
        self.prepare_offscreen(projection.zoom);
        self.target_picture();
        quad::gl_use_material(&self.materials.plain);
        draw(self);
        self.flush();
        self.resample(projection.zoom);
        self.draw_bars(viewport);
        quad::gl_use_default_material();
        quad::set_default_camera();
    }

    /// Inside [`Self::frame`] this maps to rendered pixels, which may differ from the window's.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    pub(super) fn target_picture(&self) {
        match &self.offscreen {
            Some(target) => target_texture(target),
            None => target_viewport(self.picture),
        }
    }

    fn draw_bars(&mut self, viewport: Viewport) {
        let start = viewport.local(self.picture.corner);
        let end = start + self.picture.size;
        let bars = match (self.picture.size.x < viewport.size.x, self.picture.size.y < viewport.size.y) {
            (true, _) => [[Vec2::ZERO, viewport.size.with_x(start.x)], [Vec2::X * end, viewport.size]],
            (_, true) => [[Vec2::ZERO, viewport.size.with_y(start.y)], [Vec2::Y * end, viewport.size]],
            _ => return,
        };
        target_viewport(viewport);
        quad::gl_use_material(&self.materials.plain);
        bars.into_iter().for_each(|[min, max]| self.fill_between(min, max, Colour::W));
        self.flush();
    }

    /// Adds one shape of plain colour. `triangles` holds three indices into `vertices` for each.
    pub(super) fn add(
        &mut self,
        vertices: impl IntoIterator<Item = (Vec2, Colour)>,
        triangles: impl IntoIterator<Item = u16>,
    ) {
        let plain = |(pixel, colour)| Vertex { pixel, texel: None, colour, flash: 0.0 };
        self.add_vertices(vertices.into_iter().map(plain), triangles);
    }

    pub(super) fn add_vertices(
        &mut self,
        corners: impl IntoIterator<Item = Vertex>,
        triangles: impl IntoIterator<Item = u16>,
    ) {
        if self.mesh.vertices.len() >= BATCH_VERTICES {
            self.flush();
        }
        let first = self.mesh.vertices.len() as u16;
        self.mesh.indices.extend(triangles.into_iter().map(|index| first + index));
        self.mesh.vertices.extend(corners.into_iter().map(|corner| quad::Vertex {
            position: quad::vec3(corner.pixel.x, corner.pixel.y, 0.0),
            uv: corner.texel.unwrap_or_default().to_array().into(),
            color: colour::to_bytes(corner.colour),
            normal: quad::vec4(f32::from(corner.texel.is_some()), corner.flash, 0.0, 0.0),
        }));
    }

    /// Covers a target of `size` pixels with the rectangle of the texture between two corners. It draws one large
    /// triangle, since software GL shades the diagonal between two triangles twice.
    pub(super) fn cover(&mut self, size: Vec2, [first, last]: [Vec2; 2]) {
        let corners = [Vec2::ZERO, 2.0 * Vec2::X, 2.0 * Vec2::Y].map(|share| Vertex {
            pixel: share * size,
            texel: Some(first + share * (last - first)),
            colour: colour::WHITE,
            flash: 0.0,
        });
        self.add_vertices(corners, [0, 1, 2]);
    }

    /// Uses `sheet` as the texture of the shapes added from now on.
    pub(super) fn use_sheet(&mut self, sheet: Sheet) -> &mut LoadedSheet {
        let index = self.sheets.iter().position(|known| known.sheet == sheet).unwrap_or_else(|| {
            self.sheets.push(LoadedSheet::new(sheet));
            self.sheets.len() - 1
        });
        self.use_texture(self.sheets[index].texture.weak_clone());
        &mut self.sheets[index]
    }

    pub(super) fn use_texture(&mut self, texture: quad::Texture2D) {
        if self.mesh.texture.as_ref() != Some(&texture) {
            self.flush();
            self.mesh.texture = Some(texture);
        }
    }

    /// Must come before the texture in use is freed.
    pub(super) fn release_texture(&mut self) {
        self.flush();
        self.mesh.texture = None;
    }

    pub(super) fn flush(&mut self) {
        if !self.mesh.vertices.is_empty() {
            quad::draw_mesh(&self.mesh);
            self.mesh.vertices.clear();
            self.mesh.indices.clear();
        }
    }
}

pub(super) fn target_viewport(Viewport { corner, size }: Viewport) {
    // OpenGL counts rows from the bottom.
    let below = crate::platform::window::size().y - corner.y - size.y;
    let viewport = Some((corner.x as i32, below as i32, size.x as i32, size.y as i32));
    quad::set_camera(&quad::Camera2D { viewport, ..camera_over(size.to_array().into()) });
}

pub(super) fn target_texture(target: &quad::RenderTarget) {
    quad::set_camera(&quad::Camera2D {
        render_target: Some(target.clone()),
        ..camera_over(target.texture.size())
    });
}

fn camera_over(pixels: quad::Vec2) -> quad::Camera2D {
    quad::Camera2D { target: pixels / 2.0, zoom: 2.0 / pixels, ..Default::default() }
}

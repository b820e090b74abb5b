use crate::world::render::colour::{self, FLAME_CORE, WHITE};
use crate::world::render::{Canvas, Colour};
use crate::world::view::art::line;
use crate::world::view::timing::Timer;
use crate::world::weapon_visuals::Trace;
use cinderkeep_engine::Vec2;

#[derive(Clone, Copy)]
pub struct Tracer {
    pub trace: Trace,
    pub start: Vec2,
    pub end: Vec2,
    pub colour: Colour,
}

impl Tracer {
    pub fn lifetime_s(&self) -> f32 {
        match self.trace {
            Trace::Bullet => 0.11,
            Trace::Pellet => 0.15,
            Trace::Beam => 0.55,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, life: Timer) {
        match self.trace {
            Trace::Bullet => self.draw_slug(canvas, life.left(), 2.0, 2.5),
            Trace::Pellet => self.draw_slug(canvas, life.left(), 1.0, 1.3),
            Trace::Beam => self.draw_beam(canvas, life.left()),
        }
    }

    /// The hit is instant, so the whole path shows at once. The moving slug shows the direction.
    fn draw_slug(&self, canvas: &mut Canvas, left: f32, width_pixels: f32, length_tiles: f32) {
        let Self { start, end, colour, .. } = *self;
        let head = end.lerp(start, 0.8 * left * left);
        line(canvas, end.lerp(start, left), end, 1.0, colour * 0.4 * left);
        line(canvas, head.move_towards(start, length_tiles), head, width_pixels, colour);
        line(canvas, head.move_towards(start, length_tiles / 2.0), head, width_pixels, FLAME_CORE);
    }

    /// White at first, then a thinning thread.
    fn draw_beam(&self, canvas: &mut Canvas, left: f32) {
        let Self { start, end, colour, .. } = *self;
        let power = left.powi(3);
        line(canvas, start, end, (10.0 * power).round(), colour::light(colour, 0.3));
        line(canvas, start, end, (5.0 * power).ceil(), colour * (2.0 * left).min(1.0));
        line(canvas, start, end, (3.0 * power).round(), WHITE);
    }
}

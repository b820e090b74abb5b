//! Draws the goals: stone gates of any size, with a swirl in the side's colour if open, or a portcullis if shut.

use super::art;
use super::character_view::knight::{LOOSE_HELM, Skin};
use super::effects::Effects;
use super::timing::{AnimationClock, Timer};
use crate::world::render::colour::{self, INK, WHITE, rgb};
use crate::world::render::{ART_PIXEL, ART_PIXELS_PER_TILE, Canvas, Colour, Light, Sheet, Sprite};
use cinderkeep_assets::figures;
use cinderkeep_engine::World;
use cinderkeep_engine::glam::{Vec2, vec2};
use cinderkeep_sim::{Goal, Map};

const GATE: Sheet = Sheet::new(figures::GATE);
const WHIRL: Sheet = Sheet::new(figures::WHIRL);
const PART_PIXELS: u16 = 16;
const WHIRL_PIXELS: u16 = 96;
const WHIRL_FRAMES: art::Frames = art::Frames { first: 0, count: 8 };
const FLAME_FRAMES: art::Frames = art::Frames { first: 0, count: 6 };
const FLAME_ROW: u16 = 2;
const COLD: Colour = rgb(0x4d4866);

/// The columns of the sheet.
#[derive(Clone, Copy)]
enum GoalPart {
    Pillar,
    Lintel,
    Shoulder,
    Plinth,
    Bowl,
    Portcullis,
}

pub struct GoalView {
    /// Snapped to whole art pixels.
    pub goal: Goal,
    pub is_open: bool,
    flare: Timer,
}

impl GoalView {
    pub fn all_of(map: &Map) -> Vec<Self> {
        let snapped = |point: Vec2| (point * ART_PIXELS_PER_TILE).round() * ART_PIXEL;
        let goals =
            map.goals().iter().map(|goal| Goal { min: snapped(goal.min), max: snapped(goal.max), ..*goal });
        goals.map(|goal| Self { goal, is_open: false, flare: Timer::default() }).collect()
    }

    pub fn centre(&self) -> Vec2 {
        self.goal.min.midpoint(self.goal.max)
    }

    pub fn flare(&mut self) {
        self.flare = Timer::lasting(0.7);
    }

    #[cfg(test)]
    pub fn is_flaring(&self) -> bool {
        self.flare.left() > 0.0
    }

    pub fn animate(&mut self, world: &World, effects: &mut Effects, clock: AnimationClock) {
        self.is_open = self.goal.is_open(world);
        self.flare.advance(clock.dt);
        for _ in clock.intervals(0.12).filter(|_| self.is_open) {
            effects.goal_mote(self.centre(), (self.goal.max - self.goal.min) / 2.0, self.dye());
        }
    }

    pub fn add_light(&self, canvas: &mut Canvas) {
        if self.is_open {
            let colour = self.dye().truncate() * (1.0 + 0.4 * self.flare.left());
            canvas.add_light(Light { position: self.centre(), reach_tiles: 7.0, colour });
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, seconds: f32) {
        let (centre, size) = (self.centre(), self.goal.max - self.goal.min);
        if !canvas.projection().shows(centre, size.max_element() / 2.0 + 2.0) {
            return;
        }
        if self.is_open {
            self.draw_whirl(canvas, seconds);
        } else {
            art::speck(canvas, centre, size * ART_PIXELS_PER_TILE, INK * 0.85);
            self.repeat(canvas, GoalPart::Portcullis, self.goal.min, self.goal.max, false);
        }
        let Goal { min, max, .. } = self.goal;
        self.repeat(canvas, GoalPart::Lintel, min, vec2(max.x, max.y.min(min.y + 1.0)), false);
        for (x, is_right) in [(min.x, false), (max.x, true)] {
            let inward = if is_right { -ART_PIXEL } else { ART_PIXEL };
            self.repeat(canvas, GoalPart::Pillar, vec2(x, min.y), vec2(x + 1.0, max.y), is_right);
            let bowl = vec2(x - inward, min.y - 1.0);
            let places =
                [(GoalPart::Shoulder, vec2(x, min.y)), (GoalPart::Plinth, vec2(x - inward, max.y - 1.0))];
            for (part, at) in places.into_iter().chain([(GoalPart::Bowl, bowl)]) {
                self.draw_part(canvas, part, at, [PART_PIXELS; 2], is_right);
            }
            if self.is_open {
                self.draw_flame(canvas, bowl + vec2(5.5 * inward, 11.0 * ART_PIXEL), seconds + x);
            }
        }
        // The crest identifies the side by shape as well as by colour.
        let (skin, tint) = (Skin::of_side(self.goal.team), colour::darkened(WHITE, self.brightness()));
        for layer in skin.layers(LOOSE_HELM, tint, self.flare.left()) {
            canvas.sprite(layer, canvas.projection().on_pixel(vec2(centre.x, min.y + 2.0 * ART_PIXEL)));
        }
    }

    fn dye(&self) -> Colour {
        if self.is_open { colour::of_team(self.goal.team).lerp(WHITE, 0.8 * self.flare.left()) } else { COLD }
    }

    fn brightness(&self) -> f32 {
        if self.is_open { 1.0 } else { 0.55 }
    }

    /// Dim enough for a knight or a prop of the same colour to show against it.
    fn draw_whirl(&self, canvas: &mut Canvas, seconds: f32) {
        let (pixels, dye) = ((self.goal.max - self.goal.min) * ART_PIXELS_PER_TILE, self.dye());
        art::speck(canvas, self.centre(), pixels, INK.lerp(dye, 0.14 + 0.5 * self.flare.left()) * 0.92);
        let size = pixels.to_array().map(|length| (length as u16).min(WHIRL_PIXELS));
        let [left, top] = size.map(|length| (WHIRL_PIXELS - length) / 2);
        let frame = WHIRL.area([WHIRL_FRAMES.looped(seconds * 1.6) * WHIRL_PIXELS + left, top], size);
        let margin = ((pixels - Vec2::from(size.map(f32::from))) / 2.0).floor() * ART_PIXEL;
        canvas.sprite(frame.tint(colour::darkened(dye, 0.8)), self.goal.min + margin);
        canvas.glow(self.centre(), 0.9, colour::light(WHITE, 0.3));
    }

    fn draw_flame(&self, canvas: &mut Canvas, foot: Vec2, seconds: f32) {
        let flame = GATE.cell([PART_PIXELS; 2], FLAME_FRAMES.looped(seconds * 1.8), FLAME_ROW);
        let flame = flame.pivot(vec2(7.5, 16.0));
        canvas.glow(foot - Vec2::Y * 0.3, 1.1, colour::light(self.dye(), 0.4));
        canvas.sprite(flame.tint(self.dye()), foot);
        canvas.sprite(flame.scale(Vec2::splat(0.5)).tint(self.dye().lerp(WHITE, 0.75)), foot);
    }

    /// Fills what is in view of a rectangle with `part`, cutting the last ones short.
    fn repeat(&self, canvas: &mut Canvas, part: GoalPart, min: Vec2, max: Vec2, mirrored: bool) {
        let (view_min, view_max) = canvas.projection().bounds();
        let first = (view_min - min).floor().max(Vec2::ZERO).as_ivec2();
        let end = (max.min(view_max + 1.0) - min).ceil().as_ivec2();
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let at = min + vec2(x as f32, y as f32);
            let size = ((max - at).min(Vec2::ONE) * ART_PIXELS_PER_TILE).round().as_u16vec2();
            self.draw_part(canvas, part, at, size.into(), mirrored);
        }
    }

    fn draw_part(&self, canvas: &mut Canvas, part: GoalPart, at: Vec2, size: [u16; 2], mirrored: bool) {
        let layer = |row: u16| -> Sprite { GATE.area([part as u16 * PART_PIXELS, row * PART_PIXELS], size) };
        let stone = colour::darkened(WHITE, self.brightness().sqrt());
        for (row, tint) in [(0, stone), (1, self.dye())] {
            canvas.sprite(layer(row).flip_x(mirrored).tint(tint), at);
        }
    }
}

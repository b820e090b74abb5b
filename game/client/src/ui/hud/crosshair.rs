use super::gauges::heat_of;
use super::style::{ACCENT, DANGER, DIM, INK, TEXT};
use super::{HudFrame, HudPainter};
use crate::ui::font::DOT;
use cinderkeep_engine::glam;
use cinderkeep_sim::{Hook, PlayerCharacter, WeaponKind, tuning::weapons};
use egui::{Align2, Color32, Pos2, Rect, Vec2, emath::GuiRounding, vec2};
use std::ops::Range;

const HIT_SECONDS: f32 = 0.18;
const KILL_SECONDS: f32 = 0.4;
/// The arms spread in proportion to the time until the next shot, and by a dot for each degree that it may stray.
const SPREAD_DOTS_PER_S: f32 = 8.0;
const MOST_SPREAD_DOTS: f32 = 5.0;
/// Of the mark where the hook would catch. It is faint, so that it is not taken for the aim.
const ANCHOR_OPACITY: f32 = 0.6;
const UPRIGHT: [Vec2; 4] = [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT];
const DIAGONAL: [Vec2; 4] = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)];

/// The seconds that each marker has left.
#[derive(Default)]
pub struct Crosshair {
    hit: f32,
    kill: f32,
}

impl Crosshair {
    pub fn note_hit(&mut self) {
        self.hit = HIT_SECONDS;
    }

    pub fn note_kill(&mut self) {
        self.kill = KILL_SECONDS;
    }

    pub fn animate(&mut self, dt: f32) {
        (self.hit, self.kill) = ((self.hit - dt).max(0.0), (self.kill - dt).max(0.0));
    }

    pub fn draw(&self, painter: &HudPainter, frame: &HudFrame, character: Option<&PlayerCharacter>) {
        let HudFrame { scene, projection, cursor: Some(cursor), .. } = *frame else { return };
        if let Some(character) = character.filter(|it| it.hook == Hook::Stowed)
            && let Some(anchor) =
                Hook::anchor_toward(frame.game.map(), character.muzzle(), projection.to_world(cursor))
        {
            let at =
                painter.point(projection.to_pixels(anchor)).round_to_pixels(painter.inner.pixels_per_point());
            draw_arms(&painter.faded(ANCHOR_OPACITY), at, &UPRIGHT, 2..3, TEXT);
        }
        let at = painter.point(cursor).round_to_pixels(painter.inner.pixels_per_point());
        let weapon = character.map(|character| character.weapon).unwrap_or_default();
        let waiting_s = weapon.next_shot.since(scene.predicted_tick()) as f32 * scene.rate().dt();
        let gap = 5
            + (waiting_s * SPREAD_DOTS_PER_S).clamp(0.0, MOST_SPREAD_DOTS) as u8
            + weapon.spread_degrees().clamp(0.0, MOST_SPREAD_DOTS) as u8;
        let colour = match character {
            _ if weapon.overheated => DANGER,
            Some(it) if !is_in_range(weapon.kind, projection.to_world(cursor) - it.muzzle()) => DIM,
            _ => TEXT,
        };
        draw_arms(painter, at, &[Vec2::ZERO], 0..1, colour);
        draw_arms(painter, at, &UPRIGHT, gap..gap + 3, colour);
        if self.kill > 0.0 {
            draw_arms(painter, at, &DIAGONAL, 4..10, DANGER);
        } else if self.hit > 0.0 {
            let start = if self.hit > HIT_SECONDS / 2.0 { 4 } else { 5 };
            draw_arms(painter, at, &DIAGONAL, start..start + 3, ACCENT);
        }
        if weapon.heat > 0.05 {
            let bar = Rect::from_center_size(at + vec2(0.0, 16.0 * DOT), vec2(16.0, 2.0) * DOT);
            painter.bar(bar, &[heat_of(&weapon)]);
        }
        if weapon.overheated {
            painter.text(at + vec2(0.0, 17.0 * DOT), Align2::CENTER_TOP, "Overheated", DANGER);
        }
    }
}

fn is_in_range(weapon: WeaponKind, offset: glam::Vec2) -> bool {
    weapons::is_in_range(glam::Vec2::ZERO, offset)
        && weapon.tuning().rays.is_none_or(|it| offset.length() <= it.range_tiles)
}

/// An outlined square of four dots at each of `steps` in each direction.
fn draw_arms(painter: &HudPainter, centre: Pos2, directions: &[Vec2], steps: Range<u8>, colour: Color32) {
    for (dots, colour) in [(4.0, INK), (2.0, colour)] {
        for offset in directions.iter().flat_map(|&way| steps.clone().map(move |step| way * f32::from(step)))
        {
            painter.fill(Rect::from_center_size(centre + offset * DOT, Vec2::splat(dots * DOT)), colour);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_crosshair_knows_where_each_weapon_ends() {
        let reaching = |x, y| WeaponKind::ALL.map(|weapon| is_in_range(weapon, glam::vec2(x, y)));
        assert_eq!(reaching(-9.0, 8.0), [true; 4]);
        assert_eq!(reaching(16.0, -8.0), [true, false, true, true]);
        assert_eq!([reaching(-18.0, 0.0), reaching(0.0, 9.0)], [[false; 4]; 2]);
    }
}

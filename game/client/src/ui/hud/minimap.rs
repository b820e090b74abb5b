//! A picture of a large map, with the player, their teammates, pings, goals and flags. It shows no enemy.

use super::margins::MARGIN;
use super::markers::{Markers, callout_label};
use super::painter::HudPainter;
use super::ranking::team_colour;
use super::style::{INK, IRON, TEXT};
use super::{HudFrame, gauges};
use crate::ui::font::DOT;
use crate::ui::map_picture;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::view::MIN_WINDOW_HALF_TILES;
use cinderkeep_sim::{Flag, PlayerCharacter};
use egui::{Align2, Color32, Rect, TextureHandle, vec2};
use std::cell::OnceCell;

const MAX_SIZE: egui::Vec2 = vec2(240.0, 150.0);
/// A map with an area of fewer screens is easy to learn, and gets no minimap.
const MIN_SCREENS: f32 = 6.0;

#[derive(Default)]
pub struct Minimap(OnceCell<TextureHandle>);

impl Minimap {
    /// Above the weapons, or beside them if the touch buttons are there. Returns the area that it covers.
    pub fn draw(
        &self,
        painter: &HudPainter,
        frame: &HudFrame<'_>,
        own: &PlayerCharacter,
        markers: &Markers,
    ) -> Option<Rect> {
        let map = frame.game.map();
        let tiles = Vec2::new(map.width() as f32, map.height() as f32);
        if (tiles / (2.0 * MIN_WINDOW_HALF_TILES)).element_product() < MIN_SCREENS {
            return None;
        }
        let texture = self.0.get_or_init(|| map_picture::of_map(painter.ctx(), map));
        let size = map_picture::fit(texture, Rect::from_min_size(Default::default(), MAX_SIZE)).size();
        let screen = painter.screen().shrink(MARGIN);
        let area = if frame.hints.uses_touch {
            Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom(), size)
        } else {
            let corner = screen.right_bottom() - vec2(DOT, gauges::HEIGHT + 4.0 * DOT);
            Align2::RIGHT_BOTTOM.anchor_size(corner, size)
        };
        let painter = painter.over(area).faded(0.9);
        painter.bordered(area.expand(DOT), IRON);
        map_picture::draw(&painter.inner, texture, area);
        let mark = |position: Vec2, dots: f32, colour: Color32| {
            let share = (position / tiles).clamp(Vec2::ZERO, Vec2::ONE);
            let mark = Rect::from_center_size(
                area.lerp_inside(vec2(share.x, share.y)),
                egui::Vec2::splat(dots * DOT),
            );
            painter.fill(mark.expand(DOT), INK);
            painter.fill(mark, colour);
        };
        map.goals().iter().for_each(|goal| mark(goal.min.midpoint(goal.max), 4.0, team_colour(goal.team)));
        Flag::all(frame.scene.world()).for_each(|flag| mark(flag.position(), 4.0, team_colour(flag.team)));
        markers.teammates(frame.scene).into_iter().for_each(|(_, at)| mark(at, 2.0, team_colour(own.team)));
        markers.pings().for_each(|ping| mark(ping.position, 3.0, callout_label(ping.kind).1));
        mark(own.position, 3.0, TEXT);
        Some(area.expand(DOT))
    }
}

//! A spectator's HUD: the followed player's name and health, and the offer of a seat.

use super::art::icon_of;
use super::clock::seconds_until;
use super::gauges::{BARS_WIDTH, Gauges, HEIGHT, draw_corner_panel, health_of};
use super::margins::MARGIN;
use super::names::name_of;
use super::style::{ACCENT, DIM, HEALTHY, IRON, Span, TEXT};
use super::{HudFrame, HudPainter};
use crate::common::players::{character_of, session_of};
use crate::ui::font::DOT;
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::PlayerId;
use cinderkeep_sim::Cause;
use egui::{Align2, Color32, Rect, vec2};

#[derive(Clone, Debug, PartialEq)]
pub enum SeatOffer {
    /// `key` takes a seat, or else opens the menu that does.
    Seats {
        free: u32,
        key: String,
    },
    Asked,
}

/// The part of the bottom row to the right of the spectator's panel.
pub fn beside_panel(screen: Rect) -> Rect {
    let row = screen.shrink(MARGIN);
    row.with_min_y(row.bottom() - HEIGHT).with_min_x(row.left() + BARS_WIDTH + MARGIN)
}

pub fn draw_panel(painter: &HudPainter, frame: &HudFrame, followed: Option<PlayerId>, gauges: &Gauges) {
    let (scene, (painter, panel)) = (frame.scene, draw_corner_panel(painter));
    let [upper, lower] = [16.0, 40.0].map(|y| panel.left_top() + vec2(6.0 * DOT, y));
    let right = vec2(BARS_WIDTH - 11.0 * DOT, 0.0);
    let Some(player) = followed else {
        painter.plain(upper, Align2::LEFT_CENTER, &[Span::new("Free camera", TEXT)]);
        let hint = match (frame.hints.uses_touch, frame.hints.uses_pad) {
            (true, _) => "",
            (false, true) => "Bumpers follow players",
            (false, false) => "Click to follow a player",
        };
        painter.plain(lower, Align2::LEFT_CENTER, &[Span::new(hint, DIM)]);
        return;
    };
    painter.plain(upper, Align2::LEFT_CENTER, &[name_of(player, scene)]);
    let Some(character) = character_of(player, scene) else {
        let respawn_at = session_of(player, scene).and_then(|session| session.respawn_at);
        if let Some(respawn_at) = respawn_at.filter(|_| frame.game.allows_spawns(scene.world())) {
            let seconds = Span::new(&format!("{:.1}", seconds_until(respawn_at, scene)), ACCENT);
            let line = [Span::Icon(Icon::Skull), Span::new("Respawns in ", DIM), seconds];
            painter.plain(lower, Align2::LEFT_CENTER, &line);
        }
        return;
    };
    let weapon = icon_of(Cause::Weapon(character.weapon.kind));
    painter.icon(upper + right, Align2::RIGHT_CENTER, weapon, Color32::WHITE);
    painter.icon(lower, Align2::LEFT_CENTER, Icon::Heart, Color32::WHITE);
    let bar = Align2::LEFT_CENTER.anchor_size(lower + vec2(14.0 * DOT, 0.0), vec2(180.0, 12.0));
    painter.bar(bar, &[(gauges.recent_health, TEXT), health_of(character, scene)]);
    painter.plain(lower + right, Align2::RIGHT_CENTER, &[Span::new(&character.health.to_string(), TEXT)]);
}

pub fn draw_offer(painter: &HudPainter, offer: &SeatOffer) {
    let (rim, action, remark) = match offer {
        SeatOffer::Asked => (ACCENT, vec![Span::new("Joining…", TEXT)], Span::new("Asking for a seat", DIM)),
        SeatOffer::Seats { free: 0, .. } => {
            (IRON, vec![Span::new("The match is full", TEXT)], Span::new("Join once a seat is free", DIM))
        }
        SeatOffer::Seats { free, key } => {
            let seats = format!("{free} {} free", if *free == 1 { "seat" } else { "seats" });
            (
                ACCENT,
                vec![Span::new(key, ACCENT), Span::new(" Join the match", TEXT)],
                Span::new(&seats, HEALTHY),
            )
        }
    };
    let remark = [Span::new("Spectating · ", DIM), remark];
    let size = vec2(painter.width_of(&action).max(painter.width_of(&remark)) + 12.0 * DOT, HEIGHT);
    let panel = Align2::RIGHT_BOTTOM.align_size_within_rect(size, beside_panel(painter.screen()));
    let painter = painter.over(panel);
    painter.bordered(panel, rim);
    painter.plain(panel.center_top() + vec2(0.0, 16.0), Align2::CENTER_CENTER, &action);
    painter.plain(panel.center_top() + vec2(0.0, 40.0), Align2::CENTER_CENTER, &remark);
}

//! What a watcher has in place of the gauges: whom the camera follows, and how they fare.

use super::art::icon_of;
use super::clock::seconds_until;
use super::gauges::{BARS_WIDTH, Gauges, HEIGHT, health_of};
use super::ink::{DIM, EMBER, HEALTHY, IRON, Span, TEXT};
use super::layout::MARGIN;
use super::names::name_of;
use super::pen::Pen;
use crate::roster::{character_of, session_of};
use crate::typeface::DOT;
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::Cause;
use egui::{Align2, Color32, Rect, vec2};

/// A spectator's way into the match.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// With the key that takes a seat, which is empty if none is bound.
    Seats {
        free: u32,
        key: String,
    },
    Asked,
}

/// What the row along the bottom has left beside the plate.
pub fn beside_plate(screen: Rect) -> Rect {
    let row = screen.shrink(MARGIN);
    row.with_min_y(row.bottom() - HEIGHT).with_min_x(row.left() + BARS_WIDTH + MARGIN)
}

pub fn draw_plate(pen: &Pen, scene: &Scene, followed: Option<PlayerId>, gauges: &Gauges, uses_pad: bool) {
    let plate =
        Align2::LEFT_BOTTOM.align_size_within_rect(vec2(BARS_WIDTH, HEIGHT), pen.screen().shrink(MARGIN));
    let pen = pen.over(plate);
    pen.rimmed(plate, IRON);
    let [upper, lower] = [16.0, 40.0].map(|y| plate.left_top() + vec2(6.0 * DOT, y));
    let right = vec2(BARS_WIDTH - 11.0 * DOT, 0.0);
    let Some(player) = followed else {
        pen.plain(upper, Align2::LEFT_CENTER, &[Span::new("Free camera", TEXT)]);
        let hint = if uses_pad { "Bumpers follow players" } else { "Click to follow a player" };
        pen.plain(lower, Align2::LEFT_CENTER, &[Span::new(hint, DIM)]);
        return;
    };
    pen.plain(upper, Align2::LEFT_CENTER, &[name_of(player, scene)]);
    let Some(character) = character_of(player, scene) else {
        if let Some(respawn_at) = session_of(player, scene).and_then(|session| session.respawn_at) {
            let seconds = Span::new(&format!("{:.1}", seconds_until(respawn_at, scene)), EMBER);
            let line = [Span::Icon(Icon::Skull), Span::new("Respawns in ", DIM), seconds];
            pen.plain(lower, Align2::LEFT_CENTER, &line);
        }
        return;
    };
    let weapon = icon_of(Cause::Weapon(character.weapon.kind));
    pen.icon(upper + right, Align2::RIGHT_CENTER, weapon, Color32::WHITE);
    pen.icon(lower, Align2::LEFT_CENTER, Icon::Heart, Color32::WHITE);
    let bar = Align2::LEFT_CENTER.anchor_size(lower + vec2(14.0 * DOT, 0.0), vec2(180.0, 12.0));
    pen.bar(bar, &[(gauges.recent_health, TEXT), health_of(character, scene)]);
    pen.plain(lower + right, Align2::RIGHT_CENTER, &[Span::new(&character.health.to_string(), TEXT)]);
}

pub fn draw_offer(pen: &Pen, offer: &Offer) {
    let (rim, action, remark) = match offer {
        Offer::Asked => (EMBER, vec![Span::new("Joining…", TEXT)], Span::new("Asking for a seat", DIM)),
        Offer::Seats { free: 0, .. } => {
            (IRON, vec![Span::new("The match is full", TEXT)], Span::new("Join once a seat is free", DIM))
        }
        Offer::Seats { free, key } => {
            let seats = format!("{free} {} free", if *free == 1 { "seat" } else { "seats" });
            (
                EMBER,
                vec![Span::new(key, EMBER), Span::new(" Join the match", TEXT)],
                Span::new(&seats, HEALTHY),
            )
        }
    };
    let remark = [Span::new("Spectating · ", DIM), remark];
    let size = vec2(pen.width_of(&action).max(pen.width_of(&remark)) + 12.0 * DOT, HEIGHT);
    let plate = Align2::RIGHT_BOTTOM.align_size_within_rect(size, beside_plate(pen.screen()));
    let pen = pen.over(plate);
    pen.rimmed(plate, rim);
    pen.plain(plate.center_top() + vec2(0.0, 16.0), Align2::CENTER_CENTER, &action);
    pen.plain(plate.center_top() + vec2(0.0, 40.0), Align2::CENTER_CENTER, &remark);
}

use super::gauges::health_of;
use super::names::name_of;
use super::painter::HudPainter;
use super::style::{ACCENT, Span};
use crate::common::players::characters;
use crate::ui::font::{BODY, DOT};
use crate::world::render::Projection;
use cinderkeep_engine::{PlayerId, Scene, Vec2};
use cinderkeep_sim::PlayerCharacter;
use egui::{Align2, Pos2, Rect, vec2};

/// From a character's centre to above its crest.
const HEIGHT_TILES: f32 = 1.45;
/// A name any further above its character would seem to be another's, and is left out.
const MOST_RISE: f32 = 3.0 * BODY;
/// Wider than a space, or two names in a row would read as one.
const NAME_GAP: f32 = 5.0 * DOT;

/// Where the characters are, in points.
pub fn places(painter: &HudPainter, scene: &Scene, projection: Projection) -> impl Iterator<Item = Pos2> {
    characters(scene).map(move |it| painter.point(projection.to_pixels(it.position)))
}

/// Health shows only when hurt. The local player gets no name, only an arrow after spawning; `followed` gets both.
pub fn draw(painter: &HudPainter, scene: &Scene, projection: Projection, followed: Option<PlayerId>) {
    let mut shown: Vec<_> = characters(scene).filter(|it| projection.shows(it.position, 1.0)).collect();
    // Sort by player, not by position, or two names would swap rows when their characters pass each other.
    shown.sort_by_key(|it| (scene.local_player().or(followed) != Some(it.owner), it.owner));
    let above =
        |it: &PlayerCharacter| painter.point(projection.to_pixels(it.position - Vec2::Y * HEIGHT_TILES));
    for character in shown.iter().filter(|it| health_of(it, scene).0 < 1.0) {
        painter.bar(
            Rect::from_center_size(above(character), vec2(16.0, 2.0) * DOT),
            &[health_of(character, scene)],
        );
    }
    let mut taken = Vec::new();
    for character in shown {
        let label = match scene.local_player() == Some(character.owner) {
            false if followed == Some(character.owner) => {
                vec![Span::new("▼ ", ACCENT), name_of(character.owner, scene)]
            }
            false => vec![name_of(character.owner, scene)],
            true if character.is_protected(scene.tick()) => vec![Span::new("▼", ACCENT)],
            true => continue,
        };
        let size = vec2(painter.width_of(&label), BODY);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(above(character) - vec2(0.0, DOT), size);
        if let Some(area) = clear_of(&taken, wanted) {
            taken.push(painter.spans(area.center_bottom(), Align2::CENTER_BOTTOM, &label));
        }
    }
}

/// `wanted`, raised above whatever of `taken` is in its way. `None` if that is too far.
fn clear_of(taken: &[Rect], wanted: Rect) -> Option<Rect> {
    let mut area = wanted;
    while let Some(other) = taken.iter().find(|it| it.intersects(area.expand2(vec2(NAME_GAP, -DOT / 2.0)))) {
        area = area.translate(vec2(0.0, other.top() - area.bottom()));
        if wanted.bottom() - area.bottom() > MOST_RISE {
            return None;
        }
    }
    Some(area)
}

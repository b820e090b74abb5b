//! Emotes over characters, team pings, and pointers to teammates who are out of view.

use super::names::name_of;
use super::painter::HudPainter;
use super::ranking::team_colour;
use super::style::{ACCENT, DANGER, HEALTHY, Span, TEXT};
use super::{HudFrame, edge_pointer};
use crate::common::players::{character_of, own_session, session_of};
use crate::ui::font::{BODY, DOT};
use cinderkeep_engine::{PlayerId, Scene, Vec2};
use cinderkeep_sim::Team;
use cinderkeep_sim::control::{Callout, CalloutKind, CalloutShown, TeammatePositions};
use egui::{Align2, Color32, Pos2, Rect, vec2};
use std::collections::BTreeMap;

const EMOTE_SECONDS: f32 = 2.5;
const PING_SECONDS: f32 = 5.0;
/// From a character's centre to above its name.
const EMOTE_TILES: f32 = 2.5;
/// The nearest ones. More would hide the game.
const MAX_TEAMMATE_POINTERS: usize = 4;

pub fn callout_label(kind: CalloutKind) -> (&'static str, Color32) {
    match kind {
        CalloutKind::Hello => ("Hello!", TEXT),
        CalloutKind::WellDone => ("Well done!", TEXT),
        CalloutKind::Laugh => ("Ha ha!", TEXT),
        CalloutKind::Sorry => ("Sorry!", TEXT),
        CalloutKind::Enemy => ("Enemy", DANGER),
        CalloutKind::GoHere => ("Go here", HEALTHY),
        CalloutKind::Defend => ("Defend", ACCENT),
        CalloutKind::Help => ("Help", ACCENT),
    }
}

#[derive(Default)]
pub struct Markers {
    /// Each player's latest, with the seconds that it has left.
    callouts: BTreeMap<PlayerId, (Callout, f32)>,
    pub teammate_tiles: TeammatePositions,
}

impl Markers {
    pub fn add(&mut self, CalloutShown { player, callout }: CalloutShown, scene: &Scene) {
        if session_of(player, scene).is_some() && callout.position.is_finite() {
            self.callouts
                .insert(player, (callout, if callout.kind.is_ping() { PING_SECONDS } else { EMOTE_SECONDS }));
        }
    }

    pub fn animate(&mut self, dt: f32) {
        self.callouts.values_mut().for_each(|(_, left)| *left -= dt);
        self.callouts.retain(|_, (_, left)| *left > 0.0);
    }

    pub fn pings(&self) -> impl Iterator<Item = Callout> {
        self.callouts.values().map(|(callout, _)| *callout).filter(|it| it.kind.is_ping())
    }

    /// The living ones. Those in the scene are exact, and the others are where the server last said.
    pub fn teammates(&self, scene: &Scene) -> Vec<(PlayerId, Vec2)> {
        let Some(own) = own_session(scene).filter(|it| it.team != Team::None) else { return Vec::new() };
        let is_teammate = |player| {
            session_of(player, scene)
                .is_some_and(|it| it.player != own.player && it.team == own.team && it.respawn_at.is_none())
        };
        let position = |&(player, [x, y]): &(PlayerId, [i16; 2])| {
            (
                player,
                character_of(player, scene).map_or(Vec2::new(x.into(), y.into()) + 0.5, |it| it.position),
            )
        };
        self.teammate_tiles.0.iter().filter(|(player, _)| is_teammate(*player)).map(position).collect()
    }

    pub fn draw(&self, painter: &HudPainter, frame: &HudFrame<'_>) {
        self.point_to_teammates(painter, frame);
        let point = |position| painter.point(frame.projection.to_pixels(position));
        for (&player, &(Callout { kind, position }, left)) in &self.callouts {
            let (painter, (text, colour)) = (painter.faded(left * 3.0), callout_label(kind));
            if !kind.is_ping() {
                let above =
                    character_of(player, frame.scene).map(|it| point(it.position - Vec2::Y * EMOTE_TILES));
                above
                    .into_iter()
                    .for_each(|at| draw_bubble(&painter, at, &[Span::new(text, colour)], colour));
            } else if frame.projection.shows(position, 0.0) {
                let spans = [name_of(player, frame.scene), Span::Words(format!(": {text}"), colour)];
                let arrow = painter.text(point(position), Align2::CENTER_BOTTOM, "▼", colour);
                draw_bubble(&painter, arrow.center_top(), &spans, colour);
            } else {
                edge_pointer::draw(&painter, point(position), Span::new(text, colour), colour);
            }
        }
    }

    fn point_to_teammates(&self, painter: &HudPainter, frame: &HudFrame<'_>) {
        let HudFrame { scene, projection, .. } = *frame;
        let (centre, mut teammates) = (projection.to_world(projection.window() / 2.0), self.teammates(scene));
        teammates.retain(|(_, position)| !projection.shows(*position, 1.0));
        teammates.sort_by_key(|(_, position)| position.distance(centre) as u32);
        let (colour, mut taken) =
            (team_colour(own_session(scene).map_or(Team::None, |it| it.team)), Vec::<Rect>::new());
        for (player, position) in teammates.into_iter().take(MAX_TEAMMATE_POINTERS) {
            let target = painter.point(projection.to_pixels(position));
            let (area, spans) = edge_pointer::lay_out(painter, target, name_of(player, scene), colour);
            if !taken.iter().any(|it| it.intersects(area)) {
                taken.push(painter.faded(0.8).spans(area.center(), Align2::CENTER_CENTER, &spans));
            }
        }
    }
}

fn draw_bubble(painter: &HudPainter, bottom: Pos2, spans: &[Span], colour: Color32) {
    let size = vec2(painter.width_of(spans), BODY) + vec2(8.0, 3.0) * DOT;
    painter.boxed(Align2::CENTER_BOTTOM.anchor_size(bottom, size), colour, spans);
}

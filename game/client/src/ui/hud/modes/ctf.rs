//! Capture the flag: where the flags are, and what has happened to them.

use super::{ModeUi, under_clock};
use crate::common::players::own_session;
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::ranking::{team_colour, team_name};
use crate::ui::hud::{ACCENT, DIM, Hud, HudFrame, HudPainter, Span, TEXT};
use crate::ui::hud::{clock::seconds_until, edge_pointer, names::name_of};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::Scene;
use cinderkeep_sim::{Flag, FlagEvent, FlagEventKind, FlagState, Team};
use egui::{Align2, Rect, vec2};

pub const UI: ModeUi = ModeUi {
    name: "CTF",
    summary: "Capture the flag: red and blue each carry the other's to their own",
    side_counts: &[],
    task: "Carry the other team's flag to your own",
    points: "captures",
    score_heading: "Score",
    teaches_grab: false,
    attach: |watch| _ = watch.on_event(note_event),
    draw,
};

fn flag_name(team: Team) -> Span {
    Span::Words(format!("{} flag", team_name(team)), team_colour(team))
}

fn note_event(hud: &mut Hud, &FlagEvent { kind, team, player, .. }: &FlagEvent, scene: &Scene) {
    let verb = match kind {
        FlagEventKind::Taken => " took ",
        FlagEventKind::Dropped => " dropped ",
        FlagEventKind::Returned => " returned ",
        FlagEventKind::Captured => " captured ",
    };
    let line = match player {
        Some(player) => vec![name_of(player, scene), Span::new(verb, TEXT), flag_name(team)],
        None => vec![flag_name(team), Span::new(verb.trim_end(), TEXT)],
    };
    let line = [vec![Span::Icon(Icon::Flag)], line].concat();
    hud.feed.push(line.clone(), player.is_some() && player == scene.local_player(), [player, None]);
    if kind == FlagEventKind::Captured {
        let scorers = own_session(scene).map(|own| own.team).filter(|side| *side != team);
        hud.notices.note_objective(line, scorers.map(|side| Span::new("CAPTURED!", team_colour(side))));
    }
}

fn draw(painter: &HudPainter, frame: &HudFrame<'_>) {
    let (scene, mut at, mut last_pointer) = (frame.scene, under_clock(painter), Rect::NOTHING);
    let is_mine = |flag: &Flag| flag.carrier().is_some() && flag.carrier() == scene.local_player();
    let (is_carrying, side) = (Flag::all(scene.world()).any(is_mine), own_session(scene).map(|own| own.team));
    for flag in Flag::all(scene.world()) {
        if let Some(status) = status(flag, scene) {
            at.y = painter.label(at, Align2::CENTER_TOP, &status).bottom() + DOT;
        }
        let is_safe_at_home = Some(flag.team) == side && flag.state == FlagState::AtStand;
        if frame.is_kill_cam
            || is_mine(flag)
            || is_safe_at_home && !is_carrying
            || frame.projection.shows(flag.position(), 0.0)
        {
            continue;
        }
        let (target, colour) =
            (painter.point(frame.projection.to_pixels(flag.position())), team_colour(flag.team));
        let (mut area, spans) = edge_pointer::lay_out(painter, target, flag_name(flag.team), colour);
        if area.intersects(last_pointer) {
            area = area.translate(vec2(0.0, last_pointer.top() + BODY + 7.0 * DOT - area.top()));
        }
        last_pointer = area;
        painter.boxed(area, colour, &spans);
    }
}

/// A line for a flag that is away from its stand.
fn status(flag: &Flag, scene: &Scene) -> Option<Vec<Span>> {
    let news = match flag.state {
        FlagState::AtStand => return None,
        FlagState::Carried { player, .. } if Some(player) == scene.local_player() => {
            let can_capture = Flag::all(scene.world()).any(|it| it.state == FlagState::AtStand);
            Span::new(
                if can_capture { "take it to your flag" } else { "hold it until yours is back" },
                ACCENT,
            )
        }
        FlagState::Carried { player, .. } => name_of(player, scene),
        FlagState::Dropped { returns_at, .. } => {
            Span::Words(format!("dropped, back in {}", seconds_until(returns_at, scene).ceil()), DIM)
        }
    };
    Some(vec![Span::Icon(Icon::Flag), flag_name(flag.team), Span::new(": ", TEXT), news])
}

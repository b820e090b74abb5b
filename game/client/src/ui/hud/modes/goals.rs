//! Goals: who scored, the grab key, and pointers to goals that are off screen.

use super::ModeUi;
use crate::common::players::{own_character, own_session};
use crate::ui::hud::edge_pointer::{self, inside};
use crate::ui::hud::ranking::{team_colour, team_name};
use crate::ui::hud::{ACCENT, Hud, HudFrame, HudPainter, Span, TEXT, margins::MARGIN, names::name_of};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{Scene, Vec2};
use cinderkeep_sim::{Prop, Reach, Scored};
use egui::{Align2, vec2};

pub const UI: ModeUi = ModeUi {
    name: "Goals",
    summary: "Up to four sides throw crates and orbs into each other's goals",
    side_counts: &[3, 2],
    task: "Throw crates and orbs into a rival's goal",
    points: "goals",
    score_heading: "Goals",
    teaches_grab: true,
    attach: |watch| _ = watch.on_event(note_goal),
    draw,
};

/// From the character's centre up to a hint, which clears a prop held overhead.
const HINT_TILES: f32 = 2.1;
/// A faster prop is gone before a hint could be read, as is one that was just thrown.
const HINTED_TILES_PER_S: f32 = 18.0;

fn note_goal(hud: &mut Hud, &Scored { scorer, team, against, .. }: &Scored, scene: &Scene) {
    let side = own_session(scene).map(|own| own.team);
    let goal = Span::new(&format!("{} goal", team_name(against)), team_colour(against));
    let concerns_player = side == Some(team) || side == Some(against);
    hud.feed.push(
        vec![name_of(scorer, scene), Span::Icon(Icon::Orb), goal],
        concerns_player,
        [Some(scorer), None],
    );
    let line = vec![
        Span::Icon(Icon::Orb),
        if scene.local_player() == Some(scorer) {
            Span::new("You", team_colour(team))
        } else {
            name_of(scorer, scene)
        },
        Span::new(" scored against ", TEXT),
        Span::new(if side == Some(against) { "you" } else { team_name(against) }, team_colour(against)),
    ];
    hud.notices.note_objective(line, (side == Some(team)).then(|| Span::new("GOAL!", team_colour(team))));
}

fn draw(painter: &HudPainter, frame: &HudFrame<'_>) {
    let (game, world) = (frame.game, frame.scene.world());
    let Some(character) = own_character(frame.scene) else { return };
    let hint = |x: f32, words: &str| {
        if let Some(key) = frame.hints.grab_key.as_deref() {
            let at =
                painter.point(frame.projection.to_pixels(Vec2::new(x, character.position.y - HINT_TILES)));
            let key = if key.is_empty() { "(no key)" } else { key };
            let spans = [Span::new(key, ACCENT), Span::new(words, TEXT)];
            let space = painter.screen().shrink2(vec2(painter.width_of(&spans) / 2.0 + MARGIN, 0.0));
            painter.label(inside(space, at), Align2::CENTER_BOTTOM, &spans);
        }
    };
    if Prop::held_by(world, character.owner).is_some() {
        hint(character.position.x, " Throw it into a rival's goal");
        point_to_goals(painter, frame);
    } else if let Some(prop) =
        Reach::nearest(game.map(), world, character).and_then(|reach| world.get(reach.prop))
        && prop.motion.velocity.length() < HINTED_TILES_PER_S
    {
        hint(prop.motion.position.x, " Grab");
    }
}

fn point_to_goals(painter: &HudPainter, frame: &HudFrame<'_>) {
    let HudFrame { game, scene, projection, .. } = *frame;
    let own_side = own_session(scene).map(|session| session.team);
    for goal in game.map().goals() {
        let centre = goal.min.midpoint(goal.max);
        if Some(goal.team) == own_side || !goal.is_open(scene.world()) || projection.shows(centre, 0.0) {
            continue;
        }
        edge_pointer::draw(
            painter,
            painter.point(projection.to_pixels(centre)),
            Span::new(team_name(goal.team), team_colour(goal.team)),
            team_colour(goal.team),
        );
    }
}

//! Survival: the round, who is left, the lava, and what the dead can do.

use super::{ModeUi, under_clock};
use crate::common::players::{has_won, own_session, sessions};
use crate::ui::hud::ranking::{team_colour, team_name};
use crate::ui::hud::{ACCENT, DANGER, DIM, Hud, HudFrame, HudPainter, Span, TEXT};
use crate::ui::hud::{clock::seconds_until, names::name_of};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::{Outcome, PlayerSession, Survival, SurvivalPhase, Team};
use egui::Align2;

/// How long before the lava rises it is counted down.
const LAVA_WARNING_SECONDS: f32 = 10.0;

pub const UI: ModeUi = ModeUi {
    name: "Survival",
    summary: "Rounds with one life each. Rising lava ends a stand-off",
    side_counts: &[2],
    task: "You have one life in each round, so be the last alive",
    points: "rounds",
    score_heading: "Score",
    teaches_grab: false,
    attach,
    draw,
};

fn attach(watch: &mut Watch<Hud>) {
    watch.on_change(Survival::PHASE, |hud, change| match change.new {
        SurvivalPhase::Spawning { .. } => hud.notices.note_fight(),
        SurvivalPhase::RoundOver { outcome, .. } => {
            let banner = has_won(outcome, change.scene).then(|| Span::new("ROUND WON!", ACCENT));
            hud.notices.note_objective(verdict(outcome, change.scene), banner);
        }
        SurvivalPhase::Waiting | SurvivalPhase::Fighting { .. } => {}
    });
}

fn verdict(outcome: Outcome, scene: &Scene) -> Vec<Span> {
    let winner = match outcome {
        Outcome::Draw => return vec![Span::Icon(Icon::Skull), Span::new("Nobody survived", TEXT)],
        Outcome::Player(player) => name_of(player, scene),
        Outcome::Team(team) => Span::Words(format!("{} team", team_name(team)), team_colour(team)),
    };
    vec![Span::Icon(Icon::Crown), winner, Span::new(" wins the round", TEXT)]
}

fn draw(painter: &HudPainter, frame: &HudFrame<'_>) {
    let scene = frame.scene;
    let Some(survival) = Survival::of(scene.world()).filter(|it| it.phase != SurvivalPhase::Waiting) else {
        return;
    };
    let mut status = vec![Span::Words(format!("Round {} · ", survival.rounds), TEXT)];
    status.extend(survivors(frame));
    if let SurvivalPhase::Fighting { lava_at } = survival.phase {
        let warning = match seconds_until(lava_at, scene).ceil() {
            0.0 => Some("rising".to_owned()),
            seconds => (seconds <= LAVA_WARNING_SECONDS).then(|| format!("in {seconds}")),
        };
        status.extend(
            warning
                .into_iter()
                .flat_map(|it| [Span::Icon(Icon::Lava), Span::Words(format!("Lava {it}"), DANGER)]),
        );
    }
    let above = painter.label(under_clock(painter), Align2::CENTER_TOP, &status);
    if own_session(scene).is_some_and(|own| own.watching.is_some()) && !frame.is_kill_cam {
        let line = [
            Span::new("You play in the next round", ACCENT),
            Span::new(" · Fire or jump to watch another", DIM),
        ];
        painter.label_below(above, &line);
    }
}

/// Such as "3 left", or "2 v 1" in the sides' colours.
fn survivors(frame: &HudFrame<'_>) -> Vec<Span> {
    let is_alive = |it: &PlayerSession| it.respawn_at.is_none() && !it.is_away;
    let count = |team| sessions(frame.scene).filter(|it| it.team == team && is_alive(it)).count();
    if !frame.game.is_team_game() {
        return vec![Span::Words(format!("{} left", count(Team::None)), TEXT)];
    }
    let counts = frame
        .game
        .sides()
        .flat_map(|side| [Span::new(" v ", DIM), Span::Words(count(side).to_string(), team_colour(side))]);
    counts.skip(1).collect()
}

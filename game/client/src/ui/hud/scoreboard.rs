//! The scoreboard, which is also the result screen once a match is decided.

use super::art::PANEL_MARGIN;
use super::clock::seconds_until;
use super::painter::HudPainter;
use super::ranking::{ordinal, ranking, sides, team_colour, team_name};
use super::score_table::ScoreTables;
use super::style::{ACCENT, DIM, Span, TEXT};
use super::{Hud, HudFrame, ModeUi, chat_log, clock};
use crate::common::players::own_session;
use crate::ui::font::{BODY, DOT, HEADING};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{MatchInfo, Netcode, Scene};
use cinderkeep_sim::{Cinderkeep, MatchState, Outcome, Phase, Team};
use egui::{Align2, Rect, Vec2, vec2};
use std::collections::BTreeMap;

const GAP: f32 = 4.0 * DOT;
const RESULT_HEADER: f32 = HEADING + BODY + 2.0 * GAP;
/// A map's name comes from the server, and can be any length.
const MAP_NAME_CHARACTERS: usize = 16;

/// Whether a result with every player fits in `area`, above the chat.
pub fn result_fits(area: Rect, frame: &HudFrame<'_>, match_state: &MatchState) -> bool {
    let space = area.with_max_y(chat_log::top_under_result(area)).size() - around_tables(RESULT_HEADER, 1);
    ScoreTables::within(space, frame.scene, frame.game, match_state, None).has_everyone()
}

fn around_tables(header: f32, footer_lines: usize) -> Vec2 {
    Vec2::splat(2.0 * PANEL_MARGIN) + vec2(0.0, header + GAP + BODY * footer_lines as f32)
}

/// Returns the area that it covers.
pub fn draw(painter: &HudPainter, hud: &Hud, frame: &HudFrame<'_>, match_state: &MatchState) -> Rect {
    let HudFrame { scene, game, .. } = *frame;
    let header = if match_state.outcome.is_some() { RESULT_HEADER } else { BODY + GAP };
    let footer = match (frame.info, match_state.outcome) {
        (None, _) => Vec::new(),
        (_, Some(_)) if !frame.show_scores => vec![next_map(hud, scene, game, match_state)],
        (Some(info), _) => netcode_lines(info, game),
    };
    let around = around_tables(header, footer.len());
    let screen = painter.screen();
    // The result stays above the chat, dropping rows if it must, unless the player holds the scores key.
    let is_result = match_state.phase == Phase::Result;
    let floor = if is_result { chat_log::top_under_result(screen) } else { screen.bottom() };
    let space =
        if hud.chat.is_shown(painter) && !frame.show_scores { screen.with_max_y(floor) } else { screen };
    let tables = ScoreTables::within(space.size() - around, scene, game, match_state, hud.subject(scene));
    let panel = painter.centred_panel(tables.size() + around, floor);
    let inside = panel.shrink(PANEL_MARGIN);
    if let Some(outcome) = match_state.outcome {
        let [verdict, remark] = verdict(outcome, hud, scene, &sides(scene, game, match_state), match_state);
        let above = painter.sized(HEADING).plain(inside.center_top(), Align2::CENTER_TOP, &verdict);
        painter.plain(above.center_bottom(), Align2::CENTER_TOP, &remark);
    } else {
        let mode = ModeUi::title(game.rules().mode, game.rules().instagib);
        let title = [Span::new(&mode, ACCENT), Span::new(" on ", DIM), map_name(game.map().name())];
        painter.plain(inside.left_top() + vec2(GAP, 0.0), Align2::LEFT_TOP, &title);
        let right = inside.right_top() - vec2(GAP, 0.0);
        painter.plain(right, Align2::RIGHT_TOP, &[progress(scene, game, match_state)]);
    }
    let pings_ms = if frame.show_pings { &hud.pings_ms } else { &BTreeMap::new() };
    tables.draw(painter, inside.left_top() + vec2(0.0, header), pings_ms);
    for (row, line) in footer.iter().rev().enumerate() {
        painter.plain(inside.center_bottom() - vec2(0.0, BODY * row as f32), Align2::CENTER_BOTTOM, line);
    }
    panel
}

/// Who won, and what that means for the player.
fn verdict(
    outcome: Outcome,
    hud: &Hud,
    scene: &Scene,
    sides: &[Team],
    match_state: &MatchState,
) -> [Vec<Span>; 2] {
    let (own, crown) = (own_session(scene), Span::Icon(Icon::Crown));
    let (headline, remark) = match outcome {
        Outcome::Draw => (vec![Span::new("Draw", TEXT)], "The best scores are level".into()),
        Outcome::Player(winner) if Some(winner) == scene.local_player() => {
            (vec![crown, Span::new("You win!", ACCENT)], "The keep is yours".into())
        }
        Outcome::Player(_) => {
            let ranking = ranking(scene, None);
            let place = ranking.iter().find(|row| Some(row.session.player) == scene.local_player());
            let remark = place.map(|row| format!("You came {} of {}", ordinal(row.place), ranking.len()));
            let headline = [crown].into_iter().chain(hud.winner.clone()).chain([Span::new(" wins", TEXT)]);
            (headline.collect(), remark.unwrap_or_default())
        }
        Outcome::Team(team) => {
            let headline = Span::new(&format!("{} team wins", team_name(team)), team_colour(team));
            let remark = match own.map(|own| own.team) {
                _ if scene.local_player().is_none() => String::new(),
                None | Some(Team::None) => "You play in the next match".into(),
                Some(own) if own == team => "Your team won".into(),
                Some(own) if sides.len() > 2 => {
                    let ahead = sides
                        .iter()
                        .filter(|&&side| match_state.score(side) > match_state.score(own))
                        .count();
                    format!("Your team came {} of {}", ordinal(1 + ahead), sides.len())
                }
                _ => "Your team lost".into(),
            };
            (vec![crown, headline], remark)
        }
    };
    [headline, vec![Span::Words(remark, DIM)]]
}

fn map_name(name: &str) -> Span {
    Span::Words(name.chars().take(MAP_NAME_CHARACTERS).collect(), TEXT)
}

fn next_map(hud: &Hud, scene: &Scene, game: &Cinderkeep, match_state: &MatchState) -> Vec<Span> {
    let seconds = match_state.ends_at.map_or(0.0, |end| seconds_until(end, scene)).ceil();
    let upcoming = hud
        .room
        .info
        .as_ref()
        .filter(|it| !it.upcoming.is_empty())
        .map(|it| it.options.clone().with(&it.upcoming).map);
    let asked_for = upcoming.as_deref().filter(|it| *it != game.map().name());
    let by_poll = hud.room.result.as_ref().and_then(|it| it.leading_map());
    let map = map_name(asked_for.or(by_poll).or(game.next_map()).unwrap_or(game.map().name()));
    vec![
        Span::new("Next map: ", DIM),
        map,
        Span::new(" in ", DIM),
        Span::new(&format!("{seconds} s"), ACCENT),
    ]
}

fn progress(scene: &Scene, game: &Cinderkeep, match_state: &MatchState) -> Span {
    if match_state.phase == Phase::WarmUp {
        return Span::new("Warm-up", DIM);
    }
    let goal = game.rules().score_limit.map(|limit| format!("First to {limit}"));
    let time = match_state.ends_at.map(|end| clock::minutes(seconds_until(end, scene)));
    Span::Words(goal.into_iter().chain(time).collect::<Vec<_>>().join(" · "), DIM)
}

/// How the server judges shots.
fn netcode_lines(info: MatchInfo, game: &Cinderkeep) -> Vec<Vec<Span>> {
    let compensation = match info.netcode {
        _ if info.lag_compensation() => {
            format!("Lag compensation on, up to {} ms", info.max_rewind.as_millis())
        }
        Netcode::Snapshots => "Lag compensation off".into(),
        netcode => format!("Netcode: {netcode}"),
    };
    let reports = vec![Span::new("Reported hits on: shooters say what they hit", ACCENT)];
    game.has_reported_hits()
        .then_some(reports)
        .into_iter()
        .chain([vec![Span::Words(compensation, DIM)]])
        .collect()
}

//! The large text above the centre: countdowns, time warnings, objectives, and the player's own kills and death.

use super::art::icon_of;
use super::clock::seconds_until;
use super::margins::MARGIN;
use super::names::name_of;
use super::painter::HudPainter;
use super::ranking::{team_colour, team_name};
use super::style::{ACCENT, DANGER, DIM, HEALTHY, Span, TEXT};
use super::{HudFrame, ModeUi};
use crate::common::players::{own_character, own_session};
use crate::common::text::capitalised;
use crate::ui::font::{DOT, HEADING, TITLE};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::tuning::life::EARLY_RESPAWN_S;
use cinderkeep_sim::{Cause, Kill, MatchRules, MatchState, Phase, Team};
use egui::{Align2, Pos2, vec2};

const FIGHT_SECONDS: f32 = 1.2;
const KILL_SECONDS: f32 = 1.8;
const RESPAWN_OFFER: &str = "Fire or jump to respawn now";
const OBJECTIVE_SECONDS: f32 = 2.5;
const BANNER_SECONDS: f32 = 1.2;
const FURY_SECONDS: f32 = 3.0;
const TEAM_SECONDS: f32 = 4.0;
/// How many of a phase's last seconds are counted down on screen.
const COUNTED_SECONDS: f32 = 5.0;
/// The time warnings, each with the seconds before the match's end at which it shows.
const TIME_WARNINGS: [(f32, &str); 2] = [(60.0, "One minute left"), (10.0, "Ten seconds left")];
const WARNING_SECONDS: f32 = 2.0;

/// A line that fades when its time is up.
#[derive(Default)]
struct TimedLine {
    spans: Vec<Span>,
    seconds_left: f32,
}

#[derive(Default)]
pub struct Notices {
    fight_seconds_left: f32,
    team: TimedLine,
    objective: TimedLine,
    /// The large word over that line.
    banner: Option<Span>,
    kill: TimedLine,
    fury: TimedLine,
    /// How the player died, until the next life.
    death: Option<Vec<Span>>,
    /// The weapon and the health of the player's killer.
    killer_state: Vec<Span>,
}

impl Notices {
    pub fn note_fight(&mut self) {
        (self.fight_seconds_left, self.kill) = (FIGHT_SECONDS, TimedLine::default());
        self.objective = TimedLine::default();
    }

    pub fn note_team(&mut self, lead_in: &str, team: Team) {
        if team != Team::None {
            let name = Span::new(&format!("{} team", team_name(team)), team_colour(team));
            self.team = TimedLine { spans: vec![Span::new(lead_in, TEXT), name], seconds_left: TEAM_SECONDS };
        }
    }

    /// A goal, a capture or the like.
    pub fn note_objective(&mut self, spans: Vec<Span>, banner: Option<Span>) {
        (self.objective, self.banner) = (TimedLine { spans, seconds_left: OBJECTIVE_SECONDS }, banner);
    }

    pub fn note_fury(&mut self, taker: Option<PlayerId>, scene: &Scene) {
        let mut spans = vec![Span::Icon(Icon::Fury)];
        match taker {
            None => spans.push(Span::new("Fury has appeared", ACCENT)),
            Some(_) if taker == scene.local_player() => {
                spans.push(Span::new("You deal double damage", ACCENT))
            }
            Some(taker) => spans.extend([name_of(taker, scene), Span::new(" has fury", DANGER)]),
        }
        self.fury = TimedLine { spans, seconds_left: FURY_SECONDS };
    }

    pub fn note_kill(&mut self, victim: Span) {
        let spans = vec![Span::Icon(Icon::Skull), Span::new("You killed ", TEXT), victim];
        self.kill = TimedLine { spans, seconds_left: KILL_SECONDS };
    }

    pub fn note_death(&mut self, kill: &Kill, scene: &Scene) {
        let icon = Span::Icon(icon_of(kill.cause));
        self.death = Some(match (kill.killer, kill.cause) {
            (Some(killer), _) => vec![icon, Span::new("Killed by ", TEXT), name_of(killer, scene)],
            (None, Cause::Lava) => vec![icon, Span::new("Burned in lava", TEXT)],
            (None, Cause::Fall) => vec![icon, Span::new("Fell into the void", TEXT)],
            (None, Cause::GaveUp) => vec![icon, Span::new("You gave up", TEXT)],
            (None, Cause::Spikes) => vec![icon, Span::new("Impaled on spikes", TEXT)],
            (None, own @ (Cause::Weapon(_) | Cause::Sword | Cause::Keg | Cause::ThrownProp)) => {
                vec![icon, Span::new(&format!("Your own {}", own.name()), TEXT)]
            }
        });
        let weapon = if let Cause::Weapon(_) | Cause::Sword | Cause::Keg | Cause::ThrownProp = kill.cause {
            format!("{} · ", capitalised(kill.cause.name()))
        } else {
            String::new()
        };
        self.killer_state = match (kill.killer, kill.killer_health) {
            (None, _) => Vec::new(),
            (Some(_), 0) => vec![Span::Words(weapon + "They died too", TEXT)],
            (Some(_), health) => {
                vec![Span::Words(weapon, TEXT), Span::Words(format!("{health} health left"), HEALTHY)]
            }
        };
    }

    pub fn note_spawn(&mut self) {
        self.death = None;
    }

    pub fn animate(&mut self, dt: f32) {
        let lines = [&mut self.team, &mut self.objective, &mut self.kill, &mut self.fury]
            .map(|line| &mut line.seconds_left);
        for left in lines.into_iter().chain([&mut self.fight_seconds_left]) {
            *left = (*left - dt).max(0.0);
        }
    }

    /// Stacks the notices, so that none covers another.
    pub fn draw(
        &self,
        painter: &HudPainter,
        frame: &HudFrame<'_>,
        match_state: &MatchState,
        goal_seconds_left: f32,
    ) {
        let (scene, mut at) = (frame.scene, painter.screen().lerp_inside(vec2(0.5, 0.25)));
        self.draw_headline(painter, at, scene, match_state);
        if frame.hints.is_new_to_mode && goal_seconds_left > 0.0 {
            let (painter, width) = (painter.faded(goal_seconds_left), painter.screen().width() - HEADING);
            at.y =
                painter.paragraph(at, Align2::CENTER_TOP, width, &goal_of(frame.game.rules())).bottom() + DOT;
        }
        for notice in [&self.objective, &self.team, &self.fury, &self.kill]
            .into_iter()
            .filter(|notice| notice.seconds_left > 0.0)
        {
            let painter = painter.faded(notice.seconds_left * 3.0);
            at.y = painter.label(at, Align2::CENTER_TOP, &notice.spans).bottom() + DOT;
        }
        let respawn_at = own_session(scene).and_then(|session| session.respawn_at);
        if let (Some(death), Some(respawn_at), None) = (&self.death, respawn_at, own_character(scene)) {
            let (lines, seconds) = ([&death[..], &self.killer_state], seconds_until(respawn_at, scene));
            let respawn_seconds = frame.game.allows_spawns(scene.world()).then_some(seconds);
            if frame.is_kill_cam {
                draw_kill_cam_caption(painter, lines, respawn_seconds);
            } else if respawn_seconds.is_some() || seconds > 0.0 {
                draw_death(painter, at, lines, respawn_seconds);
            }
        }
    }

    fn draw_headline(&self, painter: &HudPainter, at: Pos2, scene: &Scene, match_state: &MatchState) {
        let write = |size, opacity: f32, text: &str, colour| {
            painter.sized(size).faded(opacity).text(at, Align2::CENTER_BOTTOM, text, colour);
        };
        let left = match_state.ends_at.map_or(f32::INFINITY, |end| seconds_until(end, scene));
        let is_playing = match_state.phase == Phase::Playing;
        let warning = TIME_WARNINGS.iter().find(|(due, _)| (due - WARNING_SECONDS..*due).contains(&left));
        let banner_left = self.objective.seconds_left - (OBJECTIVE_SECONDS - BANNER_SECONDS);
        if self.fight_seconds_left > 0.0 {
            write(TITLE, self.fight_seconds_left * 4.0, "FIGHT!", ACCENT);
        } else if left > 0.0 && left <= COUNTED_SECONDS && match_state.phase != Phase::Result {
            let share_left = 1.0 + left - left.ceil();
            write(TITLE, share_left * 4.0, &left.ceil().to_string(), if is_playing { DANGER } else { TEXT });
        } else if let Some(banner) = self.banner.clone().filter(|_| banner_left > 0.0) {
            painter.sized(TITLE).faded(banner_left * 4.0).spans(at, Align2::CENTER_BOTTOM, &[banner]);
        } else if let Some((due, text)) = warning.filter(|_| is_playing) {
            write(HEADING, (left - due + WARNING_SECONDS) * 3.0, text, ACCENT);
        }
    }
}

/// What wins a match.
fn goal_of(rules: MatchRules) -> [Span; 2] {
    let ModeUi { name, task, points, .. } = ModeUi::of(rules.mode);
    let win = rules
        .score_limit
        .map_or(format!("The most {points} win"), |limit| format!("First to {limit} {points} wins"));
    [
        Span::Words(format!("{name}: "), ACCENT),
        Span::Words(format!("{task}. {win}.{}", if rules.instagib { " Any hit kills." } else { "" }), TEXT),
    ]
}

fn draw_death(painter: &HudPainter, at: Pos2, [cause, killer]: [&[Span]; 2], respawn_seconds: Option<f32>) {
    // The widest name does not fit a narrow viewport in large letters.
    let large = painter.sized(HEADING);
    let headline = if large.width_of(cause) < painter.screen().width() - HEADING { &large } else { painter };
    let mut above = headline.label(at, Align2::CENTER_TOP, cause);
    if !killer.is_empty() {
        above = painter.label_below(above, killer);
    }
    let Some(seconds) = respawn_seconds else { return };
    let countdown = [Span::new("Respawn in ", TEXT), Span::new(&format!("{seconds:.1}"), ACCENT)];
    let above = painter.label_below(above, &countdown);
    if seconds <= EARLY_RESPAWN_S {
        painter.label_below(above, &[Span::new(RESPAWN_OFFER, DIM)]);
    }
}

/// Small and at the bottom edge, since the killer can be anywhere above it.
fn draw_kill_cam_caption(painter: &HudPainter, [cause, killer]: [&[Span]; 2], respawn_seconds: Option<f32>) {
    let area = painter.screen().shrink(MARGIN);
    let offer = if respawn_seconds.is_some_and(|it| it <= EARLY_RESPAWN_S) {
        RESPAWN_OFFER
    } else {
        "Fire or jump to skip"
    };
    let offer = [Span::new("Kill cam · ", ACCENT), Span::new(offer, DIM)];
    let below = painter.label(area.center_bottom(), Align2::CENTER_BOTTOM, &offer);
    let caption = [cause, &[Span::new(" · ", DIM)], killer].concat();
    painter.paragraph(below.center_top() - vec2(0.0, DOT), Align2::CENTER_BOTTOM, area.width(), &caption);
}

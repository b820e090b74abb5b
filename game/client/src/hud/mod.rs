//! Text and gauges over the world, painted in egui's points.

pub mod art;
mod board;
mod callbacks;
mod chat_log;
mod clock;
mod crosshair;
mod feed;
mod gauges;
mod guidance;
mod ink;
mod link;
mod nameplates;
mod names;
mod notices;
mod pen;
mod standings;
mod table;
#[cfg(test)]
mod tests;
mod waiting;
mod watching;

pub use callbacks::watch;
pub use chat_log::{chat_field, chat_field_id};
pub use clock::minutes;
pub use ink::{DANGER, DIM, EMBER, HEALTHY, INK, IRON, PANEL, SHADE, Span, TEXT};
pub use nameplates::draw as draw_nameplates;
pub use pen::Pen;
pub use watching::{Offer, beside_plate};

use crate::paint::Projection;
use crate::roster::{character_of, own_character, own_session, session_of};
use chat_log::ChatLog;
use cinderkeep_engine::{Client, MatchInfo, PlayerId, Scene, Tick, Vec2};
use cinderkeep_sim::{Cinderkeep, Phase, Registries, Round, WeaponKind};
use crosshair::Crosshair;
use egui_macroquad::egui::{Rect, vec2};
use feed::Feed;
use gauges::Gauges;
use link::LinkWarning;
use notices::Notices;
use std::{collections::BTreeMap, fmt::Display, mem::take};
use waiting::Waiting;

/// From the pane's edges, in points.
const MARGIN: f32 = 12.0;
/// With less than this on either side of it, the corners at the top make way for the clock.
const CORNER_WIDTH: f32 = 464.0;
const CONTROLS_SECONDS: f32 = 60.0;

/// What one frame's HUD is about.
pub struct Situation<'a> {
    pub game: &'a Cinderkeep,
    /// `None` in a replay.
    pub info: Option<MatchInfo>,
    pub scene: &'a Scene,
    pub projection: Projection,
    /// In the pane's physical pixels. `None` while the mouse is elsewhere.
    pub cursor: Option<Vec2>,
    pub show_notices: bool,
    pub show_scores: bool,
    pub show_pings: bool,
    /// The bound keys and what they do, such as ("A D", "run"). Empty unless they are to be shown.
    pub controls: &'a [(String, &'static str)],
    /// Of a watcher's `controls`.
    pub hint_opacity: f32,
    /// For a spectator.
    pub offer: Option<&'a Offer>,
    /// The key that grabs props, if the player is to be told it. Empty if none is bound.
    pub grab_key: Option<&'a str>,
    /// The keys that draw the weapons, in the order of [`WeaponKind::ALL`].
    pub weapon_keys: [String; WeaponKind::ALL.len()],
}

#[derive(Default)]
pub struct Hud {
    seconds: f32,
    /// Whom a watcher's camera follows.
    pub followed: Option<PlayerId>,
    registries: Registries,
    feed: Feed,
    chat: ChatLog,
    gauges: Gauges,
    crosshair: Crosshair,
    notices: Notices,
    link: LinkWarning,
    waiting: Waiting,
    pings_ms: BTreeMap<PlayerId, u16>,
    /// Kept, since a winner may leave while the result is shown.
    winner: Option<Span>,
}

impl Hud {
    /// Forgets the last map. What was said over its result may not have been read yet.
    pub fn begin_map(&mut self) {
        *self = Self { chat: take(&mut self.chat), pings_ms: take(&mut self.pings_ms), ..Self::default() };
    }

    /// Call once for every scene, after the [`watch`]. Only a watcher has someone `followed`.
    pub fn animate(&mut self, scene: &Scene, followed: Option<PlayerId>, dt: f32) {
        if std::mem::replace(&mut self.followed, followed) != followed {
            self.gauges = Gauges::default();
        }
        self.seconds += dt;
        self.note_comings_and_goings();
        self.note_winner(scene);
        self.feed.animate(dt);
        self.chat.animate(dt);
        self.gauges.animate(self.subject(scene).and_then(|player| character_of(player, scene)), scene, dt);
        self.crosshair.animate(dt);
        self.notices.animate(dt);
    }

    pub fn observe_link(&mut self, client: &Client<Cinderkeep>, dt: f32) {
        self.link.observe(client.stats(), dt);
        self.waiting.observe(client.waiting_for(), dt);
    }

    pub fn note_failure(&mut self, what: &str, error: impl Display) {
        self.chat.add(vec![Span::new(&format!("{what}: {error}"), DANGER)]);
    }

    pub fn draw(&self, pen: &Pen, situation: &Situation<'_>) {
        let Situation { scene, game, .. } = *situation;
        let is_watching = scene.local_player().is_none();
        let round = Round::of(scene.world()).copied().unwrap_or_default();
        let is_over = round.phase == Phase::Result;
        let character = own_character(scene).filter(|_| !is_over);
        let shows_board = situation.show_scores || is_over && situation.show_notices;
        let corners = top_corners(pen.screen(), clock::width(scene, game.terms().mode, &round));
        // A match that waits stalls, through no fault of this link.
        if self.link.is_silent() || !self.waiting.draw(pen, corners.left_top(), scene) {
            self.link.draw(pen, corners.left_top());
        }
        if shows_board && is_over {
            pen.fill(pen.screen(), SHADE.gamma_multiply(0.6));
        }
        if shows_board {
            let board = board::draw(pen, self, situation, &round);
            self.chat.draw(pen, Some(board));
        } else {
            let sparing = pen.sparing(nameplates::places(pen, scene, situation.projection));
            clock::draw(&sparing, scene, game.terms(), &round, self.followed);
            self.feed.draw(&sparing, corners, self.followed);
            self.chat.draw(pen, None);
            if let Some(character) = character {
                self.gauges.draw(&sparing, character, scene, &situation.weapon_keys, self.seconds);
                guidance::draw(pen, situation, game, character);
            }
            if situation.show_notices {
                self.notices.draw(pen, scene, &round);
                let opacity =
                    if is_watching { situation.hint_opacity } else { CONTROLS_SECONDS - self.seconds };
                gauges::draw_controls(&sparing.faded(opacity), situation.controls, is_watching);
            }
            if is_watching {
                watching::draw_plate(&sparing, scene, self.followed, &self.gauges);
            }
            if let Some(offer) = situation.offer {
                watching::draw_offer(&sparing, offer);
            }
        }
        if let Some(cursor) = situation.cursor {
            // Its heat warning would cover the scores.
            self.crosshair.draw(pen, pen.point(cursor), character.filter(|_| !shows_board), scene);
        }
    }

    /// The player whose standing and health are shown.
    fn subject(&self, scene: &Scene) -> Option<PlayerId> {
        scene.local_player().or(self.followed)
    }
}

/// What the link warning and the feed may use of `screen`.
fn top_corners(screen: Rect, clock_width: f32) -> Rect {
    let area = screen.shrink(MARGIN).with_max_y(screen.lerp_inside(vec2(0.0, 0.25)).y);
    if screen.width() < clock_width + 2.0 * CORNER_WIDTH {
        area.with_min_y(area.top() + clock::HEIGHT)
    } else {
        area
    }
}

fn name_of(player: PlayerId, scene: &Scene) -> Span {
    session_of(player, scene).map_or_else(|| Span::new("Someone", DIM), Span::player)
}

fn seconds_until(tick: Tick, scene: &Scene) -> f32 {
    tick.since(scene.tick()) as f32 * scene.rate().dt()
}

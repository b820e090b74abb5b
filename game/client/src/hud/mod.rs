//! Text and gauges over the world, painted in egui's points.

mod callbacks;
mod feed;
mod gauges;
mod nameplates;
mod pen;
mod scoreboard;

pub use callbacks::watch;
pub use nameplates::draw as draw_nameplates;
pub use pen::{DANGER, DIM, EMBER, PANEL, Pen, Span, TEXT};

use crate::paint::Projection;
use cinderkeep_engine::{Client, PlayerId, RpcError, Scene, Vec2};
use cinderkeep_sim::tuning::life::EARLY_RESPAWN_S;
use cinderkeep_sim::{Announcement, ChatLine, Cinderkeep, Kill, PlayerCharacter, PlayerSession, Registries};
use egui_macroquad::egui::{Align2, vec2};
use feed::Feed;

pub const CONTROLS: [&str; 6] =
    ["A/D run", "Space jump, twice", "S drop", "Mouse aim and fire", "Tab scores", "Enter chat"];
const HINT_SECONDS: f32 = 10.0;
const HINT_WIDTH: f32 = 720.0;
/// Those who arrive this soon were there before us.
const SETTLING_SECONDS: f32 = 1.0;

/// What one frame's HUD is about.
pub struct Situation<'a> {
    pub client: &'a Client<Cinderkeep>,
    pub scene: &'a Scene,
    pub projection: Projection,
    /// In the pane's physical pixels. `None` while the mouse is elsewhere.
    pub cursor: Option<Vec2>,
    pub show_notices: bool,
    pub show_scores: bool,
    /// The bound keys and what they do, such as ("A D", "run"). Empty unless they are to be shown.
    pub controls: &'a [(String, &'static str)],
}

#[derive(Default)]
pub struct Hud {
    seconds: f32,
    feed: Feed,
    registries: Registries,
    /// These two jump to 1 and fall back to 0.
    hit: f32,
    kill: f32,
    last_victim: Option<Span>,
    last_killer: Option<Span>,
}

impl Hud {
    pub fn animate(&mut self, dt: f32) {
        self.seconds += dt;
        self.feed.animate(dt);
        for announcement in self.registries.all.announcements().collect::<Vec<_>>() {
            self.announce(announcement);
        }
        if self.registries.local.announcements().any(|it| matches!(it, Announcement::CharacterArrived { .. }))
        {
            self.last_killer = None;
        }
        for (pulse, seconds) in [(&mut self.hit, 0.2), (&mut self.kill, 1.6)] {
            *pulse = (*pulse - dt / seconds).max(0.0);
        }
    }

    pub fn note_hit(&mut self) {
        self.hit = 1.0;
    }

    pub fn note_kill(&mut self, kill: &Kill, scene: &Scene) {
        let victim = name_of(kill.victim, scene);
        let killer = kill.killer.filter(|&killer| killer != kill.victim);
        if scene.local_player() == Some(kill.victim) {
            self.last_killer = killer.map(|killer| name_of(killer, scene));
        } else if killer.is_some() && killer == scene.local_player() {
            (self.kill, self.last_victim) = (1.0, Some(victim.clone()));
        }
        self.feed.add(match killer {
            Some(killer) => vec![name_of(killer, scene), Span::new(" shot ", TEXT), victim],
            None => vec![victim, Span::new(" burned", TEXT)],
        });
    }

    pub fn note_chat(&mut self, line: &ChatLine) {
        let text = Span::new(&format!(": {}", line.text), TEXT);
        self.feed.add_chat(vec![Span::player(&line.nickname, line.player), text]);
    }

    pub fn note_rename(&mut self, player: PlayerId, previous: &str, new: &str) {
        self.feed.add(vec![
            Span::player(previous, player),
            Span::new(" is now ", DIM),
            Span::player(new, player),
        ]);
    }

    pub fn note_failure(&mut self, what: &str, error: RpcError) {
        self.feed.add(vec![Span::new(&format!("{what}: {error}"), DANGER)]);
    }

    pub fn announce(&mut self, announcement: Announcement) {
        let (player, nickname, news) = match announcement {
            Announcement::SessionArrived { player, nickname } if self.seconds > SETTLING_SECONDS => {
                (player, nickname, " joined")
            }
            Announcement::SessionRemoved { player, nickname } => (player, nickname, " left"),
            _ => return,
        };
        self.feed.add(vec![Span::player(&nickname, player), Span::new(news, DIM)]);
    }

    pub fn draw(&self, pen: &Pen, situation: &Situation<'_>) {
        let Situation { scene, projection, .. } = *situation;
        let me = scene.local_player();
        let character = me.and_then(|me| scene.world().owned_by::<PlayerCharacter>(me)).map(|(_, it)| it);
        let session = me.and_then(|me| scene.world().owned_by::<PlayerSession>(me)).map(|(_, it)| it);
        nameplates::draw(pen, scene, projection);
        if let Some(character) = character {
            gauges::draw_bars(pen, character, self.seconds);
        }
        scoreboard::draw_standing(pen, scene);
        self.feed.draw(pen);
        if situation.show_scores {
            scoreboard::draw(pen, situation.client, scene);
        } else if situation.show_notices {
            self.draw_notices(pen, session.filter(|_| character.is_none()), scene);
        }
        if let Some(cursor) = situation.cursor {
            // Its heat warning would cover the scores.
            let character = character.filter(|_| !situation.show_scores);
            gauges::draw_crosshair(pen, pen.point(cursor), character, self.hit, self.kill > 0.85);
        }
    }

    fn draw_notices(&self, pen: &Pen, dead: Option<&PlayerSession>, scene: &Scene) {
        let screen = pen.screen();
        let headline = screen.lerp_inside(vec2(0.5, 0.24));
        if let Some(respawn_at) = dead.and_then(|session| session.respawn_at) {
            let cause = match self.last_killer.clone() {
                Some(killer) => vec![Span::new("Shot by ", TEXT), killer],
                None => vec![Span::new("You died", TEXT)],
            };
            let seconds = respawn_at.since(scene.tick()) as f32 * scene.rate().dt();
            pen.label(headline, Align2::CENTER_BOTTOM, 28.0, &cause);
            let countdown = format!("Respawning in {seconds:.1}");
            let above = pen.label(
                headline + vec2(0.0, 6.0),
                Align2::CENTER_TOP,
                18.0,
                &[Span::new(&countdown, TEXT)],
            );
            let offer = match seconds <= EARLY_RESPAWN_S {
                true => Span::new("Click or jump to respawn now", EMBER),
                false => Span::new("In a moment, click or jump to respawn sooner", DIM),
            };
            pen.label(above.center_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, 15.0, &[offer]);
        } else if let Some(victim) = self.last_victim.clone().filter(|_| self.kill > 0.0) {
            let line = [Span::new("You shot ", TEXT), victim];
            pen.faded(self.kill * 4.0).spans(headline, Align2::CENTER_BOTTOM, 24.0, &line);
        }
        if self.seconds < HINT_SECONDS && screen.width() > HINT_WIDTH {
            // Beside the gauges where it fits, since higher up it would cover the floor.
            let at = screen.right_bottom() - vec2(16.0, if screen.width() > 1060.0 { 16.0 } else { 88.0 });
            let hint = [Span::new(&CONTROLS.join(" · "), TEXT)];
            pen.faded(HINT_SECONDS - self.seconds).label(at, Align2::RIGHT_BOTTOM, 14.0, &hint);
        }
    }
}

fn name_of(player: PlayerId, scene: &Scene) -> Span {
    let session = scene.world().owned_by::<PlayerSession>(player);
    Span::player(session.map_or("Someone", |(_, session)| &session.nickname), player)
}

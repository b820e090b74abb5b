//! Shows which player a stalled lockstep match is waiting for.

use super::names::name_of;
use super::painter::HudPainter;
use super::style::{ACCENT, Span, TEXT};
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::{PlayerId, Scene};
use egui::{Align2, Pos2};

/// A pause of a few ticks is over before it can be read about.
const SHOW_AFTER_SECONDS: f32 = 0.15;
/// The message lingers, so that a match that stutters shows one steady line.
const LINGER_SECONDS: f32 = 0.7;

#[derive(Default)]
pub struct LockstepWait {
    players: Vec<PlayerId>,
    waited_seconds: f32,
    seconds_since: f32,
}

impl LockstepWait {
    pub fn observe(&mut self, players: &[PlayerId], dt: f32) {
        if players.is_empty() {
            self.seconds_since += dt;
            self.waited_seconds *= f32::from(self.seconds_since < LINGER_SECONDS);
        } else {
            players.clone_into(&mut self.players);
            (self.waited_seconds, self.seconds_since) = (self.waited_seconds + dt, 0.0);
        }
    }

    /// Returns whether it drew anything.
    pub fn draw(&self, painter: &HudPainter, corner: Pos2, scene: &Scene) -> bool {
        let Some(&first) = self.players.first().filter(|_| self.waited_seconds > SHOW_AFTER_SECONDS) else {
            return false;
        };
        let is_own = scene.local_player().is_some_and(|me| self.players.contains(&me));
        let who = if is_own { Span::new("you", ACCENT) } else { name_of(first, scene) };
        let others = Span::new(if self.players.len() > 1 { " and others" } else { "" }, TEXT);
        let line = [Span::Icon(Icon::Link), Span::new("Waiting for ", TEXT), who, others];
        painter.label(corner, Align2::LEFT_TOP, &line);
        true
    }
}

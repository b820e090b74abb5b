//! Text and gauges over the world, painted in egui's points. [`callbacks`] feeds the state that is
//! kept here, and [`layout`] draws it.

mod aim_line;
mod alert;
pub mod art;
mod board;
mod callbacks;
mod chat_log;
mod chat_scroll;
mod clock;
mod crosshair;
mod feed;
mod gauges;
mod guidance;
mod ink;
mod key_hints;
mod layout;
mod link;
mod nameplates;
mod names;
mod notices;
mod pen;
mod situation;
mod standings;
mod table;
#[cfg(test)]
mod tests;
mod waiting;
mod watching;

pub use alert::Alert;
pub use callbacks::watch;
pub use chat_log::{chat_field, chat_field_id};
pub use chat_scroll::is_scroll_key;
pub use ink::{DANGER, DIM, EMBER, HEALTHY, INK, IRON, PANEL, SHADE, Span, TEXT};
pub use nameplates::draw as draw_nameplates;
pub use pen::Pen;
pub use situation::{Hints, Situation};
pub use watching::{Offer, beside_plate};

use crate::roster::character_of;
use chat_log::ChatLog;
use cinderkeep_engine::{Client, PlayerId, Scene};
use cinderkeep_sim::{Cinderkeep, Registries};
use crosshair::Crosshair;
use feed::Feed;
use gauges::Gauges;
use link::LinkWarning;
use notices::Notices;
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt::Display, mem::take};
use waiting::Waiting;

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
    /// Those whose session is about to go, though they stay.
    new_spectators: BTreeSet<PlayerId>,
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

    /// The player whose standing and health are shown.
    fn subject(&self, scene: &Scene) -> Option<PlayerId> {
        scene.local_player().or(self.followed)
    }
}

//! Text and gauges over the world, painted in egui's points. [`callbacks`] feeds the state that is
//! kept here, and [`layout`] draws it.

mod aim_line;
mod alert;
pub mod art;
mod callbacks;
mod chat_log;
mod chat_scroll;
mod clock;
mod crosshair;
mod edge_pointer;
mod emote_wheel;
mod gauges;
mod hud_frame;
mod key_hints;
mod kill_feed;
mod layout;
mod link_warning;
mod lockstep_wait;
mod margins;
mod markers;
mod minimap;
mod modes;
mod nameplates;
mod names;
mod notices;
mod painter;
mod ranking;
mod result_panel;
mod score_table;
mod scoreboard;
mod spectator;
mod style;
#[cfg(test)]
mod tests;
mod training_step;
mod vote_panel;

pub use alert::Alert;
pub use callbacks::watch;
pub use chat_log::{chat_field, chat_field_id};
pub use chat_scroll::is_scroll_key;
pub use emote_wheel::EmoteWheel;
pub use hud_frame::{Hints, HudFrame};
pub use modes::ModeUi;
pub use nameplates::draw as draw_nameplates;
pub use painter::HudPainter;
pub use ranking::team_name;
pub use spectator::{SeatOffer, beside_panel};
pub use style::{ACCENT, DANGER, DIM, HEALTHY, INK, IRON, PANEL, SHADE, Span, TEXT, opaque};
pub use training_step::TrainingStep;

use crate::common::players::character_of;
use crate::session::RoomState;
use chat_log::ChatLog;
use cinderkeep_engine::{Client, PlayerId, Scene};
use cinderkeep_sim::{Cinderkeep, Registries};
use crosshair::Crosshair;
use gauges::Gauges;
use kill_feed::KillFeed;
use link_warning::LinkWarning;
use lockstep_wait::LockstepWait;
use markers::Markers;
use minimap::Minimap;
use notices::Notices;
use result_panel::ResultPanel;
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt::Display, mem::take};

#[derive(Default)]
pub struct Hud {
    seconds: f32,
    /// Whom the camera follows, if not the local player.
    pub followed: Option<PlayerId>,
    pub room: RoomState,
    registries: Registries,
    feed: KillFeed,
    chat: ChatLog,
    gauges: Gauges,
    crosshair: Crosshair,
    notices: Notices,
    markers: Markers,
    minimap: Minimap,
    result_panel: ResultPanel,
    link: LinkWarning,
    waiting: LockstepWait,
    pings_ms: BTreeMap<PlayerId, u16>,
    /// Players who have just become spectators. Their session is removed next, which must not be announced as leaving.
    new_spectators: BTreeSet<PlayerId>,
    /// Kept, since a winner may leave while the result is shown.
    winner: Option<Span>,
}

impl Hud {
    /// Resets for a new map. The chat is kept, because what was said during the result may not have been read yet.
    pub fn begin_map(&mut self) {
        let (chat, pings_ms, room) = (take(&mut self.chat), take(&mut self.pings_ms), take(&mut self.room));
        *self = Self { chat, pings_ms, room, ..Self::default() };
    }

    /// Call once for every scene, after the [`watch`].
    pub fn animate(&mut self, scene: &Scene, followed: Option<PlayerId>, dt: f32) {
        if std::mem::replace(&mut self.followed, followed) != followed {
            self.gauges = Gauges::default();
        }
        self.seconds += dt;
        self.note_joins_and_leaves(scene);
        self.note_winner(scene);
        self.feed.animate(dt);
        self.chat.animate(dt);
        self.gauges.animate(
            followed.or(scene.local_player()).and_then(|player| character_of(player, scene)),
            scene,
            dt,
        );
        self.crosshair.animate(dt);
        self.notices.animate(dt);
        self.markers.animate(dt);
        self.room.update(scene);
    }

    /// Call once a frame, to update the poor-link warning.
    pub fn observe_link(&mut self, client: &Client<Cinderkeep>, dt: f32) {
        self.link.observe(client.stats(), dt);
        self.waiting.observe(client.waiting_for(), dt);
    }

    /// The poll's choice that was clicked since the last call.
    pub fn take_clicked_choice(&mut self) -> Option<u8> {
        self.result_panel.clicked.take()
    }

    pub fn note_failure(&mut self, what: &str, error: impl Display) {
        self.chat.add(vec![Span::new(&format!("{what}: {error}"), DANGER)]);
    }

    /// The player whose rank and health are shown.
    fn subject(&self, scene: &Scene) -> Option<PlayerId> {
        scene.local_player().or(self.followed)
    }
}

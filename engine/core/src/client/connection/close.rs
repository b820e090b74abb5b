//! Handles a close by the server.

use crate::client::{Client, ClientStatus};
use crate::present::scene::FrameChanges;
use crate::primitives::text::excerpt;
use crate::primitives::time::SubTick;
use crate::{Game, Scene};

impl<G: Game> Client<G> {
    /// RPCs reach the game only through a scene, so a client with pending ones stays open for one more frame.
    pub(in crate::client) fn note_closed(&mut self, reason: &str) {
        let has_rpcs =
            self.netcode.is_some() && self.joined.as_ref().is_some_and(|it| it.control.has_pending());
        match has_rpcs {
            true => self.closing = Some(excerpt(reason)),
            false => self.status = ClientStatus::Closed(excerpt(reason)),
        }
    }

    /// Returns the last scene, or an empty one, with the pending RPCs. The next call closes the client.
    pub(in crate::client) fn closing_frame(&mut self) -> Option<&Scene> {
        let Some(joined) = self.joined.as_mut().filter(|it| it.control.has_pending()) else {
            self.status = ClientStatus::Closed(self.closing.take()?);
            return None;
        };
        if joined.scene.has_begun() {
            joined.scene.changes = FrameChanges::default();
        } else {
            joined.scene.begin(SubTick::of(joined.start_tick), (joined.start_tick, 1.0), 0.0);
        }
        joined.control.show(&mut joined.scene);
        Some(&joined.scene)
    }
}

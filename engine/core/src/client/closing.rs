//! The end of a stay that the server has closed.

use super::{Client, ClientStatus};
use crate::present::scene::News;
use crate::time::Moment;
use crate::wire::printable;
use crate::{Game, Scene};

impl<G: Game> Client<G> {
    /// Calls reach the game only in a scene, so a client that still has some stays open for one more frame.
    pub(super) fn note_closed(&mut self, reason: &str) {
        let has_calls =
            self.session.is_some() && self.seat.as_ref().is_some_and(|it| it.asides.has_unshown());
        match has_calls {
            true => self.closing = Some(printable(reason)),
            false => self.status = ClientStatus::Closed(printable(reason)),
        }
    }

    /// First the last picture again, or an empty one, with the calls. The frame after that closes the client.
    pub(super) fn closing_frame(&mut self) -> Option<&Scene> {
        let Some(seat) = self.seat.as_mut().filter(|it| it.asides.has_unshown()) else {
            self.status = ClientStatus::Closed(self.closing.take()?);
            return None;
        };
        if seat.scene.has_begun() {
            seat.scene.news = News::default();
        } else {
            seat.scene.begin(Moment::of(self.origin.tick), (self.origin.tick, 1.0), 0.0);
        }
        seat.asides.show(&mut seat.scene);
        Some(&seat.scene)
    }
}

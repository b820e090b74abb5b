//! Clients that have not said yet that they have the world's attachment.

use super::upload::Upload;
use super::{Server, ServerEvent};
use crate::wire::aside::{self, Fetching};
use crate::{Game, PlayerId};
use std::time::Duration;

/// Such a client is sent no snapshots, turns or whole states, and no tick waits for it.
pub(super) enum Fetch {
    Offered,
    Sending(Upload),
}

impl<G: Game> Server<G> {
    /// # Errors
    /// With the reason to close a client that does not keep to the order of a fetch.
    pub(super) fn note_fetching(
        &mut self,
        player: PlayerId,
        (world, step): (u32, Fetching),
        now: Duration,
    ) -> Result<(), &'static str> {
        // It may not have heard of the newest world yet.
        let Some(seat) = self.seats.get_mut(&player).filter(|_| world == self.notice.number) else {
            return Ok(());
        };
        let connection = seat.connection;
        match (step, &mut seat.fetch, &self.attachment) {
            (Fetching::Wanted { from }, Some(fetch @ Fetch::Offered), Some(attachment))
                if from as usize <= attachment.bytes.len() =>
            {
                let rest = attachment.bytes.slice(from as usize..);
                let bytes = rest.len();
                *fetch = Fetch::Sending(Upload::new(rest));
                self.report(ServerEvent::Downloading { connection, player, bytes });
            }
            (Fetching::Received { bytes }, Some(Fetch::Sending(upload)), _) => {
                if upload.confirm(bytes as usize, now) {
                    seat.note_progress(self.beat);
                }
            }
            (Fetching::Done, Some(_), _) => {
                seat.note_progress(self.beat);
                seat.end_fetch(&self.replication.events, self.beat);
                self.settle(player);
            }
            _ => return Err("the client asked for the match's data out of turn"),
        }
        if let Some(Fetch::Sending(upload)) = self.seats.get_mut(&player).and_then(|it| it.fetch.as_mut()) {
            let parts = std::iter::from_fn(|| upload.next_part(now));
            self.outbox.extend(parts.map(|part| (connection, aside::pack_attachment_part(&part))));
        }
        Ok(())
    }
}

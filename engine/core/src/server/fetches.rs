//! Sends attachments: the world's to clients that lack it, and the next world's ahead of time.

use super::seat::Seat;
use super::upload::Upload;
use super::{AddressGroup, ConnectionId, Server, ServerEvent};
use crate::attachment::Attachment;
use crate::wire::aside::{self, Aside, Fetching};
use crate::{Game, Packet, PlayerId};
use std::collections::VecDeque;
use std::time::Duration;

const OUT_OF_TURN: &str = "the client asked for the match's data out of turn";
/// A player whose snapshots wait in queues for this long is delayed.
const DELAYED_SECONDS: f64 = 0.004;

/// How far one client is with one attachment.
pub(super) enum Fetch {
    Offered,
    Sending(Upload),
}

#[derive(Default)]
pub(super) struct Downloads {
    /// The next world's attachment, once the host has named it.
    pub upcoming: Option<Attachment>,
    /// Counts those, so that answers about an earlier one can be told apart.
    offer: u32,
}

/// What a limit on the downloads of several matches needs to know of one client.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClientLoad {
    /// It is being sent an attachment, lately at this many bytes a second.
    Downloading(f64),
    /// It gets only snapshots, and says whether they wait in queues.
    Playing {
        /// Whether they do.
        is_delayed: bool,
    },
}

impl Seat {
    pub fn upload(&self) -> Option<&Upload> {
        let Fetch::Sending(upload) = self.fetch.as_ref().or(self.prefetch.as_ref())? else { return None };
        Some(upload)
    }

    fn send_parts(&mut self, now: Duration, outbox: &mut VecDeque<(ConnectionId, Packet)>) {
        if let Some(Fetch::Sending(upload)) = self.fetch.as_mut().or(self.prefetch.as_mut()) {
            let parts = std::iter::from_fn(|| upload.next_part(now, self.download_rate));
            outbox.extend(parts.map(|part| (self.connection, aside::pack_attachment_part(&part))));
        }
    }

    /// Ends any prefetch. What it had yet to send has been reported, and is not reported again.
    pub fn end_prefetch(&mut self) {
        if let Some(Fetch::Sending(upload)) = self.prefetch.take() {
            self.reported_ahead += upload.unsent();
        }
    }
}

impl<G: Game> Server<G> {
    /// Holds each client's downloads to the bytes a second that `rate_for` gives for its address. What that holds
    /// back goes with a later [`Self::advance`] or [`Self::send_downloads`].
    #[doc(hidden)]
    pub fn limit_downloads(&mut self, rate_for: impl Fn(Option<AddressGroup>) -> f64) {
        self.seats.values_mut().for_each(|seat| seat.download_rate = Some(rate_for(seat.standing.address)));
    }

    /// Sends what is due of each download. Calling it between ticks makes the bursts smaller.
    #[doc(hidden)]
    pub fn send_downloads(&mut self, now: Duration) {
        for seat in self.seats.values_mut() {
            seat.send_parts(now, &mut self.outbox);
        }
    }

    /// The connections that are being sent an attachment.
    #[doc(hidden)]
    pub fn downloading(&self) -> impl Iterator<Item = ConnectionId> {
        self.seats.values().filter(|it| it.upload().is_some()).map(|it| it.connection)
    }

    /// How each client fares, with its address. Those that are loading or silent are left out.
    #[doc(hidden)]
    pub fn client_loads(&self, now: Duration) -> impl Iterator<Item = (Option<AddressGroup>, ClientLoad)> {
        self.seats.values().filter_map(move |seat| {
            let is_heard = self.beat.since(seat.standing.heard_at) < self.config.tick_rate.hz() / 2;
            let load = match seat.upload() {
                Some(upload) => ClientLoad::Downloading(upload.throughput(now)),
                None if is_heard && seat.loading.is_none() => {
                    ClientLoad::Playing { is_delayed: seat.queueing >= DELAYED_SECONDS }
                }
                None => return None,
            };
            Some((seat.standing.address, load))
        })
    }

    pub(super) fn set_upcoming(&mut self, next: Attachment) {
        let is_next = |it: &Option<Attachment>| it.as_ref().is_some_and(|it| it.id == next.id);
        if !is_next(&self.downloads.upcoming) && !is_next(&self.attachment) {
            (self.downloads.upcoming, self.downloads.offer) =
                (Some(next), self.downloads.offer.wrapping_add(1));
        }
    }

    /// A client fetches one attachment at a time, so it hears of the next once it has the present one.
    pub(super) fn offer_upcoming(&mut self) {
        let Downloads { upcoming: Some(upcoming), offer, .. } = &self.downloads else { return };
        for seat in self.seats.values_mut().filter(|it| it.fetch.is_none() && it.last_offer != *offer) {
            seat.end_prefetch();
            (seat.last_offer, seat.prefetch) = (*offer, Some(Fetch::Offered));
            let aside = Aside::Upcoming { offer: *offer, attachment: upcoming.id };
            self.outbox.push_back((seat.connection, seat.asides.pack(&aside, true)));
        }
    }

    /// # Errors
    /// With the reason to close a client that does not keep to the order of a fetch.
    pub(super) fn note_fetching(
        &mut self,
        player: PlayerId,
        (world, step): (u32, Fetching),
        now: Duration,
    ) -> Result<(), &'static str> {
        // It may not have heard of the newest world yet.
        if world == self.notice.number { self.take_step(player, step, false, now) } else { Ok(()) }
    }

    /// # Errors
    /// As [`Self::note_fetching`].
    pub(super) fn note_prefetching(
        &mut self,
        player: PlayerId,
        (offer, step): (u32, Fetching),
        now: Duration,
    ) -> Result<(), &'static str> {
        // The world may have begun meanwhile, or another have been named.
        let is_current = offer == self.downloads.offer && self.downloads.upcoming.is_some();
        if is_current { self.take_step(player, step, true, now) } else { Ok(()) }
    }

    fn take_step(
        &mut self,
        player: PlayerId,
        step: Fetching,
        is_prefetch: bool,
        now: Duration,
    ) -> Result<(), &'static str> {
        let Some(seat) = self.seats.get_mut(&player) else { return Ok(()) };
        let connection = seat.connection;
        let (fetch, attachment) = match is_prefetch {
            true => (&mut seat.prefetch, &self.downloads.upcoming),
            false => (&mut seat.fetch, &self.attachment),
        };
        match (step, fetch, attachment) {
            (Fetching::Wanted { from }, Some(fetch @ Fetch::Offered), Some(attachment))
                if from as usize <= attachment.bytes.len() =>
            {
                let rest = attachment.bytes.slice(from as usize..);
                let bytes = rest.len().saturating_sub(seat.reported_ahead);
                seat.reported_ahead = seat.reported_ahead.saturating_sub(rest.len());
                *fetch = Fetch::Sending(Upload::new(rest, is_prefetch, now));
                self.report(ServerEvent::Downloading { connection, player, bytes });
            }
            (Fetching::Received { bytes }, Some(Fetch::Sending(upload)), _) => {
                if upload.confirm(bytes as usize, now) && !is_prefetch {
                    seat.note_progress(self.beat);
                }
            }
            (Fetching::Done, fetch @ Some(_), _) if is_prefetch => *fetch = None,
            (Fetching::Done, Some(_), _) => {
                seat.note_progress(self.beat);
                seat.end_fetch(&self.replication.events, self.beat);
                self.settle(player);
            }
            _ => return Err(OUT_OF_TURN),
        }
        self.seats.get_mut(&player).into_iter().for_each(|seat| seat.send_parts(now, &mut self.outbox));
        Ok(())
    }
}

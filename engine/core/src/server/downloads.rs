//! Sends attachments: the world's to clients that lack it, and the next world's ahead of time.

use super::clients::{AttachmentSender, Clients, ConnectedClient, Transfer};
use super::outbox::{Outbox, ServerEvent};
use super::simulation::ServerSim;
use crate::Game;
use crate::simulation::attachment::Attachment;
use crate::wire::control::{self, ControlMessage, DownloadStep};
use std::time::Duration;

/// A player whose snapshots wait in queues for this long counts as delayed.
const DELAYED_SECONDS: f64 = 0.004;

pub(super) struct Downloads {
    current: Option<Attachment>,
    /// The next world's attachment, once the host has named it.
    upcoming: Option<Attachment>,
    /// Numbers the upcoming attachments, so that messages about an earlier one can be ignored.
    offer: u32,
}

impl Downloads {
    pub fn new(current: Option<Attachment>) -> Self {
        Self { current, upcoming: None, offer: 0 }
    }

    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.current.iter().chain(&self.upcoming)
    }

    pub fn begin_world(&mut self, attachment: Option<Attachment>) {
        (self.current, self.upcoming) = (attachment, None);
    }

    /// Does nothing for `None`, or for an attachment that is current or upcoming already.
    pub fn set_upcoming(&mut self, next: Option<Attachment>) {
        if next.as_ref().is_some_and(|next| self.attachments().all(|it| it.id != next.id)) {
            (self.upcoming, self.offer) = (next, self.offer.wrapping_add(1));
        }
    }

    /// A client downloads one attachment at a time, so it is offered the next only once it has the current one.
    pub fn offer_upcoming<G: Game>(&self, clients: &mut Clients<G>) {
        let Some(upcoming) = &self.upcoming else { return };
        let message = ControlMessage::PreloadOffer { offer: self.offer, attachment: upcoming.id };
        for client in clients.connected.values_mut() {
            if client.transfers.offer_preload(self.offer) {
                client.send(&message, &mut clients.outbox);
            }
        }
    }

    /// Takes a client's message about a download or a preload. Returns whether the client has just got the
    /// world's attachment, or else the reason to kick a client whose steps came in the wrong order.
    pub fn receive<G: Game>(
        &self,
        client: &mut ConnectedClient,
        message: ControlMessage,
        now: Duration,
        sim: &ServerSim<G>,
        outbox: &mut Outbox,
    ) -> Result<bool, &'static str> {
        let transfers = &mut client.transfers;
        let (step, transfer, attachment, is_preload) = match message {
            ControlMessage::Download { world, step } if world == sim.world_info.number => {
                (step, &mut transfers.current, &self.current, false)
            }
            ControlMessage::Preload { offer, step } if offer == self.offer && self.upcoming.is_some() => {
                (step, &mut transfers.preload, &self.upcoming, true)
            }
            // The client has yet to hear of the newest world or offer.
            _ => return Ok(false),
        };
        let (mut has_progressed, is_done) = (false, matches!(step, DownloadStep::Done));
        match (step, transfer, attachment) {
            (DownloadStep::Wanted { from }, Some(transfer @ Transfer::Offered), Some(attachment))
                if from as usize <= attachment.bytes.len() =>
            {
                let rest = attachment.bytes.slice(from as usize..);
                let bytes = rest.len().saturating_sub(transfers.reported_unsent);
                transfers.reported_unsent = transfers.reported_unsent.saturating_sub(rest.len());
                *transfer = Transfer::Sending(AttachmentSender::new(rest, is_preload, now));
                let (connection, player) = (client.connection, client.state.player);
                outbox.report(ServerEvent::Downloading { connection, player, bytes });
            }
            (DownloadStep::Received { bytes }, Some(Transfer::Sending(sender)), _) => {
                has_progressed = sender.acknowledge(bytes as usize, now);
            }
            (DownloadStep::Done, transfer @ Some(_), _) => *transfer = None,
            _ => return Err("the client asked for the match's data out of turn"),
        }
        if let Some(loading) = client.loading.as_mut().filter(|_| !is_preload && (has_progressed || is_done))
        {
            loading.since = sim.tick_count();
        }
        send_parts(client, now, outbox);
        Ok(is_done && !is_preload)
    }
}

pub(super) fn send_parts(client: &mut ConnectedClient, now: Duration, outbox: &mut Outbox) {
    while let Some(part) = client.transfers.next_part(now) {
        outbox.send(client.connection, control::pack_attachment_part(&part));
    }
}

/// What a download rate limit that several matches share needs to know of one client.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClientTraffic {
    /// It is being sent an attachment, lately at this many bytes a second.
    Downloading(f64),
    /// It gets only snapshots.
    Playing {
        /// Whether it reports that they wait in queues.
        is_delayed: bool,
    },
}

impl ClientTraffic {
    pub(super) fn of<G: Game>(client: &ConnectedClient, now: Duration, sim: &ServerSim<G>) -> Option<Self> {
        if let Some(sender) = client.transfers.sender() {
            return Some(Self::Downloading(sender.throughput(now)));
        }
        let is_live = sim.tick_count().since(client.state.last_packet_at) < sim.rate().hz() / 2;
        let is_delayed = client.queueing >= DELAYED_SECONDS;
        (is_live && client.loading.is_none()).then_some(Self::Playing { is_delayed })
    }
}

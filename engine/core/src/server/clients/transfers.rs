//! One client's progress with the world's attachment and the next world's.

use super::attachment_sender::AttachmentSender;
use bytes::Bytes;
use std::time::Duration;

pub(in crate::server) enum Transfer {
    /// The client has yet to say whether it needs the attachment.
    Offered,
    Sending(AttachmentSender),
}

#[derive(Default)]
pub(in crate::server) struct Transfers {
    /// The world's attachment, until the client has it.
    pub current: Option<Transfer>,
    /// The next world's attachment, which the client downloads while it plays on.
    pub preload: Option<Transfer>,
    /// The number of the last preload that it was offered.
    last_offer: u32,
    /// Bytes that cancelled preloads reported to the log but never sent, so that they are not reported twice.
    pub reported_unsent: usize,
    /// In bytes a second.
    pub rate_limit: Option<f64>,
}

impl Transfers {
    /// Whether the client may lack the world's attachment. It is sent no snapshots, turns or full states meanwhile.
    pub fn is_blocking(&self) -> bool {
        self.current.is_some()
    }

    pub fn sender(&self) -> Option<&AttachmentSender> {
        let Transfer::Sending(sender) = self.current.as_ref().or(self.preload.as_ref())? else { return None };
        Some(sender)
    }

    pub fn next_part(&mut self, now: Duration) -> Option<Bytes> {
        let Transfer::Sending(sender) = self.current.as_mut().or(self.preload.as_mut())? else { return None };
        sender.next_part(now, self.rate_limit)
    }

    /// Cancels what was being sent.
    pub fn begin_world(&mut self, has_attachment: bool) {
        self.current = has_attachment.then_some(Transfer::Offered);
        self.replace_preload(None);
    }

    /// Returns whether the client is to be told of `offer` now.
    pub fn offer_preload(&mut self, offer: u32) -> bool {
        let is_due = !self.is_blocking() && self.last_offer != offer;
        if is_due {
            self.last_offer = offer;
            self.replace_preload(Some(Transfer::Offered));
        }
        is_due
    }

    fn replace_preload(&mut self, next: Option<Transfer>) {
        if let Some(Transfer::Sending(sender)) = std::mem::replace(&mut self.preload, next) {
            self.reported_unsent += sender.unsent_bytes();
        }
    }
}

//! Gets hold of a world's attachment: from memory, from whoever keeps a cache, or from the server.

use crate::attachment::Attachment;
use crate::attachment::{AttachmentId, Download, MAX_ATTACHMENT_BYTES};
use crate::wire::aside::Fetching;
use crate::wire::handshake::WorldNotice;
use bytes::Bytes;

enum Stage {
    /// Until the next frame, the attachment may be supplied.
    Announced,
    /// The server sends from this offset, and has been told of this many bytes.
    Downloading { from: usize, reported: usize },
}

#[derive(Default)]
pub(super) struct Fetcher {
    /// The world that cannot begin yet.
    awaited: Option<(WorldNotice, AttachmentId, Stage)>,
    /// The last whole one, since the next world often has the same.
    held: Option<Attachment>,
    /// It outlasts a change of worlds, so that a slow link gets through a map that keeps coming back.
    partial: Option<(AttachmentId, Vec<u8>)>,
    /// One that came from the server, until it is asked for.
    pub downloaded: Option<Attachment>,
}

impl Fetcher {
    /// Gives up the world that was awaited, and waits for `world` if it has an attachment.
    pub fn begin(&mut self, world: &WorldNotice) -> Result<(), String> {
        if let Some(size) = world.attachment.map(|id| id.size()).filter(|size| *size > MAX_ATTACHMENT_BYTES) {
            return Err(format!("the server announced a download of {size} bytes, over the limit of 16 MiB"));
        }
        self.awaited = world.attachment.map(|id| (world.clone(), id, Stage::Announced));
        Ok(())
    }

    /// What has arrived so far is kept.
    pub fn abandon(&mut self) {
        self.awaited = None;
    }

    pub fn is_waiting(&self) -> bool {
        self.awaited.is_some()
    }

    pub fn wanted(&self) -> Option<AttachmentId> {
        let (_, id, Stage::Announced) = self.awaited.as_ref()? else { return None };
        Some(*id)
    }

    pub fn progress(&self) -> Option<Download> {
        let (_, _, Stage::Downloading { .. }) = self.awaited.as_ref()? else { return None };
        self.partial
            .as_ref()
            .map(|(id, bytes)| Download { received: bytes.len() as u64, total: id.size() as u64 })
    }

    /// Whether it is the one that is wanted.
    pub fn supply(&mut self, attachment: Attachment) -> bool {
        let is_wanted = self.wanted() == Some(attachment.id);
        if is_wanted {
            self.held = Some(attachment);
        }
        is_wanted
    }

    pub fn take_part(&mut self, part: &[u8]) -> Result<(), &'static str> {
        const SURPLUS: &str = "the server sent more data than it had announced";
        let (Some((_, _, Stage::Downloading { .. })), Some((id, bytes))) = (&self.awaited, &mut self.partial)
        else {
            return Err(SURPLUS);
        };
        if part.len() > id.size() - bytes.len() {
            return Err(SURPLUS);
        }
        bytes.extend_from_slice(part);
        if let Some((id, bytes)) = self.partial.take_if(|(id, bytes)| bytes.len() == id.size()) {
            let attachment = Attachment::new(bytes.into());
            if attachment.id != id {
                return Err("the download does not match the SHA-256 that the server announced");
            }
            (self.held, self.downloaded) = (Some(attachment.clone()), Some(attachment));
        }
        Ok(())
    }

    /// The awaited world, once its attachment is at hand.
    pub fn poll_ready(&mut self) -> Option<(WorldNotice, Bytes)> {
        let (_, id, _) = self.awaited.as_ref()?;
        let bytes = match &self.held {
            Some(held) if held.id == *id => held.bytes.clone(),
            _ if id.size() == 0 => Bytes::new(),
            _ => return None,
        };
        self.awaited.take().map(|(world, ..)| (world, bytes))
    }

    /// What to tell the server, and of which world.
    pub fn poll_step(&mut self) -> Option<(u32, Fetching)> {
        let (world, id, stage) = self.awaited.as_mut()?;
        self.partial.take_if(|(other, _)| other != id);
        let received = self.partial.get_or_insert_with(|| (*id, Vec::with_capacity(id.size()))).1.len();
        let step = match stage {
            Stage::Announced => {
                *stage = Stage::Downloading { from: received, reported: received };
                Fetching::Wanted { from: received as u32 }
            }
            Stage::Downloading { from, reported } if *reported < received => {
                *reported = received;
                Fetching::Received { bytes: (received - *from) as u32 }
            }
            Stage::Downloading { .. } => return None,
        };
        Some((world.number, step))
    }
}

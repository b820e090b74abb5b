//! Gets hold of a world's attachment: from memory, from whoever keeps a cache, or from the server.

use crate::attachment::Attachment;
use crate::attachment::{AttachmentId, Download, MAX_ATTACHMENT_BYTES};
use crate::wire::aside::{Aside, Fetching};
use crate::wire::handshake::WorldNotice;
use bytes::Bytes;

enum Stage {
    /// Until the next frame, the attachment may be supplied.
    Announced,
    /// The server sends from this offset, and has been told of this many bytes.
    Downloading { from: usize, reported: usize },
}

enum FetchPurpose {
    /// This world cannot begin without it.
    World(WorldNotice),
    /// Play goes on meanwhile. The server knows it by this number.
    Upcoming(u32),
}

#[derive(Default)]
pub(super) struct Fetcher {
    awaited: Option<(FetchPurpose, AttachmentId, Stage)>,
    /// That of the last world that had one, since the next often has the same.
    held: Option<Attachment>,
    /// One that is whole but has not been played, and whether it came from the server.
    unplayed: Option<(Attachment, bool)>,
    /// It outlasts a change of worlds, so that a slow link gets through a map that keeps coming back.
    partial: Option<(AttachmentId, Vec<u8>)>,
    /// One that came from the server, until it is asked for.
    pub downloaded: Option<Attachment>,
}

fn check_size(id: AttachmentId) -> Result<AttachmentId, String> {
    match id.size() {
        ..=MAX_ATTACHMENT_BYTES => Ok(id),
        size => Err(format!("the server announced a download of {size} bytes, over the limit of 16 MiB")),
    }
}

impl Fetcher {
    /// Gives up what was awaited, and waits for `world` if it has an attachment.
    pub fn begin(&mut self, world: &WorldNotice) -> Result<(), String> {
        let id = world.attachment.map(check_size).transpose()?;
        self.awaited = id.map(|id| (FetchPurpose::World(world.clone()), id, Stage::Announced));
        Ok(())
    }

    /// Starts on the next world's attachment, unless the present world still lacks its own.
    pub fn begin_upcoming(&mut self, offer: u32, id: AttachmentId) -> Result<(), String> {
        if !self.is_waiting() {
            self.awaited = Some((FetchPurpose::Upcoming(offer), check_size(id)?, Stage::Announced));
        }
        Ok(())
    }

    /// What has arrived so far is kept.
    pub fn abandon(&mut self) {
        self.awaited = None;
    }

    /// Whether a world cannot begin yet.
    pub fn is_waiting(&self) -> bool {
        matches!(self.awaited, Some((FetchPurpose::World(_), ..)))
    }

    fn has(&self, id: AttachmentId) -> bool {
        let whole = self.held.iter().chain(self.unplayed.iter().map(|(it, _)| it));
        id.size() == 0 || whole.map(|it| it.id).any(|it| it == id)
    }

    pub fn wanted(&self) -> Option<AttachmentId> {
        let (_, id, Stage::Announced) = self.awaited.as_ref()? else { return None };
        Some(*id).filter(|id| !self.has(*id))
    }

    /// Of the download that a world waits for.
    pub fn progress(&self) -> Option<Download> {
        let (FetchPurpose::World(_), _, Stage::Downloading { .. }) = self.awaited.as_ref()? else {
            return None;
        };
        self.partial
            .as_ref()
            .map(|(id, bytes)| Download { received: bytes.len() as u64, total: id.size() as u64 })
    }

    /// Whether it is the one that is wanted.
    pub fn supply(&mut self, attachment: Attachment) -> bool {
        let is_wanted = self.wanted() == Some(attachment.id);
        if is_wanted {
            self.unplayed = Some((attachment, false));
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
            self.unplayed = Some((attachment, true));
        }
        Ok(())
    }

    /// The awaited world, once its attachment is at hand.
    pub fn poll_ready(&mut self) -> Option<(WorldNotice, Bytes)> {
        let is_ready = self.is_waiting() && self.awaited.as_ref().is_some_and(|(_, id, _)| self.has(*id));
        let (FetchPurpose::World(world), id, _) = self.awaited.take_if(|_| is_ready)? else { return None };
        if let Some((attachment, is_downloaded)) = self.unplayed.take_if(|(it, _)| it.id == id) {
            if is_downloaded {
                self.downloaded = Some(attachment.clone());
            }
            self.held = Some(attachment);
        }
        let held = self.held.as_ref().filter(|it| it.id == id);
        Some((world, held.map(|it| it.bytes.clone()).unwrap_or_default()))
    }

    /// What to tell the server.
    pub fn poll_step(&mut self) -> Option<Aside> {
        if let Some(&(FetchPurpose::Upcoming(offer), id, _)) = self.awaited.as_ref()
            && self.has(id)
        {
            self.awaited = None;
            return Some(Aside::Prefetching { offer, step: Fetching::Done });
        }
        let (purpose, id, stage) = self.awaited.as_mut()?;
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
        Some(match purpose {
            FetchPurpose::World(world) => Aside::Fetching { world: world.number, step },
            FetchPurpose::Upcoming(offer) => Aside::Prefetching { offer: *offer, step },
        })
    }
}

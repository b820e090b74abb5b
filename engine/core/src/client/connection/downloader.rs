//! Obtains a world's attachment: from memory, from the caller's cache, or from the server.

use crate::simulation::attachment::{Attachment, AttachmentId, Download, MAX_ATTACHMENT_BYTES};
use crate::wire::control::{ControlMessage, DownloadStep};
use crate::wire::handshake::WorldInfo;
use bytes::Bytes;

enum DownloadState {
    /// A cache may supply the attachment until the next frame, which requests it.
    Announced,
    /// The server is sending from offset `from`. Bytes up to `reported` have been acknowledged.
    Downloading { from: usize, reported: usize },
}

enum DownloadPurpose {
    /// This world cannot begin without it.
    World(WorldInfo),
    /// For the next world, while play goes on. The number identifies the server's offer.
    Preload(u32),
}

#[derive(Default)]
pub(crate) struct Downloader {
    awaited: Option<(DownloadPurpose, AttachmentId, DownloadState)>,
    /// The attachment last played, kept because the next world often has the same one.
    held: Option<Attachment>,
    /// A complete attachment that has not been played yet, and whether it was downloaded.
    unused: Option<(Attachment, bool)>,
    /// Kept across worlds, so that a slow link eventually completes a map that keeps coming back.
    partial: Option<(AttachmentId, Vec<u8>)>,
    /// A downloaded attachment, until a cache takes it.
    pub downloaded: Option<Attachment>,
}

fn check_size(id: AttachmentId) -> Result<AttachmentId, String> {
    match id.size() {
        ..=MAX_ATTACHMENT_BYTES => Ok(id),
        size => Err(format!("the server announced a download of {size} bytes, over the limit of 16 MiB")),
    }
}

impl Downloader {
    /// Abandons any download, and waits for `world`'s attachment if it has one.
    pub fn begin(&mut self, world: &WorldInfo) -> Result<(), String> {
        let id = world.attachment.map(check_size).transpose()?;
        self.awaited = id.map(|id| (DownloadPurpose::World(world.clone()), id, DownloadState::Announced));
        Ok(())
    }

    /// Starts on the next world's attachment, unless the present world still lacks its own.
    pub fn preload(&mut self, offer: u32, id: AttachmentId) -> Result<(), String> {
        if !self.is_waiting() {
            self.awaited = Some((DownloadPurpose::Preload(offer), check_size(id)?, DownloadState::Announced));
        }
        Ok(())
    }

    /// What has arrived so far is kept.
    pub fn abandon(&mut self) {
        self.awaited = None;
    }

    /// Whether a world cannot begin yet.
    pub fn is_waiting(&self) -> bool {
        matches!(self.awaited, Some((DownloadPurpose::World(_), ..)))
    }

    fn has(&self, id: AttachmentId) -> bool {
        let complete = self.held.iter().chain(self.unused.iter().map(|(it, _)| it));
        id.size() == 0 || complete.map(|it| it.id).any(|it| it == id)
    }

    pub fn wanted(&self) -> Option<AttachmentId> {
        let (_, id, DownloadState::Announced) = self.awaited.as_ref()? else { return None };
        Some(*id).filter(|id| !self.has(*id))
    }

    /// The progress of the download that a world is waiting for.
    pub fn progress(&self) -> Option<Download> {
        let (DownloadPurpose::World(_), _, DownloadState::Downloading { .. }) = self.awaited.as_ref()? else {
            return None;
        };
        self.partial
            .as_ref()
            .map(|(id, bytes)| Download { received: bytes.len() as u64, total: id.size() as u64 })
    }

    /// Returns whether `attachment` is the wanted one.
    pub fn supply(&mut self, attachment: Attachment) -> bool {
        let is_wanted = self.wanted() == Some(attachment.id);
        if is_wanted {
            self.unused = Some((attachment, false));
        }
        is_wanted
    }

    pub fn receive_part(&mut self, part: &[u8]) -> Result<(), &'static str> {
        const TOO_LONG: &str = "the server sent more data than it had announced";
        let (Some((_, _, DownloadState::Downloading { .. })), Some((id, bytes))) =
            (&self.awaited, &mut self.partial)
        else {
            return Err(TOO_LONG);
        };
        if part.len() > id.size() - bytes.len() {
            return Err(TOO_LONG);
        }
        bytes.extend_from_slice(part);
        if let Some((id, bytes)) = self.partial.take_if(|(id, bytes)| bytes.len() == id.size()) {
            let attachment = Attachment::new(bytes.into());
            if attachment.id != id {
                return Err("the download does not match the SHA-256 that the server announced");
            }
            self.unused = Some((attachment, true));
        }
        Ok(())
    }

    /// The awaited world, once its attachment is complete.
    pub fn poll_ready(&mut self) -> Option<(WorldInfo, Bytes)> {
        let is_ready = self.is_waiting() && self.awaited.as_ref().is_some_and(|(_, id, _)| self.has(*id));
        let (DownloadPurpose::World(world), id, _) = self.awaited.take_if(|_| is_ready)? else { return None };
        if let Some((attachment, is_downloaded)) = self.unused.take_if(|(it, _)| it.id == id) {
            if is_downloaded {
                self.downloaded = Some(attachment.clone());
            }
            self.held = Some(attachment);
        }
        let held = self.held.as_ref().filter(|it| it.id == id);
        Some((world, held.map(|it| it.bytes.clone()).unwrap_or_default()))
    }

    /// The next request or progress report for the server.
    pub fn poll_step(&mut self) -> Option<ControlMessage> {
        if let Some(&(DownloadPurpose::Preload(offer), id, _)) = self.awaited.as_ref()
            && self.has(id)
        {
            self.awaited = None;
            return Some(ControlMessage::Preload { offer, step: DownloadStep::Done });
        }
        let (purpose, id, state) = self.awaited.as_mut()?;
        self.partial.take_if(|(other, _)| other != id);
        let received = self.partial.get_or_insert_with(|| (*id, Vec::with_capacity(id.size()))).1.len();
        let step = match state {
            DownloadState::Announced => {
                *state = DownloadState::Downloading { from: received, reported: received };
                DownloadStep::Wanted { from: received as u32 }
            }
            DownloadState::Downloading { from, reported } if *reported < received => {
                *reported = received;
                DownloadStep::Received { bytes: (received - *from) as u32 }
            }
            DownloadState::Downloading { .. } => return None,
        };
        Some(match purpose {
            DownloadPurpose::World(world) => ControlMessage::Download { world: world.number, step },
            DownloadPurpose::Preload(offer) => ControlMessage::Preload { offer: *offer, step },
        })
    }
}

//! Records in memory, and offers each match as a download when it ends.

use crate::app::ReplaySink;
use crate::platform::browser::page::{self, Request};
use cinderkeep_engine::Scene;
use cinderkeep_engine::replay::{Encoder, Frame, ReplayError};
use cinderkeep_host::GameHeader;
use cinderkeep_sim::Cinderkeep;

/// A longer match goes on in a new file.
const MAX_BYTES: usize = 32 << 20;

struct OpenReplay {
    name: String,
    encoder: Encoder,
    bytes: Vec<u8>,
}

#[derive(Default)]
pub struct ReplayDownload {
    open: Option<OpenReplay>,
    /// After an error, nothing is recorded until the next match.
    has_failed: bool,
}

impl ReplayDownload {
    fn finish(&mut self) {
        if let Some(OpenReplay { name, encoder, mut bytes }) = self.open.take() {
            bytes.extend(encoder.finish());
            page::save_file(&name, &bytes);
        }
    }

    fn add(&mut self, game: &Cinderkeep, scene: &Scene, frame: &Frame) -> Result<(), ReplayError> {
        let mut open = match self.open.take() {
            Some(open) => open,
            None => {
                let header = GameHeader::new(game, page::ask(&Request::Now));
                let encoder = Encoder::new::<Cinderkeep>(scene.rate(), &header, game.map().package())?;
                // The browser makes the name safe for its file system.
                OpenReplay { name: format!("{}.ckreplay", header.map), encoder, bytes: Vec::new() }
            }
        };
        let pushed = open.encoder.push(frame);
        open.bytes.extend(open.encoder.take_bytes());
        self.open = Some(open);
        pushed
    }
}

impl ReplaySink for ReplayDownload {
    fn push(&mut self, game: &Cinderkeep, scene: &Scene, frame: Frame) {
        if frame.is_first_after_load() || self.open.as_ref().is_some_and(|it| it.bytes.len() > MAX_BYTES) {
            self.finish();
            self.has_failed = false;
        }
        if !self.has_failed
            && let Err(error) = self.add(game, scene, &frame)
        {
            page::tell(&Request::ShowNotice { text: &format!("Recording has stopped: {error}.") });
            self.has_failed = true;
        }
    }
}

impl Drop for ReplayDownload {
    fn drop(&mut self) {
        self.finish();
    }
}

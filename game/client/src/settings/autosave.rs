//! The settings in force, which are saved soon after they change.

use super::{Settings, store::Store};
use crate::background::Task;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// So that a dragged slider or a typed name is one write.
const SAVE_DELAY: Duration = Duration::from_millis(500);

pub struct Keeper {
    pub settings: Settings,
    /// As of the last frame.
    seen: Settings,
    save_at: Option<Instant>,
    /// `None` while it is with `saving`, or if there is no folder.
    saver: Option<Saver>,
    saving: Option<Task<Saver>>,
    messages: Vec<String>,
}

struct Saver {
    store: Store,
    /// As of the last save. What the flags set counts as saved, and so never is.
    saved: Settings,
}

impl Saver {
    /// Waits for the file's lock and for the disk.
    fn save(mut self, settings: &Settings) -> Self {
        if *settings != self.saved && self.store.save_changes(&self.saved, settings) {
            self.saved.clone_from(settings);
        }
        self
    }
}

impl Keeper {
    pub fn open(data_dir: Option<PathBuf>, apply_flags: impl FnOnce(&mut Settings)) -> Self {
        let (mut store, messages) = match cinderkeep_host::data_dir(data_dir) {
            Ok(folder) => (Some(Store::in_folder(&folder)), Vec::new()),
            Err(error) => (None, vec![format!("The settings are not saved: {error}.")]),
        };
        let mut settings = store.as_mut().map(Store::load).unwrap_or_default();
        apply_flags(&mut settings);
        let saver = store.map(|store| Saver { store, saved: settings.clone() });
        Self { seen: settings.clone(), settings, save_at: None, saver, saving: None, messages }
    }

    pub fn tell(&mut self, message: String) {
        self.messages.push(message);
    }

    /// Call once a frame. It never waits. Gives what the player has to be told.
    pub fn tend(&mut self, now: Instant) -> Vec<String> {
        if self.settings != self.seen {
            self.seen.clone_from(&self.settings);
            self.save_at = Some(now + SAVE_DELAY);
        }
        if let Some(saver) = self.saving.as_ref().and_then(Task::poll) {
            (self.saver, self.saving) = (Some(saver), None);
        }
        let messages = self.take_messages();
        if let Some(saver) = self.saver.take_if(|_| self.save_at.is_some_and(|due| due <= now)) {
            let settings = self.settings.clone();
            (self.saving, self.save_at) = (Some(Task::spawn(move || saver.save(&settings))), None);
        }
        messages
    }

    /// Waits for a save that is under way.
    pub(super) fn finish_saving(&mut self) {
        if let Some(saving) = self.saving.take() {
            self.saver = saving.wait();
        }
    }

    fn take_messages(&mut self) -> Vec<String> {
        self.messages.extend(self.saver.iter_mut().flat_map(|saver| saver.store.take_messages()));
        self.messages.iter().for_each(|message| tracing::warn!("{message}"));
        std::mem::take(&mut self.messages)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.finish_saving();
        self.saver = self.saver.take().map(|saver| saver.save(&self.settings));
        self.take_messages();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_quic::internal::files::Writer;

    #[test]
    fn frames_go_on_while_another_program_holds_the_lock_and_every_change_is_saved_by_the_exit() {
        let folder = tempfile::tempdir().unwrap();
        let (open, file) =
            (|| Keeper::open(Some(folder.path().into()), |_| {}), folder.path().join("settings.toml"));
        let (mut keeper, lock, start) = (open(), Writer::lock(&file).unwrap(), Instant::now());
        keeper.settings.name = "Ada".into();
        for frame in 0..6 {
            keeper.settings.bots = frame / 2;
            assert_eq!(keeper.tend(start + frame * SAVE_DELAY), [""; 0]);
        }
        assert!(keeper.saving.is_some() && !file.exists());
        drop((lock, keeper));
        assert_eq!(open().settings, Settings { name: "Ada".into(), bots: 2, ..Settings::default() });
    }
}

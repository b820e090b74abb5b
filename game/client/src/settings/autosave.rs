//! Holds the current settings, and saves them in the background soon after they change.

use super::{Settings, file::SettingsFile};
use crate::platform::{IS_BROWSER, Instant, background::BackgroundTask, storage};
use std::path::PathBuf;
use std::time::Duration;

/// Debounces saves, so that a dragged slider or a typed name is one write. A tab may be closed at any moment.
const SAVE_DELAY: Duration = Duration::from_millis(if IS_BROWSER { 0 } else { 500 });

pub struct AutosavedSettings {
    pub settings: Settings,
    /// As of the last frame.
    seen: Settings,
    save_at: Option<Instant>,
    /// `None` while `saving` owns it, or if there is no data folder.
    saver: Option<Saver>,
    saving: Option<BackgroundTask<Saver>>,
    messages: Vec<String>,
}

struct Saver {
    file: SettingsFile,
    /// As of the last save. Values from flags start out in here, so they never count as changes and are never written.
    saved: Settings,
}

impl Saver {
    /// Waits for the file's lock and for the disk.
    fn save(mut self, settings: &Settings) -> Self {
        if *settings != self.saved && self.file.save_changes(&self.saved, settings) {
            self.saved.clone_from(settings);
        }
        self
    }
}

impl AutosavedSettings {
    pub fn open(data_dir: Option<PathBuf>, apply_flags: impl FnOnce(&mut Settings)) -> Self {
        let (mut file, messages) = match storage::data_dir(data_dir) {
            Ok(folder) => (Some(SettingsFile::in_folder(&folder)), Vec::new()),
            Err(error) => (None, vec![format!("The settings are not saved: {error}.")]),
        };
        let mut settings = file.as_mut().map(SettingsFile::load).unwrap_or_default();
        apply_flags(&mut settings);
        let saver = file.map(|file| Saver { file, saved: settings.clone() });
        Self { seen: settings.clone(), settings, save_at: None, saver, saving: None, messages }
    }

    pub fn add_message(&mut self, message: String) {
        self.messages.push(message);
    }

    /// Call once a frame. Never blocks. Returns messages for the player.
    pub fn update(&mut self, now: Instant) -> Vec<String> {
        if self.settings != self.seen {
            self.seen.clone_from(&self.settings);
            self.save_at = Some(now + SAVE_DELAY);
        }
        if let Some(saver) = self.saving.as_ref().and_then(BackgroundTask::poll) {
            (self.saver, self.saving) = (Some(saver), None);
        }
        let messages = self.take_messages();
        if let Some(saver) = self.saver.take_if(|_| self.save_at.is_some_and(|due| due <= now)) {
            let settings = self.settings.clone();
            (self.saving, self.save_at) = (Some(BackgroundTask::spawn(move || saver.save(&settings))), None);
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
        self.messages.extend(self.saver.iter_mut().flat_map(|saver| saver.file.messages.drain(..)));
        self.messages.iter().for_each(|message| tracing::warn!("{message}"));
        std::mem::take(&mut self.messages)
    }
}

impl Drop for AutosavedSettings {
    fn drop(&mut self) {
        self.finish_saving();
        self.saver = self.saver.take().map(|saver| saver.save(&self.settings));
        self.take_messages();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_files::Writer;

    #[test]
    fn frames_go_on_while_another_program_holds_the_lock_and_every_change_is_saved_by_the_exit() {
        let folder = tempfile::tempdir().unwrap();
        let (open, file) = (
            || AutosavedSettings::open(Some(folder.path().into()), |_| {}),
            folder.path().join("settings.toml"),
        );
        let (mut autosave, lock, start) = (open(), Writer::lock(&file).unwrap(), Instant::now());
        autosave.settings.name = "Ada".into();
        for frame in 0..6 {
            autosave.settings.bots = frame / 2;
            assert_eq!(autosave.update(start + frame * SAVE_DELAY), [""; 0]);
        }
        assert!(autosave.saving.is_some() && !file.exists());
        drop((lock, autosave));
        assert_eq!(open().settings, Settings { name: "Ada".into(), bots: 2, ..Settings::default() });
    }
}

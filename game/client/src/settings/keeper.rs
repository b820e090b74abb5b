//! The settings in force, which are saved soon after they change.

use super::{Settings, store::Store};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// So that a dragged slider or a typed name is one write.
const SAVE_DELAY: Duration = Duration::from_millis(500);

pub struct Keeper {
    pub settings: Settings,
    /// As of the last save. What the flags set counts as saved, and so never is.
    saved: Settings,
    /// As of the last frame.
    seen: Settings,
    save_at: Option<Instant>,
    store: Option<Store>,
    messages: Vec<String>,
}

impl Keeper {
    pub fn open(data_dir: Option<PathBuf>, apply_flags: impl FnOnce(&mut Settings)) -> Self {
        let (mut store, messages) = match cinderkeep_host::data_dir(data_dir) {
            Ok(folder) => (Some(Store::in_folder(&folder)), Vec::new()),
            Err(error) => (None, vec![format!("The settings are not saved: {error}.")]),
        };
        let mut settings = store.as_mut().map(Store::load).unwrap_or_default();
        apply_flags(&mut settings);
        Self { saved: settings.clone(), seen: settings.clone(), settings, save_at: None, store, messages }
    }

    pub fn tell(&mut self, message: String) {
        self.messages.push(message);
    }

    /// Call once a frame. Gives what the player has to be told.
    pub fn tend(&mut self, now: Instant) -> Vec<String> {
        if self.settings != self.seen {
            self.seen.clone_from(&self.settings);
            self.save_at = Some(now + SAVE_DELAY);
        }
        if self.save_at.take_if(|due| *due <= now).is_some() {
            self.save();
        }
        self.take_messages()
    }

    fn save(&mut self) {
        if let Some(store) = &mut self.store
            && self.settings != self.saved
            && store.save_changes(&self.saved, &self.settings)
        {
            self.saved.clone_from(&self.settings);
        }
    }

    fn take_messages(&mut self) -> Vec<String> {
        self.messages.extend(self.store.iter_mut().flat_map(Store::take_messages));
        self.messages.iter().for_each(|message| tracing::warn!("{message}"));
        std::mem::take(&mut self.messages)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.save();
        self.take_messages();
    }
}

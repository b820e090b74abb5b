//! The menus outside a match, and the way between their pages.

use super::form::{Console, Focus};
use super::notices::{CertificateWarning, Notice};
use super::title::{self, Way};
use super::{Outcome, Start, join::JoinPage, replays::ReplaysPage, settings::SettingsPage, setup::SetupPage};
use crate::{connection::replays_folder, settings::Settings, shelf::Shelf};
use cinderkeep_quic::ChangedCertificate;
use std::path::PathBuf;

pub enum Choice {
    Start(Start),
    Watch(PathBuf),
    Quit,
}

enum Page {
    Setup(Box<SetupPage>),
    Join(JoinPage),
    Replays(ReplaysPage),
    Settings(SettingsPage),
}

enum Dialog {
    Notice(Notice),
    Certificate(CertificateWarning),
}

/// A dialog covers the page, and a page the title. The page stays open until its match has begun.
pub struct FrontMenu {
    title: Focus,
    page: Option<Page>,
    dialog: Option<Dialog>,
    /// To try again once a server is trusted anew.
    last_start: Option<Start>,
    /// From `--password`.
    preset_password: String,
    /// From `--data-dir`.
    data_dir: Option<PathBuf>,
}

impl FrontMenu {
    pub fn new(preset_password: String, data_dir: Option<PathBuf>) -> Self {
        Self {
            title: Focus::default(),
            page: None,
            dialog: None,
            last_start: None,
            preset_password,
            data_dir,
        }
    }

    /// Goes back to the title, and forgets any password that was typed.
    pub fn reset(&mut self) {
        *self = Self::new(std::mem::take(&mut self.preset_password), self.data_dir.take());
    }

    pub fn report(&mut self, heading: &'static str, reason: &str) {
        self.dialog = Some(Dialog::Notice(Notice::new(heading, reason)));
    }

    pub fn ask_to_trust(&mut self, changed: ChangedCertificate) {
        self.dialog = Some(Dialog::Certificate(CertificateWarning::new(changed)));
    }

    pub fn show(
        &mut self,
        console: &mut Console,
        settings: &mut Settings,
        shelf: &mut Shelf,
    ) -> Option<Choice> {
        if self.dialog.is_some() {
            return self.show_dialog(console).map(Choice::Start);
        }
        let outcome = match &mut self.page {
            Some(Page::Setup(page)) => page.show(console, settings, shelf)?,
            Some(Page::Join(page)) => page.show(console, settings)?,
            Some(Page::Replays(page)) => page.show(console, settings)?,
            Some(Page::Settings(page)) => page.show(console, settings).then_some(Outcome::Back)?,
            None => return self.show_title(console, settings),
        };
        match outcome {
            Outcome::Back => self.page.take().and(None),
            Outcome::Watch(replay) => Some(Choice::Watch(replay)),
            Outcome::Start(start) => Some(Choice::Start(self.last_start.insert(start).clone())),
        }
    }

    fn show_title(&mut self, console: &mut Console, settings: &Settings) -> Option<Choice> {
        self.page = Some(match title::show(console, &mut self.title, settings)? {
            Way::QuickStart => return Some(Choice::Start(Start::solo())),
            Way::Quit => return Some(Choice::Quit),
            Way::Play => Page::Setup(Box::new(SetupPage::solo())),
            Way::Host => Page::Setup(Box::new(SetupPage::hosting(settings, &self.preset_password))),
            Way::Join => Page::Join(JoinPage::new(settings, &self.preset_password)),
            Way::Replays => Page::Replays(ReplaysPage::new(replays_folder(self.data_dir.clone()))),
            Way::Settings => Page::Settings(SettingsPage::default()),
        });
        None
    }

    fn show_dialog(&mut self, console: &mut Console) -> Option<Start> {
        let trusted = match self.dialog.as_mut()? {
            Dialog::Notice(notice) => notice.show(console).then_some(None)?,
            Dialog::Certificate(warning) => warning.show(console)?.then(|| warning.changed.trust_anew()),
        };
        self.dialog = None;
        trusted?.map_err(|error| self.report("Not trusted", &error.to_string())).ok()?;
        self.last_start.clone()
    }
}

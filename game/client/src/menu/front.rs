//! The menus outside a match, and the way between their pages.

use super::form::{Console, Focus};
use super::title::{self, Way};
use super::{Outcome, Start, join::JoinPage, replays::ReplaysPage, settings::SettingsPage, setup::SetupPage};
use super::{certificate::CertificateWarning, notice::Notice};
use crate::{launch::Role, launch::replays_folder, settings::Settings, shelf::Shelf};
use cinderkeep_quic::ChangedCertificate;
use std::path::PathBuf;

pub enum Choice {
    Start(Start),
    Watch(PathBuf),
    NoMatch(String),
    Quit,
}

enum Page {
    Setup(Box<SetupPage>),
    Join(Box<JoinPage>),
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

    /// Opens the Join page on a search of the known servers.
    pub fn quick_match(&mut self, settings: &Settings, pool: Option<String>) {
        let mut page = Box::new(JoinPage::new(settings, &self.preset_password));
        page.quick_match(pool);
        self.page = Some(Page::Join(page));
    }

    /// Whether the server that refused was quick match's choice, which then goes on to the next.
    pub fn tries_another(&mut self, reason: &str) -> bool {
        self.join_page().is_some_and(|page| page.tries_another(reason))
    }

    pub fn is_searching(&self) -> bool {
        matches!(&self.page, Some(Page::Join(page)) if page.is_searching())
    }

    /// The player has stopped waiting for a server.
    pub fn give_up(&mut self) {
        if let Some(page) = self.join_page() {
            page.give_up();
        }
    }

    fn join_page(&mut self) -> Option<&mut JoinPage> {
        match &mut self.page {
            Some(Page::Join(page)) => Some(page),
            _ => None,
        }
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
            None => Outcome::Open(title::show(console, &mut self.title, settings)?),
        };
        match outcome {
            Outcome::Back => self.page.take().and(None),
            Outcome::Open(way) => self.follow(way, settings),
            Outcome::NoMatch(reason) => Some(Choice::NoMatch(reason)),
            Outcome::Watch(replay) => Some(Choice::Watch(replay)),
            Outcome::Start(start) => Some(Choice::Start(self.last_start.insert(start).clone())),
        }
    }

    fn follow(&mut self, way: Way, settings: &Settings) -> Option<Choice> {
        self.page = Some(match way {
            Way::QuickStart => return Some(Choice::Start(Start::new(Role::Solo))),
            Way::Quit => return Some(Choice::Quit),
            Way::Play => Page::Setup(Box::new(SetupPage::solo())),
            Way::Host => Page::Setup(Box::new(SetupPage::hosting(settings, &self.preset_password))),
            Way::Join => Page::Join(Box::new(JoinPage::new(settings, &self.preset_password))),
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

//! The menus outside a match, and the way between their pages.

use super::form::{Console, Focus};
use super::title::{self, Way};
use super::{Outcome, Start, join::JoinPage, replays::ReplaysPage, settings::SettingsPage, setup::SetupPage};
use super::{
    background_step::BackgroundStep, certificate::CertificateWarning, name_prompt::NamePrompt, notice::Notice,
};
use crate::launch::{Role, prepare_to_host, replays_folder};
use crate::{replay::Viewer, settings::Settings, shelf::Shelf};
use cinderkeep_host::recording::Replay;
use cinderkeep_quic::ChangedCertificate;
use std::path::PathBuf;

pub enum Choice {
    Start(Start),
    Watch(Box<Viewer>),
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
    Name(NamePrompt),
    BackgroundStep(BackgroundStep<StepOutcome>),
}

/// What a step in the background leads to.
enum StepOutcome {
    /// The last start can go ahead.
    Start,
    Replay(Box<Replay>, PathBuf),
    /// With a heading and the reason.
    Failed(&'static str, String),
}

/// A dialog covers the page, and a page the title. The page stays open until its match has begun.
pub struct FrontMenu {
    title: Focus,
    page: Option<Page>,
    dialog: Option<Dialog>,
    /// To go on with after a dialog.
    last_start: Option<Start>,
    /// The quick match is that of `--quick-match`, which asks no question.
    is_search_from_flags: bool,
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
            is_search_from_flags: false,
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
        (self.page, self.is_search_from_flags) = (Some(Page::Join(page)), true);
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
            return self.show_dialog(console, settings);
        }
        self.is_search_from_flags &= self.is_searching();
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
            Outcome::Watch(file) => self.prepare("Reading the replay", move || match Replay::open(&file) {
                Ok(replay) => StepOutcome::Replay(Box::new(replay), file),
                Err(error) => StepOutcome::Failed("Could not open it", error.to_string()),
            }),
            Outcome::Start(start) => {
                if NamePrompt::is_needed(self.last_start.insert(start), settings)
                    && !self.is_search_from_flags
                {
                    self.dialog = Some(Dialog::Name(NamePrompt::default()));
                    return None;
                }
                self.start()
            }
        }
    }

    fn start(&mut self) -> Option<Choice> {
        let start = self.last_start.clone()?;
        if !matches!(start.role, Role::Host(_)) {
            return Some(Choice::Start(start));
        }
        let data_dir = self.data_dir.clone();
        self.prepare("Opening your match", move || {
            prepare_to_host(data_dir);
            StepOutcome::Start
        })
    }

    /// The choice comes in a later frame, when `work` is done.
    fn prepare(
        &mut self,
        what: &'static str,
        work: impl FnOnce() -> StepOutcome + Send + 'static,
    ) -> Option<Choice> {
        self.dialog = Some(Dialog::BackgroundStep(BackgroundStep::start(what, work)));
        None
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

    fn show_dialog(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Choice> {
        match self.dialog.as_mut()? {
            Dialog::Notice(notice) => notice.show(console).then_some(())?,
            Dialog::Certificate(warning) => {
                if warning.show(console)? {
                    let changed = warning.changed.clone();
                    return self.prepare("Saving the new certificate", move || match changed.trust_anew() {
                        Ok(()) => StepOutcome::Start,
                        Err(error) => StepOutcome::Failed("Not trusted", error.to_string()),
                    });
                }
            }
            Dialog::Name(prompt) => {
                if prompt.show(console, settings)? {
                    self.dialog = None;
                    return self.start();
                }
                self.give_up();
            }
            Dialog::BackgroundStep(step) => {
                if let Some(prepared) = step.show(console)? {
                    self.dialog = None;
                    return self.go_on(prepared);
                }
            }
        }
        self.dialog = None;
        None
    }

    fn go_on(&mut self, prepared: StepOutcome) -> Option<Choice> {
        match prepared {
            StepOutcome::Start => self.last_start.clone().map(Choice::Start),
            StepOutcome::Replay(replay, file) => Some(Choice::Watch(Box::new(Viewer::new(*replay, &file)))),
            StepOutcome::Failed(heading, reason) => {
                self.report(heading, &reason);
                None
            }
        }
    }
}

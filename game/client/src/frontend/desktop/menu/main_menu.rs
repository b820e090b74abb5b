//! The main menu, and the navigation between its pages and dialogs.

use super::{
    PageOutcome, StartRequest, TitleButton, host_fields::HostFields, join::JoinPage, replays::ReplaysPage,
};
use super::{
    background_step::BackgroundStep, certificate::CertificateWarning, directory_page::DirectoryPage,
    message_dialog::MessageDialog, name_prompt::NamePrompt,
};
use crate::frontend::desktop::launch::{LaunchMode, prepare_to_host, replays_folder};
use crate::frontend::desktop::server_list::QuickMatchSearch;
use crate::session::MapList;
use crate::settings::Settings;
use crate::ui::menu::form::{FormFocus, MenuContext};
use crate::ui::menu::title::{self, TitleRow};
use crate::ui::menu::{SettingsPage, SetupChoice, SetupPage};
use cinderkeep_host::Replay;
use cinderkeep_native::recording::open_replay;
use cinderkeep_quic::ChangedCertificate;
use std::path::PathBuf;

const TITLE_ROWS: [TitleRow<'_, TitleButton>; 6] = [
    ("Host", TitleButton::Host, "Open a match for your friends"),
    ("Join", TitleButton::Join, "Play or watch a friend's match or a server"),
    ("Training", TitleButton::Training, title::ABOUT_TRAINING),
    ("Replays", TitleButton::Replays, "Watch a recorded match"),
    ("Settings", TitleButton::Settings, "Name, colour, keys, sound and screen"),
    ("Quit", TitleButton::Quit, "Leave the keep"),
];

pub enum MenuChoice {
    Start(StartRequest),
    Replay(Box<Replay>, PathBuf),
    NoMatch(String),
    Quit,
}

enum MenuPage {
    Play(Box<SetupPage>),
    Host(Box<SetupPage>, HostFields),
    Join(Box<JoinPage>),
    Replays(ReplaysPage),
    Settings(SettingsPage),
}

enum Dialog {
    MessageDialog(MessageDialog),
    Certificate(CertificateWarning),
    Name(NamePrompt),
    Directory(DirectoryPage),
    BackgroundStep(BackgroundStep<StepOutcome>),
}

/// The choice that a background step leads to, or a heading and the reason why it failed.
type StepOutcome = Result<Option<MenuChoice>, (&'static str, String)>;

/// Shows the dialog if there is one, else the page, else the title. A page stays open until its match has begun.
#[derive(Default)]
pub struct MainMenu {
    title: FormFocus,
    page: Option<MenuPage>,
    dialog: Option<Dialog>,
    /// The request to continue with after a dialog.
    last_start: Option<StartRequest>,
    /// Whether `--quick-match` started the search. If so, the player is not asked for a name.
    is_search_from_flags: bool,
    preset_password: String,
    data_dir: Option<PathBuf>,
}

impl MainMenu {
    pub fn new(preset_password: String, data_dir: Option<PathBuf>) -> Self {
        Self { preset_password, data_dir, ..Self::default() }
    }

    /// Goes back to the title, and forgets any password that was typed.
    pub fn reset(&mut self) {
        *self = Self::new(std::mem::take(&mut self.preset_password), self.data_dir.take());
    }

    /// Opens the Join page and starts a quick match search.
    pub fn quick_match(&mut self, settings: &Settings, pool: Option<String>) {
        let mut page = Box::new(JoinPage::new(settings, &self.preset_password));
        page.search = Some(QuickMatchSearch::new(pool));
        (self.page, self.is_search_from_flags) = (Some(MenuPage::Join(page)), true);
    }

    /// Returns whether quick match had chosen the server that refused. If so, it goes on to the next one.
    pub fn try_next_server(&mut self, reason: &str) -> bool {
        let Some(MenuPage::Join(page)) = &mut self.page else { return false };
        page.search.as_mut().map(|search| search.note_refusal(reason)).is_some()
    }

    pub fn is_searching(&self) -> bool {
        matches!(&self.page, Some(MenuPage::Join(page)) if page.search.is_some())
    }

    pub fn cancel_search(&mut self) {
        if let Some(MenuPage::Join(page)) = &mut self.page {
            page.search = None;
        }
    }

    pub fn report(&mut self, heading: &'static str, reason: &str) {
        self.dialog = Some(Dialog::MessageDialog(MessageDialog::new(heading, reason)));
    }

    pub fn ask_to_trust(&mut self, changed: ChangedCertificate) {
        self.dialog = Some(Dialog::Certificate(CertificateWarning::new(changed)));
    }

    pub fn show(
        &mut self,
        gui: &mut MenuContext,
        settings: &mut Settings,
        map_list: &mut MapList,
    ) -> Option<MenuChoice> {
        if self.dialog.is_some() {
            return self.show_dialog(gui, settings);
        }
        self.is_search_from_flags &= self.is_searching();
        let outcome = match &mut self.page {
            Some(MenuPage::Play(page)) => match page.show(gui, settings, map_list, None)? {
                SetupChoice::Start => PageOutcome::Start(StartRequest::new(LaunchMode::Solo)),
                _ => PageOutcome::Back,
            },
            Some(MenuPage::Host(page, fields)) => match page.show(gui, settings, map_list, Some(fields))? {
                SetupChoice::Start => PageOutcome::Start(fields.start_request(settings)),
                SetupChoice::Directory => PageOutcome::SetDirectory,
                SetupChoice::Back => PageOutcome::Back,
            },
            Some(MenuPage::Join(page)) => page.show(gui, settings)?,
            Some(MenuPage::Replays(page)) => page.show(gui, settings)?,
            Some(MenuPage::Settings(page)) => page.show(gui, settings).then_some(PageOutcome::Back)?,
            None => {
                let first = [TitleButton::QuickStart, TitleButton::Play];
                PageOutcome::Open(title::show(gui, &mut self.title, settings, first, &TITLE_ROWS)?)
            }
        };
        match outcome {
            PageOutcome::Back => self.page.take().and(None),
            PageOutcome::Open(button) => self.open_page(button, settings),
            PageOutcome::SetDirectory => {
                self.dialog = Some(Dialog::Directory(DirectoryPage::new(settings)));
                None
            }
            PageOutcome::NoMatch(reason) => Some(MenuChoice::NoMatch(reason)),
            PageOutcome::Watch(file) => {
                self.prepare("Reading the replay", move || match open_replay(&file) {
                    Ok(replay) => Ok(Some(MenuChoice::Replay(Box::new(replay), file))),
                    Err(error) => Err(("Could not open it", error.to_string())),
                })
            }
            PageOutcome::Start(start) => {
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

    fn start(&mut self) -> Option<MenuChoice> {
        let start = self.last_start.clone()?;
        if !matches!(start.launch_mode, LaunchMode::Host(_)) {
            return Some(MenuChoice::Start(start));
        }
        let data_dir = self.data_dir.clone();
        self.prepare("Opening your match", move || {
            prepare_to_host(data_dir);
            Ok(Some(MenuChoice::Start(start)))
        })
    }

    /// Runs `work` in the background. Its result becomes a choice in a later frame.
    fn prepare(
        &mut self,
        what: &'static str,
        work: impl FnOnce() -> StepOutcome + Send + 'static,
    ) -> Option<MenuChoice> {
        self.dialog = Some(Dialog::BackgroundStep(BackgroundStep::start(what, work)));
        None
    }

    fn open_page(&mut self, button: TitleButton, settings: &Settings) -> Option<MenuChoice> {
        self.page = Some(match button {
            TitleButton::QuickStart => return Some(MenuChoice::Start(StartRequest::new(LaunchMode::Solo))),
            TitleButton::Training => return Some(MenuChoice::Start(StartRequest::new(LaunchMode::Training))),
            TitleButton::Quit => return Some(MenuChoice::Quit),
            TitleButton::Play => MenuPage::Play(Box::new(SetupPage::new(None))),
            TitleButton::Host => {
                let fields = HostFields::new(settings, &self.preset_password);
                MenuPage::Host(Box::new(SetupPage::new(Some(&fields))), fields)
            }
            TitleButton::Join => MenuPage::Join(Box::new(JoinPage::new(settings, &self.preset_password))),
            TitleButton::Replays => {
                MenuPage::Replays(ReplaysPage::new(replays_folder(self.data_dir.clone())))
            }
            TitleButton::Settings => MenuPage::Settings(SettingsPage::default()),
        });
        None
    }

    fn show_dialog(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<MenuChoice> {
        match self.dialog.as_mut()? {
            Dialog::MessageDialog(message) => message.show(gui).then_some(())?,
            Dialog::Directory(page) => page.show(gui, settings).then_some(())?,
            Dialog::Certificate(warning) => {
                if warning.show(gui)? {
                    let (changed, start) = (warning.changed.clone(), self.last_start.clone());
                    return self.prepare("Saving the new certificate", move || match changed.trust_anew() {
                        Ok(()) => Ok(start.map(MenuChoice::Start)),
                        Err(error) => Err(("Not trusted", error.to_string())),
                    });
                }
            }
            Dialog::Name(prompt) => {
                if prompt.show(gui, settings)? {
                    self.dialog = None;
                    return self.start();
                }
                self.cancel_search();
            }
            Dialog::BackgroundStep(step) => {
                if let Some(outcome) = step.show(gui)? {
                    self.dialog = None;
                    return outcome.map_err(|(heading, reason)| self.report(heading, &reason)).ok()?;
                }
            }
        }
        self.dialog = None;
        None
    }
}

mod browser;
mod filters;
mod password;
mod rows;
mod table;

use super::{PageOutcome, StartRequest};
use crate::common::text::capitalised;
use crate::frontend::desktop::directory;
use crate::frontend::desktop::launch::LaunchMode;
use crate::frontend::desktop::server_list::{QuickMatchSearch, SearchStep};
use crate::settings::Settings;
use crate::ui::hud::DIM;
use crate::ui::menu::form::{Form, FormFocus, MenuContext, ROW, shapes};
use crate::ui::menu::waiting;
use browser::{BrowserChoice, ServerBrowser};
use cinderkeep_quic::address::MAX_ADDRESS_BYTES;
use egui::{Align2, vec2};
use password::Password;

/// More than an address may have, so that a long paste is refused and not cut.
const MAX_ADDRESS_CHARACTERS: usize = MAX_ADDRESS_BYTES + 1;
const WIDTH: f32 = 1000.0;
const LINES: std::ops::RangeInclusive<f32> = 6.0..=8.0;
/// The panel's frame, heading and buttons, the two fields, the list's heading and the filters.
const HEIGHT_BESIDE_LINES: f32 = 360.0;
const PASSWORD_ROW: usize = 1;
const LIST_ROW: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum JoinButton {
    Join,
    Spectate,
    QuickMatch,
    Directory,
    Back,
}

pub struct JoinPage {
    focus: FormFocus,
    address: String,
    /// The address field's text and the directory when they were last parsed, and the normalised address.
    parsed: ([String; 2], Result<String, String>),
    password: Password,
    /// Whether the player has tried to join an invalid address.
    shows_problem: bool,
    is_new: bool,
    browser: ServerBrowser,
    /// The chosen row, if it needs a password. Kept while its address is in the field.
    picked: Option<StartRequest>,
    asks_for_password: bool,
    pub search: Option<QuickMatchSearch>,
}

impl JoinPage {
    pub fn new(settings: &Settings, password: &str) -> Self {
        Self {
            focus: FormFocus::default(),
            address: settings.recent_servers.first().cloned().unwrap_or_default(),
            password: Password::new(password),
            parsed: (Default::default(), Err(String::new())),
            shows_problem: false,
            is_new: true,
            browser: ServerBrowser::open(),
            picked: None,
            asks_for_password: false,
            search: None,
        }
    }

    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<PageOutcome> {
        self.browser.update(settings, self.search.is_some());
        if self.search.is_some() {
            return self.show_search(gui);
        }
        let outcome = self.show_form(gui, settings);
        if std::mem::take(&mut self.asks_for_password) {
            self.focus.row = PASSWORD_ROW;
        } else if matches!(outcome, Some(PageOutcome::SetDirectory)) {
            // The filters come and go with the directory, which would shift a focus below them.
            self.focus.row = LIST_ROW;
        }
        outcome
    }

    fn show_search(&mut self, gui: &mut MenuContext) -> Option<PageOutcome> {
        if waiting(gui, "Quick match", "Looking for the best server", None) {
            self.search = None;
        }
        let server_list = Some(&self.browser.server_list).filter(|it| !it.directory.is_pending)?;
        match self.search.as_mut()?.step(&server_list.servers, server_list.age()) {
            SearchStep::Wait => None,
            SearchStep::Join { address, destination } => Some(PageOutcome::Start(StartRequest {
                destination,
                ..StartRequest::new(LaunchMode::Join(address))
            })),
            SearchStep::GiveUp(reason) => {
                let problem = server_list.directory.problem.as_ref().map(|it| format!("; {it}"));
                self.search.take().map(|_| PageOutcome::NoMatch(reason + &problem.unwrap_or_default()))
            }
        }
    }

    fn show_form(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<PageOutcome> {
        let lines = ((gui.context.screen_rect().height() - HEIGHT_BESIDE_LINES) / ROW).floor();
        let table_height = browser::HEADING + lines.clamp(*LINES.start(), *LINES.end()) * ROW;
        let mut form =
            Form::panel(gui, "Join a match", &mut self.focus, vec2(WIDTH, 3.0 * ROW + table_height));
        if std::mem::take(&mut self.is_new) {
            form.select_text("Address", &self.address);
        }
        let mut joins = form.text(
            "Address",
            &mut self.address,
            "a link, a code, host or host:port",
            MAX_ADDRESS_CHARACTERS,
        );
        form.hint("Your host sees the link or the address on pressing Esc");
        let input = [self.address.clone(), settings.directory.clone()];
        if self.parsed.0 != input {
            (self.parsed, self.shows_problem) = ((input, normalise(&self.address, settings)), false);
        }
        let address = self.parsed.1.as_ref();
        // Do not query an address while it is being typed: its first part may be a stranger's address.
        if !form.is_on_last_row() {
            self.browser.server_list.typed = address.ok().cloned();
        }
        joins |= form.password(&mut self.password.text);
        form.hint("Only if the host has set one. It is never saved");
        self.picked
            .take_if(|start| !address.is_ok_and(|it| start.launch_mode == LaunchMode::Join(it.clone())));
        if self.picked.is_some() && form.is_on_last_row() {
            form.status_notice("This server needs a password. Type it to join");
        }
        let area = form.space(table_height);
        let pick = self.browser.show(&mut form, area, settings);
        let is_in_list = form.is_on_last_row();
        let area = form.space(ROW).translate(vec2(0.0, 4.0));
        let problem = match directory::of(settings) {
            Ok(Some(_)) => {
                filters::show(&mut form, area, &mut self.browser.query);
                self.browser.server_list.directory.problem.clone()
            }
            other => {
                let line = directory::offer_line("lists servers on the internet", settings);
                shapes::line(form.painter(), area, Align2::CENTER_CENTER, &line, DIM);
                other.err()
            }
        };
        let buttons = [
            ("Join", JoinButton::Join),
            ("Spectate", JoinButton::Spectate),
            ("Quick match", JoinButton::QuickMatch),
            ("Directory", JoinButton::Directory),
            ("Back", JoinButton::Back),
        ];
        let button = form.footer(&buttons);
        form.hint_buttons(&[
            "Joins the address above",
            "Watches the address above, without a seat",
            "Finds you opponents on the best of the known servers",
            "Sets where the list of servers comes from",
            "",
        ]);
        let list = &self.browser.server_list.directory;
        if let Some(problem) = problem {
            form.status_error(&capitalised(&problem));
        } else if list.total > list.servers.len()
            && form.is_on_first_of_last(buttons.len() + filters::TAB_STOPS)
        {
            form.status(&format!(
                "The first {} of {} listed servers. Search for others",
                list.servers.len(),
                list.total
            ));
        }
        if form.back_pressed() || button == Some(JoinButton::Back) {
            return Some(PageOutcome::Back);
        }
        match pick {
            Some(BrowserChoice::Open(button)) => return Some(PageOutcome::Open(button)),
            Some(BrowserChoice::Enter { row, spectate }) => {
                let address = normalise(&row.address, settings).unwrap_or(row.address);
                let launch_mode = LaunchMode::Join(address.clone());
                let start =
                    StartRequest { spectate, destination: row.destination, ..StartRequest::new(launch_mode) };
                if !row.needs_password {
                    return Some(PageOutcome::Start(start));
                }
                // Ask even if the field holds a password, because that may be meant for another server.
                self.password.ask_for(&address);
                (self.address, self.picked, self.asks_for_password) = (address, Some(start), true);
                return None;
            }
            None if button == Some(JoinButton::Directory) => return Some(PageOutcome::SetDirectory),
            None if button == Some(JoinButton::QuickMatch) => {
                self.search = Some(QuickMatchSearch::new(None));
                return None;
            }
            None => {}
        }
        let joins = joins || button.is_some();
        self.shows_problem = joins || self.shows_problem && !is_in_list;
        let address = match address {
            Ok(address) => address,
            Err(_) if !self.shows_problem => return None,
            Err(problem) => {
                form.status_error(&match self.address.trim() {
                    "" => "Paste a link, or type the address of the server to join".into(),
                    _ => format!("Not an address: {problem}"),
                });
                return None;
            }
        };
        joins.then(|| {
            let start =
                self.picked.clone().unwrap_or_else(|| StartRequest::new(LaunchMode::Join(address.into())));
            let spectate = button.map_or(start.spectate, |button| button == JoinButton::Spectate);
            PageOutcome::Start(StartRequest { password: self.password.send_to(address), spectate, ..start })
        })
    }
}

/// The one spelling under which a server is listed and remembered.
fn normalise(address: &str, settings: &Settings) -> Result<String, String> {
    directory::read_target(address, settings).map(|it| it.to_string())
}

//! The Join page.

mod lines;
mod listing;
mod password;
mod table;

use super::form::{Console, Focus, Form, ROW};
use super::{Outcome, Start, waiting};
use crate::launch::Role;
use crate::servers::{QuickMatch, Step};
use crate::settings::Settings;
use cinderkeep_quic::internal::{AddressError, Destination, MAX_ADDRESS_BYTES, ServerAddress};
use egui::vec2;
use listing::{Listing, Pick};
use password::Password;

/// More than an address may have, so that a long paste is refused and not cut.
const MAX_ADDRESS_CHARACTERS: usize = MAX_ADDRESS_BYTES + 1;
const WIDTH: f32 = 1000.0;
const LINES: std::ops::RangeInclusive<f32> = 7.0..=9.0;
/// The panel's frame, heading and buttons, the two fields and the list's heading.
const HEIGHT_BESIDE_LINES: f32 = 320.0;
const PASSWORD_ROW: usize = 1;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Join,
    Spectate,
    QuickMatch,
    Back,
}

pub struct JoinPage {
    focus: Focus,
    address: String,
    /// The field's text as it was last read, and its plain form.
    parsed: (String, Result<String, AddressError>),
    password: Password,
    /// Whether the player has tried to join what is no address.
    shows_problem: bool,
    is_new: bool,
    listing: Listing,
    /// A line of the list that needs a password, for as long as its address is in the field.
    picked: Option<Start>,
    asks_for_password: bool,
    search: Option<QuickMatch>,
}

impl JoinPage {
    pub fn new(settings: &Settings, password: &str) -> Self {
        Self {
            focus: Focus::default(),
            address: settings.recent_servers.first().cloned().unwrap_or_default(),
            password: Password::new(password),
            parsed: (String::new(), Err(AddressError::NoHost)),
            shows_problem: false,
            is_new: true,
            listing: Listing::open(),
            picked: None,
            asks_for_password: false,
            search: None,
        }
    }

    pub fn quick_match(&mut self, pool: Option<String>) {
        self.search = Some(QuickMatch::new(pool));
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Whether quick match had chosen the server that could not be joined, and goes on.
    pub fn tries_another(&mut self, reason: &str) -> bool {
        self.search.as_mut().map(|search| search.note_refusal(reason)).is_some()
    }

    pub fn give_up(&mut self) {
        self.search = None;
    }

    pub fn show(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Outcome> {
        self.listing.tend(settings);
        if self.is_searching() {
            return self.show_search(console);
        }
        let outcome = self.show_form(console, settings);
        if std::mem::take(&mut self.asks_for_password) {
            self.focus.move_to(PASSWORD_ROW);
        }
        outcome
    }

    fn show_search(&mut self, console: &mut Console) -> Option<Outcome> {
        if waiting(console, "Quick match", "Looking for the best server", None) {
            self.give_up();
        }
        let directory = &self.listing.directory;
        match self.search.as_mut()?.step(&directory.servers, directory.age()) {
            Step::Wait => None,
            Step::Join { address, pool } => {
                let destination = Destination::QuickMatch(Some(pool));
                Some(Outcome::Start(Start { destination, ..Start::new(Role::Join(address)) }))
            }
            Step::GiveUp(reason) => self.search.take().map(|_| Outcome::NoMatch(reason)),
        }
    }

    fn show_form(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Outcome> {
        let lines = ((console.context.screen_rect().height() - HEIGHT_BESIDE_LINES) / ROW).floor();
        let table_height = listing::HEADING + lines.clamp(*LINES.start(), *LINES.end()) * ROW;
        let mut form =
            Form::panel(console, "Join a match", &mut self.focus, vec2(WIDTH, 2.0 * ROW + table_height));
        if std::mem::take(&mut self.is_new) {
            form.select_text("Address", &self.address);
        }
        let mut joins = form.text("Address", &mut self.address, "host or host:port", MAX_ADDRESS_CHARACTERS);
        form.hint("A host sees it on the Host page, and on pressing Esc");
        if self.parsed.0 != self.address {
            (self.parsed, self.shows_problem) = ((self.address.clone(), plain(&self.address)), false);
        }
        let address = self.parsed.1.as_ref();
        // Not while it is being typed, when its beginning may be a stranger's address.
        if !form.is_on_last_row() {
            self.listing.directory.typed = address.ok().cloned();
        }
        joins |= form.password(&mut self.password.text);
        form.hint("Only if the host has set one. It is never saved");
        self.picked.take_if(|start| !address.is_ok_and(|it| start.role == Role::Join(it.clone())));
        if self.picked.is_some() && form.is_on_last_row() {
            form.announce("This server needs a password. Type it to join");
        }
        let area = form.space(table_height);
        let pick = self.listing.show(&mut form, area, settings);
        let is_in_list = form.is_on_last_row();
        let buttons = [
            ("Join", Button::Join),
            ("Spectate", Button::Spectate),
            ("Quick match", Button::QuickMatch),
            ("Back", Button::Back),
        ];
        let button = form.footer(&buttons);
        form.hint_buttons(&[
            "Joins the address above",
            "Watches the address above, without a seat",
            "Finds you opponents on the best of the known servers",
            "",
        ]);
        if form.went_back() || button == Some(Button::Back) {
            return Some(Outcome::Back);
        }
        match pick {
            Some(Pick::Open(way)) => return Some(Outcome::Open(way)),
            Some(Pick::Enter { line, spectate }) => {
                let address = plain(&line.address).unwrap_or(line.address);
                let role = Role::Join(address.clone());
                let start = Start { spectate, destination: line.destination, ..Start::new(role) };
                if !line.needs_password {
                    return Some(Outcome::Start(start));
                }
                // Even with a password in its field, which may be meant for another server.
                self.password.ask_for(&address);
                (self.address, self.picked, self.asks_for_password) = (address, Some(start), true);
                return None;
            }
            None if button == Some(Button::QuickMatch) => {
                self.search = Some(QuickMatch::new(None));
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
                form.complain(&match self.address.trim() {
                    "" => "Type the address of the server to join".into(),
                    _ => format!("Not an address: {problem}"),
                });
                return None;
            }
        };
        joins.then(|| {
            let start = self.picked.clone().unwrap_or_else(|| Start::new(Role::Join(address.into())));
            let spectate = button.map_or(start.spectate, |button| button == Button::Spectate);
            Outcome::Start(Start { password: self.password.send_to(address), spectate, ..start })
        })
    }
}

/// The one spelling under which a server is listed and remembered.
fn plain(address: &str) -> Result<String, AddressError> {
    address.parse().map(|it: ServerAddress| it.to_string())
}

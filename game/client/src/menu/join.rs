//! The Join page.

use super::form::{Console, Focus, Form, ROW, plates};
use super::{Outcome, Start};
use crate::connection::Role;
use crate::hud::DIM;
use crate::settings::{MAX_RECENT_SERVERS, Settings};
use crate::typeface::BODY;
use egui_macroquad::egui::{Align2, vec2};

/// The longest name that DNS has, and a port.
const MAX_ADDRESS_CHARACTERS: usize = 260;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Join,
    Spectate,
    Back,
}

pub struct JoinPage {
    focus: Focus,
    address: String,
    password: String,
    lacks_address: bool,
}

impl JoinPage {
    pub fn new(settings: &Settings, password: &str) -> Self {
        let address = settings.recent_servers.first().cloned().unwrap_or_default();
        Self { focus: Focus::default(), address, password: password.into(), lacks_address: false }
    }

    pub fn show(&mut self, console: &mut Console, settings: &Settings) -> Option<Outcome> {
        let recent = &settings.recent_servers[..settings.recent_servers.len().min(MAX_RECENT_SERVERS)];
        let size = vec2(660.0, 3.0 * ROW + recent.len().max(1) as f32 * ROW);
        let mut form = Form::panel(console, "Join a match", &mut self.focus, size);
        let mut joins = form.text("Address", &mut self.address, "host or host:port", MAX_ADDRESS_CHARACTERS);
        form.hint("A host sees it on the Host page, and on pressing Esc");
        joins |= form.password(&mut self.password);
        form.hint("Only if the host has set one. It is never saved");
        let rule = form.space(ROW).shrink2(vec2(24.0, 0.0));
        let title = rule.with_min_y(rule.bottom() - BODY - 2.0);
        plates::line(form.painter(), title, Align2::LEFT_CENTER, "Recent servers", DIM);
        if recent.is_empty() {
            let area = form.space(ROW).shrink2(vec2(24.0, 0.0));
            plates::line(form.painter(), area, Align2::LEFT_CENTER, "None yet", plates::IRON_EDGE);
        }
        for server in recent {
            let joins_again = form.entry(server);
            form.hint("Joins this server again");
            if joins_again {
                self.address.clone_from(server);
                joins = true;
            }
        }
        let button =
            form.footer(&[("Join", Button::Join), ("Spectate", Button::Spectate), ("Back", Button::Back)]);
        if form.is_on_row_before_last() {
            form.remark("Watch without a seat. You can take a free one later");
        }
        if form.went_back() || button == Some(Button::Back) {
            return Some(Outcome::Back);
        }
        let (joins, address) = (joins || button.is_some(), self.address.trim());
        self.lacks_address = address.is_empty() && (joins || self.lacks_address);
        if self.lacks_address {
            form.complain("Type the address of the server to join");
            return None;
        }
        joins.then(|| {
            Outcome::Start(Start {
                role: Role::Join(address.into()),
                password: self.password.clone(),
                spectate: button == Some(Button::Spectate),
            })
        })
    }
}

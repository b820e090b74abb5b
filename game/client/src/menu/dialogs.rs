//! The connecting screen and the Esc menu.

use super::{front::entry_row, theme};
use crate::hud::{CONTROLS, DANGER, DIM, EMBER};
use cinderkeep_engine::{Client, RpcError};
use cinderkeep_sim::{Cinderkeep, Rename};
use egui_macroquad::egui::{self, RichText};
use std::net::SocketAddr;

pub enum PauseChoice {
    Resume,
    Leave,
    Quit,
}

/// Whether the player cancelled.
pub fn connecting(context: &egui::Context, what: &str) -> bool {
    theme::panel(context, "connecting", -90.0, |ui| {
        ui.add(egui::Spinner::new().size(30.0).color(EMBER));
        ui.label(RichText::new(what).color(DIM));
        theme::wide_button(ui, "Cancel").clicked()
    })
}

pub struct PauseMenu {
    name: String,
    rename_failure: Option<RpcError>,
}

impl PauseMenu {
    pub fn new(nickname: &str) -> Self {
        Self { name: nickname.into(), rename_failure: None }
    }

    pub fn show(
        &mut self,
        context: &egui::Context,
        paused: bool,
        hosting_on: Option<SocketAddr>,
        client: &mut Client<Cinderkeep>,
    ) -> Option<PauseChoice> {
        theme::panel(context, "pause", -230.0, |ui| {
            ui.heading(RichText::new(if paused { "Paused" } else { "The match goes on" }).color(EMBER));
            if let Some(address) = hosting_on {
                ui.label(RichText::new(format!("Hosting on {address}")).color(DIM));
            }
            let leave = if hosting_on.is_some() { "End the match for everyone" } else { "Leave the match" };
            let choices = [
                (theme::main_button(ui, "Resume").clicked(), PauseChoice::Resume),
                // A paused server would not answer.
                (self.offer_rename(ui, client), PauseChoice::Resume),
                (theme::wide_button(ui, leave).clicked(), PauseChoice::Leave),
                (theme::wide_button(ui, "Quit").clicked(), PauseChoice::Quit),
            ];
            let keys = format!("{}\nF3 net graph\nF4 last shot", CONTROLS.join("\n"));
            ui.label(RichText::new(keys).size(14.0).color(DIM));
            choices.into_iter().find_map(|(chosen, choice)| chosen.then_some(choice))
        })
    }

    /// Whether a new name was sent.
    fn offer_rename(&mut self, ui: &mut egui::Ui, client: &mut Client<Cinderkeep>) -> bool {
        let asked = entry_row(ui, "Name", &mut self.name, "", "Rename");
        if asked {
            self.rename_failure = client.call(&Rename { name: self.name.clone() }).err();
        }
        if let Some(error) = self.rename_failure {
            ui.label(RichText::new(format!("Not renamed: {error}")).size(14.0).color(DANGER));
        }
        asked && self.rename_failure.is_none()
    }
}

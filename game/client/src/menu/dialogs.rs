//! The connecting screen and the Esc menu.

use super::theme;
use crate::connection::Connection;
use crate::hud::{CONTROLS, DIM, EMBER};
use egui_macroquad::egui::{self, RichText};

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

pub fn pause(context: &egui::Context, connection: &Connection) -> Option<PauseChoice> {
    theme::panel(context, "pause", -190.0, |ui| {
        ui.heading(
            RichText::new(if connection.can_pause() { "Paused" } else { "The match goes on" }).color(EMBER),
        );
        let hosting_on = connection.hosting_on();
        if let Some(address) = hosting_on {
            ui.label(RichText::new(format!("Hosting on {address}")).color(DIM));
        }
        let leave = if hosting_on.is_some() { "End the match for everyone" } else { "Leave the match" };
        let buttons = [
            (theme::main_button(ui, "Resume"), PauseChoice::Resume),
            (theme::wide_button(ui, leave), PauseChoice::Leave),
            (theme::wide_button(ui, "Quit"), PauseChoice::Quit),
        ];
        ui.label(RichText::new(CONTROLS.join("\n")).size(14.0).color(DIM));
        buttons.into_iter().find_map(|(button, choice)| button.clicked().then_some(choice))
    })
}

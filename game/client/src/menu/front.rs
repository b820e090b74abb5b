//! The first screen, and the one that every match returns to.

use super::theme::{self, COLUMN_WIDTH};
use crate::connection::{Launch, Role};
use crate::hud::{DANGER, DIM, EMBER, TEXT};
use egui_macroquad::egui::{self, Align2, Color32, FontId, Key, Response, RichText, TextEdit, Ui, vec2};

const MAX_BOTS_OFFERED: u32 = 15;
const LABEL_WIDTH: f32 = 84.0;
const BUTTON_WIDTH: f32 = 76.0;
const PANEL_OFFSET: f32 = -170.0;

pub enum Choice {
    Start(Role),
    Quit,
}

#[derive(Default)]
pub struct FrontMenu {
    join_address: String,
    host_address: String,
    /// Why the last match ended or did not start.
    problem: Option<String>,
}

impl FrontMenu {
    /// Keeps the address from the command line, to try it again from here.
    pub fn new(role: Option<Role>) -> Self {
        match role {
            Some(Role::Join(join_address)) => Self { join_address, ..Self::default() },
            Some(Role::Host(Some(address))) => Self { host_address: address.to_string(), ..Self::default() },
            _ => Self::default(),
        }
    }

    pub fn report(&mut self, problem: String) {
        tracing::warn!("{problem}");
        self.problem = Some(problem);
    }

    pub fn show(&mut self, context: &egui::Context, launch: &mut Launch) -> Option<Choice> {
        draw_title(context);
        let choice = theme::panel(context, "front", PANEL_OFFSET, |ui| self.contents(ui, launch));
        if choice.is_some() {
            self.problem = None;
        }
        choice
    }

    fn contents(&mut self, ui: &mut Ui, launch: &mut Launch) -> Option<Choice> {
        let play = theme::main_button(ui, "Play against bots").clicked();
        if let Some(problem) = &self.problem {
            ui.label(RichText::new(problem).size(14.0).color(DANGER));
        }
        ui.add_space(4.0);
        row(ui, "Name", |ui| ui.add(field(&mut launch.name, "", 0.0).char_limit(32)));
        row(ui, "Bots", |ui| {
            ui.spacing_mut().slider_width = COLUMN_WIDTH - LABEL_WIDTH - BUTTON_WIDTH - 20.0;
            let slider = egui::Slider::new(&mut launch.bots, 0..=MAX_BOTS_OFFERED).show_value(false);
            ui.add(slider.clamping(egui::SliderClamping::Edits).trailing_fill(true));
            ui.label(RichText::new(launch.bots.to_string()).color(TEXT))
        });
        ui.separator();
        let join = entry_row(ui, "Server", &mut self.join_address, "host or host:port", "Join");
        let host = entry_row(ui, "Listen on", &mut self.host_address, "port 7777, everywhere", "Host");
        row(ui, "Password", |ui| ui.add(field(&mut launch.password, "none", 0.0).password(true)));
        ui.separator();
        if theme::wide_button(ui, "Quit").clicked() {
            return Some(Choice::Quit);
        }
        let role = if join {
            join_role(&self.join_address)
        } else if host {
            host_role(&self.host_address)
        } else if play || ui.input(|input| input.key_pressed(Key::Enter)) {
            Ok(Role::Solo)
        } else {
            return None;
        };
        role.map_err(|problem| self.report(problem)).ok().map(Choice::Start)
    }
}

fn join_role(address: &str) -> Result<Role, String> {
    match address.trim() {
        "" => Err("type the address of a server to join".into()),
        address => Ok(Role::Join(address.into())),
    }
}

fn host_role(address: &str) -> Result<Role, String> {
    match address.trim() {
        "" => Ok(Role::Host(None)),
        address => cinderkeep_quic::parse_listen_address(address)
            .map(|it| Role::Host(Some(it)))
            .map_err(|cure| format!("cannot listen on {address:?}: {cure}")),
    }
}

fn draw_title(context: &egui::Context) {
    let painter = context.layer_painter(egui::LayerId::background());
    let at = context.screen_rect().center() + vec2(0.0, PANEL_OFFSET - 26.0);
    let shadow = Color32::from_rgb(0x3a, 0x12, 0x08);
    for (offset, colour) in [(vec2(2.0, 5.0), shadow), (vec2(-1.0, 0.0), EMBER), (vec2(1.0, 0.0), EMBER)] {
        painter.text(at + offset, Align2::CENTER_BOTTOM, "CINDERKEEP", FontId::monospace(74.0), colour);
    }
}

fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let labelled = |ui: &mut Ui| {
        let label = ui.label(RichText::new(label).color(DIM));
        ui.add_space(LABEL_WIDTH - label.rect.width());
        contents(ui)
    };
    ui.horizontal(labelled).inner
}

/// A text field that leaves `spare` points at the end of its row.
fn field<'a>(text: &'a mut String, hint: &str, spare: f32) -> TextEdit<'a> {
    let width = COLUMN_WIDTH - LABEL_WIDTH - spare - 26.0;
    TextEdit::singleline(text).hint_text(hint).desired_width(width).margin(vec2(8.0, 5.0)).char_limit(255)
}

/// Whether the button was clicked, or Enter pressed in the field.
pub(super) fn entry_row(ui: &mut Ui, label: &str, text: &mut String, hint: &str, button: &str) -> bool {
    row(ui, label, |ui| {
        let field: Response = ui.add(field(text, hint, BUTTON_WIDTH + 10.0));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.add_sized([BUTTON_WIDTH, 28.0], egui::Button::new(button)).clicked() || entered
    })
}

//! The Settings page, in the main menu and in a match.

use super::controls::ControlsPage;
use super::form::{Console, Focus, Form, ROW, plates};
use crate::hud::{DIM, TEXT};
use crate::paint::colour::{self, PLAYER_COLOURS};
use crate::settings::{MAX_NAME_CHARACTERS, Settings};
use crate::typeface::DOT;
use egui_macroquad::egui::{Align2, Color32, Rect, Sense, vec2};

const FRAME_CAPS: [Option<u32>; 6] = [None, Some(30), Some(60), Some(120), Some(144), Some(240)];
const SECTION_GAP: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Controls,
    Back,
}

#[derive(Default)]
pub struct SettingsPage {
    focus: Focus,
    controls: Option<ControlsPage>,
}

impl SettingsPage {
    /// Whether the player has left it.
    pub fn show(&mut self, console: &mut Console, settings: &mut Settings) -> bool {
        if let Some(controls) = &mut self.controls {
            if controls.show(console, &mut settings.keys) {
                self.controls = None;
            }
            return false;
        }
        let mut form =
            Form::panel(console, "Settings", &mut self.focus, vec2(600.0, 8.0 * ROW + 2.0 * SECTION_GAP));
        form.text("Name", &mut settings.name, "Player", MAX_NAME_CHARACTERS);
        form.hint("What the others see over your head");
        choose_colour(&mut form, &mut settings.colour);
        form.hint("In a team match you wear your team's colour");
        form.space(SECTION_GAP);
        form.slider("Volume", &mut settings.volumes.master);
        form.hint("All sound");
        form.slider("Effects", &mut settings.volumes.effects);
        form.hint("Shots, steps, pickups and menus");
        form.slider("Ambience", &mut settings.volumes.ambience);
        form.hint("The sound of the place itself");
        form.space(SECTION_GAP);
        form.switch("Screen shake", &mut settings.screen_shake);
        form.hint("Whether blasts and hits jolt the picture");
        form.switch("Full screen", &mut settings.full_screen);
        form.choice("Frame cap", &mut settings.frame_cap, &FRAME_CAPS, |cap| {
            cap.map_or("The display's rate".into(), |hz| format!("{hz} a second"))
        });
        form.hint("A lower cap saves power, and adds a little delay");
        let button = form.footer(&[("Controls", Button::Controls), ("Back", Button::Back)]);
        if button == Some(Button::Controls) {
            self.controls = Some(ControlsPage::default());
        }
        form.went_back() || button == Some(Button::Back)
    }
}

/// A swatch for each colour, after one that leaves the choice to the server.
fn choose_colour(form: &mut Form, chosen: &mut Option<u8>) {
    let options: Vec<Option<u8>> =
        [None].into_iter().chain((0..PLAYER_COLOURS.len() as u8).map(Some)).collect();
    let row = form.labelled("Colour", ROW);
    let step = row.step() + isize::from(row.is_confirmed());
    if form.acted(step != 0) {
        let place = chosen.map_or(0, |index| isize::from(index) + 1) + step;
        *chosen = options[place.rem_euclid(options.len() as isize) as usize];
    }
    let mut left = row.area.left();
    for option in options {
        let width = if option.is_some() { ROW } else { row.area.width() - ROW * PLAYER_COLOURS.len() as f32 };
        let area = Rect::from_min_size([left, row.area.top()].into(), vec2(width, ROW));
        left += width;
        let response = form.clickable(area, Sense::CLICK);
        if form.acted(response.clicked()) {
            *chosen = option;
        }
        let (painter, is_chosen) = (form.painter(), *chosen == option);
        if is_chosen || response.hovered() {
            plates::notched(painter, area.shrink(DOT), if is_chosen { TEXT } else { plates::IRON_EDGE });
        }
        plates::notched(painter, area.shrink(2.0 * DOT), plates::INK);
        let fill = option.map_or(plates::IRON, |index| {
            let [red, green, blue, _] = colour::to_bytes(PLAYER_COLOURS[usize::from(index)]);
            Color32::from_rgb(red, green, blue)
        });
        plates::notched(painter, area.shrink(3.0 * DOT), fill);
        if option.is_none() {
            plates::line(painter, area, Align2::CENTER_CENTER, "Any", if is_chosen { TEXT } else { DIM });
        }
    }
}

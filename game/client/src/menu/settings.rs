//! The Settings page, in the main menu and in a match.

use super::colours::{self, Knights};
use super::controls::ControlsPage;
use super::form::{Console, Focus, Form, ROW};
use crate::settings::{MAX_NAME_CHARACTERS, Settings};
use egui_macroquad::egui::vec2;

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
    knights: Option<Knights>,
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
        let knights = self.knights.get_or_insert_with(|| Knights::load(console.context));
        let size = vec2(646.0, 7.0 * ROW + colours::HEIGHT + 2.0 * SECTION_GAP);
        let mut form = Form::panel(console, "Settings", &mut self.focus, size);
        form.text("Name", &mut settings.name, "Player", MAX_NAME_CHARACTERS);
        form.hint("What the others see over your head");
        knights.choose(&mut form, &mut settings.colour);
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

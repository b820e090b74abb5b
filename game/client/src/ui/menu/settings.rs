use super::colour_picker::{self, ColourPicker};
use super::controls::ControlsPage;
use super::form::{Form, FormFocus, MenuContext, ROW};
use crate::platform::IS_BROWSER;
use crate::settings::{MAX_NAME_BYTES, Settings};
use cinderkeep_sim::Nickname;
use egui::vec2;

const FRAME_CAPS: [Option<u32>; 6] = [None, Some(30), Some(60), Some(120), Some(144), Some(240)];
/// A browser sets the frame rate itself.
const ROWS_HEIGHT: f32 = if IS_BROWSER { 8.0 } else { 9.0 } * ROW + colour_picker::HEIGHT;
/// Used only if the window has room for it.
const SECTION_GAP: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum SettingsButton {
    Controls,
    Back,
}

#[derive(Default)]
pub struct SettingsPage {
    focus: FormFocus,
    colour_picker: Option<ColourPicker>,
    controls: Option<ControlsPage>,
}

impl SettingsPage {
    /// Returns whether the player has left the page.
    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> bool {
        if let Some(controls) = &mut self.controls {
            if controls.show(gui, settings) {
                self.controls = None;
            }
            return false;
        }
        if self.colour_picker.is_none() && gui.labels.is_touch {
            // The name is first, and its focus would bring up the on-screen keyboard.
            self.focus.row = 1;
        }
        let colour_picker = self.colour_picker.get_or_insert_with(|| ColourPicker::load(gui.context));
        let size = vec2(646.0, ROWS_HEIGHT + 2.0 * SECTION_GAP);
        let mut form = Form::panel(gui, "Settings", &mut self.focus, size);
        let gap = ((form.area.height() - ROWS_HEIGHT) / 4.0).floor().max(0.0) * 2.0;
        form.text("Name", &mut settings.name, "Player", MAX_NAME_BYTES);
        form.hint("What the others see over your head");
        if let Some(warning) = warning_for(&settings.name).filter(|_| form.is_on_last_row()) {
            form.status_notice(&warning);
        }
        colour_picker.choose(&mut form, &mut settings.colour);
        form.hint("In a team match you wear your team's colour");
        form.space(gap);
        form.slider("Volume", &mut settings.volumes.master);
        form.hint("All sound");
        form.slider("Effects", &mut settings.volumes.effects);
        form.hint("Shots, steps, pickups and menus");
        form.slider("Ambience", &mut settings.volumes.ambience);
        form.hint("The sound of the place itself");
        form.space(gap);
        form.toggle("Screen shake", &mut settings.screen_shake);
        form.hint("Whether blasts and hits jolt the picture");
        form.toggle("Kill cam", &mut settings.kill_cam);
        form.hint("Shows your death again, from the killer's side");
        form.toggle("Full screen", &mut settings.full_screen);
        if !IS_BROWSER {
            form.choice("Frame cap", &mut settings.frame_cap, &FRAME_CAPS, |cap| {
                cap.map_or("The display's rate".into(), |hz| format!("{hz} a second"))
            });
            form.hint("A lower cap saves power, and adds a little delay");
        }
        choose_recording(&mut form, settings);
        let button = form.footer(&[("Controls", SettingsButton::Controls), ("Back", SettingsButton::Back)]);
        if button == Some(SettingsButton::Controls) {
            self.controls = Some(ControlsPage::new(form.labels.device));
        }
        form.back_pressed() || button == Some(SettingsButton::Back)
    }
}

pub fn choose_recording(form: &mut Form, settings: &mut Settings) {
    form.toggle("Record", &mut settings.record);
    form.hint(&match settings.record_max_mb {
        _ if IS_BROWSER => "Downloads each match as a replay when it ends".into(),
        0 => "Saves your matches as replays".into(),
        most => format!("Saves your matches. Past {most} MB the oldest go"),
    });
}

/// A name is limited in bytes, of which most letters beyond Latin take several.
fn warning_for(name: &str) -> Option<String> {
    let seen = Nickname::truncated(name);
    if *seen != *name {
        return Some(format!("Too long. Others see: {seen}"));
    }
    (name.len() == MAX_NAME_BYTES).then(|| "That is as long as a name can be".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_full_or_would_be_cut_says_so() {
        assert_eq!(warning_for(&"a".repeat(31)), None);
        assert!(warning_for(&"a".repeat(32)).unwrap().contains("as long as"));
        assert_eq!(warning_for(&"я".repeat(17)), Some(format!("Too long. Others see: {}", "я".repeat(16))));
    }
}

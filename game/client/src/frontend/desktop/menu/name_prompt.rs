//! Asks for the player's name before their first online match.

use super::StartRequest;
use crate::frontend::desktop::launch::LaunchMode;
use crate::settings::{MAX_NAME_BYTES, Settings};
use crate::ui::menu::form::{Form, FormFocus, MenuContext, ROW};
use cinderkeep_sim::Nickname;
use egui::vec2;

const WIDTH: f32 = 640.0;

#[derive(Default)]
pub struct NamePrompt {
    focus: FormFocus,
    name: String,
}

impl NamePrompt {
    pub fn is_needed(start: &StartRequest, settings: &Settings) -> bool {
        matches!(start.launch_mode, LaunchMode::Host(_) | LaunchMode::Join(_)) && settings.needs_name()
    }

    /// Returns whether to go on to the match, once the player has answered.
    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<bool> {
        let mut form = Form::panel(gui, "What is your name?", &mut self.focus, vec2(WIDTH, ROW));
        // Left empty, it keeps the default name.
        let is_entered = form.text("Name", &mut self.name, &settings.name, MAX_NAME_BYTES);
        let seen = Nickname::truncated(self.name.trim());
        match *seen == *self.name.trim() {
            true => form.status("Others see it. You can change it in Settings"),
            false => form.status_notice(&format!("Too long. Others see: {seen}")),
        }
        let button = form.footer(&[("Continue", true), ("Back", false)]);
        let goes_on = button.or(is_entered.then_some(true)).or(form.back_pressed().then_some(false))?;
        if goes_on {
            settings.has_chosen_name = true;
            if !seen.is_empty() {
                settings.name = seen.to_string();
            }
        }
        Some(goes_on)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::desktop::launch::Listen;

    #[test]
    fn only_a_player_with_no_name_of_their_own_is_asked_and_only_before_an_online_match() {
        let modes = [
            LaunchMode::Join("keep".into()),
            LaunchMode::Host(Listen::Everywhere(1)),
            LaunchMode::Solo,
            LaunchMode::Sandbox,
        ];
        for (name, has_chosen_name, is_asked) in
            [("Player", false, true), (" ", false, true), ("Player", true, false), ("Ada", false, false)]
        {
            let settings = Settings { name: name.into(), has_chosen_name, ..Settings::default() };
            let asked = modes.clone().map(|it| NamePrompt::is_needed(&StartRequest::new(it), &settings));
            assert_eq!(asked, [is_asked, is_asked, false, false], "{name:?}");
        }
    }
}

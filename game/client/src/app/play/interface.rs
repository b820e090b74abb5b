//! Draws the interface over a match: the HUD, the loading and reconnecting panels, and the chat or the menu.

use super::{LiveMatch, focus::KeyboardFocus, opening_key, spectating};
use crate::session::ExitReason;
use crate::settings::Settings;
use crate::ui::menu::{self, LiveRoom, MenuContext, PauseChoice};
use cinderkeep_engine::transport::Download;
use cinderkeep_sim::Cinderkeep;

impl LiveMatch {
    pub fn show_interface(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<ExitReason> {
        if !self.has_begun() {
            let (heading, what) = match &self.server_name {
                Some(name) => ("Connecting", name.clone()),
                None if self.training.is_some() => ("Loading", "Training".into()),
                None => ("Loading", settings.map_title()),
            };
            let progress = self.view.active_client().0.download();
            return menu::waiting(gui, heading, &what, progress).then_some(ExitReason::Left);
        }
        let context = gui.context;
        if let Some(opener) = self.opener.take() {
            context.input_mut(|input| opening_key::drop_typing_through(opener, &mut input.events));
        }
        self.view.draw_interface(context, &self.frame);
        if !self.frame.menu_open {
            self.show_wait_panel(gui);
        }
        self.show_focused(gui, settings)
    }

    fn show_wait_panel(&mut self, MenuContext { context, labels, .. }: &MenuContext) {
        if self.view.is_reconnecting() {
            menu::reconnecting(context, &labels.menu());
        } else if self.view.is_between_maps() && !self.is_reloading || !self.announcement_left.is_zero() {
            let client = self.view.active_client().0;
            menu::next_map(context, next_map_name(client.game(), client.download()), client.download());
        }
    }

    fn show_focused(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> Option<ExitReason> {
        let has_room = self.has_room();
        let (context, (client, screen)) = (gui.context, self.view.active_client());
        match &mut self.focus {
            KeyboardFocus::Character => {
                gui.keys.forget(context);
            }
            KeyboardFocus::Chat(chat) => {
                // A gamepad's back button arrives as Esc.
                let is_cancelled = context.input(|input| input.key_pressed(egui::Key::Escape));
                if is_cancelled || chat.show(context, gui.labels, screen.painter(context).screen(), client) {
                    self.focus = KeyboardFocus::Character;
                }
            }
            KeyboardFocus::Menu(menu) => {
                menu.seat_status = has_room.then(|| spectating::seat_status(client));
                let room = has_room.then_some(LiveRoom { client, state: &mut screen.hud.room });
                match menu.show(gui, settings, room)? {
                    PauseChoice::Resume => {}
                    PauseChoice::Spectate => client.give_up_seat(),
                    PauseChoice::Join => self.spectating.request_seat(client),
                    PauseChoice::Leave => return Some(ExitReason::Left),
                    PauseChoice::Quit => return Some(ExitReason::Quit),
                }
                self.focus = KeyboardFocus::Character;
            }
        }
        None
    }
}

/// During a download the client still has the previous game value, whose next map an administrator may have changed.
fn next_map_name(game: Option<&Cinderkeep>, download: Option<Download>) -> &str {
    match (game, download) {
        (Some(game), None) => game.map().name(),
        _ => "A map from the server",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_is_named_only_once_it_has_arrived() {
        let game = Cinderkeep::on_built_in("keep").unwrap().with_next_map("spire");
        assert_eq!(
            next_map_name(Some(&game), Some(Download { received: 1, total: 9 })),
            "A map from the server"
        );
        assert_eq!(next_map_name(Some(&game), None), "keep");
    }
}

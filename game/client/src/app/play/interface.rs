//! What lies over a match: the HUD, the panels that tell of a wait, and the chat or the menu.

use super::{Play, focus::Focus, opening_key, spectating};
use crate::ending::Ending;
use crate::hud::Pen;
use crate::launch::Role;
use crate::menu::{self, Console, PauseChoice};
use crate::settings::Settings;
use cinderkeep_engine::internal::Download;
use cinderkeep_sim::Cinderkeep;

impl Play {
    pub fn show_interface(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Ending> {
        if !self.has_begun() {
            let (heading, what) = match &self.role {
                Role::Join(address) => ("Connecting", address.clone()),
                _ => ("Loading", settings.map_title()),
            };
            let progress = self.venue.seat().0.download();
            return menu::waiting(console, heading, &what, progress).then_some(Ending::Left);
        }
        let context = console.context;
        if let Some(opener) = self.opener.take() {
            context.input_mut(|input| opening_key::drop_typing_through(opener, &mut input.events));
        }
        self.venue.draw_interface(context, &self.frame);
        if !self.frame.menu_open {
            self.tell_of_a_wait(console);
        }
        self.show_focused(console, settings)
    }

    fn tell_of_a_wait(&mut self, Console { context, labels, .. }: &Console) {
        if self.venue.is_reconnecting() {
            menu::reconnecting(context, &labels.menu());
        } else if self.venue.is_between_maps() || !self.announcement_left.is_zero() {
            let client = self.venue.seat().0;
            menu::next_map(context, next_map_name(client.game(), client.download()), client.download());
        }
    }

    fn show_focused(&mut self, console: &mut Console, settings: &mut Settings) -> Option<Ending> {
        let (context, (client, screen)) = (console.context, self.venue.seat());
        match &mut self.focus {
            Focus::Character => {
                console.keyboard.forget(context);
            }
            Focus::Chat(chat) => {
                // A pad's button for going back comes as an Esc.
                let is_cancelled = context.input(|input| input.key_pressed(egui::Key::Escape));
                if is_cancelled
                    || chat.show(context, console.labels, Pen::new(context, screen.pane).screen(), client)
                {
                    self.focus = Focus::Character;
                }
            }
            Focus::Menu(menu) => {
                menu.seating = (self.role != Role::Sandbox).then(|| spectating::seating(client));
                match menu.show(console, settings)? {
                    PauseChoice::Resume => {}
                    PauseChoice::Spectate => client.give_up_seat(),
                    PauseChoice::Join => self.spectating.ask(client),
                    PauseChoice::Leave => return Some(Ending::Left),
                    PauseChoice::Quit => return Some(Ending::Quit),
                }
                self.focus = Focus::Character;
            }
        }
        None
    }
}

/// Until a map has come the game is still the last one, and an administrator may have overruled what that announced.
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
        let game = Cinderkeep::on_built_in("keep").unwrap().followed_by("spire");
        assert_eq!(
            next_map_name(Some(&game), Some(Download { received: 1, total: 9 })),
            "A map from the server"
        );
        assert_eq!(next_map_name(Some(&game), None), "keep");
    }
}

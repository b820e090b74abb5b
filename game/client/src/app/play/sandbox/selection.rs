use crate::{input::Intent, world::render::Viewport};
use cinderkeep_engine::Button;

#[derive(Default)]
pub struct ClientSelection {
    pub client: usize,
    /// Whether the last click began in the selected client's viewport, not on a slider or the other client.
    click_fires: bool,
}

impl ClientSelection {
    /// Consumes the keys and clicks that select a client, and returns the rest for the selected one.
    pub fn filter(&mut self, intent: Intent, views: [Viewport; 2]) -> Intent {
        if intent.stick_aim.is_some() {
            self.click_fires = true;
        } else if intent.fire.pressed {
            let clicked = views.iter().position(|view| view.contains(intent.cursor));
            self.click_fires = clicked == Some(self.client);
            self.client = clicked.unwrap_or(self.client);
        }
        self.client = intent.choose_client.unwrap_or(self.client);
        Intent { fire: if self.click_fires { intent.fire } else { Button::default() }, ..intent }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::play::sandbox::layout::ColumnLayout;
    use cinderkeep_engine::Vec2;

    #[test]
    fn a_click_fires_only_in_the_chosen_view_and_chooses_the_other() {
        let mut selection = ClientSelection::default();
        let views = [0, 1].map(|client| ColumnLayout::of_client(client, Vec2::new(1280.0, 720.0)).view);
        let mut mouse = |x, y, pressed| {
            let click =
                Intent { cursor: Vec2::new(x, y), fire: Button { held: true, pressed }, ..Intent::default() };
            (selection.filter(click, views).fire.held, selection.client)
        };
        assert_eq!(mouse(200.0, 200.0, true), (true, 0));
        assert_eq!(mouse(1000.0, 200.0, false), (true, 0), "a burst that strays goes on");
        assert_eq!(mouse(200.0, 450.0, true), (false, 0), "on a slider");
        assert_eq!(mouse(1000.0, 200.0, true), (false, 1));
        assert_eq!(mouse(1000.0, 200.0, false), (false, 1));
        assert_eq!(mouse(1000.0, 200.0, true), (true, 1));
    }
}

//! Non-modal messages along the top of the window, shown one at a time.

use super::form::shapes;
use crate::ui::font::BODY;
use crate::ui::hud::{self, ACCENT};
use egui::{Align2, vec2};

const BANNER_SECONDS: f64 = 12.0;

#[derive(Default)]
pub struct Banners {
    waiting: Vec<String>,
    first_shown_at: Option<f64>,
}

impl Banners {
    pub fn add(&mut self, messages: impl IntoIterator<Item = String>) {
        self.waiting.extend(messages);
    }

    pub fn withdraw(&mut self, message: &str) {
        if self.waiting.first().is_some_and(|first| first == message) {
            self.first_shown_at = None;
        }
        self.waiting.retain(|other| other != message);
    }

    /// Shows `new` in place of the banner that `current` remembers.
    pub fn replace(&mut self, current: &mut Option<String>, new: Option<String>) {
        if let Some(old) = std::mem::replace(current, new) {
            self.withdraw(&old);
        }
        self.add(current.clone());
    }

    pub fn show(&mut self, context: &egui::Context) {
        let Some(text) = self.waiting.first() else { return };
        let (now, screen) = (context.input(|input| input.time), context.screen_rect());
        let width = screen.width().min(1000.0) - 60.0;
        let size = vec2(width, shapes::height_of(context, text, width).min(6.0 * BODY));
        let area = Align2::CENTER_TOP.anchor_size(screen.center_top() + vec2(0.0, 24.0), size);
        let painter =
            context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::new("banner")));
        painter.add(hud::art::panel(context, area.expand(20.0)));
        shapes::paragraph(&painter, area, Align2::CENTER_TOP, text, ACCENT);
        if now - *self.first_shown_at.get_or_insert(now) > BANNER_SECONDS {
            self.waiting.remove(0);
            self.first_shown_at = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_banner_after_a_withdrawn_one_gets_its_whole_time() {
        let waiting = ["router", "settings", "map"].map(String::from).into();
        let mut banners = Banners { waiting, first_shown_at: Some(1.0) };
        banners.withdraw("settings");
        assert_eq!(banners.first_shown_at, Some(1.0));
        banners.withdraw("router");
        assert_eq!((banners.waiting, banners.first_shown_at), (vec!["map".into()], None));
    }

    #[test]
    fn a_replaced_banner_goes_and_leaves_the_others() {
        let (mut banners, mut current) = (Banners::default(), None);
        banners.add(["router".into()]);
        for message in ["The spawn is sealed off", "Not reloaded"] {
            banners.replace(&mut current, Some(message.into()));
            assert_eq!(banners.waiting, ["router", message]);
        }
        banners.replace(&mut current, None);
        assert_eq!(banners.waiting, ["router"]);
    }
}

//! A link's faults as sliders.

use crate::hud::{DIM, TEXT};
use cinderkeep_engine::LinkProfile;
use egui_macroquad::egui::{self, RichText, Slider, SliderClamping, Ui};
use std::ops::RangeInclusive;

/// Each dial's key in a link's text, its label, its unit and its range. An endless one is off at its end.
const DIALS: [(&str, &str, &str, RangeInclusive<f32>); 5] = [
    ("rtt", "round trip", "ms", 0.0..=600.0),
    ("jitter", "jitter", "ms", 0.0..=150.0),
    ("loss", "loss", "%", 0.0..=100.0),
    ("duplicate", "duplicates", "%", 0.0..=100.0),
    ("kbps", "bandwidth", "kbit/s", 8.0..=f32::INFINITY),
];

pub struct Dials([f32; DIALS.len()]);

impl Dials {
    pub fn new(link: LinkProfile) -> Self {
        let text = link.to_string();
        Self(DIALS.map(|(key, _, _, range)| {
            let given =
                text.split(',').find_map(|part| part.strip_prefix(key)?.strip_prefix('=')?.parse().ok());
            given.unwrap_or(if range.end().is_finite() { 0.0 } else { f32::INFINITY })
        }))
    }

    pub fn link(&self) -> LinkProfile {
        let set = DIALS.into_iter().zip(self.0).filter(|(_, value)| value.is_finite());
        let parts: Vec<_> = set.map(|((key, ..), value)| format!("{key}={value}")).collect();
        parts.join(",").parse().expect("every dial's range is within its key's")
    }

    /// Whether one was moved.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let mut moved = false;
        ui.spacing_mut().slider_width = (ui.available_width() - 240.0).max(40.0);
        for ((_, label, unit, range), value) in DIALS.into_iter().zip(&mut self.0) {
            ui.horizontal(|ui: &mut egui::Ui| {
                ui.label(RichText::new(format!("{label:10}")).color(DIM));
                let endless = range.end().is_infinite();
                let slider = Slider::new(value, range).logarithmic(endless).largest_finite(2000.0);
                let slider = slider.clamping(SliderClamping::Edits).max_decimals(0).show_value(false);
                moved |= ui.add(slider.trailing_fill(true)).changed();
                let reading = if value.is_finite() { format!("{value} {unit}") } else { "no cap".into() };
                ui.label(RichText::new(reading).color(TEXT));
            });
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dials_start_at_any_link_and_give_it_back_unchanged() {
        for text in ["", "rtt=150,jitter=20,loss=0.5", "rtt=5000,duplicate=10,kbps=1"] {
            let link: LinkProfile = text.parse().unwrap();
            assert_eq!(Dials::new(link).link(), link);
        }
    }

    #[test]
    fn both_ends_of_every_dial_are_links() {
        assert_eq!(Dials(DIALS.map(|(.., range)| *range.start())).link().to_string(), "rtt=0,kbps=8");
        let worst = Dials(DIALS.map(|(.., range)| *range.end())).link();
        assert_eq!(worst.to_string(), "rtt=600,jitter=150,loss=100,duplicate=100");
    }
}

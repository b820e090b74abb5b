//! A link's faults as sliders.

use crate::hud::{DIM, TEXT};
use cinderkeep_engine::LinkProfile;
use egui::{Response, RichText, Slider, Ui, remap_clamp};

const LABEL_WIDTH: f32 = 106.0;

/// Each dial's key in a link's text, its label, its unit and its scale.
const DIALS: [(&str, &str, &str, Scale); 5] = [
    ("rtt", "round trip", "ms", Scale::UpTo(600.0)),
    ("jitter", "jitter", "ms", Scale::UpTo(150.0)),
    ("loss", "loss", "%", Scale::UpTo(100.0)),
    ("duplicate", "duplicates", "%", Scale::UpTo(100.0)),
    ("kbps", "bandwidth", "kbit/s", Scale::Cap { least: 4.0, doublings: 8.0 }),
];

/// Between a value and its place on a slider, from 0 to 1.
#[derive(Clone, Copy)]
enum Scale {
    UpTo(f32),
    /// Infinite at its end.
    Cap {
        least: f32,
        doublings: f32,
    },
}

impl Scale {
    fn value(self, place: f32) -> f32 {
        match self {
            Self::UpTo(most) => (place * most).round(),
            Self::Cap { .. } if place > 0.98 => f32::INFINITY,
            Self::Cap { least, doublings } => (least * (place * doublings).exp2()).round(),
        }
    }

    fn place(self, value: f32) -> f32 {
        let place = match self {
            Self::UpTo(most) => value / most,
            Self::Cap { least, doublings } => (value / least).log2() / doublings,
        };
        place.clamp(0.0, 1.0)
    }
}

pub struct Dials([f32; DIALS.len()]);

impl Dials {
    pub fn new(link: LinkProfile) -> Self {
        let text = link.to_string();
        Self(DIALS.map(|(key, _, _, scale)| {
            let given =
                text.split(',').find_map(|part| part.strip_prefix(key)?.strip_prefix('=')?.parse().ok());
            given.unwrap_or(if matches!(scale, Scale::Cap { .. }) { f32::INFINITY } else { 0.0 })
        }))
    }

    pub fn link(&self) -> LinkProfile {
        let set = DIALS.into_iter().zip(self.0).filter(|(_, value)| value.is_finite());
        let parts: Vec<_> = set.map(|((key, ..), value)| format!("{key}={value}")).collect();
        parts.join(",").parse().expect("every dial's range is within its key's")
    }

    /// Whether one was moved.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let before = self.0;
        ui.spacing_mut().slider_width = (ui.available_width() - 240.0).max(40.0);
        for ((_, label, unit, scale), value) in DIALS.into_iter().zip(&mut self.0) {
            ui.horizontal(|ui| {
                let label = ui.label(RichText::new(label).color(DIM));
                ui.add_space(LABEL_WIDTH - label.rect.width());
                let mut place = scale.place(*value);
                let slider = ui.add(Slider::new(&mut place, 0.0..=1.0).show_value(false).trailing_fill(true));
                if let Some(place) = slider.changed().then_some(place).or_else(|| tapped_place(&slider)) {
                    *value = scale.value(place);
                }
                let reading = if value.is_finite() { format!("{value} {unit}") } else { "no cap".into() };
                ui.label(RichText::new(reading).color(TEXT));
            });
        }
        self.0 != before
    }
}

/// egui's slider knows only drags, and so misses a click that ends within the frame that it began in.
fn tapped_place(slider: &Response) -> Option<f32> {
    let tap = slider.ctx.input(|input| {
        let pointer = &input.pointer;
        pointer.interact_pos().filter(|_| pointer.primary_pressed() && pointer.primary_clicked())
    });
    let handle_radius = slider.rect.height() / 2.5;
    let rail = slider.rect.x_range().shrink(handle_radius);
    tap.filter(|_| slider.contains_pointer()).map(|tap| remap_clamp(tap.x, rail, 0.0..=1.0))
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
        let all_at = |place| Dials(DIALS.map(|(.., scale)| scale.value(place))).link().to_string();
        assert_eq!(all_at(0.0), "rtt=0,kbps=4");
        assert_eq!(all_at(1.0), "rtt=600,jitter=150,loss=100,duplicate=100");
    }
}

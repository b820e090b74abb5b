//! Sliders for a simulated link's delay, jitter, loss, duplicates and bandwidth.

use crate::ui::hud::{DIM, TEXT};
use cinderkeep_engine::LinkProfile;
use egui::{Response, RichText, Slider, Ui, remap_clamp};

const LABEL_WIDTH: f32 = 106.0;

/// Each slider's key in the `--link` syntax, its label, its unit and its scale.
const SLIDERS: [(&str, &str, &str, Scale); 5] = [
    ("rtt", "round trip", "ms", Scale::UpTo(600.0)),
    ("jitter", "jitter", "ms", Scale::UpTo(150.0)),
    ("loss", "loss", "%", Scale::UpTo(100.0)),
    ("duplicate", "duplicates", "%", Scale::UpTo(100.0)),
    ("kbps", "bandwidth", "kbit/s", Scale::Cap { least: 4.0, doublings: 8.0 }),
];

/// Maps a slider's position, from 0 to 1, to a value.
#[derive(Clone, Copy)]
enum Scale {
    UpTo(f32),
    /// Logarithmic, with no cap at the right end.
    Cap {
        least: f32,
        doublings: f32,
    },
}

impl Scale {
    fn value(self, position: f32) -> f32 {
        match self {
            Self::UpTo(most) => (position * most).round(),
            Self::Cap { .. } if position > 0.98 => f32::INFINITY,
            Self::Cap { least, doublings } => (least * (position * doublings).exp2()).round(),
        }
    }

    fn position(self, value: f32) -> f32 {
        let position = match self {
            Self::UpTo(most) => value / most,
            Self::Cap { least, doublings } => (value / least).log2() / doublings,
        };
        position.clamp(0.0, 1.0)
    }
}

pub struct LinkSliders([f32; SLIDERS.len()]);

impl LinkSliders {
    pub fn new(link: LinkProfile) -> Self {
        let text = link.to_string();
        Self(SLIDERS.map(|(key, _, _, scale)| {
            let given =
                text.split(',').find_map(|part| part.strip_prefix(key)?.strip_prefix('=')?.parse().ok());
            given.unwrap_or(if matches!(scale, Scale::Cap { .. }) { f32::INFINITY } else { 0.0 })
        }))
    }

    pub fn link(&self) -> LinkProfile {
        let set = SLIDERS.into_iter().zip(self.0).filter(|(_, value)| value.is_finite());
        let parts: Vec<_> = set.map(|((key, ..), value)| format!("{key}={value}")).collect();
        parts.join(",").parse().expect("every slider's range is within its key's")
    }

    /// Returns whether a slider moved.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let before = self.0;
        ui.spacing_mut().slider_width = (ui.available_width() - 240.0).max(40.0);
        for ((_, label, unit, scale), value) in SLIDERS.into_iter().zip(&mut self.0) {
            ui.horizontal(|ui| {
                let label = ui.label(RichText::new(label).color(DIM));
                ui.add_space(LABEL_WIDTH - label.rect.width());
                let mut position = scale.position(*value);
                let slider =
                    ui.add(Slider::new(&mut position, 0.0..=1.0).show_value(false).trailing_fill(true));
                if let Some(position) =
                    slider.changed().then_some(position).or_else(|| tapped_position(&slider))
                {
                    *value = scale.value(position);
                }
                let reading = if value.is_finite() { format!("{value} {unit}") } else { "no cap".into() };
                ui.label(RichText::new(reading).color(TEXT));
            });
        }
        self.0 != before
    }
}

/// egui's slider handles only drags, so it misses a click that is pressed and released within one frame.
fn tapped_position(slider: &Response) -> Option<f32> {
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
    fn sliders_start_at_any_link_and_give_it_back_unchanged() {
        for text in ["", "rtt=150,jitter=20,loss=0.5", "rtt=5000,duplicate=10,kbps=1"] {
            let link: LinkProfile = text.parse().unwrap();
            assert_eq!(LinkSliders::new(link).link(), link);
        }
    }

    #[test]
    fn both_ends_of_every_slider_are_valid_links() {
        let all_at =
            |position| LinkSliders(SLIDERS.map(|(.., scale)| scale.value(position))).link().to_string();
        assert_eq!(all_at(0.0), "rtt=0,kbps=4");
        assert_eq!(all_at(1.0), "rtt=600,jitter=150,loss=100,duplicate=100");
    }
}

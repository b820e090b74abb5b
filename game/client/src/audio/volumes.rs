use serde::{Deserialize, Serialize};

/// Positions of sliders, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    pub master: f32,
    pub effects: f32,
    pub ambience: f32,
}

impl Volumes {
    pub(super) fn effects_gain(self) -> f32 {
        gain(self.master) * gain(self.effects)
    }

    pub(super) fn ambience_gain(self) -> f32 {
        gain(self.master) * gain(self.ambience)
    }
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 0.8, effects: 1.0, ambience: 0.7 }
    }
}

/// Squared, so that half way sounds about half as loud. Tolerates any value, including NaN.
fn gain(slider: f32) -> f32 {
    if slider > 0.0 { slider.min(1.0).powi(2) } else { 0.0 }
}

//! Why a match ended, or could not begin.

use super::form::{Console, Focus, Form, plates};
use crate::hud::TEXT;
use crate::typeface::BODY;
use crate::wording::capitalised;
use egui::{Align2, vec2};

const WIDTH: f32 = 640.0;
/// A player who is cut off in a fight goes on jumping and firing, which must not dismiss the reason.
const DEAF_SECONDS: f64 = 0.8;

/// A reason, and a button to go on.
pub struct Notice {
    heading: &'static str,
    text: String,
    shown_at: Option<f64>,
    focus: Focus,
}

impl Notice {
    pub fn new(heading: &'static str, reason: &str) -> Self {
        tracing::warn!("{}: {reason}", heading.to_lowercase());
        Self { heading, text: capitalised(reason), shown_at: None, focus: Focus::default() }
    }

    /// Whether the player has read it.
    pub fn show(&mut self, console: &mut Console) -> bool {
        let height = plates::height_of(console.context, &self.text, WIDTH) + BODY;
        let now = console.context.input(|input| input.time);
        let mut form = Form::panel(console, self.heading, &mut self.focus, vec2(WIDTH, height));
        if now - *self.shown_at.get_or_insert(now) < DEAF_SECONDS {
            form.make_inert();
        }
        plates::paragraph(form.painter(), form.room, Align2::CENTER_BOTTOM, &self.text, TEXT);
        form.footer(&[("OK", ())]).is_some() || form.went_back()
    }
}

//! A dialog that says why a match ended, or could not begin.

use crate::common::text::capitalised;
use crate::ui::font::BODY;
use crate::ui::hud::TEXT;
use crate::ui::menu::form::{Form, FormFocus, MenuContext, shapes};
use egui::{Align2, vec2};

const WIDTH: f32 = 640.0;
/// Input is ignored at first: a player who is cut off in a fight is still jumping and firing, and would dismiss it.
const IGNORE_INPUT_SECONDS: f64 = 0.8;

pub struct MessageDialog {
    heading: &'static str,
    text: String,
    shown_at: Option<f64>,
    focus: FormFocus,
}

impl MessageDialog {
    pub fn new(heading: &'static str, reason: &str) -> Self {
        tracing::warn!("{}: {reason}", heading.to_lowercase());
        Self { heading, text: capitalised(reason), shown_at: None, focus: FormFocus::default() }
    }

    /// Returns whether the player has dismissed it.
    pub fn show(&mut self, gui: &mut MenuContext) -> bool {
        let height = shapes::height_of(gui.context, &self.text, WIDTH) + BODY;
        let now = gui.context.input(|input| input.time);
        let mut form = Form::panel(gui, self.heading, &mut self.focus, vec2(WIDTH, height));
        if now - *self.shown_at.get_or_insert(now) < IGNORE_INPUT_SECONDS {
            form.disable();
        }
        shapes::paragraph(form.painter(), form.area, Align2::CENTER_BOTTOM, &self.text, TEXT);
        form.footer(&[("OK", ())]).is_some() || form.back_pressed()
    }
}

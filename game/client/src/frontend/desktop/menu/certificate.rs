//! Draws a server's fingerprint, and the dialog for when it has changed.

use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, DIM, HEALTHY, TEXT};
use crate::ui::menu::form::{Form, FormFocus, MenuContext, shapes};
use cinderkeep_quic::{ChangedCertificate, Fingerprint};
use egui::{Align2, Rect, vec2};

const WIDTH: f32 = 640.0;

/// Asks whether to trust a server whose certificate has changed.
pub struct CertificateWarning {
    pub changed: ChangedCertificate,
    focus: FormFocus,
}

impl CertificateWarning {
    pub fn new(changed: ChangedCertificate) -> Self {
        tracing::warn!("{changed}");
        Self { changed, focus: FormFocus::default() }
    }

    /// Returns the answer once there is one. The default button refuses.
    pub fn show(&mut self, gui: &mut MenuContext) -> Option<bool> {
        const ADVICE: &str = "Its host may have a new machine, or an impostor may be posing as it. Trust it only if the host \
            reads you the new fingerprint. Your password has not been sent.";
        let advice_height = shapes::height_of(gui.context, ADVICE, WIDTH) + 12.0;
        let size = vec2(WIDTH, 2.0 * BODY + advice_height + 2.0 * 76.0);
        let mut form = Form::panel(gui, "This server has changed", &mut self.focus, size);
        let (server, advice) = (form.space(1.5 * BODY), form.space(advice_height));
        let opening = format!("{} shows another certificate.", self.changed.server());
        shapes::line(form.painter(), server, Align2::LEFT_CENTER, &opening, TEXT);
        shapes::paragraph(form.painter(), advice, Align2::LEFT_TOP, ADVICE, DIM);
        for (label, fingerprint, colour) in
            [("Known", self.changed.known(), HEALTHY), ("New", self.changed.shown(), ACCENT)]
        {
            let area = form.space(76.0).shrink2(vec2(0.0, 2.0 * DOT));
            shapes::sunken(form.painter(), area, false);
            let (left, right) = area.shrink(10.0).split_left_right_at_x(area.left() + 130.0);
            shapes::line(form.painter(), left, Align2::CENTER_CENTER, label, colour);
            draw_fingerprint(form.painter(), right, fingerprint, colour);
        }
        form.footer(&[("Keep out", false), ("Trust the new one", true)])
            .or(form.back_pressed().then_some(false))
    }
}

/// In two rows of four groups, so that it can be read out.
pub fn draw_fingerprint(
    painter: &egui::Painter,
    area: Rect,
    fingerprint: Fingerprint,
    colour: egui::Color32,
) {
    let (digits, cell) = (fingerprint.to_string(), vec2((area.width() / 4.0).floor(), BODY));
    for group in 0..8 {
        let corner = area.min + cell * vec2((group % 4) as f32, (group / 4) as f32);
        let area = Rect::from_min_size(corner, cell);
        shapes::line(painter, area, Align2::LEFT_CENTER, &digits[8 * group..][..8], colour);
    }
}

//! A server's fingerprint, and the question when it has changed.

use super::form::{Console, Focus, Form, plates};
use crate::hud::{DIM, EMBER, HEALTHY, TEXT};
use crate::typeface::{BODY, DOT};
use cinderkeep_quic::{ChangedCertificate, Fingerprint};
use egui::{Align2, Rect, vec2};

const WIDTH: f32 = 640.0;

/// Asks whether to trust a server whose certificate has changed.
pub struct CertificateWarning {
    pub changed: ChangedCertificate,
    focus: Focus,
}

impl CertificateWarning {
    pub fn new(changed: ChangedCertificate) -> Self {
        tracing::warn!("{changed}");
        Self { changed, focus: Focus::default() }
    }

    /// The answer, once there is one. Enter alone refuses.
    pub fn show(&mut self, console: &mut Console) -> Option<bool> {
        const ADVICE: &str = "Its host may have a new machine, or an impostor may be posing as it. Trust it only if the host \
            reads you the new fingerprint. Your password has not been sent.";
        let advice_height = plates::height_of(console.context, ADVICE, WIDTH) + 12.0;
        let size = vec2(WIDTH, 2.0 * BODY + advice_height + 2.0 * 76.0);
        let mut form = Form::panel(console, "This server has changed", &mut self.focus, size);
        let (server, advice) = (form.space(1.5 * BODY), form.space(advice_height));
        let opening = format!("{} shows another certificate.", self.changed.server());
        plates::line(form.painter(), server, Align2::LEFT_CENTER, &opening, TEXT);
        plates::paragraph(form.painter(), advice, Align2::LEFT_TOP, ADVICE, DIM);
        for (label, fingerprint, colour) in
            [("Known", self.changed.known(), HEALTHY), ("New", self.changed.shown(), EMBER)]
        {
            let area = form.space(76.0).shrink2(vec2(0.0, 2.0 * DOT));
            plates::sunken(form.painter(), area, false);
            let (left, right) = area.shrink(10.0).split_left_right_at_x(area.left() + 130.0);
            plates::line(form.painter(), left, Align2::CENTER_CENTER, label, colour);
            draw_fingerprint(form.painter(), right, fingerprint, colour);
        }
        form.footer(&[("Keep out", false), ("Trust the new one", true)]).or(form.went_back().then_some(false))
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
        plates::line(
            painter,
            Rect::from_min_size(corner, cell),
            Align2::LEFT_CENTER,
            &digits[8 * group..][..8],
            colour,
        );
    }
}

//! What the player is told: why a match ended, that a server has changed.

use super::form::{Console, Focus, Form, plates};
use crate::hud::{self, DIM, EMBER, HEALTHY, TEXT};
use crate::typeface::{BODY, DOT};
use crate::wording::capitalised;
use cinderkeep_quic::{ChangedCertificate, Fingerprint};
use egui_macroquad::egui::{self, Align2, Rect, vec2};

const WIDTH: f32 = 640.0;
/// A player who is cut off in a fight goes on jumping and firing, which must not dismiss the reason.
const DEAF_SECONDS: f64 = 0.8;
const BANNER_SECONDS: f64 = 12.0;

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

/// Messages along the top of the window, one after the other, which stop nothing.
#[derive(Default)]
pub struct Banners {
    waiting: Vec<String>,
    first_shown_at: Option<f64>,
}

impl Banners {
    pub fn add(&mut self, messages: Vec<String>) {
        self.waiting.extend(messages);
    }

    pub fn withdraw(&mut self, message: &str) {
        if self.waiting.first().is_some_and(|first| first == message) {
            self.first_shown_at = None;
        }
        self.waiting.retain(|other| other != message);
    }

    pub fn show(&mut self, context: &egui::Context) {
        let Some(text) = self.waiting.first() else { return };
        let (now, screen) = (context.input(|input| input.time), context.screen_rect());
        let width = screen.width().min(1000.0) - 60.0;
        let size = vec2(width, plates::height_of(context, text, width).min(6.0 * BODY));
        let area = Align2::CENTER_TOP.anchor_size(screen.center_top() + vec2(0.0, 24.0), size);
        let painter =
            context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::new("banner")));
        painter.add(hud::art::panel(context, area.expand(20.0)));
        plates::paragraph(&painter, area, Align2::CENTER_TOP, text, EMBER);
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
}

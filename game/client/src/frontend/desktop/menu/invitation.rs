//! What a host's pause menu shows: its link, the addresses, the router's answer and the fingerprint.

use super::{certificate, host_addresses::HostAddresses};
use crate::common::text::capitalised;
use crate::frontend::desktop::launch::HostInfo;
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, DANGER, DIM, TEXT};
use crate::ui::menu::HostPanel;
use crate::ui::menu::form::{Form, shapes};
use egui::{Align2, Color32, Painter, Rect, Sense, Vec2, vec2};
use qrcodegen::{QrCode, QrCodeEcc};

const WIDTH: f32 = 500.0;
const MODULE: f32 = 2.0 * DOT;
/// The white margin that a scanner needs, in modules.
const QUIET_ZONE: i32 = 4;
const GAP: f32 = 12.0;

pub struct InvitationPanel {
    host: HostInfo,
    addresses: HostAddresses,
    link: Option<(String, QrCode)>,
    is_link_copied: bool,
}

impl InvitationPanel {
    pub fn new(host: HostInfo) -> Self {
        let url = host.invitation.as_ref().map(|it| it.link.to_string()).or(host.web_url.clone());
        let link = url.and_then(|url| QrCode::encode_text(&url, QrCodeEcc::Low).ok().map(|code| (url, code)));
        let mut addresses = HostAddresses::new(host.address.ip());
        addresses.has_link = host.invitation.is_some();
        Self { host, addresses, link, is_link_copied: false }
    }

    fn link_height(&self) -> f32 {
        self.link.as_ref().map_or(0.0, |(_, code)| side_of(code) + GAP)
    }

    fn show_link(&mut self, form: &mut Form) {
        let area = form.space(self.link_height());
        let Some((url, code)) = &self.link else { return };
        draw_code(form.painter(), area.min, code);
        let mut space = area.with_min_x(area.left() + side_of(code) + 2.0 * GAP).shrink2(vec2(0.0, GAP));
        let mut write = |text: &str, colour| {
            let taken = shapes::paragraph(form.painter(), space, Align2::LEFT_TOP, text, colour);
            space.min.y = taken.bottom();
            taken
        };
        let colour = if self.is_link_copied { TEXT } else { ACCENT };
        let link = match &self.host.invitation {
            Some(invitation) => {
                write("Friends anywhere open this link, or paste it into Join", DIM);
                let link = write(&format!("{}{}#…", invitation.link.directory, invitation.link.code), colour);
                write(
                    if self.is_link_copied { "Copied" } else { "Click it or press Ctrl+C to copy all of it" },
                    DIM,
                );
                match invitation.problem() {
                    Some(problem) => write(&capitalised(&problem), DANGER),
                    None if invitation.is_registered() => write(
                        &format!("With the same directory set, the code {} is enough", invitation.link.code),
                        DIM,
                    ),
                    None => write("Registering…", DIM),
                };
                link
            }
            None => {
                write("Friends with a browser scan this, or open", DIM);
                write(url, colour)
            }
        };
        let response = form.clickable(link, Sense::CLICK);
        if form.click_if(response.clicked()) || self.host.invitation.is_some() && form.is_copy_asked() {
            form.painter().ctx().copy_text(url.clone());
            self.is_link_copied = true;
        }
        if response.hovered() {
            form.status(if self.is_link_copied { "Copied" } else { "Click to copy" });
        }
    }
}

impl HostPanel for InvitationPanel {
    fn size_with(&self, context: &egui::Context, buttons: Vec2) -> Vec2 {
        let reach_height = self.host.reach().map_or(0.0, |reach| HostAddresses::height_of(context, &reach));
        vec2(buttons.x + WIDTH, buttons.y.max(9.5 * BODY) + reach_height + self.link_height())
    }

    fn show(&mut self, form: &mut Form, buttons_width: f32) {
        self.show_link(form);
        if let Some(reach) = self.host.reach() {
            let area = form.space(HostAddresses::height_of(form.painter().ctx(), &reach));
            self.addresses.show_reach(form, area, &reach);
        }
        let (left, right) =
            form.area.split_left_right_at_x(form.area.left() + buttons_width.min(form.area.width() * 0.4));
        form.area = left;
        let right = right.with_min_x(right.left() + 24.0);
        let (above, below) = right.split_top_bottom_at_y(right.bottom() - 3.5 * BODY);
        self.addresses.show(
            form,
            above.with_max_y(above.bottom() - 8.0),
            self.host.address.port(),
            self.host.lag_compensation,
        );
        let (label, digits) = below.split_top_bottom_at_y(below.top() + BODY);
        shapes::line(form.painter(), label, Align2::LEFT_CENTER, "Your fingerprint, if a friend asks", DIM);
        certificate::draw_fingerprint(form.painter(), digits, self.host.fingerprint, DIM);
    }
}

fn side_of(code: &QrCode) -> f32 {
    (code.size() + 2 * QUIET_ZONE) as f32 * MODULE
}

fn draw_code(painter: &Painter, corner: egui::Pos2, code: &QrCode) {
    painter.rect_filled(Rect::from_min_size(corner, Vec2::splat(side_of(code))), 0, Color32::WHITE);
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    for (x, y) in modules.filter(|&(x, y)| code.get_module(x, y)) {
        let offset = vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32) * MODULE;
        painter.rect_filled(Rect::from_min_size(corner + offset, Vec2::splat(MODULE)), 0, Color32::BLACK);
    }
}

//! The first screen: the logo, and the ways on from it.

use super::form::{Console, Focus, Form};
use super::setup;
use crate::hud::{self, DIM, Pen, Span, TEXT};
use crate::paint::Pane;
use crate::settings::Settings;
use crate::typeface::DOT;
use crate::window;
use egui::{Align2, Color32, Mesh, Painter, Rect, pos2, vec2};

const BUTTON_WIDTH: f32 = 340.0;
/// From the logo's top to the first button's, which lies across the middle of the window.
const LOGO_ABOVE_BUTTONS: f32 = 224.0;

#[derive(Clone, Copy)]
pub enum Way {
    QuickStart,
    Play,
    Host,
    Join,
    Replays,
    Settings,
    Quit,
}

pub fn show(console: &mut Console, focus: &mut Focus, settings: &Settings) -> Option<Way> {
    let (context, screen) = (console.context, console.context.screen_rect());
    let middle = (screen.center() / DOT).round() * DOT;
    let size = vec2(BUTTON_WIDTH, 7.0 * Form::BUTTON);
    let top = (middle.y - 36.0).min(2.0 * middle.y - size.y - 4.0 * DOT);
    let column = Rect::from_min_size(pos2(middle.x - BUTTON_WIDTH / 2.0, top), size);
    shade_middle(&context.layer_painter(egui::LayerId::background()), screen);
    let logo =
        egui::Area::new(egui::Id::new("logo")).pivot(Align2::CENTER_TOP).interactable(false).fade_in(false);
    logo.fixed_pos(column.center_top() - vec2(0.0, LOGO_ABOVE_BUTTONS))
        .show(context, |ui| hud::art::logo(ui, 2.0));

    let mut form = Form::bare(console, "title", focus, column);
    let (mut way, mut caption) = (None, "");
    let summary = setup::summary(settings);
    for (text, leads_to, about) in [
        ("Quick start", Way::QuickStart, summary.as_str()),
        ("Play", Way::Play, "Choose a map, a mode and the bots"),
        ("Host", Way::Host, "Open a match for your friends"),
        ("Join", Way::Join, "Play or watch a friend's match or a server"),
        ("Replays", Way::Replays, "Watch a recorded match"),
        ("Settings", Way::Settings, "Name, colour, keys, sound and screen"),
        ("Quit", Way::Quit, "Leave the keep"),
    ] {
        way = way.or(form.button(text).then_some(leads_to));
        caption = if form.is_on_last_row() { about } else { caption };
    }
    let pen = Pen::new(context, Pane::whole(window::size()));
    pen.label(column.center_top() - vec2(0.0, 6.0 * DOT), Align2::CENTER_BOTTOM, &[Span::new(caption, TEXT)]);
    let version = concat!("v", env!("CARGO_PKG_VERSION"));
    pen.text(screen.shrink(6.0 * DOT).right_bottom(), Align2::RIGHT_BOTTOM, version, DIM);
    way
}

/// Darkens the scenery behind the logo and the buttons, and lets it through at the sides.
fn shade_middle(painter: &Painter, screen: Rect) {
    let mut mesh = Mesh::default();
    for (column, (across, darkness)) in (0..).zip([(-620.0, 0), (-280.0, 165), (280.0, 165), (620.0, 0)]) {
        for y in [screen.top(), screen.bottom()] {
            mesh.colored_vertex(pos2(screen.center().x + across, y), Color32::from_black_alpha(darkness));
        }
        if column > 0 {
            (2 * column - 2..2 * column).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
        }
    }
    painter.add(mesh);
}

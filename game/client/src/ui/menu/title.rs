use super::form::{Form, FormFocus, MenuContext};
use super::setup;
use crate::platform::window;
use crate::settings::Settings;
use crate::ui::font::DOT;
use crate::ui::hud::{self, DIM, HudPainter, Span, TEXT};
use crate::world::render::Viewport;
use egui::{Align2, Color32, Mesh, Painter, Rect, pos2, vec2};

const BUTTON_WIDTH: f32 = 340.0;
/// From the logo's top to the first button's, which lies across the middle of the window.
const LOGO_ABOVE_BUTTONS: f32 = 224.0;

pub const ABOUT_TRAINING: &str = "Learn the moves, in about a minute";

/// A button's text, what it stands for, and its caption.
pub type TitleRow<'a, T> = (&'a str, T, &'a str);

/// Shows Quick start and Play, which stand for `first`, and then the `others`. Returns what the pressed one stands for.
pub fn show<T: Copy>(
    gui: &mut MenuContext,
    focus: &mut FormFocus,
    settings: &Settings,
    [quick_start, play]: [T; 2],
    others: &[TitleRow<'_, T>],
) -> Option<T> {
    let (context, screen) = (gui.context, gui.context.screen_rect());
    let middle = (screen.center() / DOT).round() * DOT;
    let size = vec2(BUTTON_WIDTH, (2 + others.len()) as f32 * Form::BUTTON);
    let top = (middle.y - 36.0).min(2.0 * middle.y - size.y - 4.0 * DOT);
    let column = Rect::from_min_size(pos2(middle.x - BUTTON_WIDTH / 2.0, top), size);
    shade_middle(&context.layer_painter(egui::LayerId::background()), screen);
    let logo =
        egui::Area::new(egui::Id::new("logo")).pivot(Align2::CENTER_TOP).interactable(false).fade_in(false);
    logo.fixed_pos(pos2(column.center().x, (top - LOGO_ABOVE_BUTTONS).max(0.0)))
        .show(context, |ui| hud::art::logo(ui, 2.0));

    let mut form = Form::bare(gui, "title", focus, column);
    let (mut button, mut caption) = (None, "");
    let summary = setup::summary(settings);
    let first =
        [("Quick start", quick_start, summary.as_str()), ("Play", play, "Choose a map, a mode and the bots")];
    for &(text, leads_to, about) in first.iter().chain(others) {
        button = button.or(form.button(text).then_some(leads_to));
        caption = if form.is_on_last_row() { about } else { caption };
    }
    let painter = HudPainter::new(context, Viewport::whole(window::size()));
    let above = column.center_top() - vec2(0.0, 6.0 * DOT);
    painter.label(above, Align2::CENTER_BOTTOM, &[Span::new(caption, TEXT)]);
    let version = concat!("v", env!("CARGO_PKG_VERSION"));
    painter.text(screen.shrink(6.0 * DOT).right_bottom(), Align2::RIGHT_BOTTOM, version, DIM);
    button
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

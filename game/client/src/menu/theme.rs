//! The menus' look and size.

use crate::hud::{EMBER, PANEL, TEXT};
use crate::typeface::{self, BODY, HEADING};
use egui_macroquad::egui::{self, Color32, FontId, Response, RichText, Stroke, TextStyle, Ui, vec2};

pub const COLUMN_WIDTH: f32 = 400.0;

pub fn apply_theme(context: &egui::Context) {
    typeface::install(context);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (text, size) in
            [(TextStyle::Body, BODY), (TextStyle::Button, BODY), (TextStyle::Heading, HEADING)]
        {
            style.text_styles.insert(text, FontId::monospace(size));
        }
        style.spacing.item_spacing = vec2(10.0, 10.0);
        style.spacing.interact_size.y = 28.0;
        style.interaction.selectable_labels = false;
        style.visuals = egui::Visuals::dark();
        let visuals = &mut style.visuals;
        visuals.extreme_bg_color = Color32::from_rgb(0x1d, 0x1a, 0x28);
        visuals.selection.bg_fill = Color32::from_rgb(0x8a, 0x4a, 0x1c);
        visuals.selection.stroke = Stroke::new(1.0, EMBER);
        let widgets = &mut visuals.widgets;
        // Hints in empty fields are a dimmed form of this.
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(0x35, 0x2f, 0x45)),
            (&mut widgets.hovered, Color32::from_rgb(0x4c, 0x42, 0x60)),
            (&mut widgets.active, Color32::from_rgb(0x5c, 0x4c, 0x70)),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            widget.corner_radius = 4.into();
        }
    });
}

/// A dark plate whose top middle is `offset` points below the middle of the window.
pub fn panel<R>(context: &egui::Context, name: &str, offset: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    const MARGIN: f32 = 22.0;
    let corner = context.screen_rect().center() + vec2(-COLUMN_WIDTH / 2.0 - MARGIN, offset);
    let frame = egui::Frame::new().fill(PANEL).stroke((1.0, EMBER.gamma_multiply(0.35)));
    let area = egui::Area::new(egui::Id::new(name)).fixed_pos(corner).constrain(false).fade_in(false);
    let column = |ui: &mut Ui| {
        ui.set_width(COLUMN_WIDTH);
        ui.vertical_centered(contents).inner
    };
    area.show(context, |ui| frame.corner_radius(8).inner_margin(MARGIN).show(ui, column).inner).inner
}

pub fn main_button(ui: &mut Ui, text: &str) -> Response {
    let text = RichText::new(text).size(21.0).color(Color32::from_rgb(0x24, 0x10, 0x04));
    ui.add_sized([COLUMN_WIDTH, 54.0], egui::Button::new(text).fill(EMBER))
}

pub fn wide_button(ui: &mut Ui, text: &str) -> Response {
    ui.add_sized([COLUMN_WIDTH, 34.0], egui::Button::new(text))
}

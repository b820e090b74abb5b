//! The look of egui's own widgets: text fields, and the sandbox's sliders.

use super::form::shapes;
use crate::ui::font::{self, BODY, DOT};
use crate::ui::hud::{ACCENT, TEXT};
use egui::{FontId, Stroke, style::HandleShape};

pub fn apply_theme(context: &egui::Context) {
    font::install(context);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // Or a slow press, or a slow frame, would lose the click.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.all_styles_mut(|style| {
        style.text_styles.values_mut().for_each(|font| *font = FontId::proportional(BODY));
        style.interaction.selectable_labels = false;
        style.visuals = egui::Visuals::dark();
        let visuals = &mut style.visuals;
        visuals.extreme_bg_color = shapes::INSET;
        visuals.selection.bg_fill = shapes::DARK_ACCENT;
        visuals.selection.stroke = Stroke::new(DOT, ACCENT);
        visuals.text_cursor.stroke = Stroke::new(DOT, ACCENT);
        visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut widgets.inactive, shapes::IRON),
            (&mut widgets.hovered, shapes::IRON_EDGE),
            (&mut widgets.active, shapes::DARK_ACCENT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            widget.corner_radius = 0.into();
        }
    });
}

use super::{Form, Row, shapes};
use crate::ui::font::DOT;
use egui::{Align2, Rect, Sense, pos2, vec2};

pub const HEIGHT: f32 = 44.0;
const GAP: f32 = 6.0;
const WIDEST_IN_FOOTER: f32 = 280.0;

impl Form<'_> {
    /// The height that one [`button`](Self::button) takes.
    pub const BUTTON: f32 = HEIGHT + GAP;

    /// A full-width button. Returns whether it was pressed.
    pub fn button(&mut self, text: &str) -> bool {
        let area = self.button_area();
        let row = self.row(area);
        self.show_button(&row, text)
    }

    /// Reserves the place of the next full-width button.
    pub fn button_area(&mut self) -> Rect {
        let area = self.space(Self::BUTTON);
        area.with_max_y(area.top() + HEIGHT)
    }

    /// Two buttons that share one tab stop. `chosen` is the focused one. Returns whether it was pressed.
    pub fn pair(&mut self, area: Rect, texts: [&str; 2], chosen: &mut usize) -> bool {
        let stop = self.row(area);
        *chosen = chosen.saturating_add_signed(stop.step()).min(1);
        let (left, right) = area.split_left_right_at_fraction(0.5);
        let mut pressed = false;
        for (place, half) in [left, right].into_iter().enumerate() {
            let area = half.shrink2(vec2(GAP, 0.0));
            let response = self.clickable(area, Sense::CLICK);
            if response.clicked() || response.hovered() && self.mouse_moved() {
                *chosen = place;
            }
            let focused = stop.focused && *chosen == place;
            let row = Row { area, response, focused, command: stop.command.filter(|_| focused) };
            pressed |= self.show_button(&row, texts[place]);
        }
        pressed
    }

    /// Buttons side by side under the rows. Returns the value of the one that was pressed.
    pub fn footer<T: Copy>(&mut self, buttons: &[(&str, T)]) -> Option<T> {
        let (first, count) = (self.focus.rows, buttons.len() as f32);
        let pitch =
            ((self.footer.width() + 2.0 * GAP) / count / DOT).floor().min(WIDEST_IN_FOOTER / DOT) * DOT;
        let left = self.footer.center().x - pitch * count / 2.0 + GAP;
        let (mut pressed, mut step) = (None, 0);
        for (place, &(text, value)) in buttons.iter().enumerate() {
            let corner = pos2(left + pitch * place as f32, self.footer.bottom() - HEIGHT);
            let row = self.row(Rect::from_min_size(corner, vec2(pitch - 2.0 * GAP, HEIGHT)));
            pressed = pressed.or(self.show_button(&row, text).then_some(value));
            step += row.step();
        }
        if step != 0 {
            self.focus.row = self.focus.row.saturating_add_signed(step).clamp(first, self.focus.rows - 1);
        }
        pressed
    }

    fn show_button(&self, row: &Row, text: &str) -> bool {
        let sunk = if row.response.is_pointer_button_down_on() { DOT } else { 0.0 };
        let area = row.area.translate(vec2(0.0, sunk));
        // While a text field keeps the focus, a button still answers the mouse.
        let lit = row.focused || self.was_in_text && row.response.hovered();
        let colour = shapes::raised(self.painter(), area, lit);
        let face = area.with_max_y(area.bottom() - DOT);
        shapes::line(self.painter(), face.shrink2(vec2(8.0, 0.0)), Align2::CENTER_CENTER, text, colour);
        if lit {
            shapes::arrow(self.painter(), face.left_center() + vec2(16.0, 0.0), 1.0, shapes::DARK_ACCENT);
            shapes::arrow(self.painter(), face.right_center() - vec2(16.0, 0.0), -1.0, shapes::DARK_ACCENT);
        }
        self.click_if(row.response.clicked() || row.is_confirmed())
    }
}

//! Rows that hold a value: a label on the left, and its control on the right.

use super::{Form, MenuKey, ROW, Row, icons, shapes};
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, DIM, TEXT};
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Align2, FontId, Rect, RichText, Sense, TextEdit, UiBuilder, vec2};

pub(super) const LABEL_WIDTH: f32 = 190.0;
const SLIDER_NOTCHES: u8 = 20;

impl Form<'_> {
    /// A row with its label drawn. Its area is what is left for the control.
    pub fn labelled(&mut self, label: &str, height: f32) -> Row {
        let area = self.space(height);
        let row = self.row(area);
        self.label(row, label)
    }

    /// Cycles through `options` with arrows. `value` need not be one of them.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[T],
        name: impl Fn(&T) -> String,
    ) {
        let row = self.labelled(label, self.row_height);
        let area = row.area.shrink2(vec2(0.0, 2.0 * DOT));
        shapes::sunken(self.painter(), area, false);
        let mut step = row.step() + isize::from(row.is_confirmed() || row.response.clicked());
        for (direction, side) in [(-1, Align2::LEFT_CENTER), (1, Align2::RIGHT_CENTER)] {
            let button = side.align_size_within_rect(vec2(area.height(), area.height()), area);
            let response = self.clickable(button, Sense::CLICK);
            let colour = shapes::raised(self.painter(), button, response.hovered());
            let colour = if row.focused && !response.hovered() { ACCENT } else { colour };
            shapes::arrow(self.painter(), button.center(), direction as f32, colour);
            step += direction * isize::from(response.clicked());
        }
        if self.click_if(step != 0) && !options.is_empty() {
            let next = options.iter().position(|option| option == value).map_or(0, |at| at as isize + step);
            *value = options[next.rem_euclid(options.len() as isize) as usize].clone();
        }
        let between_arrows = area.shrink2(vec2(area.height(), 0.0));
        shapes::line(self.painter(), between_arrows, Align2::CENTER_CENTER, &name(value), TEXT);
    }

    pub fn toggle(&mut self, label: &str, on: &mut bool) {
        self.choice(label, on, &[false, true], |&on| if on { "On" } else { "Off" }.into());
    }

    /// A box with its label after it, in `area` and not in a row of its own.
    pub fn tick_box(&mut self, area: Rect, label: &str, ticked: &mut bool) {
        let row = self.row(area);
        *ticked ^= self.click_if(row.is_confirmed() || row.response.clicked());
        if row.focused {
            shapes::notched(self.painter(), area, shapes::GLOW);
        }
        let frame = Rect::from_center_size(area.left_center() + vec2(24.0, 0.0), vec2(28.0, 28.0));
        shapes::sunken(self.painter(), frame, row.focused);
        if *ticked {
            icons::draw(self.painter(), frame.center(), icons::TICK, ACCENT);
        }
        let colour = if row.focused { TEXT } else { DIM };
        let beside_box = area.with_min_x(frame.right() + 10.0);
        shapes::line(self.painter(), beside_box, Align2::LEFT_CENTER, label, colour);
    }

    /// A slider for a value from 0 to 1.
    pub fn slider(&mut self, label: &str, share: &mut f32) {
        let (row, notches) = (self.labelled(label, ROW), f32::from(SLIDER_NOTCHES));
        let (area, number) = row.area.split_left_right_at_x(row.area.right() - 64.0);
        let pitch = (area.width() / notches / DOT).floor() * DOT;
        let response = self.clickable(area, Sense::CLICK | Sense::DRAG);
        let before = (*share * notches).round();
        // In the frame that ends a drag, the pointer may already be on its way elsewhere.
        let pointer = response.interact_pointer_pos().filter(|_| !response.drag_stopped());
        let dragged = pointer.map(|at| ((at.x - area.left()) / pitch + 0.3).round());
        let filled = dragged.unwrap_or(before + row.step() as f32).clamp(0.0, notches);
        if self.click_if(filled != before) {
            *share = filled.abs() / notches;
        }
        for notch in (0..SLIDER_NOTCHES).map(f32::from) {
            let cell =
                Rect::from_min_size(area.min + vec2(notch * pitch, 10.0), vec2(pitch - DOT, ROW - 20.0));
            let (face, shade) =
                if notch < filled { (ACCENT, shapes::DARK_ACCENT) } else { (shapes::IRON, shapes::INSET) };
            self.painter().rect_filled(cell, 0, shade);
            self.painter().rect_filled(cell.with_max_y(cell.bottom() - 2.0 * DOT), 0, face);
        }
        shapes::line(self.painter(), number, Align2::RIGHT_CENTER, &format!("{:.0}%", *share * 100.0), TEXT);
    }

    /// Returns whether Enter was pressed in the field.
    pub fn text(&mut self, label: &str, text: &mut String, placeholder: &str, max_characters: usize) -> bool {
        self.field(label, placeholder, TextEdit::singleline(text).char_limit(max_characters))
    }

    /// Selects all of the field with this `label`, so that typing or a paste replaces it.
    pub fn select_text(&self, label: &str, text: &str) {
        let (id, mut state) = (self.ui.id().with(label), TextEditState::default());
        let [start, end] = [0, text.chars().count()].map(CCursor::new);
        state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
        state.store(self.ui.ctx(), id);
    }

    /// Returns whether Enter was pressed in the field.
    pub fn password(&mut self, text: &mut String) -> bool {
        // 64 characters of any script fit the engine's 256 bytes.
        self.field("Password", "none", TextEdit::singleline(text).char_limit(64).password(true))
    }

    fn field(&mut self, label: &str, placeholder: &str, edit: TextEdit) -> bool {
        let area = self.space(self.row_height);
        let row = self.tab_stop(area, false);
        let row = self.label(row, label);
        let area = row.area.shrink2(vec2(0.0, 2.0 * DOT));
        shapes::sunken(self.painter(), area, row.focused);
        let (id, font) = (self.ui.id().with(label), FontId::proportional(BODY));
        self.focus.in_text |= row.focused;
        self.ui.memory_mut(|memory| match (row.focused, memory.has_focus(id)) {
            (true, false) => memory.request_focus(id),
            (false, true) => memory.surrender_focus(id),
            _ => {}
        });
        let inside = area.shrink2(vec2(10.0, (area.height() - BODY) / 2.0));
        let placeholder = RichText::new(placeholder).font(font.clone()).color(shapes::IRON_EDGE);
        let edit = edit.id(id).font(font).text_color(TEXT).hint_text(placeholder).frame(false).margin(0);
        self.ui
            .new_child(UiBuilder::new().max_rect(inside))
            .add(edit.lock_focus(true).desired_width(inside.width()));
        self.click_if(row.command == Some(MenuKey::Enter))
    }

    fn label(&self, row: Row, label: &str) -> Row {
        if row.focused {
            shapes::notched(self.painter(), row.area, shapes::GLOW);
            shapes::arrow(self.painter(), row.area.left_center() + vec2(12.0, 0.0), 1.0, ACCENT);
        }
        let (left, control) = row.area.split_left_right_at_x(row.area.left() + self.label_width);
        let colour = if row.focused { TEXT } else { DIM };
        shapes::line(self.painter(), left.with_min_x(left.left() + 24.0), Align2::LEFT_CENTER, label, colour);
        Row { area: control.with_max_x(control.right() - 2.0 * DOT), ..row }
    }
}

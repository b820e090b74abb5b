//! A scrolling list. It is one tab stop, and Up and Down move within it until they reach its end.

use super::{Form, MenuKey, ROW, shapes};
use crate::ui::font::DOT;
use crate::ui::hud::{ACCENT, TEXT};
use egui::{Color32, Event, Rect, Sense, vec2};

const BAR_WIDTH: f32 = 8.0 * DOT;
const BUTTON_WIDTH: f32 = 16.0 * DOT;
const MAX_BUTTONS: usize = 2;

/// A list's selection and scroll position. A page keeps this between frames.
#[derive(Default)]
pub struct ScrollList {
    pub selected: usize,
    /// The first line in view.
    top: usize,
    /// The focused button of the selected line, or `None` for the line itself.
    pub button: Option<usize>,
}

impl ScrollList {
    /// The area of a line's button, at the end of its [`text_area`](Self::text_area).
    pub fn button_area(text_area: Rect, button: usize) -> Rect {
        let left = text_area.right() - (MAX_BUTTONS - button) as f32 * BUTTON_WIDTH + 4.0 * DOT;
        text_area.with_min_x(left).with_max_x(left + BUTTON_WIDTH)
    }

    /// The part of a line, or of a heading above the list, that text goes in.
    pub fn text_area(line: Rect) -> Rect {
        line.with_min_x(line.left() + 28.0).with_max_x(line.right() - BAR_WIDTH - 6.0 * DOT)
    }

    /// Shows `count` lines, at least one, and returns the one that was pressed.
    /// `buttons` gives the number of small buttons at a line's end. Left and Right then choose one instead of paging.
    pub fn show(
        &mut self,
        form: &mut Form,
        area: Rect,
        count: usize,
        buttons: Option<&dyn Fn(usize) -> usize>,
        draw_line: impl Fn(&Form, usize, Rect, Color32),
    ) -> Option<usize> {
        let buttons_of = |index| buttons.map_or(0, |buttons| buttons(index));
        let (in_view, last) = (((area.height() / ROW) as usize).clamp(1, count), count - 1);
        self.take_arrows(form, last);
        let row = form.row(area);
        let pages = if buttons.is_some() { 0 } else { row.step() };
        self.selected = self.selected.saturating_add_signed(pages * in_view as isize).min(last);
        let place = self.button.map_or(0, |button| button + 1).saturating_add_signed(row.step());
        self.button = place.min(buttons_of(self.selected)).checked_sub(1);
        self.top =
            self.top.clamp((self.selected + 1).saturating_sub(in_view), self.selected).min(count - in_view);
        shapes::sunken(form.painter(), area, false);
        let (lines, bar) = area.split_left_right_at_x(area.right() - BAR_WIDTH - 2.0 * DOT);
        let top = self.top;
        if count > in_view {
            self.scroll(
                form,
                bar.shrink2(vec2(0.0, 2.0 * DOT)).with_max_x(bar.left() + BAR_WIDTH),
                in_view,
                count,
            );
        }
        let follows_mouse = form.mouse_moved() || self.top != top;
        let mut pressed = row.is_confirmed().then_some(self.selected);
        for (place, index) in (self.top..self.top + in_view).enumerate() {
            let line = Rect::from_min_size(area.min + vec2(0.0, place as f32 * ROW), vec2(area.width(), ROW));
            let panel = if count > in_view { line.with_max_x(lines.right()) } else { line }.shrink(2.0 * DOT);
            let response = form.clickable(panel, Sense::CLICK);
            if response.clicked() || response.hovered() && follows_mouse {
                let pointer = response.interact_pointer_pos().or(response.hover_pos());
                let is_under = |&button: &usize| {
                    pointer.is_some_and(|at| Self::button_area(Self::text_area(line), button).contains(at))
                };
                (self.selected, self.button) = (index, (0..buttons_of(index)).find(is_under));
            }
            pressed = pressed.or(response.clicked().then_some(index));
            let mut colour = TEXT;
            if row.focused && index == self.selected {
                colour = shapes::raised(form.painter(), panel.expand(DOT), true);
                shapes::arrow(
                    form.painter(),
                    panel.left_center() + vec2(12.0, 0.0),
                    1.0,
                    shapes::DARK_ACCENT,
                );
            }
            draw_line(form, index, Self::text_area(line), colour);
        }
        form.click_if(pressed.is_some());
        pressed
    }

    /// The form has already moved the focus by one stop. This undoes that while the list has lines that way.
    fn take_arrows(&mut self, form: &mut Form, last: usize) {
        let (stop, was_here) = (form.focus.rows, form.came_from == form.focus.rows);
        if matches!(form.command, Some(MenuKey::Up | MenuKey::Down)) {
            self.button = None;
        }
        match form.command {
            Some(MenuKey::Down) if was_here && self.selected < last => {
                (self.selected, form.focus.row) = (self.selected + 1, stop);
            }
            Some(MenuKey::Up) if was_here && self.selected > 0 => {
                (self.selected, form.focus.row) = (self.selected - 1, stop);
            }
            Some(MenuKey::Down) if form.focus.row == stop => self.selected = 0,
            Some(MenuKey::Up) if form.focus.row == stop => self.selected = last,
            _ => {}
        }
    }

    /// Scrolls by the wheel and the scroll bar, and draws the bar. The selection stays in view.
    fn scroll(&mut self, form: &mut Form, bar: Rect, in_view: usize, count: usize) {
        let notches = form.ui.input(|input| {
            let turns = input.events.iter().map(|event| match event {
                Event::MouseWheel { delta, .. } => isize::from(delta.y < 0.0) - isize::from(delta.y > 0.0),
                _ => 0,
            });
            turns.sum()
        });
        let (hidden, height) =
            (count - in_view, (bar.height() * in_view as f32 / count as f32).max(24.0).round());
        let response = form.clickable(bar, Sense::CLICK | Sense::DRAG);
        let pointer = response.interact_pointer_pos().filter(|_| !response.drag_stopped());
        let share = pointer.map(|at| (at.y - bar.top() - height / 2.0) / (bar.height() - height));
        let dragged = share.map(|share| (share * hidden as f32).round() as usize);
        self.top = dragged.unwrap_or(self.top.saturating_add_signed(notches)).min(hidden);
        self.selected = self.selected.clamp(self.top, self.top + in_view - 1);
        let drop = ((bar.height() - height) * self.top as f32 / hidden as f32).round();
        shapes::notched(form.painter(), bar, shapes::IRON.gamma_multiply(0.5));
        let thumb = Rect::from_min_size(bar.min + vec2(0.0, drop), vec2(bar.width(), height));
        let is_held = response.hovered() || response.dragged();
        shapes::notched(form.painter(), thumb, if is_held { ACCENT } else { shapes::IRON_EDGE });
    }
}

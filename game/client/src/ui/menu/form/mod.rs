//! An immediate-mode form: rows of widgets that the keyboard, the mouse and a gamepad can all operate.

mod buttons;
mod focus;
pub mod icons;
pub mod key_queue;
mod list;
mod pad;
mod panel;
mod rows;
mod screen_keyboard;
pub mod shapes;

pub use focus::{FormFocus, Row};
pub use key_queue::{KeyQueue, MenuKey};
pub use list::ScrollList;
pub use pad::PadNavigation;
pub use panel::draw_panel;

use crate::audio::AudioPlayer;
use crate::input::{InputCode, Labels};
use crate::ui::font::{BODY, DOT};
use crate::ui::hud::{ACCENT, DANGER, DIM};
use egui::{Align2, Color32, Id, LayerId, Order, Painter, Rect, Response, Sense, Ui, UiBuilder, Vec2, vec2};

pub const ROW: f32 = 40.0;
/// A footer with only the status line.
pub const STATUS_HEIGHT: f32 = BODY + 2.0 * DOT;
const FOOTER: f32 = BODY + 14.0 + buttons::HEIGHT;

/// What a menu page needs to draw itself and read input.
pub struct MenuContext<'a> {
    pub context: &'a egui::Context,
    pub keys: &'a mut KeyQueue,
    pub audio: &'a AudioPlayer,
    pub labels: &'a Labels,
    /// The first key or button that went down in this frame.
    pub pressed: Option<InputCode>,
}

pub struct Form<'a> {
    ui: Ui,
    focus: &'a mut FormFocus,
    audio: &'a AudioPlayer,
    pub labels: &'a Labels,
    command: Option<MenuKey>,
    /// The row that had the focus before this frame's command.
    came_from: usize,
    /// While a text field has the focus, a passing mouse leaves it there.
    was_in_text: bool,
    is_disabled: bool,
    footer: Rect,
    status: Option<(String, Color32)>,
    /// The area that is left for rows.
    pub area: Rect,
    /// The width that the next rows keep for their labels.
    pub label_width: f32,
    /// The height of the next choices and text fields.
    pub row_height: f32,
}

impl<'a> Form<'a> {
    /// A form with no panel behind it.
    pub fn bare(gui: &'a mut MenuContext, name: &str, focus: &'a mut FormFocus, area: Rect) -> Self {
        let (context, was_in_text, came_from) = (gui.context, focus.in_text, focus.row);
        let (rows, mut command) = (std::mem::take(&mut focus.rows), None);
        // What a key means depends on the rows, which are not known in a page's first frame.
        if rows == 0 {
            gui.keys.collect(context);
        } else {
            command = gui.keys.next(context, was_in_text);
            focus.row = match command {
                Some(MenuKey::Up) => focus.row + rows - 1,
                Some(MenuKey::Down) => focus.row + 1,
                _ => focus.row,
            } % rows;
        }
        focus.in_text = false;
        // One layer for all pages, above the HUD's. As an area, so that egui counts the pointer as over it.
        let layer = LayerId::new(Order::Foreground, Id::new("menu"));
        let egui_area = egui::Area::new(layer.id).order(layer.order).fixed_pos([0.0, 0.0]).fade_in(false);
        egui_area.sense(Sense::hover()).show(context, |ui| ui.allocate_space(context.screen_rect().size()));
        let builder = UiBuilder::new().layer_id(layer).max_rect(context.screen_rect());
        let ui = Ui::new(context.clone(), Id::new(("page", name)), builder);
        let footer = Rect::ZERO;
        Self {
            ui,
            focus,
            audio: gui.audio,
            labels: gui.labels,
            command,
            came_from,
            was_in_text,
            is_disabled: false,
            footer,
            status: None,
            area,
            label_width: rows::LABEL_WIDTH,
            row_height: ROW,
        }
    }

    /// A form on a panel, with a status line and buttons below. The rows get `size` if the window allows.
    pub fn panel(gui: &'a mut MenuContext, heading: &str, focus: &'a mut FormFocus, size: Vec2) -> Self {
        Self::framed(gui, heading, focus, size, FOOTER)
    }

    /// Like [`Self::panel`], with `footer` points under the rows.
    pub fn framed(
        gui: &'a mut MenuContext,
        heading: &str,
        focus: &'a mut FormFocus,
        size: Vec2,
        footer: f32,
    ) -> Self {
        let mut form = Self::bare(gui, heading, focus, Rect::ZERO);
        let inside = draw_panel(form.painter(), heading, size + vec2(0.0, footer));
        (form.area, form.footer) = inside.split_top_bottom_at_y(inside.bottom() - footer);
        form
    }

    pub fn painter(&self) -> &Painter {
        self.ui.painter()
    }

    /// Makes the form ignore the keyboard and the mouse for the rest of this frame.
    pub fn disable(&mut self) {
        (self.is_disabled, self.command) = (true, None);
    }

    /// Whether Esc was pressed.
    pub fn back_pressed(&self) -> bool {
        self.click_if(self.command == Some(MenuKey::Back))
    }

    /// Whether Ctrl+C or its like was pressed outside a text field.
    pub fn is_copy_asked(&self) -> bool {
        self.click_if(!self.was_in_text && self.ui.input(|input| input.events.contains(&egui::Event::Copy)))
    }

    /// Reserves the next `height` of the area, for something that cannot have the focus.
    pub fn space(&mut self, height: f32) -> Rect {
        let (taken, left) = self.area.split_top_bottom_at_y(self.area.top() + height);
        self.area = left;
        taken
    }

    /// Whether this frame's key or pointer has taken the focus to another row.
    pub fn has_moved_focus(&self) -> bool {
        self.focus.row != self.came_from
    }

    /// Whether the row that was added last has the focus.
    pub fn is_on_last_row(&self) -> bool {
        self.focus.row + 1 == self.focus.rows
    }

    /// Sets a hint for each of the buttons that were added last. The focused one's is shown.
    pub fn hint_buttons(&mut self, texts: &[&str]) {
        if let Some(text) =
            (self.focus.row + texts.len()).checked_sub(self.focus.rows).and_then(|it| texts.get(it))
        {
            self.status(text);
        }
    }

    /// Whether the first of the last `count` rows has the focus.
    pub fn is_on_first_of_last(&self, count: usize) -> bool {
        self.focus.row + count == self.focus.rows
    }

    /// Explains the row that was added last, while it has the focus.
    pub fn hint(&mut self, text: &str) {
        if self.is_on_last_row() {
            self.status(text);
        }
    }

    /// Sets the status line under the rows. The last call in a frame wins.
    pub fn status(&mut self, text: &str) {
        self.status = Some((text.into(), DIM));
    }

    pub fn status_notice(&mut self, news: &str) {
        self.status = Some((news.into(), ACCENT));
    }

    pub fn status_error(&mut self, problem: &str) {
        self.status = Some((problem.into(), DANGER));
    }

    /// Makes `area` the next tab stop.
    pub fn row(&mut self, area: Rect) -> Row {
        self.tab_stop(area, !self.was_in_text)
    }

    /// A clickable area that is not a tab stop of its own.
    pub fn clickable(&mut self, area: Rect, sense: Sense) -> Response {
        let id = self.ui.next_auto_id();
        self.ui.skip_ahead_auto_ids(1);
        self.ui.interact(area, id, if self.is_disabled { Sense::hover() } else { sense })
    }

    /// Plays the click sound if `happened`, and returns `happened`.
    pub fn click_if(&self, happened: bool) -> bool {
        if happened {
            self.audio.click();
        }
        happened
    }

    /// Only a mouse that moves takes the focus from the keyboard, and not while it drags.
    pub fn mouse_moved(&self) -> bool {
        !self.is_disabled
            && self.ui.input(|input| input.pointer.delta() != Vec2::ZERO && !input.pointer.any_down())
    }

    fn tab_stop(&mut self, area: Rect, follows_mouse: bool) -> Row {
        let index = self.focus.rows;
        self.focus.rows += 1;
        // Without egui's own focus, which would act on Enter and the arrows a second time.
        let response = self.clickable(area, Sense::CLICK);
        let pressed = !self.is_disabled && self.ui.input(|input| input.pointer.any_pressed());
        let had_focus = self.focus.row == index;
        if response.contains_pointer() && (pressed || follows_mouse && self.mouse_moved()) {
            self.focus.row = index;
        }
        let command = self.command.take_if(|command| had_focus && *command != MenuKey::Back);
        Row { area, response, focused: self.focus.row == index, command }
    }
}

impl Drop for Form<'_> {
    fn drop(&mut self) {
        if let Some((text, colour)) = &self.status {
            let area = self.footer.with_max_y(self.footer.top() + BODY + 12.0);
            shapes::line(self.painter(), area, Align2::CENTER_CENTER, text, *colour);
        }
    }
}

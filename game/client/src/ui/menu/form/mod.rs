//! A page of rows that keyboard, mouse and gamepad work alike. One row has the focus.

mod buttons;
mod focus;
pub mod icons;
mod keyboard;
mod list;
mod pad;
mod panel;
pub mod plates;
mod rows;
mod screen_keyboard;

pub use focus::{Focus, Row};
pub use keyboard::{Command, Keyboard};
pub use list::List;
pub use pad::PadNavigation;
pub use panel::draw_panel;

use crate::audio::Speakers;
use crate::hud::{DANGER, DIM, EMBER};
use crate::input::{Labels, Switch};
use crate::typeface::{BODY, DOT};
use egui::{Align2, Color32, Id, LayerId, Order, Painter, Rect, Response, Sense, Ui, UiBuilder, Vec2, vec2};

pub const ROW: f32 = 40.0;
const FOOTER: f32 = BODY + 14.0 + buttons::HEIGHT;

/// What every page is shown with.
pub struct Console<'a> {
    pub context: &'a egui::Context,
    pub keyboard: &'a mut Keyboard,
    pub speakers: &'a Speakers,
    pub labels: &'a Labels,
    /// The first key or button that went down in this frame.
    pub pressed: Option<Switch>,
}

pub struct Form<'a> {
    ui: Ui,
    focus: &'a mut Focus,
    speakers: &'a Speakers,
    pub labels: &'a Labels,
    command: Option<Command>,
    /// The row that had the focus before this frame's command.
    came_from: usize,
    /// While a text field has the focus, a passing mouse leaves it there.
    was_in_text: bool,
    inert: bool,
    footer: Rect,
    remark: Option<(String, Color32)>,
    /// The room left for rows.
    pub room: Rect,
}

impl<'a> Form<'a> {
    /// Rows straight on the scenery.
    pub fn bare(console: &'a mut Console, name: &str, focus: &'a mut Focus, room: Rect) -> Self {
        let (context, was_in_text, came_from) = (console.context, focus.in_text, focus.row);
        let (rows, mut command) = (std::mem::take(&mut focus.rows), None);
        // What a key means depends on the rows, which are not known in a page's first frame.
        if rows == 0 {
            console.keyboard.collect(context);
        } else {
            command = console.keyboard.next(context, was_in_text);
            focus.row = match command {
                Some(Command::Up) => focus.row + rows - 1,
                Some(Command::Down) => focus.row + 1,
                _ => focus.row,
            } % rows;
        }
        focus.in_text = false;
        // One layer for all pages, above the HUD's. As an area, so that egui counts the pointer as over it.
        let layer = LayerId::new(Order::Foreground, Id::new("menu"));
        let area = egui::Area::new(layer.id).order(layer.order).fixed_pos([0.0, 0.0]).fade_in(false);
        area.sense(Sense::hover()).show(context, |ui| ui.allocate_space(context.screen_rect().size()));
        let builder = UiBuilder::new().layer_id(layer).max_rect(context.screen_rect());
        let ui = Ui::new(context.clone(), Id::new(("page", name)), builder);
        let footer = Rect::ZERO;
        Self {
            ui,
            focus,
            speakers: console.speakers,
            labels: console.labels,
            command,
            came_from,
            was_in_text,
            inert: false,
            footer,
            remark: None,
            room,
        }
    }

    /// On a panel, with `size` for its rows if the window allows, and under them a remark and buttons.
    pub fn panel(console: &'a mut Console, heading: &str, focus: &'a mut Focus, size: Vec2) -> Self {
        Self::framed(console, heading, focus, size, FOOTER)
    }

    pub fn panel_without_buttons(
        console: &'a mut Console,
        heading: &str,
        focus: &'a mut Focus,
        size: Vec2,
    ) -> Self {
        Self::framed(console, heading, focus, size, BODY + 2.0 * DOT)
    }

    fn framed(
        console: &'a mut Console,
        heading: &str,
        focus: &'a mut Focus,
        size: Vec2,
        footer: f32,
    ) -> Self {
        let mut form = Self::bare(console, heading, focus, Rect::ZERO);
        let inside = draw_panel(form.painter(), heading, size + vec2(0.0, footer));
        (form.room, form.footer) = inside.split_top_bottom_at_y(inside.bottom() - footer);
        form
    }

    pub fn painter(&self) -> &Painter {
        self.ui.painter()
    }

    /// From here on it ignores keyboard and mouse.
    pub fn make_inert(&mut self) {
        (self.inert, self.command) = (true, None);
    }

    /// Whether Esc was pressed.
    pub fn went_back(&self) -> bool {
        self.acted(self.command == Some(Command::Back))
    }

    /// Whether Ctrl+C or its like was pressed outside a text field.
    pub fn is_copy_asked(&self) -> bool {
        self.acted(!self.was_in_text && self.ui.input(|input| input.events.contains(&egui::Event::Copy)))
    }

    /// Takes the next `height` of the room, for something that cannot have the focus.
    pub fn space(&mut self, height: f32) -> Rect {
        let (taken, left) = self.room.split_top_bottom_at_y(self.room.top() + height);
        self.room = left;
        taken
    }

    /// Whether the row that was added last has the focus.
    pub fn is_on_last_row(&self) -> bool {
        self.focus.row + 1 == self.focus.rows
    }

    /// Explains whichever has the focus of the buttons that were added last.
    pub fn hint_buttons(&mut self, texts: &[&str]) {
        if let Some(text) =
            (self.focus.row + texts.len()).checked_sub(self.focus.rows).and_then(|it| texts.get(it))
        {
            self.remark(text);
        }
    }

    /// Whether the row before the last has the focus.
    pub fn is_on_row_before_last(&self) -> bool {
        self.focus.row + 2 == self.focus.rows
    }

    /// Explains the row that was added last, while it has the focus.
    pub fn hint(&mut self, text: &str) {
        if self.is_on_last_row() {
            self.remark(text);
        }
    }

    /// The line under the rows. The last one given is shown.
    pub fn remark(&mut self, text: &str) {
        self.remark = Some((text.into(), DIM));
    }

    pub fn announce(&mut self, news: &str) {
        self.remark = Some((news.into(), EMBER));
    }

    pub fn complain(&mut self, problem: &str) {
        self.remark = Some((problem.into(), DANGER));
    }

    /// Makes `area` the next stop of the focus.
    pub fn row(&mut self, area: Rect) -> Row {
        self.stop(area, !self.was_in_text)
    }

    /// Something to click that is no stop of the focus, or is only a part of one.
    pub fn clickable(&mut self, area: Rect, sense: Sense) -> Response {
        let id = self.ui.next_auto_id();
        self.ui.skip_ahead_auto_ids(1);
        self.ui.interact(area, id, if self.inert { Sense::hover() } else { sense })
    }

    /// Passes `happened` on, with a click to hear if it did.
    pub fn acted(&self, happened: bool) -> bool {
        if happened {
            self.speakers.click();
        }
        happened
    }

    /// Only a mouse that moves takes the focus from the keyboard, and not while it drags.
    pub fn mouse_moved(&self) -> bool {
        !self.inert && self.ui.input(|input| input.pointer.delta() != Vec2::ZERO && !input.pointer.any_down())
    }

    fn stop(&mut self, area: Rect, follows_mouse: bool) -> Row {
        let index = self.focus.rows;
        self.focus.rows += 1;
        // Without egui's own focus, which would act on Enter and the arrows a second time.
        let response = self.clickable(area, Sense::CLICK);
        let pressed = !self.inert && self.ui.input(|input| input.pointer.any_pressed());
        let had_focus = self.focus.row == index;
        if response.contains_pointer() && (pressed || follows_mouse && self.mouse_moved()) {
            self.focus.row = index;
        }
        let command = self.command.take_if(|command| had_focus && *command != Command::Back);
        Row { area, response, focused: self.focus.row == index, command }
    }
}

impl Drop for Form<'_> {
    fn drop(&mut self) {
        if let Some((text, colour)) = &self.remark {
            let area = self.footer.with_max_y(self.footer.top() + BODY + 12.0);
            plates::line(self.painter(), area, Align2::CENTER_CENTER, text, *colour);
        }
    }
}

//! The page that binds keys, and a gamepad's buttons.

use super::form::{Form, FormFocus, MenuContext, MenuKey, shapes};
use crate::input::{Action, Bindings, InputCode, InputDevice, Labels};
use crate::platform::devices::PadButton;
use crate::settings::Settings;
use crate::ui::font::DOT;
use crate::ui::hud::{ACCENT, DANGER, TEXT};
use egui::{Align2, Color32, Rect, Sense, vec2};

const ROW: f32 = 24.0;
const EMPTY_SLOT: Color32 = Color32::from_rgb(0x20, 0x1c, 0x2d);
const SLOT_WIDTH: f32 = 164.0;

#[derive(Clone, Copy, PartialEq)]
enum FooterButton {
    Back,
    OtherDevice,
    Reset,
}

#[derive(Default)]
pub struct ControlsPage {
    /// Whose bindings are shown.
    device: InputDevice,
    focus: FormFocus,
    slot: usize,
    /// The action whose slot waits for a key.
    listening: Option<Action>,
    /// A message about the last change, such as a key that was taken from another action.
    notice: Option<String>,
}

impl ControlsPage {
    pub fn new(device: InputDevice) -> Self {
        Self { device, ..Self::default() }
    }

    /// Returns whether the player has left the page.
    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> bool {
        let (keys, labels, is_for_pad) =
            (settings.bindings_mut(self.device), gui.labels, self.device == InputDevice::Pad);
        let was_listening = self.listening.is_some();
        if let Some(action) = self.listening {
            gui.keys.forget(gui.context);
            if let Some(code) = gui.pressed {
                gui.audio.click();
                self.bind_pressed(keys, action, code, labels);
            }
        }
        let size = vec2(200.0 + SLOT_WIDTH * Bindings::SLOTS as f32, ROW * Action::all().count() as f32);
        let mut focus = std::mem::take(&mut self.focus);
        let mut form = Form::panel(gui, if is_for_pad { "Gamepad" } else { "Controls" }, &mut focus, size);
        if was_listening {
            form.disable();
        }
        let row_height = (ROW * form.area.height() / size.y).floor().min(ROW);
        Action::all().for_each(|action| self.show_action(&mut form, keys, action, row_height));
        let (other, other_name) =
            if is_for_pad { (InputDevice::Keyboard, "Keyboard") } else { (InputDevice::Pad, "Gamepad") };
        let button = form.footer(&[
            ("Back", FooterButton::Back),
            (other_name, FooterButton::OtherDevice),
            ("Reset all", FooterButton::Reset),
        ]);
        match button {
            Some(FooterButton::Reset) => {
                (*keys, self.notice) =
                    (Bindings::defaults(self.device), Some("All are back at their defaults".into()));
            }
            Some(FooterButton::OtherDevice) => (self.device, self.notice) = (other, None),
            _ => {}
        }
        match (&self.notice, self.listening) {
            (Some(notice), _) => form.status_notice(notice),
            (None, Some(action)) => form.status_notice(&format!(
                "Press {} for {}. {} cancels",
                self.wanted(),
                action.label(),
                labels.menu()
            )),
            (None, None) if labels.device == InputDevice::Pad => form.status(&format!(
                "{} binds. {} clears",
                labels.confirm(),
                labels.of(InputCode::Pad(PadButton::West))
            )),
            (None, None) => form.status("Click or Enter binds a key. Right click or Delete clears it"),
        }
        let has_left = form.back_pressed() || button == Some(FooterButton::Back);
        drop(form);
        self.focus = focus;
        has_left
    }

    fn show_action(&mut self, form: &mut Form, keys: &mut Bindings, action: Action, height: f32) {
        let row = form.labelled(&action.label(), height);
        self.slot = self.slot.saturating_add_signed(row.step()).min(Bindings::SLOTS - 1);
        let mouse_moved = form.mouse_moved();
        for slot in 0..Bindings::SLOTS {
            let corner = row.area.min + vec2(SLOT_WIDTH * slot as f32, 0.0);
            let area = Rect::from_min_size(corner, vec2(SLOT_WIDTH - 2.0 * DOT, height));
            let response = form.clickable(area, Sense::CLICK);
            if response.hovered() && mouse_moved || response.clicked() {
                self.slot = slot;
            }
            let is_chosen = row.focused && self.slot == slot;
            if form.click_if(response.clicked() || is_chosen && row.is_confirmed()) {
                (self.listening, self.notice) = (Some(action), None);
            } else if form
                .click_if(response.secondary_clicked() || is_chosen && row.command == Some(MenuKey::Erase))
            {
                keys.clear(action, slot);
                self.notice =
                    keys.of(action).is_empty().then(|| format!("{} has no key now", action.label()));
            }
            let area = area.with_max_y(area.bottom() - DOT);
            let (fill, text, colour) = match keys.of(action).get(slot) {
                _ if self.listening == Some(action) && self.slot == slot => {
                    (ACCENT, "Press it".into(), shapes::INK)
                }
                Some(code) => (shapes::IRON, form.labels.of(*code), TEXT),
                None if slot == 0 && !action.defaults(self.device).is_empty() => {
                    (EMPTY_SLOT, "none".into(), DANGER)
                }
                None => (EMPTY_SLOT, "·".into(), shapes::IRON_EDGE),
            };
            shapes::notched(
                form.painter(),
                area,
                if is_chosen && self.listening.is_none() { shapes::DARK_ACCENT } else { fill },
            );
            shapes::line(form.painter(), area, Align2::CENTER_CENTER, &text, colour);
        }
    }

    fn wanted(&self) -> &'static str {
        if self.device == InputDevice::Pad { "a button of the gamepad" } else { "a key or a mouse button" }
    }

    fn bind_pressed(&mut self, keys: &mut Bindings, action: Action, code: InputCode, labels: &Labels) {
        if code.opens_menu() {
            (self.listening, self.notice) = (None, None);
        } else if code.can_be_bound() && code.device() == self.device {
            self.listening = None;
            self.notice = keys.bind(action, self.slot, code).map(|displaced| {
                let left = keys.of(displaced).first().map_or("no key".into(), |it| labels.of(*it));
                format!("{} was taken from {}, which now has {left}", labels.of(code), displaced.label())
            });
        } else {
            self.notice =
                Some(format!("That cannot be bound here. Press {}, or {}", self.wanted(), labels.menu()));
        }
    }
}

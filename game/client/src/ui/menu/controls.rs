//! The page that binds keys, and a gamepad's buttons.

use super::form::{Command, Console, Focus, Form, plates};
use crate::hud::{DANGER, EMBER, TEXT};
use crate::input::{Action, Bindings, Device, Labels, Switch};
use crate::platform::PadButton;
use crate::settings::Settings;
use crate::typeface::DOT;
use egui::{Align2, Color32, Rect, Sense, vec2};

const ROW: f32 = 24.0;
const EMPTY_SLOT: Color32 = Color32::from_rgb(0x20, 0x1c, 0x2d);
const SLOT_WIDTH: f32 = 164.0;

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Back,
    OtherDevice,
    Reset,
}

#[derive(Default)]
pub struct ControlsPage {
    /// Whose bindings are shown.
    device: Device,
    focus: Focus,
    slot: usize,
    /// The action whose slot waits for a key.
    listening: Option<Action>,
    /// What the last change did besides the obvious.
    news: Option<String>,
}

impl ControlsPage {
    pub fn new(device: Device) -> Self {
        Self { device, ..Self::default() }
    }

    /// Whether the player has left it.
    pub fn show(&mut self, console: &mut Console, settings: &mut Settings) -> bool {
        let (keys, labels, is_for_pad) =
            (settings.bindings_mut(self.device), console.labels, self.device == Device::Pad);
        let was_listening = self.listening.is_some();
        if let Some(action) = self.listening {
            console.keyboard.forget(console.context);
            if let Some(switch) = console.pressed {
                console.speakers.click();
                self.hear(keys, action, switch, labels);
            }
        }
        let size = vec2(200.0 + SLOT_WIDTH * Bindings::SLOTS as f32, ROW * Action::all().count() as f32);
        let mut focus = std::mem::take(&mut self.focus);
        let mut form =
            Form::panel(console, if is_for_pad { "Gamepad" } else { "Controls" }, &mut focus, size);
        if was_listening {
            form.make_inert();
        }
        Action::all().for_each(|action| self.show_action(&mut form, keys, action));
        let (other, other_name) =
            if is_for_pad { (Device::Keyboard, "Keyboard") } else { (Device::Pad, "Gamepad") };
        let button = form.footer(&[
            ("Back", Button::Back),
            (other_name, Button::OtherDevice),
            ("Reset all", Button::Reset),
        ]);
        match button {
            Some(Button::Reset) => {
                (*keys, self.news) =
                    (Bindings::defaults(self.device), Some("All are back at their defaults".into()));
            }
            Some(Button::OtherDevice) => (self.device, self.news) = (other, None),
            _ => {}
        }
        match (&self.news, self.listening) {
            (Some(news), _) => form.announce(news),
            (None, Some(action)) => form.announce(&format!(
                "Press {} for {}. {} cancels",
                self.wanted(),
                action.label(),
                labels.menu()
            )),
            (None, None) if labels.device == Device::Pad => form.remark(&format!(
                "{} binds. {} clears",
                labels.confirm(),
                labels.of(Switch::Pad(PadButton::West))
            )),
            (None, None) => form.remark("Click or Enter binds a key. Right click or Delete clears it"),
        }
        let has_left = form.went_back() || button == Some(Button::Back);
        drop(form);
        self.focus = focus;
        has_left
    }

    fn show_action(&mut self, form: &mut Form, keys: &mut Bindings, action: Action) {
        let row = form.labelled(&action.label(), ROW);
        self.slot = self.slot.saturating_add_signed(row.step()).min(Bindings::SLOTS - 1);
        let mouse_moved = form.mouse_moved();
        for slot in 0..Bindings::SLOTS {
            let corner = row.area.min + vec2(SLOT_WIDTH * slot as f32, 0.0);
            let area = Rect::from_min_size(corner, vec2(SLOT_WIDTH - 2.0 * DOT, ROW));
            let response = form.clickable(area, Sense::CLICK);
            if response.hovered() && mouse_moved || response.clicked() {
                self.slot = slot;
            }
            let is_chosen = row.focused && self.slot == slot;
            if form.acted(response.clicked() || is_chosen && row.is_confirmed()) {
                (self.listening, self.news) = (Some(action), None);
            } else if form
                .acted(response.secondary_clicked() || is_chosen && row.command == Some(Command::Erase))
            {
                keys.clear(action, slot);
                self.news = keys.of(action).is_empty().then(|| format!("{} has no key now", action.label()));
            }
            let area = area.with_max_y(area.bottom() - DOT);
            let (fill, text, colour) = match keys.of(action).get(slot) {
                _ if self.listening == Some(action) && self.slot == slot => {
                    (EMBER, "Press it".into(), plates::INK)
                }
                Some(switch) => (plates::IRON, form.labels.of(*switch), TEXT),
                None if slot == 0 && !action.defaults(self.device).is_empty() => {
                    (EMPTY_SLOT, "none".into(), DANGER)
                }
                None => (EMPTY_SLOT, "·".into(), plates::IRON_EDGE),
            };
            plates::notched(
                form.painter(),
                area,
                if is_chosen && self.listening.is_none() { plates::COAL } else { fill },
            );
            plates::line(form.painter(), area, Align2::CENTER_CENTER, &text, colour);
        }
    }

    fn wanted(&self) -> &'static str {
        if self.device == Device::Pad { "a button of the gamepad" } else { "a key or a mouse button" }
    }

    fn hear(&mut self, keys: &mut Bindings, action: Action, switch: Switch, labels: &Labels) {
        if switch.opens_menu() {
            (self.listening, self.news) = (None, None);
        } else if switch.can_be_bound() && switch.device() == self.device {
            self.listening = None;
            self.news = keys.bind(action, self.slot, switch).map(|loser| {
                let left = keys.of(loser).first().map_or("no key".into(), |it| labels.of(*it));
                format!("{} was taken from {}, which now has {left}", labels.of(switch), loser.label())
            });
        } else {
            self.news =
                Some(format!("That cannot be bound here. Press {}, or {}", self.wanted(), labels.menu()));
        }
    }
}

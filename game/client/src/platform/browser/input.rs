//! Translates the page's input events to ours.

use super::keys::physical_key;
use super::page::{self, Request};
use crate::platform::devices::{InputEvent, KeyPress, KeyboardLayout, MouseButton, TouchPhase, WindowInput};
use crate::platform::devices::{PadButton, PadEvent, PadFamily, PadId, Stick};
use cinderkeep_engine::Vec2;
use serde::Deserialize;
use std::sync::mpsc::Sender;

/// By `MouseEvent.button`.
const MOUSE_BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
/// In the order of the Gamepad API's standard mapping.
#[rustfmt::skip]
const PAD_BUTTONS: [PadButton; 16] = {
    use PadButton::*;
    [
        South, East, West, North, LeftBumper, RightBumper, LeftTrigger, RightTrigger,
        Select, Start, LeftStick, RightStick, Up, Down, Left, Right,
    ]
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum PageEvent {
    /// `letter` is what the key types, if no modifier is held.
    KeyDown {
        code: String,
        letter: Option<char>,
        shift: bool,
        command: bool,
        is_repeat: bool,
    },
    KeyUp(String),
    Text(String),
    PointerMoved(Vec2),
    Button {
        index: usize,
        is_down: bool,
    },
    Wheel {
        is_up: bool,
    },
    Touch {
        finger: u32,
        phase: TouchPhase,
        position: Vec2,
    },
    Focus(bool),
    PadConnected {
        pad: PadId,
        vendor: u16,
    },
    PadDisconnected(PadId),
    PadButton {
        pad: PadId,
        index: usize,
        is_down: bool,
    },
    PadStick {
        pad: PadId,
        is_left: bool,
        position: Vec2,
    },
}

struct PageInput {
    layout: KeyboardLayout,
    pads: Sender<(PadId, PadEvent)>,
}

pub(in crate::platform) fn open_input(pads: Sender<(PadId, PadEvent)>) -> Box<dyn WindowInput> {
    Box::new(PageInput { layout: KeyboardLayout::default(), pads })
}

impl WindowInput for PageInput {
    fn poll(&mut self, events: &mut Vec<InputEvent>) {
        for event in page::ask::<Vec<PageEvent>>(&Request::InputEvents) {
            if let PageEvent::KeyDown { code, letter: Some(letter), .. } = &event
                && physical_key(code).is_some_and(|key| self.layout.set(key, *letter))
            {
                events.push(InputEvent::Layout(self.layout.clone()));
            }
            events.extend(self.translate(event));
        }
    }

    /// A page can only hide and lock the pointer, and Esc would then free it instead of opening the menu.
    fn confine_pointer(&mut self, _: bool) {}
}

impl PageInput {
    fn translate(&self, event: PageEvent) -> Option<InputEvent> {
        let send_pad = |pad, event| self.pads.send((pad, event)).ok().and(None);
        match event {
            PageEvent::KeyDown { code, shift, command, is_repeat, .. } => {
                let physical = physical_key(&code)?;
                let modifiers = egui::Modifiers { shift, ctrl: command, command, ..Default::default() };
                let logical = self.layout.logical_key(physical);
                Some(InputEvent::KeyDown(KeyPress { physical, logical, modifiers, is_repeat }))
            }
            PageEvent::KeyUp(code) => physical_key(&code).map(InputEvent::KeyUp),
            PageEvent::Text(text) => Some(InputEvent::Text(text)),
            PageEvent::PointerMoved(to) => Some(InputEvent::PointerMoved(to)),
            PageEvent::Button { index, is_down } => MOUSE_BUTTONS.get(index).copied().map(if is_down {
                InputEvent::ButtonDown
            } else {
                InputEvent::ButtonUp
            }),
            PageEvent::Wheel { is_up } => Some(InputEvent::Wheel { is_up }),
            PageEvent::Touch { finger, phase, position } => {
                Some(InputEvent::Touch { finger, phase, position })
            }
            PageEvent::Focus(is_focused) => Some(InputEvent::Focus(is_focused)),
            PageEvent::PadConnected { pad, vendor } => {
                send_pad(pad, PadEvent::Connected(PadFamily::of_vendor(vendor)))
            }
            PageEvent::PadDisconnected(pad) => send_pad(pad, PadEvent::Disconnected),
            PageEvent::PadButton { pad, index, is_down } => {
                send_pad(pad, PadEvent::Button(*PAD_BUTTONS.get(index)?, is_down))
            }
            PageEvent::PadStick { pad, is_left, position } => {
                send_pad(pad, PadEvent::Stick(if is_left { Stick::Left } else { Stick::Right }, position))
            }
        }
    }
}

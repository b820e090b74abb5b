//! Gamepads on Windows and macOS, through gilrs. On Linux it would need libudev's headers to build.

use super::{PadButton, PadEvent, PadFamily, PadId, Stick};
use cinderkeep_engine::Vec2;
use gilrs::{Axis, Button, EventType, Gamepad, GilrsBuilder};
use std::sync::mpsc::Sender;

pub(super) fn run(events: &Sender<(PadId, PadEvent)>) {
    let mut pads = match GilrsBuilder::new().with_force_feedback(false).build() {
        Ok(pads) => pads,
        Err(error) => return tracing::warn!("cannot read gamepads: {error}"),
    };
    pads.gamepads().for_each(|(id, pad)| _ = events.send((id.into(), connected(pad))));
    loop {
        let Some(gilrs::Event { id, event, .. }) = pads.next_event_blocking(None) else { continue };
        if translate(event, pads.gamepad(id)).is_some_and(|event| events.send((id.into(), event)).is_err()) {
            return;
        }
    }
}

fn connected(pad: Gamepad<'_>) -> PadEvent {
    tracing::info!(name = pad.name(), "a gamepad is connected");
    PadEvent::Connected(PadFamily::of_vendor(pad.vendor_id().unwrap_or(0)))
}

fn translate(event: EventType, pad: Gamepad<'_>) -> Option<PadEvent> {
    // gilrs has up as positive.
    let stick = |stick, x, y| PadEvent::Stick(stick, Vec2::new(pad.value(x), -pad.value(y)));
    Some(match event {
        EventType::Connected => connected(pad),
        EventType::Disconnected => PadEvent::Disconnected,
        EventType::ButtonPressed(button, _) => PadEvent::Button(translate_button(button)?, true),
        EventType::ButtonReleased(button, _) => PadEvent::Button(translate_button(button)?, false),
        EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
            stick(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
        }
        EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
            stick(Stick::Right, Axis::RightStickX, Axis::RightStickY)
        }
        _ => return None,
    })
}

fn translate_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}

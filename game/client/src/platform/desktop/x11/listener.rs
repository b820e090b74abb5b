//! The thread that turns X's events into ours.

use super::keyboard::{Composer, Keymap};
use crate::platform::devices::{InputEvent, KeyCode, MouseButton};
use anyhow::Result;
use cinderkeep_engine::Vec2;
use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, EventMask, InputFocus, KeyButMask, NotifyDetail, Window,
};
use x11rb::rust_connection::RustConnection;

const BUTTONS: [(u32, MouseButton, KeyButMask); 3] = [
    (1, MouseButton::Left, KeyButMask::BUTTON1),
    (2, MouseButton::Middle, KeyButMask::BUTTON2),
    (3, MouseButton::Right, KeyButMask::BUTTON3),
];
const WHEEL_UP: u32 = 4;
const WHEEL_DOWN: u32 = 5;

pub(super) struct EventListener {
    connection: Arc<RustConnection>,
    window: Window,
    events: mpsc::Sender<InputEvent>,
    keymap: Keymap,
    group: u32,
    /// By X's key code, because the layout may change while a key is held.
    held_keys: BTreeMap<u8, KeyCode>,
    held_buttons: Vec<MouseButton>,
}

impl EventListener {
    pub fn new(
        connection: Arc<RustConnection>,
        (root, window): (Window, Window),
        events: mpsc::Sender<InputEvent>,
    ) -> Result<Self> {
        let (keymap, device) = (Keymap::fetch(&connection)?, xkb::ID::USE_CORE_KBD.into());
        let changes =
            xkb::EventType::NEW_KEYBOARD_NOTIFY | xkb::EventType::MAP_NOTIFY | xkb::EventType::STATE_NOTIFY;
        let parts = xkb::MapPart::KEY_TYPES | xkb::MapPart::KEY_SYMS;
        connection
            .xkb_select_events(device, 0u16.into(), changes, parts, parts, &Default::default())?
            .check()?;
        // Otherwise each repeat of a held key would come with a release.
        let (repeats, none) = (xkb::PerClientFlag::DETECTABLE_AUTO_REPEAT, xkb::BoolCtrl::default());
        connection.xkb_per_client_flags(device, repeats, repeats, none, none, none)?.reply()?;
        let group = u8::from(connection.xkb_get_state(device)?.reply()?.group).into();

        // From 2.1 on, raw events come wherever the pointer and the focus are.
        connection.xinput_xi_query_version(2, 1)?.reply()?;
        let releases = XIEventMask::RAW_KEY_RELEASE | XIEventMask::RAW_BUTTON_RELEASE;
        // Only one connection may ask for a window's buttons in the core protocol, and miniquad has.
        let pointer = XIEventMask::BUTTON_PRESS | XIEventMask::BUTTON_RELEASE | XIEventMask::MOTION;
        for (target, mask) in [(root, releases), (window, pointer)] {
            let mask = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![mask] };
            connection.xinput_xi_select_events(target, &[mask])?.check()?;
        }
        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        connection
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(keys))?
            .check()?;

        // With no window manager the keys go wherever the pointer is.
        let focus = connection.get_input_focus()?.reply()?.focus;
        events.send(InputEvent::Focus([window, InputFocus::POINTER_ROOT.into()].contains(&focus)))?;
        events.send(InputEvent::Layout(keymap.layout(group)))?;
        let (held_keys, held_buttons) = Default::default();
        Ok(Self { connection, window, events, keymap, group, held_keys, held_buttons })
    }

    /// Runs until the connection to the display closes.
    pub fn run(mut self) {
        let mut composer = Composer::load();
        while let Ok(event) = self.connection.wait_for_event() {
            if let Err(error) = self.handle(event, &mut composer) {
                tracing::debug!("an event of X11 was lost: {error:#}");
            }
        }
    }

    fn send(&self, event: InputEvent) {
        // The receiver is dropped only when the program ends.
        let _ = self.events.send(event);
    }

    fn handle(&mut self, event: XEvent, composer: &mut Composer) -> Result<()> {
        let whole = |x: i16, y: i16| Vec2::new(x.into(), y.into());
        let fixed = |x: i32, y: i32| Vec2::new((x >> 16) as f32, (y >> 16) as f32);
        match event {
            XEvent::KeyPress(key) => {
                let is_repeat = self.held_keys.contains_key(&key.detail);
                let (mut press, text) = self.keymap.press(key.detail, key.state.into(), is_repeat, composer);
                press.physical = *self.held_keys.entry(key.detail).or_insert(press.physical);
                self.send(InputEvent::KeyDown(press));
                text.into_iter().for_each(|text| self.send(InputEvent::Text(text)));
            }
            XEvent::KeyRelease(key) => self.release_key(key.detail),
            XEvent::XinputRawKeyRelease(key) => self.release_key(key.detail as u8),

            // The core protocol's events come while the pointer is confined, and XInput's otherwise.
            XEvent::MotionNotify(it) => self.send(InputEvent::PointerMoved(whole(it.event_x, it.event_y))),
            XEvent::XinputMotion(it) => self.send(InputEvent::PointerMoved(fixed(it.event_x, it.event_y))),
            XEvent::ButtonPress(it) => self.press_button(it.detail.into(), whole(it.event_x, it.event_y)),
            XEvent::XinputButtonPress(it) => self.press_button(it.detail, fixed(it.event_x, it.event_y)),
            XEvent::ButtonRelease(it) => self.release_buttons(|(number, ..)| *number == u32::from(it.detail)),
            XEvent::XinputButtonRelease(it) => self.release_buttons(|(number, ..)| *number == it.detail),
            // A raw event names the physical button, which the player may have swapped, so ask which are still held.
            XEvent::XinputRawButtonRelease(_) if !self.held_buttons.is_empty() => {
                let held = self.connection.query_pointer(self.window)?.reply()?.mask;
                self.release_buttons(|(.., mask)| !held.contains(*mask));
            }

            XEvent::FocusIn(_) => self.send(InputEvent::Focus(true)),
            XEvent::FocusOut(it) if it.detail != NotifyDetail::INFERIOR => {
                self.held_keys.clear();
                self.release_buttons(|_| true);
                self.send(InputEvent::Focus(false));
            }

            XEvent::XkbNewKeyboardNotify(_) | XEvent::XkbMapNotify(_) => {
                self.keymap = Keymap::fetch(&self.connection)?;
                self.send(InputEvent::Layout(self.keymap.layout(self.group)));
            }
            XEvent::XkbStateNotify(state) if u32::from(u8::from(state.group)) != self.group => {
                self.group = u8::from(state.group).into();
                self.send(InputEvent::Layout(self.keymap.layout(self.group)));
            }
            _ => {}
        }
        Ok(())
    }

    fn release_key(&mut self, code: u8) {
        if let Some(physical) = self.held_keys.remove(&code) {
            self.send(InputEvent::KeyUp(physical));
        }
    }

    fn press_button(&mut self, number: u32, at: Vec2) {
        self.send(InputEvent::PointerMoved(at));
        if let Some(&(_, button, _)) = BUTTONS.iter().find(|it| it.0 == number) {
            self.held_buttons.push(button);
            self.send(InputEvent::ButtonDown(button));
        } else if matches!(number, WHEEL_UP | WHEEL_DOWN) {
            self.send(InputEvent::Wheel { is_up: number == WHEEL_UP });
        }
    }

    fn release_buttons(&mut self, is_released: impl Fn(&(u32, MouseButton, KeyButMask)) -> bool) {
        for &(_, button, _) in BUTTONS.iter().filter(|it| is_released(it)) {
            if self.held_buttons.extract_if(.., |held| *held == button).count() > 0 {
                self.send(InputEvent::ButtonUp(button));
            }
        }
    }
}

//! Maps X's key codes to physical keys, shortcuts and text, by the user's layouts.

use crate::platform::devices::layout::TYPING_KEYS;
use crate::platform::devices::{KeyCode, KeyPress, KeyboardLayout, egui_key};
use anyhow::Result;
use kbvm::lookup::{KeysymProps, LookupTable};
use kbvm::xkb::compose::{ComposeTable, FeedResult, State};
use kbvm::xkb::x11::KbvmX11Ext;
use kbvm::{GroupIndex, Keycode, Keysym, ModifierMask, syms};
use x11rb::rust_connection::RustConnection;

/// An X key code is the scan code plus this.
const FIRST_CODE: u8 = 8;
/// X lets a user switch between this many layouts, which it calls groups.
const GROUPS: u32 = 4;

#[rustfmt::skip]
const KEYPAD: [(u8, KeyCode); 11] = {
    use KeyCode::*;
    [
        (71, Kp7), (72, Kp8), (73, Kp9), (75, Kp4), (76, Kp5), (77, Kp6), (79, Kp1), (80, Kp2), (81, Kp3),
        (82, Kp0), (83, KpDecimal),
    ]
};

/// Keys that type nothing are matched by keysym, because their codes differ between X servers and users remap them.
#[rustfmt::skip]
const NAMED_KEYS: &[(Keysym, KeyCode)] = {
    use KeyCode::*;
    &[
        (syms::Escape, Escape), (syms::Return, Enter), (syms::Tab, Tab), (syms::ISO_Left_Tab, Tab),
        (syms::space, Space), (syms::BackSpace, Backspace), (syms::Caps_Lock, CapsLock),
        (syms::Left, Left), (syms::Right, Right), (syms::Up, Up), (syms::Down, Down),
        (syms::Insert, Insert), (syms::Delete, Delete), (syms::Home, Home), (syms::End, End),
        (syms::Prior, PageUp), (syms::Next, PageDown),
        (syms::Shift_L, LeftShift), (syms::Control_L, LeftControl), (syms::Alt_L, LeftAlt),
        (syms::Shift_R, RightShift), (syms::Control_R, RightControl), (syms::Alt_R, RightAlt),
        (syms::ISO_Level3_Shift, RightAlt),
        (syms::F1, F1), (syms::F2, F2), (syms::F3, F3), (syms::F4, F4), (syms::F5, F5), (syms::F6, F6),
        (syms::F7, F7), (syms::F8, F8), (syms::F9, F9), (syms::F10, F10), (syms::F11, F11), (syms::F12, F12),
        (syms::KP_Divide, KpDivide), (syms::KP_Multiply, KpMultiply), (syms::KP_Subtract, KpSubtract),
        (syms::KP_Add, KpAdd), (syms::KP_Enter, KpEnter),
        // The keypad without Num Lock.
        (syms::KP_Left, Left), (syms::KP_Right, Right), (syms::KP_Up, Up), (syms::KP_Down, Down),
        (syms::KP_Insert, Insert), (syms::KP_Delete, Delete), (syms::KP_Home, Home), (syms::KP_End, End),
    ]
};

fn named_key(symbol: Keysym) -> Option<KeyCode> {
    NAMED_KEYS.iter().find(|(it, _)| *it == symbol).map(|(_, key)| *key)
}

/// Dead keys and the Compose key, by the user's locale and `.XCompose`.
pub(super) struct Composer {
    table: Option<(State, ComposeTable)>,
    /// The keys of the sequence so far.
    pending: Vec<Keysym>,
}

impl Composer {
    pub fn load() -> Self {
        let table = kbvm::xkb::Context::default().compose_table_builder().build(Vec::new());
        Self { table: table.map(|table| (table.create_state(), table)), pending: Vec::new() }
    }

    /// Whether `symbol` only cancels a pending dead key.
    fn is_undone_by(&self, symbol: Keysym) -> bool {
        symbol == syms::BackSpace && !self.pending.is_empty()
    }

    fn text_for(&mut self, symbol: Keysym) -> Option<String> {
        let letter = symbol.char().filter(|it| !it.is_control());
        match self.table.as_mut().and_then(|(state, table)| table.feed(state, symbol)) {
            None => letter.map(String::from),
            Some(FeedResult::Pending) => {
                self.pending.push(symbol);
                None
            }
            Some(FeedResult::Composed { string, keysym }) => {
                self.pending.clear();
                string.map(String::from).or_else(|| keysym?.char().map(String::from))
            }
            // If the letter cannot take the accent, type the accent by itself and then the letter.
            Some(FeedResult::Aborted) => {
                let (pending, letter) = (std::mem::take(&mut self.pending), letter?);
                let accent = pending.iter().map(|it| self.alone(*it)).collect::<Option<String>>();
                Some(format!("{}{letter}", accent.unwrap_or_default()))
            }
        }
    }

    fn alone(&self, dead_key: Keysym) -> Option<&str> {
        let (_, table) = self.table.as_ref()?;
        let mut state = table.create_state();
        table.feed(&mut state, dead_key)?;
        match table.feed(&mut state, syms::space)? {
            FeedResult::Composed { string, .. } => string,
            _ => None,
        }
    }
}

pub(super) struct Keymap(LookupTable);

impl Keymap {
    pub fn fetch(connection: &RustConnection) -> Result<Self> {
        connection.setup_xkb_extension()?;
        let keymap = connection.get_xkb_keymap(connection.get_xkb_core_device_id()?)?;
        Ok(Self(keymap.to_builder().build_lookup_table()))
    }

    fn lookup(&self, code: u8, group: u32, modifiers: ModifierMask) -> Option<KeysymProps> {
        let found = self.0.lookup(GroupIndex(group), modifiers, Keycode::from_x11(code.into()));
        found.with_ctrl_fallback(false).with_ctrl_transform(false).into_iter().next()
    }

    fn letter(&self, code: u8, group: u32) -> Option<char> {
        self.lookup(code, group, ModifierMask::NONE)?.char()
    }

    pub fn layout(&self, group: u32) -> KeyboardLayout {
        let letter_on = |(scan_code, physical)| Some((physical, self.letter(scan_code + FIRST_CODE, group)?));
        TYPING_KEYS.into_iter().filter_map(letter_on).collect()
    }

    fn physical(&self, code: u8) -> KeyCode {
        let by_code = TYPING_KEYS.iter().chain(&KEYPAD).find(|(scan_code, _)| scan_code + FIRST_CODE == code);
        let by_symbol = || named_key(self.lookup(code, 0, ModifierMask::NONE)?.keysym());
        by_code.map(|(_, physical)| *physical).or_else(by_symbol).unwrap_or(KeyCode::Unknown)
    }

    /// `state` is that of X's event. Returns the press, and any text that it types.
    pub fn press(
        &self,
        code: u8,
        state: u16,
        is_repeat: bool,
        composer: &mut Composer,
    ) -> (KeyPress, Option<String>) {
        let (group, held) = (u32::from(state >> 13 & 3), ModifierMask(u32::from(state & 0xff)));
        let [shift, ctrl, alt, logo] =
            [ModifierMask::SHIFT, ModifierMask::CONTROL, ModifierMask::ALT, ModifierMask::SUPER]
                .map(|it| held.contains(it));
        let (physical, typed) = (self.physical(code), self.lookup(code, group, held));
        // Under a non-Latin layout, shortcuts use the user's first Latin layout, or else the physical key.
        let latin = [group]
            .into_iter()
            .chain(0..GROUPS)
            .find_map(|it| self.letter(code, it).filter(char::is_ascii_graphic));
        let logical = match (typed.and_then(|it| named_key(it.keysym())), latin) {
            (Some(named), _) => egui_key(named),
            (None, Some(letter)) => egui::Key::from_name(&letter.to_string()),
            (None, None) => egui_key(physical),
        };
        let modifiers = egui::Modifiers { alt, ctrl, shift, mac_cmd: false, command: ctrl };
        let symbol = typed.filter(|_| !(ctrl || alt || logo)).map(|it| it.keysym());
        let is_spent = symbol.is_some_and(|it| composer.is_undone_by(it));
        let (physical, logical) = if is_spent { (KeyCode::Unknown, None) } else { (physical, logical) };
        let text = symbol.and_then(|it| composer.text_for(it));
        (KeyPress { physical, logical, modifiers, is_repeat }, text)
    }
}

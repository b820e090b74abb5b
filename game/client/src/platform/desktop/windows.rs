//! The Win32 calls that miniquad does not make.

#![allow(unsafe_code)]

use crate::platform::devices::{KeyboardLayout, MouseButton, layout::TYPING_KEYS};
use windows_sys::Win32::Foundation::{HWND, LPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW, VK_LBUTTON, VK_MBUTTON, VK_RBUTTON,
};
use windows_sys::Win32::UI::Shell::DragAcceptFiles;
use windows_sys::Win32::UI::WindowsAndMessaging::{EnumThreadWindows, GetSystemMetrics, SM_SWAPBUTTON};

/// miniquad reads a dropped file within the frame, and panics if it cannot, as with a folder.
pub(super) fn refuse_dropped_files() {
    unsafe extern "system" fn refuse(window: HWND, _: LPARAM) -> i32 {
        // SAFETY: Windows has just named this window.
        unsafe { DragAcceptFiles(window, 0) };
        1
    }
    // SAFETY: the callback has the signature that Windows expects, and uses no parameter of ours.
    unsafe { EnumThreadWindows(GetCurrentThreadId(), Some(refuse), 0) };
}

/// Works even while the pointer is outside the window.
pub(super) fn is_button_down(button: MouseButton) -> bool {
    // SAFETY: it takes no pointer.
    let is_swapped = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
    // The state is that of the physical buttons, which a left-handed player has swapped.
    let key = match (button, is_swapped) {
        (MouseButton::Left, false) | (MouseButton::Right, true) => VK_LBUTTON,
        (MouseButton::Left, true) | (MouseButton::Right, false) => VK_RBUTTON,
        _ => VK_MBUTTON,
    };
    // SAFETY: it takes no pointer.
    unsafe { GetAsyncKeyState(key.into()) < 0 }
}

pub(super) fn layout() -> KeyboardLayout {
    let letter = |scan_code: u8| {
        // SAFETY: they take no pointer.
        let letter =
            unsafe { MapVirtualKeyW(MapVirtualKeyW(scan_code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
        // The top bit marks a dead key.
        char::from_u32(letter & 0xffff).filter(|it| !it.is_control())
    };
    TYPING_KEYS.into_iter().filter_map(|(scan_code, physical)| Some((physical, letter(scan_code)?))).collect()
}

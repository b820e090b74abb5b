mod pacing;
pub mod signals;

pub use pacing::FramePacer;

use cinderkeep_engine::Vec2;
use cinderkeep_native::exit::{Failure, fail};
use macroquad::{conf::Conf, miniquad};
use std::panic;

pub const TITLE: &str = "Cinderkeep";
const WINDOW_PIXELS: (u32, u32) = (1280, 720);

/// Runs `program` in a window. If none can be opened, prints one line and exits.
pub fn open(full_screen: bool, program: impl Future<Output = ()> + 'static) {
    // miniquad reports a missing display, library or OpenGL only by panicking.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        fail(
            Failure::Failed,
            format!("cannot open a window: {}", cause(panic.payload_as_str().unwrap_or_default())),
        )
    }));
    macroquad::Window::from_config(configuration(full_screen), async move {
        panic::set_hook(usual_hook);
        program.await;
    });
}

/// The window's size in physical pixels. The cursor and all drawing use the same unit, so the
/// display's scale factor enters nowhere.
pub fn size() -> Vec2 {
    Vec2::from(miniquad::window::screen_size()).max(Vec2::ONE)
}

pub fn is_visible() -> bool {
    true
}

pub fn is_quit_requested() -> bool {
    macroquad::input::is_quit_requested() || signals::quit_requested()
}

/// Whether an IME, as for Chinese or Japanese, may take the keys. On Windows it would otherwise do so during play.
pub struct InputMethod(bool);

impl InputMethod {
    pub fn as_opened() -> Self {
        Self(true)
    }

    pub fn allow(&mut self, is_allowed: bool) {
        if std::mem::replace(&mut self.0, is_allowed) != is_allowed && cfg!(windows) {
            miniquad::window::set_ime_enabled(is_allowed);
        }
    }
}

/// Remembers the full-screen state, which miniquad can set but not report.
pub struct FullScreen(bool);

impl FullScreen {
    pub fn new(as_opened: bool) -> Self {
        // On X11 miniquad opens the window in physical pixels, whatever the display's scale.
        if !as_opened && cfg!(target_os = "linux") && miniquad::window::dpi_scale() != 1.0 {
            restore_size();
        }
        Self(as_opened)
    }

    pub fn follow(&mut self, &mut on: &mut bool) {
        if std::mem::replace(&mut self.0, on) != on {
            miniquad::window::set_fullscreen(on);
            // Otherwise the window would keep the display's size.
            if !on {
                restore_size();
            }
        }
    }
}

fn restore_size() {
    let scale = if cfg!(target_os = "linux") { miniquad::window::dpi_scale() } else { 1.0 };
    let [width, height] = [WINDOW_PIXELS.0, WINDOW_PIXELS.1].map(|it| (it as f32 * scale).round() as u32);
    miniquad::window::set_window_size(width, height);
}

fn cause(panic_message: &str) -> String {
    if panic_message.contains("XOpenDisplay") {
        match std::env::var_os("DISPLAY").filter(|display| !display.is_empty()) {
            Some(display) => format!("no X display answers at DISPLAY={display:?}"),
            None => "there is no display (DISPLAY is not set)".into(),
        }
    } else if panic_message.contains("LibraryNotFound") {
        "a library is missing (libX11, libXi and libxkbcommon are needed)".into()
    } else {
        "the display offers no usable OpenGL (is a graphics driver installed?)".into()
    }
}

/// miniquad does not expose its X11 window. So it opens with a unique title, is found by that, and is then renamed.
pub fn opening_title() -> String {
    static UNIQUE: std::sync::LazyLock<u64> = std::sync::LazyLock::new(cinderkeep_native::random_seed);
    if cfg!(target_os = "linux") { format!("{TITLE} {:x}", *UNIQUE) } else { TITLE.into() }
}

fn configuration(fullscreen: bool) -> Conf {
    let mut window = miniquad::conf::Conf {
        window_title: opening_title(),
        window_width: WINDOW_PIXELS.0 as i32,
        window_height: WINDOW_PIXELS.1 as i32,
        fullscreen,
        high_dpi: true,
        icon: None,
        ..Default::default()
    };
    window.platform.linux_wm_class = "cinderkeep";
    crate::platform::macroquad_conf(window)
}

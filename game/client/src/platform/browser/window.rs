//! The page's canvas.

use super::page::{self, Request};
use super::{Instant, audio_output, log};
use cinderkeep_engine::Vec2;
use macroquad::miniquad::{self, conf::WebGLVersion};
use std::time::Duration;

/// Runs `program` in the canvas, a step for each of the page's frames.
pub fn open(program: impl Future<Output = ()> + 'static) {
    let mut window = miniquad::conf::Conf { icon: None, ..Default::default() };
    window.platform.webgl_version = WebGLVersion::WebGL2;
    macroquad::Window::from_config(crate::platform::macroquad_conf(window), program);
    // miniquad has just set a hook of its own, which only logs.
    log::report_panics();
}

/// In the canvas's pixels, which the cursor and all drawing use.
pub fn size() -> Vec2 {
    Vec2::from(miniquad::window::screen_size()).max(Vec2::ONE)
}

/// A hidden tab still plays frames, so that it keeps its seat and holds nobody up.
pub fn is_visible() -> bool {
    page::ask(&Request::IsVisible)
}

/// A page ends with its tab.
pub fn is_quit_requested() -> bool {
    false
}

pub struct FramePacer(Instant);

impl FramePacer {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    /// Returns the time since the last frame. The browser does the waiting, so there is no cap.
    pub fn wait(&mut self, _cap_hz: Option<u32>) -> Duration {
        audio_output::feed();
        let last = std::mem::replace(&mut self.0, Instant::now());
        self.0.duration_since(last)
    }
}

/// Whether an input method or the on-screen keyboard may take the keys.
pub struct InputMethod(bool);

impl InputMethod {
    pub fn as_opened() -> Self {
        Self(false)
    }

    pub fn allow(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.0, is_on) != is_on {
            page::tell(&Request::SetTextEntry { is_on });
        }
    }
}

pub struct FullScreen(bool);

impl FullScreen {
    /// A page never opens in full screen. It goes there at the player's first click or key.
    pub fn new(_wanted: bool) -> Self {
        Self(false)
    }

    /// The browser has its own ways out of full screen, which turn the setting off.
    pub fn follow(&mut self, setting: &mut bool) {
        *setting &= !page::ask::<bool>(&Request::HasLeftFullScreen);
        if std::mem::replace(&mut self.0, *setting) != *setting {
            page::tell(&Request::SetFullScreen { is_on: *setting });
        }
    }
}

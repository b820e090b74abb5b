//! The graphics context beneath macroquad.

// macroquad lends it only through an unsafe function.
#![allow(unsafe_code)]

use macroquad::window::{InternalGlContext, get_internal_gl};

/// `work` must not call macroquad.
pub(super) fn with_context<T>(work: impl FnOnce(InternalGlContext<'_>) -> T) -> T {
    // SAFETY: macroquad checks that this is the window's thread, and no other borrow is alive between its calls.
    work(unsafe { get_internal_gl() })
}

/// Starts what has been drawn so far. Mesa's software renderer would leave its threads idle until the frame ends.
pub fn submit() {
    if cfg!(target_os = "linux") {
        with_context(|mut context| {
            context.flush();
            // SAFETY: on Linux the context is OpenGL's, and it is current on this thread.
            unsafe { macroquad::miniquad::gl::glFlush() };
        });
    }
}

//! The keyboard and the mouse on X11, over a connection of our own.
//!
//! miniquad names a key by its first letter, which is nothing on a Russian layout, knows no dead keys, and
//! loses a release outside the window. X lets a second connection listen to the same window.

mod keyboard;
mod listener;

use crate::platform::devices::{InputEvent, WindowInput};
use anyhow::{Context, Result};
use listener::EventListener;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, EventMask, GrabMode, PropMode, Window};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

/// A grab fails while another program has one, and ends when the window is hidden, so it is asked for again.
const GRAB_INTERVAL: Duration = Duration::from_millis(200);
/// The search is retried, because a window manager may be reparenting the window meanwhile.
const SEARCHES: usize = 5;

pub(super) struct X11Input {
    connection: Arc<RustConnection>,
    window: Window,
    events: mpsc::Receiver<InputEvent>,
    grabbed_at: Option<Instant>,
}

impl X11Input {
    /// Listens to the window called `opening_title`, and renames it `title`.
    pub fn attach(opening_title: &str, title: &str) -> Result<Self> {
        let (connection, screen) = RustConnection::connect(None)?;
        let (root, connection) = (connection.setup().roots[screen].root, Arc::new(connection));
        let atom = |name: &str| anyhow::Ok(connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let (name, text) = (atom("_NET_WM_NAME")?, atom("UTF8_STRING")?);
        let window = (0..SEARCHES).find_map(|_| find_window(&connection, root, name, opening_title));
        let window = window.context("its window was not found")?;
        for property in
            [name, atom("_NET_WM_ICON_NAME")?, AtomEnum::WM_NAME.into(), AtomEnum::WM_ICON_NAME.into()]
        {
            connection.change_property8(PropMode::REPLACE, window, property, text, title.as_bytes())?;
        }
        // miniquad would read a dropped file within the frame.
        connection.delete_property(window, atom("XdndAware")?)?;

        let (sender, events) = mpsc::channel();
        let listener = EventListener::new(connection.clone(), (root, window), sender)?;
        std::thread::Builder::new().name("x11".into()).spawn(move || listener.run())?;
        Ok(Self { connection, window, events, grabbed_at: None })
    }

    /// Does not wait for the reply.
    fn send_grab(&self, is_confined: bool) -> Result<()> {
        if is_confined {
            let mask = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION;
            let (window, mode) = (self.window, GrabMode::ASYNC);
            self.connection.grab_pointer(false, window, mask, mode, mode, window, NONE, CURRENT_TIME)?;
        } else {
            self.connection.ungrab_pointer(CURRENT_TIME)?;
        }
        Ok(self.connection.flush()?)
    }
}

impl WindowInput for X11Input {
    fn poll(&mut self, events: &mut Vec<InputEvent>) {
        events.extend(self.events.try_iter());
    }

    fn confine_pointer(&mut self, is_confined: bool) {
        let is_due = match self.grabbed_at {
            Some(at) => !is_confined || at.elapsed() >= GRAB_INTERVAL,
            None => is_confined,
        };
        if is_due {
            self.grabbed_at = is_confined.then(Instant::now);
            // If the display has gone, miniquad ends the program.
            let _ = self.send_grab(is_confined);
        }
    }
}

/// Children first, since some window managers copy the title to their frame.
fn find_window(connection: &RustConnection, from: Window, name: u32, title: &str) -> Option<Window> {
    let children = connection.query_tree(from).ok()?.reply().ok()?.children;
    // Children are listed bottom to top, and the newest window is on top.
    children.into_iter().rev().find_map(|child| find_window(connection, child, name, title)).or_else(|| {
        let property = connection.get_property(false, from, name, AtomEnum::ANY, 0, 64).ok()?.reply().ok()?;
        (property.value == title.as_bytes()).then_some(from)
    })
}

/// The letters of the first of the user's layouts. It needs no window.
#[cfg(not(test))]
pub(super) fn first_layout() -> Result<crate::platform::devices::KeyboardLayout> {
    Ok(keyboard::Keymap::fetch(&RustConnection::connect(None)?.0)?.layout(0))
}

//! The clipboard, on threads of its own, since the program that holds its text may never answer.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

#[derive(Default)]
pub(super) struct Clipboard {
    /// From the first copy on.
    copies: Option<Sender<String>>,
}

impl Clipboard {
    pub fn copy(&mut self, text: String) {
        let _ = self.copies.get_or_insert_with(start_owner).send(text);
    }
}

/// On X11 a program serves what it has copied, so its handle has to stay.
fn start_owner() -> Sender<String> {
    let (sender, copies) = mpsc::channel::<String>();
    spawn(move || {
        let mut clipboard = arboard::Clipboard::new()?;
        copies.into_iter().try_for_each(|text| clipboard.set_text(text))
    });
    sender
}

/// The text comes on the channel, which closes without it if there is none.
pub(super) fn read() -> Receiver<String> {
    let (sender, text) = mpsc::channel();
    spawn(move || arboard::Clipboard::new()?.get_text().map(|it| _ = sender.send(it)));
    text
}

fn spawn(work: impl FnOnce() -> Result<(), arboard::Error> + Send + 'static) {
    let logged = move || work().unwrap_or_else(|error| tracing::debug!("the clipboard: {error}"));
    if let Err(error) = thread::Builder::new().name("clipboard".into()).spawn(logged) {
        tracing::warn!("cannot use the clipboard: {error}");
    }
}

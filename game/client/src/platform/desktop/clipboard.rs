//! The clipboard, on threads of its own, since the program that holds its text may never answer.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

#[derive(Default)]
pub struct Clipboard {
    /// `None` until the first copy.
    copies: Option<Sender<String>>,
}

impl Clipboard {
    pub fn copy(&mut self, text: String) {
        let _ = self.copies.get_or_insert_with(start_owner).send(text);
    }

    /// The text arrives on the channel. If the clipboard is empty, the channel just closes.
    pub fn read() -> Receiver<String> {
        let (sender, text) = mpsc::channel();
        spawn(move || arboard::Clipboard::new()?.get_text().map(|it| _ = sender.send(it)));
        text
    }
}

/// Copies each text that is sent to it.
/// On X11 the program that copied text must serve it to others, so the handle stays alive on its thread.
fn start_owner() -> Sender<String> {
    let (sender, copies) = mpsc::channel::<String>();
    spawn(move || {
        let mut clipboard = arboard::Clipboard::new()?;
        copies.into_iter().try_for_each(|text| clipboard.set_text(text))
    });
    sender
}

fn spawn(work: impl FnOnce() -> Result<(), arboard::Error> + Send + 'static) {
    let logged = move || work().unwrap_or_else(|error| tracing::debug!("the clipboard: {error}"));
    if let Err(error) = thread::Builder::new().name("clipboard".into()).spawn(logged) {
        tracing::warn!("cannot use the clipboard: {error}");
    }
}

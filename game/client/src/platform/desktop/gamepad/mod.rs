#[cfg(target_os = "linux")]
mod decoder;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
mod recording;

use crate::platform::devices::{PadButton, PadEvent, PadFamily, PadId, Stick};
#[cfg(target_os = "linux")]
use linux::run;
#[cfg(not(target_os = "linux"))]
use portable::run;
use std::sync::mpsc::Sender;

pub(super) fn watch(events: Sender<(PadId, PadEvent)>) {
    spawn(move || run(&events));
}

fn spawn(work: impl FnOnce() + Send + 'static) {
    if let Err(error) = std::thread::Builder::new().name("gamepads".into()).spawn(work) {
        tracing::warn!("cannot read gamepads: {error}");
    }
}

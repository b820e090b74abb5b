//! Finds gamepads among Linux's input devices, and reads each on a thread of its own.

use super::decoder::Decoder;
use super::{PadEvent, PadId, recording, spawn};
use evdev::{AbsoluteAxisCode, Device, KeyCode};
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Weak, mpsc::Sender};
use std::time::Duration;

const SCAN_INTERVAL: Duration = Duration::from_secs(1);
/// Names a file of recorded events to play in place of the devices.
const RECORDING: &str = "CINDERKEEP_GAMEPAD_EVENTS";

/// A device's file as it was when last tried. Its permissions are set a moment after it appears.
struct DeviceFile {
    changed_at: (i64, i64),
    reader: Weak<()>,
}

pub(super) fn run(events: &Sender<(PadId, PadEvent)>) {
    if let Some(path) = std::env::var_os(RECORDING) {
        let played =
            std::fs::File::open(&path).and_then(|file| recording::play(file, |it| _ = events.send((0, it))));
        return played.unwrap_or_else(|error| {
            tracing::warn!(path = path.display().to_string(), "cannot play {RECORDING}: {error}")
        });
    }
    let (mut tried, mut id) = (BTreeMap::<PathBuf, DeviceFile>::new(), 0);
    loop {
        for entry in std::fs::read_dir("/dev/input").into_iter().flatten().flatten() {
            let (path, Ok(file)) = (entry.path(), entry.metadata()) else { continue };
            let changed_at = (file.ctime(), file.ctime_nsec());
            let is_known = |it: &DeviceFile| it.changed_at == changed_at || it.reader.strong_count() > 0;
            if !entry.file_name().as_encoded_bytes().starts_with(b"event")
                || tried.get(&path).is_some_and(is_known)
            {
                continue;
            }
            let (reading, events) = (Arc::new(()), events.clone());
            tried.insert(path.clone(), DeviceFile { changed_at, reader: Arc::downgrade(&reading) });
            if let Some(device) = Device::open(path).ok().filter(is_gamepad) {
                id += 1;
                spawn(move || {
                    read(device, |it| _ = events.send((id, it)));
                    drop(reading);
                });
            }
        }
        std::thread::sleep(SCAN_INTERVAL);
    }
}

/// A pad's touchpad and motion sensors are devices of their own, without this button.
fn is_gamepad(device: &Device) -> bool {
    device.supported_keys().is_some_and(|it| it.contains(KeyCode::BTN_SOUTH))
        && device.supported_absolute_axes().is_some_and(|it| it.contains(AbsoluteAxisCode::ABS_X))
}

/// Runs until the device is unplugged.
fn read(mut device: Device, send: impl Fn(PadEvent)) {
    let axes = device.get_absinfo().into_iter().flatten();
    let ranges = axes.map(|(axis, info)| (axis.0, (info.minimum(), info.maximum()))).collect();
    let mut decoder = Decoder::new(device.input_id().vendor(), ranges);
    tracing::info!(name = device.name().unwrap_or_default(), "a gamepad is connected");
    send(decoder.connected());
    while let Ok(batch) = device.fetch_events() {
        let decoded = batch.flat_map(|it| decoder.decode(it.event_type().0, it.code(), it.value()));
        decoded.for_each(&send);
    }
    tracing::info!("a gamepad is disconnected");
    send(PadEvent::Disconnected);
}

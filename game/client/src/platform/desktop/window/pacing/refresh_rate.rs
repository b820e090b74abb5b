//! The refresh rate that X11 reports. With a variable rate, that is the highest.

use std::sync::mpsc::Sender;
use std::{thread, time::Duration};
use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt, ModeFlag, ModeInfo};

/// Polled, because displays can be plugged in or change mode.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Virtual displays report rates such as 0 and 1.
const LEAST_HZ: f32 = 20.0;

/// Sends the fastest display's rate for as long as anyone listens. It asks on a thread of its own, so that
/// no frame waits for the X server.
pub fn watch(rates: Sender<Option<f32>>) {
    _ = thread::Builder::new().name("refresh rate".into()).spawn(move || {
        let Ok((connection, screen)) = x11rb::connect(None) else { return };
        let root = connection.setup().roots[screen].root;
        while rates.send(fastest(&connection, root)).is_ok() {
            thread::sleep(POLL_INTERVAL);
        }
    });
}

fn fastest(connection: &impl Connection, root: u32) -> Option<f32> {
    let resources = connection.randr_get_screen_resources_current(root).ok()?.reply().ok()?;
    let rates = resources.crtcs.iter().filter_map(|&crtc| {
        let crtc = connection.randr_get_crtc_info(crtc, resources.config_timestamp).ok()?.reply().ok()?;
        rate_of(resources.modes.iter().find(|mode| mode.id == crtc.mode)?)
    });
    rates.reduce(f32::max)
}

fn rate_of(mode: &ModeInfo) -> Option<f32> {
    let factor = |flag| if mode.mode_flags.contains(flag) { 2.0 } else { 1.0 };
    let lines = f32::from(mode.vtotal) * factor(ModeFlag::DOUBLE_SCAN) / factor(ModeFlag::INTERLACE);
    let hz = mode.dot_clock as f32 / (f32::from(mode.htotal) * lines);
    (hz.is_finite() && hz >= LEAST_HZ).then_some(hz)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mode_gives_its_rate_unless_it_has_no_timings() {
        let full_hd = ModeInfo { dot_clock: 148_500_000, htotal: 2200, vtotal: 1125, ..ModeInfo::default() };
        let interlaced = ModeInfo { dot_clock: 74_250_000, mode_flags: ModeFlag::INTERLACE, ..full_hd };
        let modes = [full_hd, interlaced, ModeInfo { dot_clock: 0, ..full_hd }, ModeInfo::default()];
        assert_eq!(modes.map(|mode| rate_of(&mode)), [Some(60.0), Some(60.0), None, None]);
    }
}

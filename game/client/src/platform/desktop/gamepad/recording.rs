//! Plays a pad's kernel events from the text that `evemu-record` writes, for tests and for reports of faults.
//!
//! `I:` gives the maker, `A:` an axis' range and `E:` an event. The end of the text unplugs the pad.

use super::{PadEvent, decoder::Decoder};
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

/// A recording's pauses are kept up to this long.
const LONGEST_PAUSE_SECONDS: f32 = 60.0;

#[derive(Default)]
struct RecordingPlayer {
    vendor: u16,
    ranges: BTreeMap<u16, (i32, i32)>,
    /// Set at the first event, with the timestamp of the latest.
    playing: Option<(Decoder, f64)>,
}

pub(super) fn play(text: impl Read, send: impl Fn(PadEvent)) -> io::Result<()> {
    let mut player = RecordingPlayer::default();
    let played = BufReader::new(text).lines().zip(1..).try_for_each(|(line, number)| {
        let fault = || io::Error::other(format!("line {number} is not as evemu-record writes it"));
        player.take(&line?, &send).ok_or_else(fault)
    });
    send(PadEvent::Disconnected);
    played
}

impl RecordingPlayer {
    fn take(&mut self, line: &str, send: &impl Fn(PadEvent)) -> Option<()> {
        let hex = |word| u16::from_str_radix(word, 16).ok();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["I:", _, vendor, ..] => self.vendor = hex(vendor)?,
            ["A:", axis, least, most, ..] => {
                _ = self.ranges.insert(hex(axis)?, (least.parse().ok()?, most.parse().ok()?))
            }
            ["E:", seconds, kind, code, value, ..] => {
                let seconds: f64 = seconds.parse().ok()?;
                let (decoder, last) = self.playing.get_or_insert_with(|| {
                    let decoder = Decoder::new(self.vendor, self.ranges.clone());
                    send(decoder.connected());
                    (decoder, seconds)
                });
                let pause =
                    ((seconds - std::mem::replace(last, seconds)) as f32).clamp(0.0, LONGEST_PAUSE_SECONDS);
                std::thread::sleep(Duration::try_from_secs_f32(pause).unwrap_or_default());
                let decoded = decoder.decode(hex(kind)?, hex(code)?, value.parse().ok()?);
                decoded.into_iter().for_each(send);
            }
            ["I:" | "A:" | "E:", ..] => return None,
            _ => {}
        }
        Some(())
    }
}

/// These device descriptions were written from the kernel's drivers, not recorded from real gamepads.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::devices::PadButton::*;
    use crate::platform::devices::{PadFamily, Stick};
    use cinderkeep_engine::Vec2;

    const XPAD: &str = "I: 0003 045e 028e 0114\nA: 00 -32768 32767\nA: 01 -32768 32767\nA: 02 0 255\n\
        A: 03 -32768 32767\nA: 04 -32768 32767\nA: 05 0 255\nA: 10 -1 1\nA: 11 -1 1\n";
    const XBOX_BLUETOOTH: &str = "I: 0005 045e 0b13 0509\nA: 00 0 65535\nA: 01 0 65535\nA: 02 0 65535\n\
        A: 05 0 65535\nA: 09 0 1023\nA: 0a 0 1023\nA: 10 -1 1\nA: 11 -1 1\n";
    const DUALSENSE: &str = "I: 0003 054c 0ce6 8111\nA: 00 0 255\nA: 01 0 255\nA: 02 0 255\nA: 03 0 255\n\
        A: 04 0 255\nA: 05 0 255\nA: 10 -1 1\nA: 11 -1 1\n";
    const SWITCH_PRO: &str = "I: 0003 057e 2009 8111\nA: 00 -32767 32767\nA: 01 -32767 32767\n\
        A: 03 -32767 32767\nA: 04 -32767 32767\nA: 10 -1 1\nA: 11 -1 1\n";

    /// `events` are a type, a code and a value each, between semicolons.
    fn played(device: &str, events: &str) -> Vec<PadEvent> {
        let lines: String = events.split(';').map(|it| format!("E: 0.000001 {it}\t# remark\n")).collect();
        let (sender, received) = std::sync::mpsc::channel();
        play(format!("# EVEMU 1.3\nN: Pad\n{device}{lines}").as_bytes(), |it| sender.send(it).unwrap())
            .unwrap();
        received.try_iter().collect()
    }

    #[test]
    fn the_same_moves_on_four_kinds_of_pad_give_the_same_events() {
        for (device, family, events) in [
            (XPAD, PadFamily::Xbox, "1 133 1; 3 05 0255; 3 11 -001; 3 03 32767; 3 04 -32768; 0 0 0"),
            (XBOX_BLUETOOTH, PadFamily::Xbox, "1 133 1; 3 09 1023; 3 11 -1; 3 02 65535; 3 05 0; 0 0 0"),
            (
                DUALSENSE,
                PadFamily::PlayStation,
                "1 134 1; 1 139 1; 3 05 255; 3 11 -1; 3 03 255; 3 04 0; 0 0 0",
            ),
            (SWITCH_PRO, PadFamily::Nintendo, "1 134 1; 1 139 1; 3 11 -1; 3 03 32767; 3 04 -32767; 0 0 0"),
        ] {
            let [west, fire, up] = [West, RightTrigger, Up].map(|it| PadEvent::Button(it, true));
            let aim = PadEvent::Stick(Stick::Right, Vec2::new(1.0, -1.0));
            let expected = [PadEvent::Connected(family), west, fire, up, aim, PadEvent::Disconnected];
            assert_eq!(played(device, events), expected, "{device}");
        }
    }

    #[test]
    fn a_trigger_that_jitters_at_its_threshold_is_one_press() {
        let events = played(XPAD, "3 05 70; 3 05 80; 3 05 70; 3 05 80; 3 05 60; 3 05 0");
        assert_eq!(events[1..events.len() - 1], [true, false].map(|it| PadEvent::Button(RightTrigger, it)));
    }

    #[test]
    fn a_direction_pad_that_rocks_to_the_other_side_lets_go_of_the_first() {
        let expected =
            [(Left, true), (Left, false), (Right, true)].map(|(it, down)| PadEvent::Button(it, down));
        assert_eq!(played(XPAD, "3 10 -1; 3 10 1")[1..4], expected);
    }

    #[test]
    fn a_faulty_recording_is_refused_with_its_line_and_leaves_nothing_held() {
        let (sender, received) = std::sync::mpsc::channel();
        let error =
            play("A: 00 5 5\nE: NaN 3 00 9\nE: 0 1 130 1\nE: 0 zz".as_bytes(), |it| sender.send(it).unwrap())
                .unwrap_err();
        assert!(error.to_string().starts_with("line 4 "), "{error}");
        assert_eq!(received.try_iter().last(), Some(PadEvent::Disconnected));
    }
}

//! Presses at frame rates far from the tick rate.

use crate::helpers::*;
use cinderkeep_engine::Button;
use cinderkeep_sim::Input;
use std::time::Duration;

/// Taps jump on one frame a second, and returns the jumps from the ground and in the air that the
/// server made.
fn jumps_from_taps(hz: u32, fps: u32, tap: Button, taps: u32) -> (u32, u32) {
    let mut sandbox = new_sandbox(keep(), hz);
    let client = join(&mut sandbox, "Ada", "rtt=60");
    idle(&mut sandbox, 1.0);
    put_on_spire(&mut sandbox, client, 30.0);
    idle(&mut sandbox, 2.0);

    let (mut jumps, mut before) = ((0, 0), character(&sandbox, client).clone());
    // One frame over a second, so that the taps fall on every phase of a tick.
    for frame in 0..(taps + 1) * (fps + 1) {
        let taps_now = frame % (fps + 1) == 0 && frame / (fps + 1) < taps;
        sandbox.frame(
            client,
            &Input { jump: if taps_now { tap } else { Button::default() }, ..Input::default() },
        );
        for _ in 0..240 / fps {
            sandbox.advance(Duration::from_secs(1) / 240);
            let after = character(&sandbox, client).clone();
            jumps.0 += u32::from(before.grounded && !after.grounded);
            jumps.1 += u32::from(after.air_jumps < before.air_jumps);
            before = after;
        }
    }
    jumps
}

#[test]
fn at_240_and_at_10_fps_each_tap_is_one_jump_and_keeps_the_double_jump() {
    for (fps, taps) in [(240, 20), (10, 5)] {
        for (hz, held) in [20, 60, 128].into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
            let jumps = jumps_from_taps(hz, fps, Button { held, pressed: true }, taps);
            assert_eq!(jumps, (taps, 0), "at {hz} Hz and {fps} fps");
        }
    }
}

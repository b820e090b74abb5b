//! The limiter on a virtual clock, in front of modelled displays.

use super::*;
use cinderkeep_engine::Random;
use std::ops::Range;

const RATES_HZ: [f32; 9] = [50.0, 60.0, 75.0, 110.0, 144.0, 220.0, 260.0, 360.0, 500.0];
const SECONDS: f64 = 60.0;
const QUICK_MS: Range<f32> = 0.3..0.8;

#[derive(Clone, Copy)]
enum Sync {
    None,
    /// A frame is shown at the next refresh.
    Fixed(f32),
    /// A frame is shown when it is ready, up to this rate.
    Variable(f32),
}

/// The frames a second, if each takes `work_ms` and every sleep is a little too long.
fn rate(sync: Sync, work_ms: Range<f32>, cap_hz: Option<u32>, refresh_hz: Option<f32>) -> f32 {
    let (mut limiter, mut random) = (FrameLimiter::default(), Random::new(1));
    let (mut now, mut shown, mut frames) = (0.0, 0.0, 0.0);
    while now < SECONDS {
        let delay = limiter.delay(Duration::from_secs_f64(now)).as_secs_f64();
        now += delay + f64::from(random.range(0.0..0.000_1));
        limiter.begin_frame(Duration::from_secs_f64(now), cap_hz, refresh_hz);
        now += f64::from(random.range(work_ms.clone())) / 1000.0;
        now = match sync {
            Sync::None => now,
            Sync::Fixed(hz) => (now * f64::from(hz)).ceil() / f64::from(hz),
            Sync::Variable(hz) => now.max(shown + 1.0 / f64::from(hz)),
        };
        (shown, frames) = (now, frames + 1.0);
    }
    frames / SECONDS as f32
}

#[track_caller]
fn assert_near(measured: f32, hz: f32, share: f32) {
    assert!((measured / hz - 1.0).abs() <= share, "{measured} frames a second, not {hz}");
}

#[test]
fn frames_follow_a_display_of_any_rate_whether_or_not_it_reports_it() {
    for hz in RATES_HZ {
        for sync in [Sync::Fixed(hz), Sync::Variable(hz)] {
            [None, Some(hz)]
                .into_iter()
                .for_each(|reported| assert_near(rate(sync, QUICK_MS, None, reported), hz, 0.002));
        }
    }
}

#[test]
fn below_the_top_of_a_variable_rate_frames_come_as_fast_as_they_are_drawn() {
    assert_near(rate(Sync::Variable(165.0), 7.0..13.0, None, Some(165.0)), 100.0, 0.02);
}

#[test]
fn dropped_frames_are_not_taken_for_a_lack_of_sync() {
    let mut probe = SyncProbe::default();
    for frame in 0..1000 {
        probe.observe(Duration::from_secs(if frame % 10 == 0 { 2 } else { 1 }) / 220);
        assert_eq!(probe.least_interval(), Duration::ZERO);
    }
}

#[test]
fn with_no_sync_frames_keep_to_the_reported_rate() {
    RATES_HZ.into_iter().for_each(|hz| assert_near(rate(Sync::None, QUICK_MS, None, Some(hz)), hz, 0.025));
}

#[test]
fn with_no_sync_and_no_reported_rate_frames_keep_near_60_however_evenly_they_come() {
    // Frames are unlimited during a probe, hence the wide tolerance.
    for work_ms in [QUICK_MS, 4.1..4.2, 6.9..7.0, 8.0..12.0] {
        assert_near(rate(Sync::None, work_ms, None, None), 60.0, 0.07);
    }
}

#[test]
fn slow_frames_are_never_delayed() {
    assert_near(rate(Sync::None, 19.9..20.0, None, None), 50.0, 0.002);
}

#[test]
fn the_players_cap_comes_before_the_displays_rate() {
    assert_near(rate(Sync::Fixed(144.0), QUICK_MS, Some(30), Some(144.0)), 30.0, 0.002);
    assert_near(rate(Sync::None, QUICK_MS, Some(240), Some(60.0)), 240.0, 0.002);
}

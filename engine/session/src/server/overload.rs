//! Decides whether a room is overloaded. A tick that sheds snapshots counts as a late one.

use std::time::Duration;

const SAMPLE_TIME: Duration = Duration::from_secs(1);
/// A sample is bad if more than one tick in this many was late.
const TICKS_PER_LATE_TICK: u64 = 10;
const SAMPLES_KEPT: u32 = 10;
/// One stall, however long, spoils two samples at most.
const BAD_SAMPLES_FOR_OVERLOAD: u32 = 5;

/// An overload begins when half of the last ten seconds were bad, and ends when none was.
#[derive(Default)]
pub(super) struct OverloadDetector {
    sample: Option<TickSample>,
    /// A bit for each recent sample, with the newest lowest.
    bad_samples: u16,
    is_overloaded: bool,
}

struct TickSample {
    began: Duration,
    ticks: u64,
    late_ticks: u64,
}

impl OverloadDetector {
    pub fn is_overloaded(&self) -> bool {
        self.is_overloaded
    }

    /// Takes the ticks since the last call.
    pub fn add(&mut self, now: Duration, ticks: u64, late_ticks: u64) {
        let empty = || TickSample { began: now, ticks: 0, late_ticks: 0 };
        let sample = self.sample.get_or_insert_with(empty);
        sample.ticks += ticks;
        sample.late_ticks += late_ticks;
        if sample.ticks == 0 || now < sample.began + SAMPLE_TIME {
            return;
        }
        let is_bad = sample.late_ticks * TICKS_PER_LATE_TICK > sample.ticks;
        *sample = empty();
        self.bad_samples = (self.bad_samples << 1 | u16::from(is_bad)) & ((1 << SAMPLES_KEPT) - 1);
        let least = if self.is_overloaded { 1 } else { BAD_SAMPLES_FOR_OVERLOAD };
        self.is_overloaded = self.bad_samples.count_ones() >= least;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds after which the verdict changed, given each second's late ticks out of 60.
    fn changes(late_ticks: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let (start, mut detector, mut changes) = (Duration::ZERO, OverloadDetector::default(), Vec::new());
        detector.add(start, 0, 0);
        for (second, late) in (1..).zip(late_ticks) {
            let before = detector.is_overloaded();
            detector.add(start + Duration::from_millis(second * 1_000 - 500), 30, late / 2);
            detector.add(start + Duration::from_secs(second), 30, late - late / 2);
            changes.extend((detector.is_overloaded() != before).then_some(second));
        }
        changes
    }

    #[test]
    fn an_overload_begins_after_five_bad_seconds_and_ends_after_ten_good_ones() {
        assert_eq!(changes([[60; 20], [0; 20]].concat()), [5, 30]);
        assert_eq!(changes([7; 20]), [5]);
    }

    #[test]
    fn a_short_stall_or_a_few_late_ticks_are_no_overload() {
        assert_eq!(changes([60, 60, 0, 0, 0, 0, 0, 0, 0, 0].repeat(6)), [0; 0]);
        assert_eq!(changes([6; 60]), [0; 0]);
    }

    #[test]
    fn a_load_that_comes_and_goes_is_one_overload() {
        assert_eq!(changes([60, 60, 60, 0, 0, 0, 0, 0].repeat(10)), [10]);
    }
}

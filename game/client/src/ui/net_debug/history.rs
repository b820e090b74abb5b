//! The last ten seconds of a client's measurements.

use cinderkeep_engine::ClientStats;
use std::{collections::VecDeque, time::Duration};

const SAMPLES_PER_SECOND: usize = 5;
const INTERVAL: Duration = Duration::from_millis(1000 / SAMPLES_PER_SECOND as u64);
pub const SAMPLES: usize = 10 * SAMPLES_PER_SECOND;

pub struct Measure {
    pub name: &'static str,
    pub unit: &'static str,
    pub decimals: usize,
    /// The least that a plot's top stands for, so that noise looks small.
    pub least_scale: f32,
    source: Source,
}

enum Source {
    Time(fn(&ClientStats) -> Duration),
    Share(fn(&ClientStats) -> f32),
    Ticks(fn(&ClientStats) -> u32),
    /// A total, shown as its growth a second, in units of so many.
    Rate(fn(&ClientStats) -> u64, f32),
}

const fn time(name: &'static str, read: fn(&ClientStats) -> Duration) -> Measure {
    Measure { name, unit: "ms", decimals: 0, least_scale: 50.0, source: Source::Time(read) }
}

const fn fraction(name: &'static str, unit: &'static str, least_scale: f32, source: Source) -> Measure {
    Measure { name, unit, decimals: 1, least_scale, source }
}

const fn ticks(name: &'static str, read: fn(&ClientStats) -> u32) -> Measure {
    Measure { name, unit: "ticks", decimals: 0, least_scale: 10.0, source: Source::Ticks(read) }
}

pub const MEASURES: [Measure; 12] = [
    time("round trip", |stats| stats.round_trip),
    time("jitter", |stats| stats.jitter),
    fraction("loss", "%", 10.0, Source::Share(|stats| stats.loss)),
    fraction("down", "kB/s", 2.0, Source::Rate(|stats| stats.bytes_received, 1000.0)),
    fraction("up", "kB/s", 2.0, Source::Rate(|stats| stats.bytes_sent, 1000.0)),
    time("input buffer", |stats| stats.input_buffer),
    time("interpolation", |stats| stats.interpolation_delay),
    time("queueing", |stats| stats.queueing),
    fraction("corrections", "/s", 5.0, Source::Rate(|stats| stats.corrections, 1.0)),
    ticks("input delay", |stats| stats.input_delay_ticks),
    ticks("rollback", |stats| stats.rollback_ticks),
    fraction("stalls", "/s", 5.0, Source::Rate(|stats| stats.starved_frames, 1.0)),
];

#[derive(Default)]
pub struct History {
    now: Duration,
    next_due: Duration,
    /// The last second's readings, which rates are taken over.
    readings: VecDeque<(Duration, ClientStats)>,
    /// Oldest first, each in the order of [`MEASURES`].
    samples: VecDeque<[f32; MEASURES.len()]>,
}

impl History {
    pub fn record(&mut self, stats: ClientStats, elapsed: Duration) {
        self.now += elapsed;
        if self.now < self.next_due {
            return;
        }
        self.next_due = (self.next_due + INTERVAL).max(self.now);
        let (then, before) = self.readings.front().copied().unwrap_or((self.now, stats));
        let seconds = (self.now - then).max(INTERVAL).as_secs_f32();
        let sample = MEASURES.map(|measure| match measure.source {
            Source::Time(read) => read(&stats).as_secs_f32() * 1000.0,
            Source::Ticks(read) => read(&stats) as f32,
            Source::Share(read) => read(&stats) * 100.0,
            Source::Rate(read, unit) => read(&stats).saturating_sub(read(&before)) as f32 / unit / seconds,
        });
        push_within(&mut self.readings, SAMPLES_PER_SECOND, (self.now, stats));
        push_within(&mut self.samples, SAMPLES, sample);
    }

    /// The values of one of the [`MEASURES`], newest first.
    pub fn values(&self, measure: usize) -> impl Iterator<Item = f32> {
        self.samples.iter().rev().map(move |sample| sample[measure])
    }
}

fn push_within<T>(queue: &mut VecDeque<T>, limit: usize, item: T) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_in_their_units_at_any_frame_rate_and_only_ten_seconds_are_kept() {
        for frame_ms in [4, 17, 130] {
            let (mut history, mut stats) = (History::default(), ClientStats::default());
            (stats.round_trip, stats.loss) = (Duration::from_millis(150), 0.05);
            for _ in 0..30_000 / frame_ms {
                stats.bytes_received += 3 * frame_ms;
                history.record(stats, Duration::from_millis(frame_ms));
            }
            for (name, expected) in [("round trip", 150.0), ("loss", 5.0), ("down", 3.0), ("up", 0.0)] {
                let measure = MEASURES.iter().position(|measure| measure.name == name).unwrap();
                assert_eq!(history.values(measure).count(), SAMPLES);
                assert!(history.values(measure).all(|value| (value - expected).abs() < 0.01), "{name}");
            }
        }
    }
}

use cinderkeep_engine::ClientStats;
use std::{collections::VecDeque, time::Duration};

const SAMPLES_PER_SECOND: usize = 5;
const INTERVAL: Duration = Duration::from_millis(1000 / SAMPLES_PER_SECOND as u64);
pub const SAMPLES: usize = 10 * SAMPLES_PER_SECOND;

pub struct Metric {
    pub name: &'static str,
    pub unit: &'static str,
    pub decimals: usize,
    /// The smallest value for the top of the plot, so that noise looks small.
    pub least_scale: f32,
    source: Statistic,
}

enum Statistic {
    Time(fn(&ClientStats) -> Duration),
    Share(fn(&ClientStats) -> f32),
    Ticks(fn(&ClientStats) -> u32),
    /// A counter, shown as its increase per second divided by the second field.
    Rate(fn(&ClientStats) -> u64, f32),
}

const fn time(name: &'static str, read: fn(&ClientStats) -> Duration) -> Metric {
    Metric { name, unit: "ms", decimals: 0, least_scale: 50.0, source: Statistic::Time(read) }
}

const fn fraction(name: &'static str, unit: &'static str, least_scale: f32, source: Statistic) -> Metric {
    Metric { name, unit, decimals: 1, least_scale, source }
}

const fn ticks(name: &'static str, read: fn(&ClientStats) -> u32) -> Metric {
    Metric { name, unit: "ticks", decimals: 0, least_scale: 10.0, source: Statistic::Ticks(read) }
}

pub const METRICS: [Metric; 12] = [
    time("round trip", |stats| stats.round_trip),
    time("jitter", |stats| stats.jitter),
    fraction("loss", "%", 10.0, Statistic::Share(|stats| stats.loss)),
    fraction("down", "kB/s", 2.0, Statistic::Rate(|stats| stats.bytes_received, 1000.0)),
    fraction("up", "kB/s", 2.0, Statistic::Rate(|stats| stats.bytes_sent, 1000.0)),
    time("input buffer", |stats| stats.input_buffer),
    time("interpolation", |stats| stats.interpolation_delay),
    time("queueing", |stats| stats.queueing),
    fraction("corrections", "/s", 5.0, Statistic::Rate(|stats| stats.corrections, 1.0)),
    ticks("input delay", |stats| stats.input_delay_ticks),
    ticks("rollback", |stats| stats.rollback_ticks),
    fraction("stalls", "/s", 5.0, Statistic::Rate(|stats| stats.starved_frames, 1.0)),
];

#[derive(Default)]
pub struct NetGraph {
    now: Duration,
    next_due: Duration,
    /// The last second's stats, over which rates are computed.
    recent_stats: VecDeque<(Duration, ClientStats)>,
    /// Oldest first, each in the order of [`METRICS`].
    samples: VecDeque<[f32; METRICS.len()]>,
}

impl NetGraph {
    /// Call every frame, shown or not, so that the graph opens on what just happened.
    pub fn record(&mut self, stats: ClientStats, elapsed: Duration) {
        self.now += elapsed;
        if self.now < self.next_due {
            return;
        }
        self.next_due = (self.next_due + INTERVAL).max(self.now);
        let (then, before) = self.recent_stats.front().copied().unwrap_or((self.now, stats));
        let seconds = (self.now - then).max(INTERVAL).as_secs_f32();
        let sample = METRICS.map(|metric| match metric.source {
            Statistic::Time(read) => read(&stats).as_secs_f32() * 1000.0,
            Statistic::Ticks(read) => read(&stats) as f32,
            Statistic::Share(read) => read(&stats) * 100.0,
            Statistic::Rate(read, unit) => read(&stats).saturating_sub(read(&before)) as f32 / unit / seconds,
        });
        push_within(&mut self.recent_stats, SAMPLES_PER_SECOND, (self.now, stats));
        push_within(&mut self.samples, SAMPLES, sample);
    }

    /// The values of one of the [`METRICS`], newest first.
    pub fn values(&self, metric: usize) -> impl Iterator<Item = f32> {
        self.samples.iter().rev().map(move |sample| sample[metric])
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
            let (mut history, mut stats) = (NetGraph::default(), ClientStats::default());
            (stats.round_trip, stats.loss) = (Duration::from_millis(150), 0.05);
            for _ in 0..30_000 / frame_ms {
                stats.bytes_received += 3 * frame_ms;
                history.record(stats, Duration::from_millis(frame_ms));
            }
            for (name, expected) in [("round trip", 150.0), ("loss", 5.0), ("down", 3.0), ("up", 0.0)] {
                let metric = METRICS.iter().position(|metric| metric.name == name).unwrap();
                assert_eq!(history.values(metric).count(), SAMPLES);
                assert!(history.values(metric).all(|value| (value - expected).abs() < 0.01), "{name}");
            }
        }
    }
}

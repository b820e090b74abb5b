//! Keeps a room's ticks on time. A room whose ticks take long gets more threads, and if that is not enough it sheds
//! snapshots.

use cinderkeep_engine::internal::OverloadMeasures;
use std::time::Duration;

/// Each window's tick times are judged by their 87th percentile, so that a stall in one tick in eight changes nothing.
const WINDOW: Duration = Duration::from_millis(400);
const STALL_SHARE: usize = 8;
/// Below this many clients, snapshots are not the cost.
const MIN_CLIENTS_TO_SHED: usize = 8;
/// A step back takes this many calm windows in a row. Each step that had to be undone doubles it, a few times.
const CALM_WINDOWS: u32 = 2;
const MAX_DOUBLINGS: u32 = 5;

/// What is done for a room. Each step includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum OverloadStep {
    #[default]
    None,
    OwnThread,
    Workers,
    /// From level 1.
    Shedding(u32),
}

impl OverloadStep {
    /// The next step, and the share of the tick interval above which it is taken.
    fn next(self) -> (Self, f64) {
        match self {
            Self::None => (Self::OwnThread, 0.5),
            Self::OwnThread => (Self::Workers, 0.85),
            Self::Workers => (Self::Shedding(1), 0.9),
            Self::Shedding(level) => (Self::Shedding((level + 1).min(OverloadMeasures::MAX_SHEDDING)), 0.9),
        }
    }

    /// The step before, and the share below which that is tried.
    fn previous(self, threads: usize) -> (Self, f64) {
        match self {
            Self::None | Self::OwnThread => (Self::None, 0.3),
            Self::Workers => (Self::OwnThread, 0.8 / threads as f64),
            Self::Shedding(..=1) => (Self::Workers, 0.9),
            Self::Shedding(level) => (Self::Shedding(level - 1), 0.9),
        }
    }

    pub fn uses_workers(self) -> bool {
        self >= Self::Workers
    }

    pub fn shedding(self) -> u32 {
        if let Self::Shedding(level) = self { level } else { 0 }
    }
}

/// One tick, as [`LoadControl`] needs to know it.
pub(super) struct TimedTick {
    pub time: Duration,
    pub ended: Duration,
    pub interval: Duration,
    pub clients: usize,
    /// With the workers, if it had any.
    pub threads: usize,
}

#[derive(Default)]
pub(super) struct LoadControl {
    tick_times: Vec<Duration>,
    window_began: Duration,
    calm_windows: u32,
    doublings: u32,
    /// Whether the last step was one back.
    has_stepped_back: bool,
    pub step: OverloadStep,
    /// As of the last window.
    pub tick_time: Duration,
}

impl LoadControl {
    /// Returns whether a window has ended.
    pub fn add(&mut self, tick: TimedTick) -> bool {
        if self.tick_times.is_empty() {
            self.window_began = tick.ended;
        }
        self.tick_times.push(tick.time);
        if tick.ended < self.window_began + WINDOW || self.tick_times.len() < STALL_SHARE / 2 {
            return false;
        }
        self.tick_times.sort_unstable();
        let count = self.tick_times.len();
        self.tick_time = self.tick_times[count - 1 - count.div_ceil(STALL_SHARE)];
        self.tick_times.clear();

        let share = self.tick_time.div_duration_f64(tick.interval);
        let ((more, above), (less, below)) = (self.step.next(), self.step.previous(tick.threads));
        let may_step_up = |to| to <= OverloadStep::OwnThread || tick.clients >= MIN_CLIENTS_TO_SHED;
        self.calm_windows = if share < below || !may_step_up(self.step) { self.calm_windows + 1 } else { 0 };
        // A room that is nearly idle skips the longer wait.
        let is_idle = share < below / 2.0;
        if self.calm_windows >= CALM_WINDOWS << if is_idle { 0 } else { self.doublings } {
            if std::mem::replace(&mut self.has_stepped_back, less != self.step) {
                self.doublings = 0;
            }
            (self.step, self.calm_windows) = (less, 0);
        } else if share > above && may_step_up(more) {
            self.doublings =
                (self.doublings + u32::from(std::mem::take(&mut self.has_stepped_back))).min(MAX_DOUBLINGS);
            self.step = more;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTERVAL: Duration = Duration::from_millis(20);

    struct Room {
        clients: usize,
        control: LoadControl,
        ticks: u32,
    }

    impl Room {
        fn of(clients: usize) -> Self {
            Self { clients, control: LoadControl::default(), ticks: 0 }
        }

        /// `tick_ms` gives what a tick takes.
        fn run(&mut self, seconds: u32, tick_ms: impl Fn(&Self) -> u32) -> OverloadStep {
            for _ in 0..seconds * 50 {
                self.ticks += 1;
                let (time, ended) = (Duration::from_millis(tick_ms(self).into()), INTERVAL * self.ticks);
                self.control.add(TimedTick {
                    time,
                    ended,
                    interval: INTERVAL,
                    clients: self.clients,
                    threads: 8,
                });
            }
            self.control.step
        }
    }

    #[test]
    fn a_stall_now_and_then_changes_nothing() {
        assert_eq!(
            Room::of(100).run(60, |room| if room.ticks.is_multiple_of(10) { 200 } else { 2 }),
            OverloadStep::None
        );
    }

    #[test]
    fn a_first_overload_does_not_lengthen_the_wait_to_step_back() {
        let mut room = Room::of(2);
        room.run(10, |_| 1);
        assert_eq!(room.run(2, |_| 15), OverloadStep::OwnThread);
        assert_eq!(room.control.doublings, 0);
    }

    #[test]
    fn a_slow_simulation_costs_a_few_players_no_snapshots() {
        let mut room = Room::of(2);
        assert_eq!(room.run(10, |_| 30), OverloadStep::OwnThread);
        room.clients = 100;
        assert_eq!(room.run(10, |_| 30), OverloadStep::Shedding(OverloadMeasures::MAX_SHEDDING));
        room.clients = 2;
        assert_eq!(room.run(10, |_| 30), OverloadStep::OwnThread);
    }

    #[test]
    fn workers_that_are_enough_are_kept_and_nothing_is_shed() {
        let mut room = Room::of(100);
        for _ in 0..30 {
            assert_eq!(
                room.run(1, |room| if room.control.step < OverloadStep::Workers { 24 } else { 3 }),
                OverloadStep::Workers
            );
        }
    }

    #[test]
    fn a_room_sheds_as_much_as_it_must_though_only_every_second_tick_is_long_and_recovers() {
        let mut room = Room::of(100);
        let crowded = |room: &Room| {
            if room.ticks.is_multiple_of(2) { 60 / (1 + room.control.step.shedding()) } else { 3 }
        };
        room.run(60, crowded);
        let steps = Vec::from_iter((0..100).map(|_| room.run(1, crowded)));
        assert!(steps.iter().filter(|it| **it == OverloadStep::Shedding(3)).count() >= 96, "{steps:?}");
        assert_eq!(room.run(8, |_| 1), OverloadStep::None);
    }
}

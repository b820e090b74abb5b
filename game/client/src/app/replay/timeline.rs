//! A replay's length and kills, and the times to seek to.

use cinderkeep_engine::PlayerId;
use cinderkeep_host::KillMark;
use std::time::Duration;

/// A kill is shown from this long before it.
const LEAD_IN: Duration = Duration::from_secs(2);
/// "Previous kill" skips a kill whose lead-in began this recently. Otherwise it would repeat that kill for ever.
const JUST_BEGUN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seek {
    pub time: Duration,
    pub follow: Option<PlayerId>,
}

impl Seek {
    pub fn to(time: Duration) -> Self {
        Self { time, follow: None }
    }

    /// Seeks to just before the kill, and follows the killer.
    pub fn to_kill(kill: &KillMark) -> Self {
        Self { time: kill.time.saturating_sub(LEAD_IN), follow: kill.killer.or(Some(kill.victim)) }
    }
}

pub struct ReplayTimeline {
    pub length: Duration,
    /// Earliest first.
    marks: Vec<KillMark>,
}

impl ReplayTimeline {
    pub fn new(length: Duration, mut marks: Vec<KillMark>) -> Self {
        marks.sort_by_key(|mark| mark.time);
        Self { length, marks }
    }

    pub fn marks(&self) -> &[KillMark] {
        &self.marks
    }

    pub fn share_of(&self, time: Duration) -> f32 {
        if time >= self.length { 1.0 } else { time.div_duration_f32(self.length) }
    }

    pub fn time_at(&self, share: f32) -> Duration {
        if share >= 1.0 { self.length } else { self.length.mul_f64(share.max(0.0).into()) }
    }

    /// The kill nearest to `share` along the timeline, if it is within `reach`. Both are fractions of the length.
    pub fn mark_near(&self, share: f32, reach: f32) -> Option<&KillMark> {
        let distance = |mark: &&KillMark| (self.share_of(mark.time) - share).abs();
        let near = self.marks.iter().filter(|mark| distance(mark) <= reach);
        near.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    pub fn kill_after(&self, now: Duration) -> Option<Seek> {
        self.marks.iter().map(Seek::to_kill).find(|seek| seek.time > now)
    }

    pub fn kill_before(&self, now: Duration) -> Option<Seek> {
        self.marks.iter().map(Seek::to_kill).rfind(|seek| seek.time + JUST_BEGUN < now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// 100 seconds, in which 1 kills 2 at 10 and at 11, and 3 falls at 50.
    fn timeline() -> ReplayTimeline {
        let mark = |seconds, killer: Option<u32>, victim| KillMark {
            time: SECOND * seconds,
            killer: killer.map(PlayerId),
            victim: PlayerId(victim),
        };
        ReplayTimeline::new(SECOND * 100, vec![mark(50, None, 3), mark(10, Some(1), 2), mark(11, Some(1), 2)])
    }

    #[test]
    fn stepping_forward_visits_each_kill_once_from_just_before_it_with_its_killer() {
        let timeline = timeline();
        let seeks =
            std::iter::successors(timeline.kill_after(Duration::ZERO), |it| timeline.kill_after(it.time));
        let seen = Vec::from_iter(seeks.map(|seek| (seek.time.as_secs(), seek.follow.unwrap().0)));
        assert_eq!(seen, [(8, 1), (9, 1), (48, 3)]);
    }

    #[test]
    fn stepping_back_shows_the_last_kill_again_and_pressed_twice_the_one_before() {
        let back = |now_s| timeline().kill_before(SECOND.mul_f32(now_s)).map(|seek| seek.time.as_secs());
        assert_eq!([51.0, 48.3, 8.3].map(back), [Some(48), Some(9), None]);
    }

    #[test]
    fn the_pointer_finds_the_nearest_kill_within_its_reach() {
        let near = |share| timeline().mark_near(share, 0.02).map(|mark| mark.time.as_secs());
        assert_eq!([0.09, 0.108, 0.3, 0.51].map(near), [Some(10), Some(11), None, Some(50)]);
    }

    #[test]
    fn a_drag_past_either_end_stays_in_the_replay_even_an_empty_one() {
        assert_eq!([-3.0, 0.25, 9.0].map(|share| timeline().time_at(share).as_secs()), [0, 25, 100]);
        let empty = ReplayTimeline::new(Duration::ZERO, Vec::new());
        assert_eq!((empty.share_of(Duration::ZERO), empty.time_at(0.5)), (1.0, Duration::ZERO));
    }
}

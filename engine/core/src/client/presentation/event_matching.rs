//! Matches one emitter's events of one type with the predictions that were already shown.
//!
//! An id cannot do this: an unpredicted event shifts a counter, and a late input shifts the tick. So events are
//! matched by their press, fields and tick.

use crate::{Tick, TickRate};

/// How far a correction can move an event without a press, and still have it count as the same event.
const MOVED_SECONDS: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct Event {
    pub tick: Tick,
    pub sequence: u64,
    /// The tick of the button press that caused it, if any.
    pub press: Option<Tick>,
    pub words: Vec<i32>,
}

impl Event {
    pub fn order(&self) -> (Tick, u64) {
        (self.tick, self.sequence)
    }
}

/// A prediction that has been shown.
struct ShownPrediction {
    event: Event,
    /// The newest predicted tick when the server's state passed this event. Any later event is a different one, which
    /// a wrong prediction must not hide.
    deadline: Option<Tick>,
}

/// How well two events match, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    SamePress { changed_words: usize },
    Near { changed_words: usize, is_moved: bool },
}

impl MatchQuality {
    /// Whether no later event can be a better match.
    fn is_final(self) -> bool {
        matches!(
            self,
            Self::SamePress { changed_words: 0 } | Self::Near { changed_words: 0, is_moved: false }
        )
    }
}

impl ShownPrediction {
    fn quality(&self, event: &Event, rate: TickRate) -> Option<MatchQuality> {
        let shown = &self.event;
        let changed_words = || shown.words.iter().zip(&event.words).filter(|(was, is)| was != is).count();
        let window = match (shown.press, event.press) {
            (Some(first), Some(second)) if first == second => {
                return Some(MatchQuality::SamePress { changed_words: changed_words() });
            }
            // The press may be of an unrelated button, and fall on this tick on one peer only.
            (Some(_), Some(_)) => 0,
            (Some(_), None) | (None, Some(_)) if shown.words != event.words => 0,
            _ => rate.ticks(MOVED_SECONDS),
        };
        let distance = shown.tick.0.abs_diff(event.tick.0);
        let is_near = distance <= window && self.deadline.is_none_or(|last| event.tick <= last);
        is_near.then(|| MatchQuality::Near { changed_words: changed_words(), is_moved: distance > 0 })
    }
}

#[derive(Default)]
pub(crate) struct EventMatcher {
    shown: Vec<ShownPrediction>,
    /// The server's events. One with a weak match is kept, and is shown after all if a better one takes its
    /// prediction.
    confirmed: Vec<Event>,
    /// The events after the reconciled tick, as last simulated.
    predicted: Vec<Event>,
}

impl EventMatcher {
    pub fn confirm(&mut self, event: Event) {
        let at = self.confirmed.partition_point(|earlier| earlier.tick <= event.tick);
        self.confirmed.insert(at, event);
    }

    pub fn predict(&mut self, event: Event) {
        self.predicted.push(event);
    }

    pub fn reconcile(&mut self, tick: Tick, present: Tick) {
        self.predicted.retain(|event| event.tick > tick);
        for shown in self.shown.iter_mut().filter(|shown| shown.event.tick <= tick) {
            shown.deadline.get_or_insert(present.max(tick));
        }
    }

    pub fn roll_back(&mut self) {
        self.predicted.clear();
    }

    /// Both events of a matched pair are forgotten together, or the remaining one would look new.
    pub fn forget_before(&mut self, tick: Tick, rate: TickRate) {
        if self.shown.iter().any(|shown| shown.event.tick < tick) {
            let pairs = pair(&self.shown, &Vec::from_iter(&self.confirmed), rate);
            let is_old = |shown: usize| self.shown[shown].event.tick < tick;
            let mut pairs = pairs.into_iter();
            self.confirmed.retain(|_| !pairs.next().flatten().is_some_and(|(_, shown)| is_old(shown)));
            self.shown.retain(|shown| shown.event.tick >= tick);
        }
        if self.shown.is_empty() {
            self.confirmed.retain(|event| event.tick >= tick);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty() && self.confirmed.is_empty() && self.predicted.is_empty()
    }

    /// The events that match no shown prediction: the server's through `reconciled`, and predicted ones after it.
    pub fn take_new(&mut self, reconciled: Tick, rate: TickRate) -> Vec<Event> {
        let due = self.confirmed.partition_point(|event| event.tick <= reconciled);
        let events: Vec<_> = self.confirmed[..due].iter().chain(&self.predicted).collect();
        let pairs = pair(&self.shown, &events, rate);

        let (mut new, mut settled) = (Vec::new(), Vec::new());
        for (event, pair) in self.confirmed.drain(..due).zip(&pairs).collect::<Vec<_>>() {
            match *pair {
                None => new.push(event),
                Some((quality, shown)) if quality.is_final() => settled.push(shown),
                Some(_) => self.confirm(event),
            }
        }
        settled.sort_unstable();
        settled.into_iter().rev().for_each(|shown| _ = self.shown.remove(shown));
        for (event, _) in self.predicted.iter().zip(&pairs[due..]).filter(|(_, pair)| pair.is_none()) {
            let at = self.shown.partition_point(|earlier| earlier.event.tick <= event.tick);
            self.shown.insert(at, ShownPrediction { event: event.clone(), deadline: None });
            new.push(event.clone());
        }
        new
    }
}

/// For each event, the index in `shown` of its prediction. The best matches are made first, and then the oldest, so
/// that a series which moved as a whole is matched in order.
fn pair(shown: &[ShownPrediction], events: &[&Event], rate: TickRate) -> Vec<Option<(MatchQuality, usize)>> {
    let mut candidates = Vec::new();
    for (at, event) in events.iter().enumerate() {
        let quality =
            |(place, shown): (usize, &ShownPrediction)| Some((shown.quality(event, rate)?, at, place));
        candidates.extend(shown.iter().enumerate().filter_map(quality));
    }
    candidates.sort_unstable();
    let (mut pairs, mut is_taken) = (vec![None; events.len()], vec![false; shown.len()]);
    for (quality, at, place) in candidates {
        if pairs[at].is_none() && !std::mem::replace(&mut is_taken[place], true) {
            pairs[at] = Some((quality, place));
        }
    }
    pairs
}

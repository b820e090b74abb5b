//! What one client may see and is known to have of each object, and so what it needs.

use super::encoder::Record;
use crate::interest::{Acquaintance, Lens, Placement};
use crate::state::history::{History, Track};
use crate::wire::delta::MAX_BASELINES;
use crate::wire::snapshot::{BASELINE_SECONDS, Basis};
use crate::{NetId, Tick, TickRate};
use arrayvec::ArrayVec;
use std::collections::BTreeMap;

/// How much more than an update a client needs a first sight, a removal, or news that has waited
/// for `OVERDUE_SECONDS`, from near or far.
const URGENT_WEIGHT: f32 = 8.0;
const OVERDUE_SECONDS: f32 = 0.3;
/// A state that is on its way already is repeated mostly with bytes to spare.
const REPEAT_WEIGHT: f32 = 0.25;

#[derive(Default)]
struct Known {
    /// When it came into view. Acknowledgements of an earlier stay mean nothing.
    since: Tick,
    /// Whether it existed before that.
    entered: bool,
    /// The newest ticks at which the client has the object, newest first.
    acked: ArrayVec<Tick, MAX_BASELINES>,
    /// Since when it is gone, and whether only from view.
    gone: Option<(Tick, bool)>,
    /// Grows every snapshot that the object waits, until it is sent.
    priority: f32,
    waiting_since: Option<Tick>,
    last_sent: Tick,
    /// A bit for each of the ticks up to `last_sent` whose state the client was told.
    sent: u128,
}

impl Known {
    /// The ages of the best baselines that both sides still have.
    fn basis(&self, track: &Track, tick: Tick, rate: TickRate) -> Basis {
        // Naming the last tick of a rest keeps its baseline young however long it lasted, and
        // tells the client when the movement began.
        let newest = self.acked.first().copied();
        let held_until = newest.and_then(|it| track.at(it)).map(|sample| sample.until.min(tick - 1));
        let ticks = if held_until == newest { &self.acked[..] } else { held_until.as_slice() };
        // States far apart say little about a curve, and cost more to name than they save.
        let close = ticks.windows(2).take_while(|pair| pair[0].since(pair[1]) <= rate.hz() / 10).count();
        let ages = ticks.iter().take(close + 1).map(|it| tick.since(*it));
        let ages: ArrayVec<_, _> = ages.filter(|age| *age <= BASELINE_SECONDS * rate.hz()).collect();
        if ages.is_empty() { Basis::Nothing { entered: self.entered } } else { Basis::States(ages) }
    }
}

/// The records that one snapshot could carry.
#[derive(Default)]
pub(super) struct Needs<'a> {
    /// These go every time, since the client must know them at exactly this tick.
    pub predicted: Vec<Record<'a>>,
    /// With their priorities.
    pub others: Vec<(f32, Record<'a>)>,
    pub any_overdue: bool,
}

#[derive(Default)]
pub(super) struct Knowledge {
    objects: BTreeMap<NetId, Known>,
    last_look: Option<Tick>,
}

impl Knowledge {
    /// Brings the client's view up to `tick`. `placements` has one for each track in `history`.
    pub fn needs<'a>(
        &mut self,
        history: &'a History,
        placements: &[Option<Placement>],
        lens: &Lens<'a>,
        tick: Tick,
        rate: TickRate,
    ) -> Needs<'a> {
        let (mut needs, last_look) = (Needs::default(), self.last_look.replace(tick));
        for ((id, track), placement) in history.iter().zip(placements) {
            let Some(sample) = track.newest() else { continue };
            let in_view = self.objects.get_mut(&id).filter(|known| known.gone.is_none());
            let (Some(words), Some(placement)) = (sample.words, *placement) else {
                in_view.into_iter().for_each(|known| known.gone = Some((sample.from, false)));
                continue;
            };
            let info = lens.world.schema.object_type(track.kind);
            let acquaintance = match in_view {
                _ if info.layout.owner(words) == Some(lens.player) => Acquaintance::Owner,
                Some(_) => Acquaintance::InView,
                None => Acquaintance::None,
            };
            let known = match (lens.sees(&info.audience, placement, words, acquaintance), in_view) {
                (true, Some(known)) => known,
                (true, None) => {
                    let entered = last_look.is_none_or(|last| track.words_at(last).is_some());
                    let known = self.objects.entry(id).or_default();
                    *known = Known { since: tick, entered, last_sent: known.last_sent, ..Known::default() };
                    known
                }
                (false, known) => {
                    known.into_iter().for_each(|known| known.gone = Some((tick, true)));
                    continue;
                }
            };
            let record = |known: &Known| Record {
                id,
                basis: known.basis(track, tick, rate),
                object: Some((track, info)),
            };
            if info.is_predicted_by(lens.player, words) {
                needs.predicted.push(record(known));
            } else if known.acked.first().is_none_or(|acked| *acked < sample.from) {
                let overdue =
                    tick.since(*known.waiting_since.get_or_insert(tick)) > rate.ticks(OVERDUE_SECONDS);
                needs.any_overdue |= overdue;
                known.priority += info.priority
                    * match lens.closeness(placement) {
                        _ if overdue => URGENT_WEIGHT,
                        closeness if known.sent == 0 => closeness * URGENT_WEIGHT,
                        closeness if known.last_sent < sample.from => closeness,
                        closeness => closeness * REPEAT_WEIGHT,
                    };
                needs.others.push((known.priority, record(known)));
            } else {
                known.waiting_since = None;
            }
        }
        // An object that the client was never sent must not be named to it, even as gone.
        self.objects.retain(|&id, known| {
            let Some((since, left_view)) = known.gone else { return true };
            known.priority += URGENT_WEIGHT;
            let record =
                Record { id, basis: Basis::Gone { age: tick.since(since), left_view }, object: None };
            let ever_sent = known.last_sent > Tick(0);
            needs.others.extend(ever_sent.then_some((known.priority, record)));
            ever_sent
        });
        needs
    }

    pub fn note_sent(&mut self, record: &Record<'_>, tick: Tick) {
        let Some(known) = self.objects.get_mut(&record.id) else { return };
        known.sent = known.sent.unbounded_shl(tick.since(known.last_sent)) | 1;
        (known.last_sent, known.priority, known.waiting_since) = (tick, 0.0, None);
        if let Basis::States(ages) = &record.basis {
            known.sent |= 1u128.unbounded_shl(ages[0]);
        }
    }

    /// The client has the record of `id` from the snapshot of `tick`.
    pub fn acknowledge(&mut self, id: NetId, tick: Tick) {
        let Some(known) = self.objects.get_mut(&id).filter(|known| tick >= known.since) else { return };
        if known.gone.is_some_and(|(since, _)| tick >= since) {
            self.objects.remove(&id);

            return;
        }
        let at = known.acked.partition_point(|newer| *newer > tick);
        if at < MAX_BASELINES && known.acked.get(at) != Some(&tick) {
            known.acked.truncate(MAX_BASELINES - 1);
            known.acked.insert(at, tick);
        }
    }

    /// Whether so many removals are unacknowledged that the client cannot be listening.
    pub fn is_neglected(&self, existing: usize) -> bool {
        const MAX_UNACKNOWLEDGED: usize = 1 << 16;
        self.objects.len() > existing + MAX_UNACKNOWLEDGED
    }

    pub fn is_in_view(&self, id: NetId) -> bool {
        self.objects.get(&id).is_some_and(|known| known.gone.is_none())
    }

    /// Whether the client was sent the object's state at `tick`. A tick too old to tell passes:
    /// it is within the rewind limit only if the object has rested since.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent(&self, id: NetId, tick: Tick) -> bool {
        let known = self.objects.get(&id).filter(|known| tick <= known.last_sent);
        known.is_some_and(|known| {
            known.sent.checked_shr(known.last_sent.since(tick)).is_none_or(|bits| bits & 1 == 1)
        })
    }
}

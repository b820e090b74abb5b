//! What one client is known to have of each object, and so what it needs.

use super::encoder::Record;
use crate::state::history::{History, Track};
use crate::wire::delta::MAX_BASELINES;
use crate::wire::snapshot::Basis;
use crate::{NetId, PlayerId, Schema, Tick};
use arrayvec::ArrayVec;
use std::collections::BTreeMap;

#[derive(Default)]
struct Known {
    /// The newest ticks at which the client has the object, newest first.
    acked: ArrayVec<Tick, MAX_BASELINES>,
    gone_at: Option<Tick>,
    last_sent: Tick,
    /// A bit for each of the ticks up to `last_sent` whose state the client was told.
    sent: u128,
}

impl Known {
    /// The ages of the best baselines that are no older than `oldest`.
    fn basis(&self, track: &Track, tick: Tick, oldest: Tick) -> Basis {
        let Some(&newest) = self.acked.first() else { return Basis::Nothing };
        // Naming the last tick of a rest keeps its baseline young however long it lasted, and
        // tells the client when the movement began.
        let held_until = track.at(newest).filter(|it| it.words.is_some()).map(|it| it.until.min(tick - 1));
        let ticks = match held_until {
            Some(until) if until == newest => &self.acked[..],
            _ => held_until.as_slice(),
        };
        let ages: ArrayVec<_, _> =
            ticks.iter().filter(|it| **it >= oldest).map(|it| tick.since(*it)).collect();
        if ages.is_empty() { Basis::Nothing } else { Basis::States(ages) }
    }
}

#[derive(Default)]
pub(super) struct Knowledge {
    objects: BTreeMap<NetId, Known>,
}

impl Knowledge {
    /// The records for a snapshot of `tick`, and how many of them, at the front, `player` predicts.
    /// Those go every time, since the client must know them at exactly this tick.
    pub fn needs<'a>(
        &mut self,
        history: &'a History,
        schema: &'a Schema,
        player: PlayerId,
        (oldest, tick): (Tick, Tick),
    ) -> (Vec<Record<'a>>, u32) {
        let (mut predicted, mut others) = (Vec::new(), Vec::new());
        for (id, track) in history.iter() {
            let Some(sample) = track.newest() else { continue };
            let Some(words) = sample.words else {
                if let Some(known) = self.objects.get_mut(&id) {
                    known.gone_at = Some(sample.from);
                }
                continue;
            };
            let (known, info) = (self.objects.entry(id).or_default(), schema.object_type(track.kind));
            let record =
                || Record { id, basis: known.basis(track, tick, oldest), object: Some((track, info)) };
            if info.is_predicted_by(player, words) {
                predicted.push(record());
            } else if known.acked.first().is_none_or(|acked| *acked < sample.from) {
                others.push(record());
            }
        }
        let count = predicted.len() as u32;
        predicted.extend(self.objects.iter().filter_map(|(&id, known)| {
            Some(Record { id, basis: Basis::Gone(tick.since(known.gone_at?)), object: None })
        }));
        predicted.append(&mut others);
        (predicted, count)
    }

    pub fn note_sent(&mut self, record: &Record<'_>, tick: Tick) {
        let Some(known) = self.objects.get_mut(&record.id) else { return };
        known.sent = known.sent.unbounded_shl(tick.since(known.last_sent)) | 1;
        known.last_sent = tick;
        if let Basis::States(ages) = &record.basis {
            known.sent |= 1u128.unbounded_shl(ages[0]);
        }
    }

    /// The client has the record of `id` from the snapshot of `tick`.
    pub fn acknowledge(&mut self, id: NetId, tick: Tick) {
        let Some(known) = self.objects.get_mut(&id) else { return };
        if known.gone_at.is_some_and(|gone_at| tick >= gone_at) {
            self.objects.remove(&id);
            return;
        }
        let at = known.acked.partition_point(|newer| *newer > tick);
        if at < MAX_BASELINES && known.acked.get(at) != Some(&tick) {
            known.acked.truncate(MAX_BASELINES - 1);
            known.acked.insert(at, tick);
        }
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

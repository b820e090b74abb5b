//! Sends one client the models that would save it most, one at a time and stop-and-wait. The other end is
//! `ModelReceiver`.

use crate::coding::model::EntropyModel;
use crate::coding::model_set::{ModelKey, ModelSet, ModelVersion};
use crate::primitives::bits::BitWriter;
use crate::primitives::prefetch::prefetch;
use crate::wire::item::{FragmentHeader, MAX_MODEL_UPDATE_BYTES, MODEL_UPDATE_PAUSE_SECONDS};
use crate::{Tick, TickRate};
use std::ops::Range;
use std::sync::Arc;

/// Small, so that a fragment does not delay its snapshot much on a narrow link.
const FRAGMENT_BYTES: usize = 96;

/// A model is sent once it would have saved this fraction of its size, so a client never gets one that it does not
/// use.
const MIN_PAYBACK: f32 = 0.2;

struct ModelUpdate {
    key: ModelKey,
    version: Arc<ModelVersion>,
    /// The bytes acknowledged so far, and when the next fragment was last sent.
    offset: usize,
    last_sent: Option<Tick>,
}

#[derive(Clone, Default)]
struct ClientModel {
    /// `None` while the client has only the prior.
    version: Option<Arc<ModelVersion>>,
    /// The states sent with that version.
    uses: u32,
}

#[derive(Default)]
pub(super) struct ModelSender {
    /// By model key.
    known: Vec<ClientModel>,
    pub updates_acked: u32,
    update: Option<ModelUpdate>,
    paused_until: Tick,
}

impl ModelSender {
    pub fn prefetch(&self) {
        prefetch(&self.known[..]);
    }

    /// The version number and model that the client has. The prior's number is 0.
    pub fn model<'a>(&'a self, key: ModelKey, models: &'a ModelSet) -> (u32, &'a EntropyModel) {
        let version = self.known[key.index()].version.as_ref();
        version.map_or_else(|| (0, models.prior(key)), |it| (it.number, &it.model))
    }

    pub fn note_uses(&mut self, key: ModelKey, count: u32) {
        let uses = &mut self.known[key.index()].uses;
        *uses = uses.saturating_add(count);
    }

    /// Starts the most profitable model update, if none is under way.
    pub fn prepare(&mut self, models: &ModelSet, tick: Tick, rate: TickRate) {
        self.known.resize(models.keys().len(), ClientModel::default());
        if self.update.is_some() || tick <= self.paused_until {
            return;
        }
        let offers = models.keys().zip(&self.known).filter_map(|(key, known)| {
            let newest =
                models.newest(key).filter(|it| it.serialized.as_bytes().len() <= MAX_MODEL_UPDATE_BYTES)?;
            let is_new = known.version.as_ref().is_none_or(|known| known.number != newest.number);
            let payback = newest.gain * known.uses as f32 / newest.serialized.len() as f32;
            (is_new && payback > MIN_PAYBACK).then_some((payback, key, newest))
        });
        let best = offers.max_by(|first, second| first.0.total_cmp(&second.0));
        self.update =
            best.map(|(_, key, it)| ModelUpdate { key, version: it.clone(), offset: 0, last_sent: None });
        self.paused_until = tick + rate.ticks(MODEL_UPDATE_PAUSE_SECONDS);
    }

    /// The next fragment, unless it was already sent at or after `lost_before`.
    pub fn due(&self, lost_before: Tick) -> Option<(FragmentHeader, &BitWriter, Range<usize>)> {
        let update = self.update.as_ref().filter(|it| it.last_sent.is_none_or(|sent| sent < lost_before))?;
        let (serialized, start) = (&update.version.serialized, update.offset);
        let end = serialized.as_bytes().len().min(start + FRAGMENT_BYTES);
        let (key, offset, length) = (update.key.index() as u32, start as u32, (end - start) as u32);
        let is_last = end == serialized.as_bytes().len();
        let header = FragmentHeader { update: self.updates_acked + 1, key, offset, length, is_last };
        Some((header, serialized, 8 * start..8 * end))
    }

    pub fn note_sent(&mut self, tick: Tick) {
        self.update.iter_mut().for_each(|update| update.last_sent = Some(tick));
    }

    /// `now` is the newest tick, so the next snapshot is the first that can use a completed update.
    pub fn acknowledge(&mut self, number: u32, offset: u32, now: Tick, rate: TickRate) {
        let is_awaited =
            |it: &&mut ModelUpdate| (number, offset as usize) == (self.updates_acked + 1, it.offset);
        let Some(update) = self.update.as_mut().filter(is_awaited) else { return };
        (update.offset, update.last_sent) = (update.offset + FRAGMENT_BYTES, None);
        if let Some(update) = self.update.take_if(|it| it.offset >= it.version.serialized.as_bytes().len()) {
            self.known[update.key.index()] = ClientModel { version: Some(update.version), uses: 0 };
            (self.updates_acked, self.paused_until) = (number, now + rate.ticks(MODEL_UPDATE_PAUSE_SECONDS));
        }
    }
}

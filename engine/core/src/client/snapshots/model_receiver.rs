//! Reassembles the entropy models that the server sends.
//!
//! The server sends one fragment at a time, and uses a model only once its last fragment is acknowledged. So a
//! datagram is coded either with or without the newest update, and a parity bit says which.

use crate::coding::model::EntropyModel;
use crate::coding::model_set::{ModelKey, ModelSet, ModelVersion};
use crate::primitives::bits::BitReader;
use crate::wire::item::{FragmentHeader, MAX_MODEL_UPDATE_BYTES, MODEL_UPDATE_PAUSE_SECONDS};
use crate::{Schema, Tick, TickRate};
use std::sync::Arc;

pub(crate) struct ModelReceiver {
    models: ModelSet,
    updates: u32,
    /// The version that the newest update replaced.
    replaced: Option<(ModelKey, Option<Arc<ModelVersion>>)>,
    /// An older datagram may be two updates behind, which the parity bit cannot express.
    readable_from: Tick,
    /// The next update's bytes so far, and the tick of its first fragment.
    partial: Vec<u8>,
    begun: Tick,
}

/// The models that one datagram was coded with.
#[derive(Clone, Copy)]
pub(crate) struct ModelsInForce<'a> {
    receiver: &'a ModelReceiver,
    has_newest: bool,
}

impl<'a> ModelsInForce<'a> {
    pub fn get(self, key: ModelKey) -> &'a EntropyModel {
        let version = match &self.receiver.replaced {
            Some((replaced, version)) if *replaced == key && !self.has_newest => version.as_ref(),
            _ => self.receiver.models.newest(key),
        };
        version.map_or_else(|| self.receiver.models.prior(key), |it| &it.model)
    }
}

impl ModelReceiver {
    pub fn new(schema: Arc<Schema>) -> Self {
        let (updates, replaced, readable_from, partial, begun) = Default::default();
        Self { models: ModelSet::new(schema), updates, replaced, readable_from, partial, begun }
    }

    /// `model_parity` is the parity bit of the datagram of `tick`. `None` if the datagram is too old.
    pub fn in_force(&self, tick: Tick, model_parity: bool) -> Option<ModelsInForce<'_>> {
        let has_newest = (self.updates % 2 == 1) == model_parity;
        (tick >= self.readable_from).then_some(ModelsInForce { receiver: self, has_newest })
    }

    /// Adds a fragment, ignoring a repeat. Returns `None` and changes nothing if it is malformed or out of order.
    pub fn add(&mut self, header: FragmentHeader, bytes: &[u8], tick: Tick, rate: TickRate) -> Option<()> {
        let (offset, next) = (header.offset as usize, self.updates.checked_add(1)?);
        let (position, expected) = ((header.update, offset), (next, self.partial.len()));
        if position < expected {
            return Some(());
        }
        if position != expected || offset + bytes.len() > MAX_MODEL_UPDATE_BYTES {
            return None;
        }
        let key = self.models.keys().nth(header.key as usize)?;
        self.partial.extend(bytes);
        self.begun = if offset == 0 { tick } else { self.begun };
        if header.is_last {
            let Some(model) = EntropyModel::read(self.models.prior(key), &mut BitReader::new(&self.partial))
            else {
                self.partial.truncate(offset);
                return None;
            };
            let version = Arc::new(ModelVersion { model, ..ModelVersion::default() });
            self.replaced = Some((key, self.models.publish(key, version)));
            (self.updates, self.readable_from) = (next, self.begun - rate.ticks(MODEL_UPDATE_PAUSE_SECONDS));
            self.partial.clear();
        }
        Some(())
    }
}

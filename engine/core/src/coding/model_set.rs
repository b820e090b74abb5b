//! The set of entropy models: for each key, the prior that both peers start with and the newest trained version.

use super::model::EntropyModel;
use crate::Schema;
use crate::networked::layout::Layout;
use crate::primitives::bits::BitWriter;
use crate::state::schema::{TypeIndex, TypeInfo};
use crate::wire::item::Ages;
use std::sync::{Arc, OnceLock};

/// Baseline ages are grouped in classes. These are the upper limits of all but the last. Class 0 has no baseline.
const CLASS_LIMITS: [u16; 7] = [0, 1, 2, 3, 5, 8, 14];
const CLASSES: usize = CLASS_LIMITS.len() + 1;

/// Selects a model: an object type and a class of baseline age, or an event type with or without its emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ModelKey(u32);

impl ModelKey {
    pub fn of_object(kind: TypeIndex, ages: Ages) -> Self {
        let class = CLASS_LIMITS.iter().filter(|limit| **limit < ages.newest()).count();
        Self((usize::from(kind) * CLASSES + class) as u32)
    }

    pub fn of_event(kind: TypeIndex, has_emitter: bool, schema: &Schema) -> Self {
        Self((schema.objects.len() * CLASSES) as u32 + 2 * u32::from(kind) + u32::from(has_emitter))
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A trained model. It is immutable while any client uses it.
#[derive(Default)]
pub(crate) struct ModelVersion {
    /// Unique in its server, which numbers from 1. A client leaves all but `model` empty.
    pub number: u32,
    pub model: EntropyModel,
    pub serialized: BitWriter,
    /// The bits that it saves per state.
    pub gain: f32,
}

pub(crate) struct ModelSet {
    schema: Arc<Schema>,
    /// Two for each object type (delta and full), then one for each event type.
    priors: Vec<OnceLock<EntropyModel>>,
    newest: Vec<Option<Arc<ModelVersion>>>,
}

impl ModelSet {
    pub fn new(schema: Arc<Schema>) -> Self {
        let (objects, events) = (schema.objects.len(), schema.events.len());
        let priors = vec![OnceLock::new(); 2 * objects + events];
        Self { schema, priors, newest: vec![None; objects * CLASSES + 2 * events] }
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = ModelKey> + use<> {
        (0..self.newest.len() as u32).map(ModelKey)
    }

    pub fn newest(&self, key: ModelKey) -> Option<&Arc<ModelVersion>> {
        self.newest[key.index()].as_ref()
    }

    /// Returns the version that it replaces.
    pub fn publish(&mut self, key: ModelKey, version: Arc<ModelVersion>) -> Option<Arc<ModelVersion>> {
        self.newest[key.index()].replace(version)
    }

    fn event_kind(&self, key: ModelKey) -> Option<usize> {
        Some(key.index().checked_sub(self.schema.objects.len() * CLASSES)? / 2)
    }

    pub fn has_emitter(&self, key: ModelKey) -> bool {
        self.event_kind(key).is_some() && key.index() % 2 == 1
    }

    pub fn is_full(&self, key: ModelKey) -> bool {
        self.event_kind(key).is_some() || key.index().is_multiple_of(CLASSES)
    }

    fn info(&self, key: ModelKey) -> &TypeInfo {
        match self.event_kind(key) {
            Some(kind) => &self.schema.events[kind],
            None => &self.schema.objects[key.index() / CLASSES],
        }
    }

    pub fn is_sent(&self, key: ModelKey) -> bool {
        !self.info(key).audience.is_nobody
    }

    /// Whether the model must store no values of continuous words, as they could be positions that a client may not
    /// see.
    pub fn hides_positions(&self, key: ModelKey) -> bool {
        self.is_full(key) && self.info(key).audience.area.is_some()
    }

    pub fn layout(&self, key: ModelKey) -> &Layout {
        &self.info(key).layout
    }

    pub fn prior(&self, key: ModelKey) -> &EntropyModel {
        let index = match self.event_kind(key) {
            Some(kind) => 2 * self.schema.objects.len() + kind,
            None => 2 * (key.index() / CLASSES) + usize::from(self.is_full(key)),
        };
        self.priors[index].get_or_init(|| EntropyModel::prior(self.layout(key), self.is_full(key)))
    }
}

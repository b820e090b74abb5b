//! Trains the server's entropy models on samples of what it sends, and publishes those that save more than they cost.

mod fit_derivatives;
mod fit_estimators;
mod fit_hints;
mod fit_probabilities;
mod heavy_hitters;
mod samples;
mod symbols;

use super::model::EntropyModel;
use super::model_set::{ModelKey, ModelSet, ModelVersion};
use super::probabilities::SymbolCounts;
use super::state_coder::SideInfo;
use crate::primitives::bits::BitWriter;
use fit_derivatives::fit_derivatives;
use fit_estimators::fit_estimators;
use fit_hints::{fit_hints, fit_volatile};
use fit_probabilities::{fit_frequent_values, fit_probabilities, is_worthwhile, measure};
use samples::{Samples, TrainingSet};
use std::sync::Arc;

/// A model must save its own size within this time.
const PAYBACK_SECONDS: f64 = 20.0;
/// Models are fitted after this much sampling, and each time that it doubles. After the last fit the samples are
/// cleared.
const FIRST_FIT_SECONDS: f64 = 1.0;
const LAST_FIT_SECONDS: f64 = 32.0;
const MIN_SAMPLES: u32 = 12;
/// Versions allocated in advance, so that publishing one allocates nothing.
const SPARE_VERSIONS: usize = 56;

pub(crate) struct ModelTrainer {
    /// Empty until a snapshot is sampled, so that a room with no client has none.
    versions: Vec<Arc<ModelVersion>>,
    /// The most that any model has.
    words: usize,
    published: u32,
    samples: Samples,
    /// The seconds of one client's snapshots that have been sampled, and the value at which to fit next.
    sampled_seconds: f64,
    fit_at: f64,
    /// The next key to fit in this round.
    next_key: usize,
    counts: Vec<SymbolCounts>,
}

impl ModelTrainer {
    pub fn new(models: &ModelSet) -> Self {
        let sent = models.keys().filter(|key| models.is_sent(*key));
        let words = sent.map(|key| models.prior(key).words.len()).max().unwrap_or(0);
        Self {
            versions: Vec::new(),
            words,
            published: 0,
            samples: Samples::new(models.keys().len()),
            sampled_seconds: 0.0,
            fit_at: FIRST_FIT_SECONDS,
            next_key: 0,
            counts: Vec::with_capacity(EntropyModel::contexts_of(words)),
        }
    }

    pub fn sample(&mut self, models: &ModelSet, key: ModelKey, side: &SideInfo<'_>, state: &[i32]) {
        self.samples.offer(key, models.layout(key), side, state);
    }

    /// Call it after each sampled snapshot, with the snapshot interval. It fits at most one model, to keep the tick
    /// short.
    pub fn train(&mut self, models: &mut ModelSet, seconds: f64) {
        self.versions.resize_with(self.versions.len().max(SPARE_VERSIONS), || {
            let (model, serialized) =
                (EntropyModel::with_capacity(self.words), BitWriter::with_capacity(4_096));
            Arc::new(ModelVersion { model, serialized, ..ModelVersion::default() })
        });
        self.sampled_seconds += seconds;
        if self.sampled_seconds < self.fit_at {
            return;
        }
        let mut rest = models.keys().skip(self.next_key);
        match rest.find(|key| self.samples.counts(*key).1 >= MIN_SAMPLES) {
            Some(key) => {
                self.next_key = key.index() + 1;
                self.fit(models, key);
            }
            None if self.fit_at < LAST_FIT_SECONDS => (self.next_key, self.fit_at) = (0, 2.0 * self.fit_at),
            None => {
                self.samples.clear();
                (self.next_key, self.sampled_seconds) = (0, 0.0);
            }
        }
    }

    fn fit(&mut self, models: &mut ModelSet, key: ModelKey) {
        let unused = self.versions.iter().position(|version| Arc::strong_count(version) == 1);
        let index = unused.unwrap_or_else(|| {
            self.versions.push(Arc::default());
            self.versions.len() - 1
        });
        let Some(draft) = Arc::get_mut(&mut self.versions[index]) else { return };
        let data = TrainingSet { samples: &self.samples, models, key };
        let (prior, model) = (models.prior(key), &mut draft.model);
        let (offered, kept) = self.samples.counts(key);
        // An early model will soon be replaced, so it has less time to pay for itself.
        let payback = PAYBACK_SECONDS.min(2.0 * self.sampled_seconds);
        let weight = (payback / self.sampled_seconds) as f32 * offered as f32 / kept as f32;
        let current = models.newest(key).map_or(prior, |version| &version.model);
        let before = measure(current, data, &mut self.counts);

        model.copy(prior);
        fit_derivatives(model, data);
        if !models.is_full(key) {
            fit_volatile(model, data);
        }
        fit_estimators(model, data);
        fit_hints(model, data);
        fit_frequent_values(model, data);
        let unfitted = measure(model, data, &mut self.counts);
        let gain = before - unfitted + fit_probabilities(model, &self.counts, weight, &mut draft.serialized);
        draft.serialized.truncate(0);
        model.write(prior, &mut draft.serialized);
        if is_worthwhile(gain, draft.serialized.len(), weight) {
            self.published += 1;
            (draft.number, draft.gain) = (self.published, gain / kept as f32);
            models.publish(key, self.versions[index].clone());
        }
    }
}

//! Trains the server's entropy models on samples of what it sends, and publishes those that save more than they cost.

mod fit_derivatives;
mod fit_estimators;
mod fit_hints;
mod fit_probabilities;
mod heavy_hitters;
mod samples;

use super::model::EntropyModel;
use super::model_set::{ModelKey, ModelSet, ModelVersion};
use super::probabilities::SymbolCounts;
use super::side_info::SideInfo;
use crate::primitives::bits::BitWriter;
use fit_derivatives::fit_derivative;
use fit_estimators::fit_estimators;
use fit_hints::{fit_hints, fit_volatile};
use fit_probabilities::{fit_frequent, fit_probabilities, is_worthwhile, measure};
use samples::{KeyCounts, Samples, TrainingSet};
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
/// No further step is begun in a tick that has visited this many samples.
const SAMPLES_PER_TICK: usize = 3_000;

/// The steps of fitting a model, in order. Each visits the samples about once.
#[derive(Clone, Copy)]
enum FitStep {
    /// Of the word at this place in coding order.
    Derivative(usize),
    Estimators,
    Hints,
    /// Frequent values are found first, and frequent errors among the words that those do not cover.
    Frequent {
        is_value: bool,
    },
    MeasureCurrent,
    Probabilities,
}

/// A model that is being fitted. Sampling goes on between its steps.
#[derive(Clone, Copy)]
struct ModelFit {
    key: ModelKey,
    /// An index into the versions.
    draft: usize,
    step: FitStep,
    /// What a state takes with the model that this one would replace.
    current_bits: f32,
}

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
    fit: Option<ModelFit>,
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
            fit: None,
            counts: Vec::with_capacity(EntropyModel::contexts_of(words)),
        }
    }

    pub fn sample(&mut self, models: &ModelSet, key: ModelKey, side: &SideInfo<'_>, state: &[i32]) {
        self.samples.offer(key, models.layout(key), side, state);
    }

    /// Call it after each sampled snapshot, with the snapshot interval.
    pub fn end_snapshot(&mut self, seconds: f64) {
        self.sampled_seconds += seconds;
    }

    /// Call it once a tick. It takes the next few steps of fitting, if any is due.
    pub fn train(&mut self, models: &mut ModelSet) {
        if self.versions.is_empty() && self.sampled_seconds > 0.0 {
            self.versions.resize_with(SPARE_VERSIONS, || {
                let (model, serialized) =
                    (EntropyModel::with_capacity(self.words), BitWriter::with_capacity(4_096));
                Arc::new(ModelVersion { model, serialized, ..ModelVersion::default() })
            });
        }
        self.samples.visited.set(0);
        while self.samples.visited.get() < SAMPLES_PER_TICK
            && let Some(mut fit) = self.fit.take().or_else(|| self.begin_fit(models))
        {
            self.fit = self.take_step(&mut fit, models).map(|step| ModelFit { step, ..fit });
        }
    }

    fn begin_fit(&mut self, models: &ModelSet) -> Option<ModelFit> {
        if self.sampled_seconds < self.fit_at {
            return None;
        }
        let mut rest = models.keys().skip(self.next_key);
        let Some(key) = rest.find(|key| self.samples.counts(*key).kept >= MIN_SAMPLES) else {
            self.next_key = 0;
            if self.fit_at < LAST_FIT_SECONDS {
                self.fit_at *= 2.0;
            } else {
                self.samples.clear();
                self.sampled_seconds = 0.0;
            }
            return None;
        };
        self.next_key = key.index() + 1;
        let unused = self.versions.iter().position(|version| Arc::strong_count(version) == 1);
        let draft = unused.unwrap_or_else(|| {
            self.versions.push(Arc::default());
            self.versions.len() - 1
        });
        Arc::get_mut(&mut self.versions[draft])?.model.copy(models.prior(key));
        Some(ModelFit { key, draft, step: FitStep::Derivative(0), current_bits: 0.0 })
    }

    /// Returns the next step, if there is one.
    fn take_step(&mut self, fit: &mut ModelFit, models: &mut ModelSet) -> Option<FitStep> {
        let (key, draft) = (fit.key, Arc::get_mut(&mut self.versions[fit.draft])?);
        let (data, model) = (TrainingSet { samples: &self.samples, models, key }, &mut draft.model);
        let KeyCounts { offered, kept, .. } = self.samples.counts(key);
        match fit.step {
            FitStep::Derivative(at) if at < model.group_starts[0] => {
                fit_derivative(model, at, data);
                Some(FitStep::Derivative(at + 1))
            }
            FitStep::Derivative(_) => {
                model.sort_words();
                if !models.is_full(key) {
                    fit_volatile(model, data);
                }
                Some(FitStep::Estimators)
            }
            FitStep::Estimators => {
                fit_estimators(model, data);
                Some(FitStep::Hints)
            }
            FitStep::Hints => {
                fit_hints(model, data);
                Some(FitStep::Frequent { is_value: true })
            }
            FitStep::Frequent { is_value } => {
                fit_frequent(model, is_value, data);
                Some(if is_value { FitStep::Frequent { is_value: false } } else { FitStep::MeasureCurrent })
            }
            FitStep::MeasureCurrent => {
                let current = models.newest(key).map_or(models.prior(key), |version| &version.model);
                fit.current_bits = measure(current, data, &mut self.counts) / kept.max(1) as f32;
                Some(FitStep::Probabilities)
            }
            FitStep::Probabilities => {
                // An early model will soon be replaced, so it has less time to pay for itself.
                let payback = PAYBACK_SECONDS.min(2.0 * self.sampled_seconds);
                let weight = (payback / self.sampled_seconds) as f32 * offered as f32 / kept.max(1) as f32;
                let unfitted = measure(model, data, &mut self.counts);
                let saved = fit_probabilities(model, &self.counts, weight, &mut draft.serialized);
                let gain = fit.current_bits * kept as f32 - unfitted + saved;
                draft.serialized.truncate(0);
                model.write(models.prior(key), &mut draft.serialized);
                if is_worthwhile(gain, draft.serialized.len(), weight) {
                    self.published += 1;
                    (draft.number, draft.gain) = (self.published, gain / kept as f32);
                    models.publish(key, self.versions[fit.draft].clone());
                }
                None
            }
        }
    }
}

use super::model::EntropyModel;
use super::model_set::{ModelKey, ModelSet};
use super::range::{RangeDecoder, RangeEncoder};
use super::side_info::{SideInfo, Timing};
use super::training::ModelTrainer;
use crate::networked::layout::Layout;
use crate::primitives::bits::{BitReader, BitWriter};
use crate::wire::item::Ages;
use crate::{Networked, Random, Schema, Tick};
use std::sync::Arc;

#[derive(Clone, Networked)]
struct Ball {
    #[net(precision = 1.0)]
    height: f32,
    #[net(precision = 1.0)]
    speed: f32,
    deadline: Tick,
}

/// A ball's state at each tick, with the engine's header. It is kicked at random, and falls between kicks.
fn trajectory(seed: u64, ticks: i32) -> Vec<[i32; 5]> {
    let (mut random, mut ball) = (Random::new(seed), [0; 5]);
    let step = |tick| {
        let is_kicked = random.chance(0.2);
        ball[1] = if is_kicked { 8 * random.below(2_000) as i32 - 8_000 } else { ball[1] - 240 };
        ball[0] += ball[1] / 8;
        ball[2] = if is_kicked { tick + 90 } else { ball[2] };
        ball
    };
    (0..ticks).map(step).collect()
}

fn each_state(states: &[[i32; 5]], mut visit: impl FnMut(&SideInfo<'_>, &[i32])) {
    for (tick, [third, second, last, state]) in (3..).zip(states.array_windows()) {
        let timing = &Timing::new(Tick(tick), Ages([1, 2, 3]));
        visit(&SideInfo { timing, baselines: [last, second, third], is_owned: false }, state);
    }
}

fn key() -> ModelKey {
    ModelKey::of_object(0, Ages([1, 2, 3]))
}

fn trained_on(states: &[[i32; 5]]) -> ModelSet {
    let mut schema = Schema::new(Layout::default());
    schema.object::<Ball>();
    let mut models = ModelSet::new(Arc::new(schema));
    let mut trainer = ModelTrainer::new(&models);
    each_state(states, |side, state| {
        trainer.sample(&models, key(), side, state);
        trainer.end_snapshot(0.002);
        trainer.train(&mut models);
    });
    models
}

/// Encodes with one model and decodes with another. Returns the bits per state.
fn round_trip(states: &[[i32; 5]], servers: &EntropyModel, clients: &EntropyModel) -> f32 {
    let (mut encoder, mut writer, mut decoded) = (RangeEncoder::default(), BitWriter::default(), Vec::new());
    each_state(states, |side, state| servers.encode(side, state, |interval| encoder.put(&[interval])));
    encoder.finish(&mut writer);
    let mut reader = BitReader::new(writer.as_bytes());
    let mut decoder = RangeDecoder::new(&mut reader);
    each_state(states, |side, state| {
        clients.decode(side, &mut decoder, &mut decoded, None).unwrap();
        assert_eq!(decoded, state);
    });
    writer.len() as f32 / states.len() as f32
}

fn noise(seed: u64) -> Vec<[i32; 5]> {
    let mut random = Random::new(seed);
    let mut word = move || match random.below(4) {
        0 => [i32::MIN, i32::MAX, 0, -1][random.below(4) as usize],
        _ => random.bits() as i32 >> random.below(32),
    };
    (0..200).map(|_| std::array::from_fn(|_| word())).collect()
}

#[test]
fn a_trained_model_predicts_speed_gravity_and_deadline_so_only_random_kicks_cost_bits() {
    let models = trained_on(&trajectory(1, 9_000));
    let (prior, version) = (models.prior(key()), models.newest(key()).unwrap());
    let received = EntropyModel::read(prior, &mut BitReader::new(version.serialized.as_bytes())).unwrap();
    let unseen = trajectory(2, 2_000);
    let (before, after) = (round_trip(&unseen, prior, prior), round_trip(&unseen, &version.model, &received));
    // A fifth of the ticks have a kick of 14 bits, and marking those ticks takes 0.7 bits each tick.
    assert!(after < 5.0 && before > 3.0 * after, "{before} bits, then {after}");
}

#[test]
fn a_model_codes_states_unlike_its_training_data() {
    for states in [trajectory(1, 2_000), noise(1).repeat(10)] {
        let models = trained_on(&states);
        let (prior, version) = (models.prior(key()), models.newest(key()).unwrap());
        let received = EntropyModel::read(prior, &mut BitReader::new(version.serialized.as_bytes()));
        round_trip(&noise(2), &version.model, &received.unwrap());
    }
}

#[test]
fn a_damaged_model_is_refused_or_still_codes_exactly() {
    let models = trained_on(&trajectory(1, 2_000));
    let (prior, serialized) = (models.prior(key()), models.newest(key()).unwrap().serialized.as_bytes());
    let read_with_flip = |bit: usize| {
        let mut serialized = serialized.to_vec();
        serialized[bit / 8] ^= 1 << (bit % 8);
        EntropyModel::read(prior, &mut BitReader::new(&serialized))
    };
    let accepted: Vec<EntropyModel> = (0..8 * serialized.len()).filter_map(read_with_flip).collect();
    assert!((1..8 * serialized.len()).contains(&accepted.len()));
    accepted.iter().for_each(|model| _ = round_trip(&noise(3), model, model));
}

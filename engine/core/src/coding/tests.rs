use super::book::Topic;
use super::guess::Timing;
use super::learner::Learner;
use super::page::Page;
use super::range::{RangeDecoder, RangeEncoder};
use super::record::Setting;
use crate::state::layout::Layout;
use crate::wire::bits::{BitReader, BitWriter};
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

/// A ball's words and the engine's, for each tick. It is kicked at random, and falls between kicks.
fn flight(seed: u64, ticks: i32) -> Vec<[i32; 5]> {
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

fn each_state(states: &[[i32; 5]], mut visit: impl FnMut(&Setting<'_>, &[i32])) {
    for (tick, [third, second, last, state]) in (3..).zip(states.array_windows()) {
        let timing = &Timing::new(Tick(tick), [1, 2, 3].into());
        visit(&Setting { timing, baselines: [last, second, third], is_owned: false }, state);
    }
}

fn topic() -> Topic {
    Topic::of_object(0, &[1, 2, 3].into())
}

fn learner_of(states: &[[i32; 5]]) -> Learner {
    let mut schema = Schema::new(Layout::default());
    schema.object::<Ball>();
    let mut learner = Learner::new(Arc::new(schema));
    each_state(states, |setting, state| {
        learner.sample(topic(), setting, state);
        learner.study(0.002);
    });
    learner
}

/// Codes with one page and decodes with another. Returns the bits a state.
fn round_trip(states: &[[i32; 5]], servers: &Page, clients: &Page) -> f32 {
    let (mut encoder, mut writer, mut decoded) = (RangeEncoder::default(), BitWriter::default(), Vec::new());
    each_state(states, |setting, state| servers.encode(setting, state, |share| encoder.put(&[share])));
    encoder.finish(&mut writer);
    let mut reader = BitReader::new(writer.as_bytes());
    let mut decoder = RangeDecoder::new(&mut reader);
    each_state(states, |setting, state| {
        clients.decode(setting, &mut decoder, &mut decoded).unwrap();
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
fn a_learned_page_finds_the_rate_the_step_and_the_deadline_and_leaves_little_but_the_kicks() {
    let learner = learner_of(&flight(1, 9_000));
    let (prior, edition) = (learner.book.prior(topic()), learner.newest(topic()).unwrap());
    let taught = Page::read(prior, &mut BitReader::new(edition.text.as_bytes())).unwrap();
    let unseen = flight(2, 2_000);
    let (before, after) = (round_trip(&unseen, prior, prior), round_trip(&unseen, &edition.page, &taught));
    // A fifth of the ticks have a kick of 14 bits, and to say which takes 0.7 bits.
    assert!(after < 5.0 && before > 3.0 * after, "{before} bits, then {after}");
}

#[test]
fn a_page_codes_states_unlike_any_that_it_was_learned_from() {
    for states in [flight(1, 2_000), noise(1).repeat(10)] {
        let learner = learner_of(&states);
        let edition = learner.newest(topic()).unwrap();
        let taught = Page::read(learner.book.prior(topic()), &mut BitReader::new(edition.text.as_bytes()));
        round_trip(&noise(2), &edition.page, &taught.unwrap());
    }
}

#[test]
fn a_damaged_page_is_refused_or_still_codes_exactly() {
    let learner = learner_of(&flight(1, 2_000));
    let (prior, text) = (learner.book.prior(topic()), learner.newest(topic()).unwrap().text.as_bytes());
    let read_with_flip = |bit: usize| {
        let mut text = text.to_vec();
        text[bit / 8] ^= 1 << (bit % 8);
        Page::read(prior, &mut BitReader::new(&text))
    };
    let accepted: Vec<Page> = (0..8 * text.len()).filter_map(read_with_flip).collect();
    assert!((1..8 * text.len()).contains(&accepted.len()));
    accepted.iter().for_each(|page| _ = round_trip(&noise(3), page, page));
}

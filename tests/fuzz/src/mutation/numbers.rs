//! Puts an extreme number in place of another, in each of the ways in which numbers are stored. Where
//! their length varies, changing bytes alone would garble all that follows.

use super::{pick, place};
use cinderkeep_engine::Random;

fn extreme(random: &mut Random) -> u32 {
    match random.below(5) {
        0 => random.below(8),
        1 => u32::MAX - random.below(64),
        2 => (1u32 << random.below(32)).wrapping_add(random.below(3)).wrapping_sub(1),
        3 => pick(random, &[f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e9, -1.0, 1e-40]).to_bits(),
        _ => random.bits() as u32 >> random.below(32),
    }
}

/// Four bytes, least significant first.
pub(super) fn change_fixed(bytes: &mut [u8], random: &mut Random) {
    let at = place(random, bytes.len());
    bytes[at..].iter_mut().zip(extreme(random).to_le_bytes()).for_each(|(old, new)| *old = new);
}

/// As bincode writes them. A length before it that may count it is corrected.
pub(super) fn change_varint(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = place(random, bytes.len());
    let old_length = match bytes.get(at) {
        None => 0,
        Some(marker @ 251..=253) => (1 + (2 << (marker - 251))).min(bytes.len() - at),
        Some(_) => 1,
    };
    let value = if random.chance(0.2) { u64::MAX >> random.below(32) } else { extreme(random).into() };
    let new = bincode::encode_to_vec(value, bincode::config::standard()).expect("it is a number");
    let counts_it = |before: &usize| (at..bytes.len()).contains(&(before + usize::from(bytes[*before])));
    let lengths: Vec<_> = (0..at).filter(counts_it).collect();
    if let Some(&length) = lengths.get(place(random, lengths.len() + 1)) {
        bytes[length] = bytes[length].wrapping_add(new.len() as u8).wrapping_sub(old_length as u8);
    }
    bytes.splice(at..at + old_length, new);
}

/// In Elias's delta code, at any bit, as snapshots, inputs and whole states have them. Now and then it
/// flips a bit instead, or makes a 0 that says "unchanged" into a 1 and numbers.
pub(super) fn change_packed(bytes: &mut Vec<u8>, random: &mut Random) {
    let mut bits: Vec<bool> = bytes.iter().flat_map(|byte| low_bits((*byte).into(), 8)).collect();
    let at = place(random, bits.len());
    match (random.below(4), bits.get(at)) {
        (0, Some(_)) => bits[at] ^= true,
        (1, Some(false)) => {
            let numbers = (0..=random.below(2)).flat_map(|_| packed(extreme(random)));
            bits.splice(at..=at, [true].into_iter().chain(numbers));
        }
        _ => {
            let end = (at + packed_length(&bits[at..]).unwrap_or(0)).min(bits.len());
            bits.splice(at..end, packed(extreme(random)));
        }
    }
    *bytes = bits.chunks(8).map(|bits| value_of(bits) as u8).collect();
}

fn low_bits(value: u64, count: u32) -> impl Iterator<Item = bool> {
    (0..count).map(move |bit| value >> bit & 1 == 1)
}

fn value_of(bits: &[bool]) -> usize {
    bits.iter().rev().fold(0, |value, bit| value << 1 | usize::from(*bit))
}

fn packed(value: u32) -> impl Iterator<Item = bool> {
    let value = u64::from(value) + 1;
    let digits = value.ilog2();
    let prefix = (digits + 1).ilog2();
    low_bits(1 << prefix, prefix + 1)
        .chain(low_bits((digits + 1).into(), prefix))
        .chain(low_bits(value, digits))
}

fn packed_length(bits: &[bool]) -> Option<usize> {
    let prefix = bits.iter().take(6).position(|bit| *bit)?;
    Some(2 * prefix + (1 << prefix | value_of(bits.get(prefix + 1..=2 * prefix)?)))
}

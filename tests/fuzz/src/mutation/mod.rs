//! Changes to an input that leave most of it well-formed.

mod json;
mod numbers;

use crate::Target;
use crate::parts::{self, Part, PartKind};
use crate::peers::Action;
use cinderkeep_engine::Random;

const WORDS: [&str; 16] = [
    "",
    "0",
    "1",
    "-1",
    "0.001",
    "255",
    "2048",
    "65536",
    "2147483647",
    "4294967295",
    "-9999999999",
    "1e300",
    "NaN",
    "é",
    "\"",
    "[{",
];

/// `input` with one to four changes. Some are left to `other`, which gets the bytes of one part.
pub fn mutate(
    target: &Target,
    input: &[u8],
    random: &mut Random,
    other: Option<fn(&mut Vec<u8>)>,
) -> Vec<u8> {
    let mut parts = parts::split(input);
    if parts.is_empty() {
        parts.push(pick(random, target.focus).with([]));
    }
    for _ in 0..=random.below(4) {
        let at = choose_part(target, &parts, random);
        match (random.below(8), other) {
            (0, _) => rearrange(&mut parts, at, random),
            (1..=3, Some(other)) => other(&mut parts[at].bytes),
            (1, None) => damage(&mut parts[at].bytes, random),
            _ => change_value(&mut parts[at], random),
        }
    }
    parts::join(&parts)
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[place(random, choices.len())]
}

/// Below `length`, or 0.
fn place(random: &mut Random, length: usize) -> usize {
    random.below(length.max(1) as u32) as usize
}

/// Prefers the kinds in the target's `focus`, and longer parts, since they hold more values.
fn choose_part(target: &Target, parts: &[Part], random: &mut Random) -> usize {
    let weight = |part: &Part| 1 + usize::from(target.focus.contains(&part.kind)) * (16 + part.bytes.len());
    let mut left = place(random, parts.iter().map(weight).sum());
    parts
        .iter()
        .position(|part| left.checked_sub(weight(part)).map(|rest| left = rest).is_none())
        .unwrap_or(0)
}

fn rearrange(parts: &mut Vec<Part>, at: usize, random: &mut Random) {
    let to = place(random, parts.len());
    match random.below(6) {
        0 if parts.len() > 1 => drop(parts.remove(at)),
        1 => parts.swap(at, to),
        2 => parts.truncate(at.max(to) + 1),
        3 => parts.insert(to, PartKind::Wait.with([random.bits() as u8])),
        4 => parts.insert(to, pick(random, &Action::ALL).part()),
        _ => parts.insert(to, parts[at].clone()),
    }
}

fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = place(random, bytes.len());
    match random.below(6) {
        _ if bytes.is_empty() => bytes.push(random.bits() as u8),
        0 => bytes.truncate(at),
        1 => bytes[at..].fill(pick(random, &[0, 0x80, 0xff])),
        2 => bytes[at..].fill_with(|| random.bits() as u8),
        3 => bytes[at] = pick(random, &[0, 1, 0x7f, 0xff]),
        _ => bytes[at] ^= 1 << random.below(8),
    }
}

fn change_value(Part { kind, bytes }: &mut Part, random: &mut Random) {
    match kind {
        PartKind::Datagram if bytes.first().is_some_and(|it| it & 1 == 1) => {
            numbers::change_varint(bytes, random)
        }
        PartKind::Datagram | PartKind::State => numbers::change_packed(bytes, random),
        PartKind::Message if random.chance(0.7) => numbers::change_varint(bytes, random),
        PartKind::Header if random.chance(0.8) && json::change(bytes, random) => {}
        PartKind::Status | PartKind::Document | PartKind::Tileset | PartKind::Template | PartKind::Header => {
            change_word(bytes, random)
        }
        _ if random.chance(0.7) => numbers::change_fixed(bytes, random),
        _ => damage(bytes, random),
    }
}

/// Puts an awkward value, or another of the same text, in place of one in XML or JSON.
fn change_word(text: &mut Vec<u8>, random: &mut Random) {
    let starts: Vec<_> = (1..=text.len()).filter(|at| b"\":<".contains(&text[at - 1])).collect();
    let mut choose = || {
        let start = starts.get(place(random, starts.len())).copied().unwrap_or(0);
        start..start + text[start..].iter().position(|it| b"\",}\n ".contains(it)).unwrap_or(0)
    };
    let (old, other) = (choose(), choose());
    let new = if random.chance(0.2) { text[other].to_vec() } else { pick(random, &WORDS).into() };
    text.splice(old, new);
}

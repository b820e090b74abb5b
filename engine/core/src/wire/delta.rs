//! A state as its difference from a guess made from earlier states.
//!
//! Each field takes one bit if it is as in the newest baseline, and the quiet ones take one together
//! if they all are. Otherwise a continuous field names its best guess (the last value, a line or a
//! parabola), and each word's error follows.

use super::bits::{BitReader, BitWriter, signed_cost};
use crate::state::layout::{FieldLayout, Layout, WordKind};

/// A state that both peers have, `age` ticks before the one being coded.
#[derive(Clone, Copy)]
pub(crate) struct Baseline<'a> {
    pub age: u32,
    pub words: &'a [i32],
}

/// Extrapolates word `at` through `baselines`, which are newest first, of distinct ages below 2¹⁰.
fn guess(kind: WordKind, at: usize, baselines: &[Baseline<'_>]) -> i32 {
    let age = |index: usize| i64::from(baselines[index].age);
    let rise =
        |index: usize| i64::from(kind.difference(baselines[index].words[at], baselines[index + 1].words[at]));
    let run = |index: usize| age(index + 1) - age(index);
    // Newton's form, over one denominator so that there is a single rounding.
    let (numerator, denominator) = match baselines.len() {
        0 => return 0,
        1 => return baselines[0].words[at],
        2 => (i128::from(rise(0) * age(0)), i128::from(run(0))),
        _ => {
            let span = age(2) - age(0);
            let line = i128::from(rise(0)) * i128::from(age(0) * run(1) * span);
            let bend = i128::from(rise(0) * run(1) - rise(1) * run(0)) * i128::from(age(0) * age(1));
            (line + bend, i128::from(run(0) * run(1) * span))
        }
    };
    baselines[0].words[at].wrapping_add((numerator + denominator / 2).div_euclid(denominator) as i32)
}

/// With no baselines, words are coded against zeros.
pub(crate) fn write(writer: &mut BitWriter, layout: &Layout, words: &[i32], baselines: &[Baseline<'_>]) {
    let error = |at: usize, used: &[Baseline<'_>]| {
        let kind = layout.words[at].kind;
        kind.difference(words[at], guess(kind, at, used))
    };
    let newest = &baselines[..baselines.len().min(1)];
    let has_changed = |field: &FieldLayout| field.range.clone().any(|at| error(at, newest) != 0);
    let any_quiet_changed = layout.fields.iter().filter(|field| field.quiet).any(has_changed);
    writer.flag(any_quiet_changed);
    for field in layout.fields.iter().filter(|field| any_quiet_changed || !field.quiet) {
        let (mut used, changed) = (newest, has_changed(field));
        writer.flag(changed);
        if !changed {
            continue;
        }
        if field.continuous {
            let cost = |count: &usize| -> u32 {
                field.range.clone().map(|at| signed_cost(error(at, &baselines[..*count]))).sum()
            };
            let best = (1..=baselines.len()).min_by_key(cost).unwrap_or(0);
            (1..baselines.len().min(best + 1)).for_each(|count| writer.flag(count < best));
            used = &baselines[..best];
        }
        field.range.clone().for_each(|at| writer.signed(error(at, used)));
    }
}

/// Appends the decoded words to `words`.
pub(crate) fn read(
    reader: &mut BitReader<'_>,
    layout: &Layout,
    baselines: &[Baseline<'_>],
    words: &mut Vec<i32>,
) -> Option<()> {
    let any_quiet_changed = reader.flag()?;
    for field in &layout.fields {
        let changed = (any_quiet_changed || !field.quiet) && reader.flag()?;
        let mut count = baselines.len().min(1);
        while changed && field.continuous && count < baselines.len() && reader.flag()? {
            count += 1;
        }
        for at in field.range.clone() {
            let kind = layout.words[at].kind;
            let error = if changed { reader.signed()? } else { 0 };
            words.push(kind.wrap(guess(kind, at, &baselines[..count]).wrapping_add(error)));
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parabola_is_guessed_exactly_from_uneven_ticks() {
        let height = |tick: i32| [1_000 + 37 * tick - 3 * tick * tick];
        let states = [height(11), height(9), height(4)];
        let baselines =
            [(9, 0), (11, 1), (16, 2)].map(|(age, index)| Baseline { age, words: &states[index] });
        assert_eq!(guess(WordKind::Real, 0, &baselines), height(20)[0]);
    }
}

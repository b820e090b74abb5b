//! Delta encoding of words against a baseline, for inputs and full states.
//!
//! An unchanged field takes one bit. The fields that seldom change share one bit if none of them has.

use crate::networked::layout::{FieldLayout, Layout};
use crate::primitives::bits::{BitReader, BitWriter};

/// Without a baseline, words are encoded against zeros.
pub(crate) fn write(writer: &mut BitWriter, layout: &Layout, words: &[i32], baseline: Option<&[i32]>) {
    let change = |at: usize| layout.words[at].kind.difference(words[at], baseline.map_or(0, |it| it[at]));
    let has_changed = |field: &FieldLayout| field.range.clone().any(|at| change(at) != 0);
    let any_quiet_changed = layout.fields.iter().filter(|field| field.quiet).any(has_changed);
    writer.flag(any_quiet_changed);
    for field in layout.fields.iter().filter(|field| any_quiet_changed || !field.quiet) {
        let changed = has_changed(field);
        writer.flag(changed);
        field.range.clone().filter(|_| changed).for_each(|at| writer.signed(change(at)));
    }
}

pub(crate) fn read<Words: FromIterator<i32> + AsMut<[i32]>>(
    reader: &mut BitReader<'_>,
    layout: &Layout,
    baseline: Option<&[i32]>,
) -> Option<Words> {
    let mut words: Words = (0..layout.words.len()).map(|at| baseline.map_or(0, |it| it[at])).collect();
    let any_quiet_changed = reader.flag()?;
    for field in layout.fields.iter().filter(|field| any_quiet_changed || !field.quiet) {
        if reader.flag()? {
            for at in field.range.clone() {
                let word = &mut words.as_mut()[at];
                *word = layout.words[at].kind.wrap(word.wrapping_add(reader.signed()?));
            }
        }
    }
    Some(words)
}

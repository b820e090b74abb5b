//! Finds the first difference between two runs of one tick.

use crate::state::history::History;
use crate::{NetId, Schema, Tick};

/// The first difference between two runs of one tick: a resimulation's, or a client's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "tick {tick} differs when run again: {object_type} {object:?}, {field}: first {first_words:?}, then {second_words:?}"
)]
#[non_exhaustive]
pub struct Desync {
    /// The tick.
    pub tick: Tick,
    /// The object.
    pub object: NetId,
    /// Its type's name.
    pub object_type: &'static str,
    /// The field, such as `weapon.heat`, or `(existence)` if only one run had the object.
    pub field: String,
    /// The field's words in the server's first run.
    #[doc(hidden)]
    pub first_words: Vec<i32>,
    /// Its words when resimulated, or on the client.
    #[doc(hidden)]
    pub second_words: Vec<i32>,
}

pub(crate) fn compare(first: &History, second: &History, tick: Tick, schema: &Schema) -> Result<(), Desync> {
    for (object, kind, _) in first.states_at(tick).chain(second.states_at(tick)) {
        let info = schema.object_type(kind);
        let [first, second] =
            [first, second].map(|run| run.get(object).filter(|it| it.kind == kind)?.words_at(tick));
        let differs = |field: &str, first: &[i32], second: &[i32]| {
            let (field, first_words, second_words) = (field.to_owned(), first.to_vec(), second.to_vec());
            Err(Desync { tick, object, object_type: info.name, field, first_words, second_words })
        };
        let (Some(first), Some(second)) = (first, second) else {
            return differs("(existence)", &[first.is_some().into()], &[second.is_some().into()]);
        };
        for field in &info.layout.fields {
            let (first, second) = (&first[field.range.clone()], &second[field.range.clone()]);
            if first != second {
                return differs(&field.name, first, second);
            }
        }
    }
    Ok(())
}

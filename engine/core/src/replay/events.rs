//! A block's events. They are coded separately from its states, so that a timeline can read them alone.

use super::error::Reason;
use super::models::{NewItemModel, WeightLimit, widths_of};
use super::range::{BinaryDecoder, BinaryEncoder};
use crate::NetId;
use crate::state::state_list::StateList;

pub(super) fn write(
    model: &mut NewItemModel,
    out: &mut BinaryEncoder,
    widths: &[Vec<u8>],
    events: &StateList,
) {
    for (_, kind, words) in events.iter() {
        model.kind(out, Some(kind));
        model.words(out, kind, &widths[usize::from(kind)], words);
    }
    model.kind(out, None);
}

pub(super) fn read(bytes: &[u8], widths: &[Vec<u8>], ticks: u32) -> Result<Vec<StateList>, Reason> {
    let (mut decoder, mut model) = (BinaryDecoder::new(bytes), NewItemModel::new(widths.len()));
    let mut limit = WeightLimit::default();
    let read_tick = |_| {
        limit.begin_tick()?;
        let mut events = StateList::default();
        while let Some(kind) = model.kind(&mut decoder, None) {
            let words = model.words(&mut decoder, kind, widths_of(widths, kind)?, &[]);
            limit.add(words.len(), &decoder)?;
            // Ids only tell a client which events it has predicted, so a replay keeps none.
            events.push(NetId::NONE, kind, |out| out.extend(words));
        }
        Ok(events)
    };
    (0..ticks).map(read_tick).collect()
}

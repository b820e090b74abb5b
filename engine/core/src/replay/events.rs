//! A block's events. They are coded apart from its states, so that a timeline can read them alone.

use super::error::Fault;
use super::numbers::{Newcomers, Scales, widths_of};
use super::range::{Packer, Unpacker};
use crate::NetId;
use crate::simulation::queue::Queue;

/// Ids only tell a client which events it has predicted, so a replay keeps none.
const NO_ID: NetId = NetId { root: 0, path: 0 };

pub(super) fn write(model: &mut Newcomers, packer: &mut Packer, widths: &[Vec<u8>], events: &Queue) {
    for (_, kind, words) in events.iter() {
        model.kind(packer, Some(kind));
        model.words(packer, kind, &widths[usize::from(kind)], words);
    }
    model.kind(packer, None);
}

pub(super) fn read(bytes: &[u8], widths: &[Vec<u8>], ticks: u32) -> Result<Vec<Queue>, Fault> {
    let (mut unpacker, mut model) = (Unpacker::new(bytes), Newcomers::new(widths.len()));
    let mut scales = Scales::default();
    let read_tick = |_| {
        scales.begin_tick()?;
        let mut events = Queue::default();
        while let Some(kind) = model.kind(&mut unpacker, None) {
            let words = model.words(&mut unpacker, kind, widths_of(widths, kind)?, &[]);
            scales.add(words.len(), &unpacker)?;
            events.push(NO_ID, kind, |out| out.extend(words));
        }
        Ok(events)
    };
    (0..ticks).map(read_tick).collect()
}

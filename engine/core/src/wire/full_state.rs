//! All of a simulation at one tick, from which a client of an input-only netcode starts or is repaired.

use super::bits::{BitReader, BitWriter};
use super::item::Previous;
use super::{delta, turn};
use crate::simulation::state::Counters;
use crate::state::history::History;
use crate::state::schema::Kind;
use crate::{Schema, Tick};

/// Bounds what a server can make a client store.
pub(crate) const MAX_STATE_BYTES: usize = 3 << 20;
const MAX_OBJECTS: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct WholeState {
    pub tick: Tick,
    pub counters: Counters,
    /// Where the next tick's turn starts in the stream, and the inputs that it builds on.
    pub offset: u64,
    pub inputs: turn::Inputs,
}

impl WholeState {
    /// With the objects that `history` has at its tick.
    pub fn to_bytes(&self, history: &History, schema: &Schema) -> Vec<u8> {
        let (writer, mut previous) = (&mut BitWriter::default(), Previous::default());
        let Counters { objects, events } = self.counters;
        for number in [self.tick.0, objects, events, (self.offset >> 32) as u32, self.offset as u32] {
            writer.number(number);
        }
        turn::write_inputs(writer, &schema.input, &self.inputs, &Vec::new());
        for (id, kind, words) in history.states_at(self.tick) {
            writer.flag(true);
            previous.write_id(writer, id);
            writer.number(kind.into());
            delta::write(writer, &schema.object_type(kind).layout, words, None);
        }
        writer.flag(false);
        writer.as_bytes().to_vec()
    }

    pub fn read(bytes: &[u8], schema: &Schema) -> Option<(Self, History)> {
        let (reader, mut previous) = (&mut BitReader::new(bytes), Previous::default());
        let tick = Tick(reader.number()?);
        let counters = Counters { objects: reader.number()?, events: reader.number()? };
        let offset =
            u64::from(reader.number().filter(|high| *high < 1 << 20)?) << 32 | u64::from(reader.number()?);
        let inputs = turn::read_inputs(reader, &schema.input, &Vec::new())?;
        let mut objects = History::default();
        while reader.flag()? {
            let id = previous.read_id(reader).filter(|_| objects.iter().len() < MAX_OBJECTS)?;
            let kind = reader.number().filter(|kind| (*kind as usize) < schema.objects.len())? as Kind;
            let words: Vec<i32> = delta::read(reader, &schema.object_type(kind).layout, None)?;
            objects.track(id, kind, words.len()).insert(tick, Some(&words));
        }
        Some((Self { tick, counters, offset, inputs }, objects))
    }
}

//! The full state of one tick, from which a client of an input-only netcode starts or recovers from a desync.

use super::item::ItemContext;
use super::{delta, turn};
use crate::primitives::bits::{BitReader, BitWriter};
use crate::simulation::state::IdCounters;
use crate::state::history::History;
use crate::state::schema::TypeIndex;
use crate::{Schema, Tick};

/// Bounds what a server can make a client store.
pub(crate) const MAX_STATE_BYTES: usize = 3 << 20;
const MAX_OBJECTS: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct FullState {
    pub tick: Tick,
    pub counters: IdCounters,
    /// Where the next tick's turn starts in the stream, and the inputs that are its baseline.
    pub offset: u64,
    pub inputs: turn::Inputs,
}

impl FullState {
    /// Includes the objects that `history` has at its tick.
    pub fn to_bytes(&self, history: &History, schema: &Schema) -> Vec<u8> {
        let (writer, mut context) = (&mut BitWriter::default(), ItemContext::default());
        let IdCounters { objects, events } = self.counters;
        for number in [self.tick.0, objects, events, (self.offset >> 32) as u32, self.offset as u32] {
            writer.number(number);
        }
        turn::write_inputs(writer, &schema.input, &self.inputs, &Vec::new());
        for (id, kind, words) in history.states_at(self.tick) {
            writer.flag(true);
            context.write_id(writer, id);
            writer.number(kind.into());
            delta::write(writer, &schema.object_type(kind).layout, words, None);
        }
        writer.flag(false);
        writer.as_bytes().to_vec()
    }

    pub fn read(bytes: &[u8], schema: &Schema) -> Option<(Self, History)> {
        let (reader, mut context) = (&mut BitReader::new(bytes), ItemContext::default());
        let tick = Tick(reader.number()?);
        let counters = IdCounters { objects: reader.number()?, events: reader.number()? };
        let offset = (reader.number_below(1 << 20)? as u64) << 32 | u64::from(reader.number()?);
        let inputs = turn::read_inputs(reader, &schema.input, &Vec::new())?;
        let mut objects = History::default();
        while reader.flag()? {
            let id = context.read_id(reader).filter(|_| objects.iter().len() < MAX_OBJECTS)?;
            let kind = reader.number_below(schema.objects.len())? as TypeIndex;
            let words: Vec<i32> = delta::read(reader, &schema.object_type(kind).layout, None)?;
            objects.track(id, kind, words.len()).insert(tick, Some(&words));
        }
        Some((Self { tick, counters, offset, inputs }, objects))
    }
}

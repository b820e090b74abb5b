//! The header of a server's datagram. In a snapshot, [items](super::item) follow it.

use crate::Tick;
use crate::primitives::bits::{BitReader, BitWriter};

/// A datagram this much older than the newest is of no use.
pub(crate) const LATE_SECONDS: u32 = 1;
/// How long a server repeats an event. An effect shown any later would only confuse the player.
pub(crate) const EVENT_SECONDS: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SnapshotHeader {
    pub sequence: u16,
    pub tick: Tick,
    /// How many objects the client predicts at this tick. It reconciles once it has them all.
    pub predicted: u32,
    /// The newest input that the server has.
    pub input_ack: Tick,
    pub echo: Option<Echo>,
}

/// When one of the client's datagrams arrived, from which the client sets its clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Echo {
    /// Only its low [`ECHO_BITS`] are sent.
    pub sequence: u16,
    /// Seconds from the arrival until this snapshot's tick was due.
    pub held: f64,
    /// The fraction of the client's datagrams that are lost.
    pub loss: f32,
}

pub(crate) const ECHO_BITS: u32 = 9;
const HELD_STEPS_PER_SECOND: f64 = 4_000.0;
/// `held` is usually under a tick, so this many low bits are about uniform and are sent raw.
const HELD_LOW_BITS: u32 = 6;
const LOSS_STEPS: f32 = 200.0;

/// The bits of the sequence number and the tick in a short header. One would be misread if it came
/// after a header 896 ticks newer, but QUIC drops a packet long before that.
const SHORT_SEQUENCE_BITS: u32 = 7;
const SHORT_TICK_BITS: u32 = 10;
const SHORT_SEQUENCES: u16 = 1 << SHORT_SEQUENCE_BITS;
/// A header may be short if it is at most this many datagrams, and ticks, after an acknowledged one.
const SHORT_RANGE: (u16, u32) = (SHORT_SEQUENCES / 2 - 1, 128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DatagramId {
    pub sequence: u16,
    pub tick: Tick,
}

/// The datagrams that a client has seen, from which it restores a short header's truncated numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeaderContext {
    newest: Option<DatagramId>,
    /// The newest datagram from an earlier tick than `newest`.
    before: Option<DatagramId>,
    /// Two earlier datagrams. A short header from before the older one is ambiguous, and is refused.
    anchors: [Option<DatagramId>; 2],
}

impl HeaderContext {
    pub fn note(&mut self, header: &SnapshotHeader) {
        let id = DatagramId { sequence: header.sequence, tick: header.tick };
        let is_after =
            |it: DatagramId| (id.tick, id.sequence.wrapping_sub(it.sequence) as i16) > (it.tick, 0);
        if self.newest.is_none_or(is_after) {
            self.before = self.newest.filter(|it| it.tick < id.tick).or(self.before);
            if self.newest.replace(id).is_some_and(|it| id.tick.since(it.tick) > SHORT_RANGE.1) {
                // Sequence numbers may have wrapped during the silence.
                self.anchors = [None; 2];
            }
            if self.anchors[1].is_none_or(|it| id.sequence.wrapping_sub(it.sequence) >= SHORT_SEQUENCES / 4) {
                self.anchors = [self.anchors[1], Some(id)];
            }
        }
    }

    fn restore(&self, low_sequence: u16, low_tick: u32) -> Option<DatagramId> {
        let newest = self.newest?;
        let behind = (newest.tick + SHORT_RANGE.1).0.wrapping_sub(low_tick) % (1 << SHORT_TICK_BITS);
        let tick = Tick((newest.tick + SHORT_RANGE.1).0.checked_sub(behind)?);
        let first = if tick >= newest.tick {
            // The server shortened it against an acknowledged datagram of an earlier tick, so no newer than this.
            (if tick == newest.tick { self.before? } else { newest }).sequence
        } else {
            let is_near = |it: &DatagramId| newest.sequence.wrapping_sub(it.sequence) < SHORT_SEQUENCES;
            self.anchors.into_iter().flatten().find(is_near).filter(|it| it.tick < tick)?.sequence
        };
        let sequence = first.wrapping_add(low_sequence.wrapping_sub(first) % SHORT_SEQUENCES);
        Some(DatagramId { sequence, tick })
    }
}

impl SnapshotHeader {
    /// `acknowledged` is the newest datagram that the client is known to have.
    pub fn write(&self, writer: &mut BitWriter, acknowledged: Option<DatagramId>) {
        let is_short = acknowledged.is_some_and(|it| {
            self.sequence.wrapping_sub(it.sequence) <= SHORT_RANGE.0
                && self.tick.since(it.tick) <= SHORT_RANGE.1
        });
        writer.flag(false);
        writer.flag(is_short);
        writer.bits(self.sequence.into(), if is_short { SHORT_SEQUENCE_BITS } else { 16 });
        writer.bits(self.tick.0, if is_short { SHORT_TICK_BITS } else { 16 });
        // One is the usual count, so it gets the shortest code.
        writer.number(self.predicted ^ 1);
        writer.signed(self.input_ack.0.wrapping_sub(self.tick.0) as i32);
        writer.flag(self.echo.is_some());
        if let Some(echo) = self.echo {
            writer.bits(echo.sequence.into(), ECHO_BITS);
            let held = (echo.held * HELD_STEPS_PER_SECOND).round() as i32;
            writer.bits(held as u32, HELD_LOW_BITS);
            writer.signed(held >> HELD_LOW_BITS);
            writer.number((echo.loss * LOSS_STEPS).round() as u32);
        }
    }

    /// `expected` is an estimate of the server's current tick.
    pub fn read(reader: &mut BitReader<'_>, expected: Tick, context: &HeaderContext) -> Option<Self> {
        reader.flag()?;
        let DatagramId { sequence, tick } = if reader.flag()? {
            context.restore(reader.bits(SHORT_SEQUENCE_BITS)? as u16, reader.bits(SHORT_TICK_BITS)?)?
        } else {
            let sequence = reader.bits(16)? as u16;
            DatagramId { sequence, tick: expected.nearest_with(reader.bits(16)? as u16) }
        };
        let predicted = reader.number()? ^ 1;
        let input_ack = Tick(tick.0.wrapping_add_signed(reader.signed()?));
        let mut echo = None;
        if reader.flag()? {
            let sequence = reader.bits(ECHO_BITS)? as u16;
            let held = reader.bits(HELD_LOW_BITS)? as i32 | reader.signed()? << HELD_LOW_BITS;
            let loss = (reader.number()? as f32 / LOSS_STEPS).min(1.0);
            echo = Some(Echo { sequence, held: f64::from(held) / HELD_STEPS_PER_SECOND, loss });
        }
        Some(Self { sequence, tick, predicted, input_ack, echo })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_header_is_restored_correctly_or_refused_however_late_it_comes() {
        for datagrams_a_tick in [1, 3, 20, 101] {
            let header = |index: u32| SnapshotHeader {
                sequence: (65_000 + index) as u16,
                tick: Tick(5_000 + index / datagrams_a_tick),
                predicted: 1,
                input_ack: Tick(0),
                echo: None,
            };
            let id = |index| DatagramId { sequence: header(index).sequence, tick: header(index).tick };
            let mut context = HeaderContext::default();
            (0..=800).for_each(|index| context.note(&header(index)));
            for index in 1..900 {
                let mut writer = BitWriter::default();
                let acknowledged = (index / datagrams_a_tick * datagrams_a_tick).min(801).checked_sub(1);
                header(index).write(&mut writer, acknowledged.map(id));
                match SnapshotHeader::read(&mut BitReader::new(writer.as_bytes()), id(800).tick, &context) {
                    Some(it) => assert_eq!(DatagramId { sequence: it.sequence, tick: it.tick }, id(index)),
                    None => assert!(index < 790, "datagram {index} is recent enough to restore"),
                }
            }
        }
    }
}

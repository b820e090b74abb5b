//! The header of a server's datagram. In a snapshot, [items](super::item) follow it.

use super::bits::{BitReader, BitWriter};
use crate::Tick;

/// How long a server keeps states as baselines. Past that it sends objects whole.
pub(crate) const BASELINE_SECONDS: u32 = 1;
/// A datagram this much older than the newest is of no use.
pub(crate) const LATE_SECONDS: u32 = 1;
/// How long a server repeats an event. An effect any later would only confuse.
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
    /// Only its low [`ECHO_BITS`] travel.
    pub sequence: u16,
    /// Seconds from the arrival until this snapshot's tick was due.
    pub held: f64,
    /// The share of the client's datagrams that are lost.
    pub loss: f32,
}

pub(crate) const ECHO_BITS: u32 = 9;
const HELD_STEPS_PER_SECOND: f64 = 4_000.0;
/// Mostly less than a tick, so these many low bits are about equally likely.
const HELD_LOW_BITS: u32 = 6;
const LOSS_STEPS: f32 = 200.0;

/// The bits of the sequence number and the tick in a brief header. It would be misread if it came
/// after one that is 896 ticks newer; QUIC drops a packet long before that.
const BRIEF_SEQUENCE_BITS: u32 = 7;
const BRIEF_TICK_BITS: u32 = 10;
const BRIEF_SEQUENCES: u16 = 1 << BRIEF_SEQUENCE_BITS;
/// A header may be brief if it is at most this many datagrams, and ticks, after an acknowledged one.
const BRIEF_REACH: (u16, u32) = (BRIEF_SEQUENCES / 2 - 1, 128);

/// A datagram's place in the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub sequence: u16,
    pub tick: Tick,
}

/// What a client needs to complete a brief header.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bearings {
    newest: Option<Mark>,
    /// The newest from an earlier tick than that.
    before: Option<Mark>,
    /// Two earlier datagrams. The older bounds how late a brief one can be told from a still later one.
    passed: [Option<Mark>; 2],
}

impl Bearings {
    pub fn note(&mut self, header: &SnapshotHeader) {
        let mark = Mark { sequence: header.sequence, tick: header.tick };
        let is_after = |it: Mark| (mark.tick, mark.sequence.wrapping_sub(it.sequence) as i16) > (it.tick, 0);
        if self.newest.is_none_or(is_after) {
            self.before = self.newest.filter(|it| it.tick < mark.tick).or(self.before);
            if self.newest.replace(mark).is_some_and(|it| mark.tick.since(it.tick) > BRIEF_REACH.1) {
                // Sequence numbers may have wrapped during the silence.
                self.passed = [None; 2];
            }
            if self.passed[1].is_none_or(|it| mark.sequence.wrapping_sub(it.sequence) >= BRIEF_SEQUENCES / 4)
            {
                self.passed = [self.passed[1], Some(mark)];
            }
        }
    }

    fn complete(&self, low_sequence: u16, low_tick: u32) -> Option<Mark> {
        let newest = self.newest?;
        let behind = (newest.tick + BRIEF_REACH.1).0.wrapping_sub(low_tick) % (1 << BRIEF_TICK_BITS);
        let tick = Tick((newest.tick + BRIEF_REACH.1).0.checked_sub(behind)?);
        let first = if tick >= newest.tick {
            // What its sender knew to be acknowledged is from an earlier tick, and so no later than this.
            (if tick == newest.tick { self.before? } else { newest }).sequence
        } else {
            let is_near = |it: &Mark| newest.sequence.wrapping_sub(it.sequence) < BRIEF_SEQUENCES;
            self.passed.into_iter().flatten().find(is_near).filter(|it| it.tick < tick)?.sequence
        };
        Some(Mark { sequence: first.wrapping_add(low_sequence.wrapping_sub(first) % BRIEF_SEQUENCES), tick })
    }
}

impl SnapshotHeader {
    /// `acknowledged` is the newest datagram that the client is known to have.
    pub fn write(&self, writer: &mut BitWriter, acknowledged: Option<Mark>) {
        let is_brief = acknowledged.is_some_and(|it| {
            self.sequence.wrapping_sub(it.sequence) <= BRIEF_REACH.0
                && self.tick.since(it.tick) <= BRIEF_REACH.1
        });
        writer.flag(false);
        writer.flag(is_brief);
        writer.bits(self.sequence.into(), if is_brief { BRIEF_SEQUENCE_BITS } else { 16 });
        writer.bits(self.tick.0, if is_brief { BRIEF_TICK_BITS } else { 16 });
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

    /// `expected` is about where the server's clock should be.
    pub fn read(reader: &mut BitReader<'_>, expected: Tick, bearings: &Bearings) -> Option<Self> {
        reader.flag()?;
        let Mark { sequence, tick } = if reader.flag()? {
            bearings.complete(reader.bits(BRIEF_SEQUENCE_BITS)? as u16, reader.bits(BRIEF_TICK_BITS)?)?
        } else {
            Mark { sequence: reader.bits(16)? as u16, tick: expected.nearest_with(reader.bits(16)? as u16) }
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
    fn a_brief_header_is_completed_rightly_or_refused_however_late_it_comes() {
        for datagrams_a_tick in [1, 3, 20, 101] {
            let header = |index: u32| SnapshotHeader {
                sequence: (65_000 + index) as u16,
                tick: Tick(5_000 + index / datagrams_a_tick),
                predicted: 1,
                input_ack: Tick(0),
                echo: None,
            };
            let mark = |index| Mark { sequence: header(index).sequence, tick: header(index).tick };
            let mut bearings = Bearings::default();
            (0..=800).for_each(|index| bearings.note(&header(index)));
            for index in 1..900 {
                let mut writer = BitWriter::default();
                let acknowledged = (index / datagrams_a_tick * datagrams_a_tick).min(801).checked_sub(1);
                header(index).write(&mut writer, acknowledged.map(mark));
                match SnapshotHeader::read(&mut BitReader::new(writer.as_bytes()), mark(800).tick, &bearings)
                {
                    Some(read) => assert_eq!(Mark { sequence: read.sequence, tick: read.tick }, mark(index)),
                    None => assert!(index < 790, "datagram {index} is hardly late"),
                }
            }
        }
    }
}

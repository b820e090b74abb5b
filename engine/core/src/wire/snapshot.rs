//! The parts of a snapshot datagram: a header, then records of objects, then events.
//! Each record and event follows a 1 bit, and each list ends with a 0.

use super::bits::{BitReader, BitWriter};
use super::delta::MAX_BASELINES;
use crate::{NetId, Tick};
use arrayvec::ArrayVec;

/// How long a server keeps states as baselines. Past that it sends objects whole.
pub(crate) const BASELINE_SECONDS: u32 = 1;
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
    pub sequence: u16,
    /// Seconds from the arrival until this snapshot's tick was due.
    pub held: f64,
    /// The share of the client's datagrams that are lost.
    pub loss: f32,
}

const HELD_STEPS_PER_SECOND: f64 = 4_000.0;
const LOSS_STEPS: f32 = 200.0;

impl SnapshotHeader {
    pub fn write(&self, writer: &mut BitWriter) {
        writer.flag(false);
        writer.bits(self.sequence.into(), 16);
        writer.bits(self.tick.0, 16);
        writer.number(self.predicted);
        writer.signed(self.input_ack.0.wrapping_sub(self.tick.0) as i32);
        writer.flag(self.echo.is_some());
        if let Some(echo) = self.echo {
            writer.bits(echo.sequence.into(), 16);
            writer.signed((echo.held * HELD_STEPS_PER_SECOND).round() as i32);
            writer.number((echo.loss * LOSS_STEPS).round() as u32);
        }
    }

    /// `expected` is about where the server's clock should be.
    pub fn read(reader: &mut BitReader<'_>, expected: Tick) -> Option<Self> {
        reader.flag()?;
        let sequence = reader.bits(16)? as u16;
        let tick = expected.nearest_with(reader.bits(16)? as u16);
        let predicted = reader.number()?;
        let input_ack = Tick(tick.0.wrapping_add_signed(reader.signed()?));
        let mut echo = None;
        if reader.flag()? {
            echo = Some(Echo {
                sequence: reader.bits(16)? as u16,
                held: f64::from(reader.signed()?) / HELD_STEPS_PER_SECOND,
                loss: (reader.number()? as f32 / LOSS_STEPS).min(1.0),
            });
        }
        Some(Self { sequence, tick, predicted, input_ack, echo })
    }
}

/// What a record builds on. Ages are ticks before the snapshot's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// The object's kind and whole state follow. It may have `entered` the view rather than spawned.
    Nothing { entered: bool },
    /// A difference from the acknowledged states of these ages, newest first, follows.
    States(ArrayVec<u32, MAX_BASELINES>),
    /// The object has been despawned, or out of view, for this many ticks.
    Gone { age: u32, left_view: bool },
}

/// Codes each id and basis against the one before it in the datagram, which it mostly resembles.
#[derive(Clone, Default)]
pub(crate) struct Previous {
    root: u32,
    basis: Option<Basis>,
}

impl Previous {
    pub fn write_id(&mut self, writer: &mut BitWriter, id: NetId) {
        writer.signed(id.root.wrapping_sub(self.root).wrapping_sub(1) as i32);
        writer.number(id.path);
        self.root = id.root;
    }

    pub fn read_id(&mut self, reader: &mut BitReader<'_>) -> Option<NetId> {
        self.root = self.root.wrapping_add(1).wrapping_add_signed(reader.signed()?);
        Some(NetId { root: self.root, path: reader.number()? })
    }

    pub fn write_basis(&mut self, writer: &mut BitWriter, basis: &Basis) {
        let repeated = self.basis.replace(basis.clone()).as_ref() == Some(basis);
        writer.flag(repeated);
        match basis {
            _ if repeated => {}
            Basis::States(ages) => {
                writer.bits(ages.len() as u32, 2);
                let mut newer = 0;
                for &age in ages {
                    writer.number(age - newer - 1);
                    newer = age;
                }
            }
            Basis::Nothing { entered } => {
                writer.bits(0, 3);
                writer.flag(*entered);
            }
            Basis::Gone { age, left_view } => {
                writer.bits(0, 2);
                writer.flag(true);
                writer.number(*age);
                writer.flag(*left_view);
            }
        }
    }

    pub fn read_basis(&mut self, reader: &mut BitReader<'_>) -> Option<Basis> {
        /// Above any honest age, and low enough that guesses cannot overflow.
        const MAX_AGE: u32 = 1_000;
        if !reader.flag()? {
            self.basis = Some(match reader.bits(2)? {
                0 if reader.flag()? => Basis::Gone { age: reader.number()?, left_view: reader.flag()? },
                0 => Basis::Nothing { entered: reader.flag()? },
                count => {
                    let mut age = 0u32;
                    let mut next_age = || {
                        age = age.checked_add(reader.number()?)?.checked_add(1)?;
                        (age <= MAX_AGE).then_some(age)
                    };
                    Basis::States((0..count).map(|_| next_age()).collect::<Option<_>>()?)
                }
            });
        }
        self.basis.clone()
    }
}

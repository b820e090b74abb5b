//! A client's datagram: its acknowledgements, and every input that the server may still lack.

use super::Packet;
use super::acks::Acks;
use super::bits::{BitReader, BitWriter};
use super::delta;
use super::segment::Receipt;
use crate::hits::{Claim, Sight};
use crate::input::{InputFrame, USUAL_FRAMES};
use crate::state::layout::Layout;
use crate::time::Moment;
use crate::{NetId, Tick};

/// More than a second of inputs at the highest rate.
const MAX_FRAMES: usize = 160;

const QUEUEING_STEPS_PER_SECOND: f64 = 500.0;

#[derive(Clone, Copy)]
pub(crate) struct InputHeader {
    pub sequence: u16,
    pub acks: Acks,
    /// The seconds that snapshots wait in the link's queues.
    pub queueing: f64,
    /// Whether the client wants to hear what its rays were tested against.
    pub traces_shots: bool,
    /// Under the input-only netcodes.
    pub receipt: Option<Receipt>,
}

/// Writes `frames`, oldest first, as far as they fit.
pub(crate) fn write<'a>(
    writer: &mut BitWriter,
    header: InputHeader,
    layout: &Layout,
    frames: impl Iterator<Item = &'a InputFrame>,
) {
    writer.flag(false);
    writer.bits(header.sequence.into(), 16);
    header.acks.write(writer);
    writer.number((header.queueing * QUEUEING_STEPS_PER_SECOND) as u32);
    writer.flag(header.traces_shots);
    writer.flag(header.receipt.is_some());
    header.receipt.inspect(|receipt| receipt.write(writer));
    let mut previous: Option<&InputFrame> = None;
    for frame in frames.take(MAX_FRAMES) {
        let start = writer.len();
        writer.flag(true);
        match previous {
            Some(previous) => writer.number(frame.tick.since(previous.tick) - 1),
            None => writer.bits(frame.tick.0, 16),
        }
        delta::write(writer, layout, &frame.words, previous.map(|it| &it.words[..]));
        writer.signed(lag(frame).wrapping_sub(previous.map_or(0, lag)));
        write_claims(writer, &frame.sight);
        if writer.len() >= Packet::MAX_DATAGRAM_BYTES * 8 {
            writer.truncate(start);
            break;
        }
        previous = Some(frame);
    }
    writer.flag(false);
}

/// Fills `frames`, and returns the header.
pub(crate) fn read(
    bytes: &[u8],
    now: Tick,
    layout: &Layout,
    frames: &mut Vec<InputFrame>,
) -> Option<InputHeader> {
    let reader = &mut BitReader::new(bytes);
    reader.flag()?;
    let header = InputHeader {
        sequence: reader.bits(16)? as u16,
        acks: Acks::read(reader)?,
        queueing: f64::from(reader.number()?) / QUEUEING_STEPS_PER_SECOND,
        traces_shots: reader.flag()?,
        receipt: if reader.flag()? { Some(Receipt::read(reader)?) } else { None },
    };
    frames.clear();
    frames.reserve(USUAL_FRAMES);
    while reader.flag()? {
        let previous = frames.last();
        let tick = match previous {
            Some(_) if frames.len() == MAX_FRAMES => return None,
            Some(previous) => previous.tick + reader.number()? + 1,
            None => now.nearest_with(reader.bits(16)? as u16),
        };
        let words = delta::read(reader, layout, previous.map(|it| &it.words[..]))?;
        let lag = previous.map_or(0, lag).wrapping_add(reader.signed()?);
        let moment = Moment(Moment::of(tick).0.saturating_add_signed(-i64::from(lag)));
        let sight = read_claims(reader, moment)?;
        frames.push(InputFrame { tick, words, sight });
    }
    Some(header)
}

/// How far the picture was behind the input's tick. It changes little from one input to the next.
fn lag(frame: &InputFrame) -> i32 {
    Moment::of(frame.tick).0.wrapping_sub(frame.sight.moment.0) as i32
}

fn write_claims(writer: &mut BitWriter, sight: &Sight) {
    for claim in &sight.claims {
        writer.flag(true);
        writer.number(claim.object.root);
        writer.number(claim.object.path);
        writer.number(sight.moment.tick().since(claim.from));
        writer.number(claim.to.since(claim.from));
    }
    writer.flag(false);
}

fn read_claims(reader: &mut BitReader<'_>, moment: Moment) -> Option<Sight> {
    let mut sight = Sight { moment, ..Sight::default() };
    while reader.flag()? {
        let object = NetId { root: reader.number()?, path: reader.number()? };
        let from = moment.tick() - reader.number()?;
        sight.claims.try_push(Claim { object, from, to: from + reader.number()? }).ok()?;
    }
    Some(sight)
}

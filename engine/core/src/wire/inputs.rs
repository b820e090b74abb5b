//! A client's datagram: its acknowledgements, and every input that the server may still lack.

use super::acks::Acks;
use super::delta;
use super::segment::TurnAck;
use crate::hits::{BlendClaim, ShooterView};
use crate::input::{InputFrame, USUAL_FRAMES};
use crate::networked::layout::Layout;
use crate::primitives::bits::{BitReader, BitWriter};
use crate::primitives::time::SubTick;
use crate::{NetId, Tick};

/// More than a second of inputs at the highest rate.
const MAX_FRAMES: usize = 160;
/// Firefox sends no WebTransport datagram over 1,024 bytes.
const MAX_BYTES: usize = 1_024;

const QUEUEING_STEPS_PER_SECOND: f64 = 500.0;

#[derive(Clone, Copy)]
pub(crate) struct InputHeader {
    pub sequence: u16,
    pub acks: Acks,
    /// The snapshots' queueing delay, in seconds.
    pub queueing: f64,
    /// Whether the client wants to be told which shapes its rays were tested against.
    pub traces_shots: bool,
    /// Present only under the input-only netcodes.
    pub turn_ack: Option<TurnAck>,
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
    writer.flag(header.turn_ack.is_some());
    header.turn_ack.inspect(|turn_ack| turn_ack.write(writer));
    let mut previous: Option<&InputFrame> = None;
    for frame in frames.take(MAX_FRAMES) {
        let start = writer.len();
        writer.flag(true);
        match previous {
            Some(previous) => writer.number(frame.tick.since(previous.tick) - 1),
            None => writer.bits(frame.tick.0, 16),
        }
        delta::write(writer, layout, &frame.words, previous.map(|it| &it.words[..]));
        writer.signed(view_delay(frame).wrapping_sub(previous.map_or(0, view_delay)));
        write_claims(writer, &frame.shooter_view);
        if writer.len() >= MAX_BYTES * 8 {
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
        turn_ack: if reader.flag()? { Some(TurnAck::read(reader)?) } else { None },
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
        let view_delay = previous.map_or(0, view_delay).wrapping_add(reader.signed()?);
        let moment = SubTick(SubTick::of(tick).0.saturating_add_signed(-i64::from(view_delay)));
        let shooter_view = read_claims(reader, moment)?;
        frames.push(InputFrame { tick, words, shooter_view });
    }
    Some(header)
}

/// How far the drawn moment was behind the input's tick. It changes little between inputs.
fn view_delay(frame: &InputFrame) -> i32 {
    SubTick::of(frame.tick).0.wrapping_sub(frame.shooter_view.moment.0) as i32
}

fn write_claims(writer: &mut BitWriter, shooter_view: &ShooterView) {
    for claim in &shooter_view.claims {
        writer.flag(true);
        writer.number(claim.object.root);
        writer.number(claim.object.path);
        writer.number(shooter_view.moment.tick().since(claim.from));
        writer.number(claim.to.since(claim.from));
    }
    writer.flag(false);
}

fn read_claims(reader: &mut BitReader<'_>, moment: SubTick) -> Option<ShooterView> {
    let mut shooter_view = ShooterView { moment, ..ShooterView::default() };
    while reader.flag()? {
        let object = NetId { root: reader.number()?, path: reader.number()? };
        let from = moment.tick() - reader.number()?;
        shooter_view.claims.try_push(BlendClaim { object, from, to: from + reader.number()? }).ok()?;
    }
    Some(shooter_view)
}

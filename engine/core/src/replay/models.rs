//! Adaptive models for integers and for new objects and events, and the limits on a block's size.

use super::error::Reason;
use super::range::{BinaryDecoder, BitModel, Coder};

/// The most that one tick's objects may weigh, and likewise its events.
pub(super) const MAX_TICK_WEIGHT: usize = 1 << 18;
/// A block ends with the tick that takes it to this weight, which bounds the work of a seek.
pub(super) const FULL_BLOCK_WEIGHT: usize = 1 << 19;

/// What an object or event of that many words counts toward the limits.
pub(super) fn weight(words: usize) -> usize {
    words + 8
}

/// Counts what is decoded against the limits.
#[derive(Default)]
pub(super) struct WeightLimit {
    tick: usize,
    earlier: usize,
}

impl WeightLimit {
    pub fn begin_tick(&mut self) -> Result<(), Reason> {
        self.earlier += std::mem::take(&mut self.tick);
        if self.earlier < FULL_BLOCK_WEIGHT { Ok(()) } else { Err("a block holds more than any can") }
    }

    pub fn add(&mut self, words: usize, source: &BinaryDecoder<'_>) -> Result<(), Reason> {
        self.tick += weight(words);
        match self.tick <= MAX_TICK_WEIGHT {
            true if source.has_overrun => Err("a block ends too soon"),
            true => Ok(()),
            false => Err("a tick holds more than any can"),
        }
    }
}

/// Sign-extends the low `width` bits.
pub(super) fn wrap(word: i32, width: u8) -> i32 {
    word << (32 - width) >> (32 - width)
}

/// An adaptive Elias gamma code: it learns the usual sign and bit length of one sort of number.
#[derive(Clone, Default)]
pub(super) struct IntegerModel {
    is_nonzero: BitModel,
    is_negative: BitModel,
    /// A binary tree over the 32 lengths.
    length: [BitModel; 32],
}

impl IntegerModel {
    pub fn code(&mut self, coder: &mut impl Coder, number: i32) -> i32 {
        if !coder.bit(&mut self.is_nonzero, number != 0) {
            return 0;
        }
        let is_negative = coder.bit(&mut self.is_negative, number < 0);
        let (size, mut node) = (number.unsigned_abs(), 1);
        for at in (0..5).rev() {
            node =
                2 * node + usize::from(coder.bit(&mut self.length[node], (size | 1).ilog2() >> at & 1 == 1));
        }
        let lower_bits = (0..node - 32).rev();
        let size = lower_bits.fold(1u32, |high, at| {
            high << 1 | u32::from(coder.bit(&mut BitModel::default(), size >> at & 1 == 1))
        });
        if is_negative { size.wrapping_neg() as i32 } else { size as i32 }
    }
}

/// Codes events and objects' first states, each against the last one of its type.
pub(super) struct NewItemModel {
    more: BitModel,
    kind: IntegerModel,
    /// By type and word. Empty until the type turns up.
    last: Vec<Vec<(i32, IntegerModel)>>,
}

impl NewItemModel {
    pub fn new(types: usize) -> Self {
        Self { more: BitModel::default(), kind: IntegerModel::default(), last: vec![Vec::new(); types] }
    }

    /// Codes the next one's type, or that the tick has no more.
    pub fn kind(&mut self, coder: &mut impl Coder, kind: Option<u16>) -> Option<u16> {
        let has_more = coder.bit(&mut self.more, kind.is_some());
        has_more.then(|| self.kind.code(coder, kind.unwrap_or(0).into()).try_into().unwrap_or(u16::MAX))
    }

    /// Codes its words and returns them. When decoding, `words` is empty.
    pub fn words(&mut self, coder: &mut impl Coder, kind: u16, widths: &[u8], words: &[i32]) -> Vec<i32> {
        let last = &mut self.last[usize::from(kind)];
        last.resize_with(widths.len(), Default::default);
        let code = |(at, ((last, number), &width)): (usize, (&mut (i32, IntegerModel), &u8))| {
            let difference = wrap(words.get(at).unwrap_or(&0).wrapping_sub(*last), width);
            *last = wrap(last.wrapping_add(number.code(coder, difference)), width);
            *last
        };
        last.iter_mut().zip(widths).enumerate().map(code).collect()
    }
}

pub(super) fn widths_of(widths: &[Vec<u8>], kind: u16) -> Result<&[u8], Reason> {
    widths.get(usize::from(kind)).map(Vec::as_slice).ok_or("a block names an unknown type")
}

//! A range coder. A run of its output ends on any bit and needs no length prefix, so runs can be encoded once and
//! concatenated differently for each client.

use crate::primitives::bits::{BitReader, BitWriter};

/// A symbol's interval of the range, in units of 2^-`bits`. `bits` is at most 16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub start: u16,
    pub size: u16,
    pub bits: u8,
}

impl Interval {
    /// The low `count` bits of `value`, all values being equally likely.
    pub fn raw(value: u32, count: u8) -> Self {
        Self { start: (value & ((1 << count) - 1)) as u16, size: 1, bits: count }
    }

    /// Within 0.1 bit of [`Self::cost`] and much faster, since a float's bit pattern approximates its logarithm.
    pub fn approximate_cost(self) -> f32 {
        f32::from(self.bits) + 127.0 - f32::from(self.size).to_bits() as f32 / (1 << 23) as f32
    }

    /// The bits that it takes.
    pub fn cost(self) -> f32 {
        f32::from(self.bits) - libm::log2f(self.size.into())
    }
}

/// The bits needed to end a run inside the final range, whatever bits follow it.
fn final_bits(range: u64) -> u32 {
    range.leading_zeros() + 2
}

pub(crate) struct RangeEncoder {
    low: u64,
    range: u64,
    /// Whether `low` has overflowed since the last digit, which it does at most once.
    carry: bool,
    /// Most significant first. A carry may still change them.
    digits: Vec<u32>,
}

impl Default for RangeEncoder {
    fn default() -> Self {
        Self { low: 0, range: u64::MAX, carry: false, digits: Vec::with_capacity(512) }
    }
}

impl RangeEncoder {
    #[inline]
    pub fn put(&mut self, intervals: &[Interval]) {
        let (mut low, mut range, mut carry) = (self.low, self.range, self.carry);
        for interval in intervals {
            let unit = range >> interval.bits;
            let (raised, has_overflowed) = low.overflowing_add(unit * u64::from(interval.start));
            (low, range, carry) = (raised, unit * u64::from(interval.size), carry | has_overflowed);
            if range >> 32 == 0 {
                self.propagate(std::mem::take(&mut carry));
                self.digits.push((low >> 32) as u32);
                (low, range) = (low << 32, range << 32);
            }
        }
        (self.low, self.range, self.carry) = (low, range, carry);
    }

    #[inline]
    fn propagate(&mut self, mut carry: bool) {
        for digit in self.digits.iter_mut().rev() {
            (*digit, carry) = digit.overflowing_add(carry.into());
            if !carry {
                break;
            }
        }
    }

    /// Appends the run to `writer`, and resets the encoder.
    pub fn finish(&mut self, writer: &mut BitWriter) {
        let count = final_bits(self.range);
        let (last, has_overflowed) = self.low.overflowing_add(u64::MAX >> count);
        self.propagate(self.carry | has_overflowed);
        let last = last.reverse_bits();
        self.digits.drain(..).for_each(|digit| writer.bits(digit.reverse_bits(), 32));
        writer.bits(last as u32, count.min(32));
        writer.bits((last >> 32) as u32, count.saturating_sub(32));
        (self.low, self.range, self.carry) = (0, u64::MAX, false);
    }
}

pub(crate) struct RangeDecoder<'a, 'b> {
    /// Positioned at the start of the decoder's 64-bit window.
    reader: &'a mut BitReader<'b>,
    /// The coded value's offset into the range.
    offset: u64,
    range: u64,
}

impl<'a, 'b> RangeDecoder<'a, 'b> {
    pub fn new(reader: &'a mut BitReader<'b>) -> Self {
        let digit = |ahead| u64::from(reader.peek(ahead).reverse_bits());
        Self { offset: digit(0) << 32 | digit(32), range: u64::MAX, reader }
    }

    /// The coded value's position, in units of 2^-`bits` of the range.
    #[inline]
    pub fn locate(&self, bits: u8) -> Option<u16> {
        Some(self.offset / (self.range >> bits)).filter(|place| place >> bits == 0).map(|place| place as u16)
    }

    /// Consumes the symbol whose `interval` contains the position that [`Self::locate`] returned.
    #[inline]
    pub fn take(&mut self, interval: Interval) -> Option<()> {
        let unit = self.range >> interval.bits;
        self.offset -= unit * u64::from(interval.start);
        self.range = unit * u64::from(interval.size);
        if self.range >> 32 == 0 {
            self.reader.skip(32)?;
            self.offset = self.offset << 32 | u64::from(self.reader.peek(32).reverse_bits());
            self.range <<= 32;
        }
        Some(())
    }

    /// Reads `count` bits that were coded as equally likely.
    pub fn raw(&mut self, count: u8) -> Option<u32> {
        let start = self.locate(count)?;
        self.take(Interval::raw(start.into(), count)).map(|()| start.into())
    }

    /// It grows by each symbol's information, in bits.
    pub fn position(&self) -> f64 {
        self.reader.position() as f64 - libm::log2(self.range as f64)
    }

    /// Leaves the reader after the run.
    pub fn finish(self) -> Option<()> {
        self.reader.skip(final_bits(self.range) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitives::random::mix;

    #[test]
    fn runs_decode_back_to_back_within_three_bits_of_their_entropy() {
        let interval = |seed: u64| {
            let (random, bits) = (mix(seed), 1 + (mix(!seed) % 15) as u8);
            let start = (random % (1 << bits)) as u16;
            Interval { start, size: 1 + ((random >> 32) % ((1 << bits) - u64::from(start))) as u16, bits }
        };
        let runs: Vec<Vec<Interval>> =
            (0..2_000).map(|run| (0..run % 90).map(|at| interval(run * 100 + at)).collect()).collect();
        let (mut encoder, mut writer) = (RangeEncoder::default(), BitWriter::default());
        for run in &runs {
            let before = writer.len();
            encoder.put(run);
            encoder.finish(&mut writer);
            let information: f64 = run.iter().map(|it| f64::from(it.bits) - f64::from(it.size).log2()).sum();
            assert!((writer.len() - before) as f64 <= information + 3.0);
        }
        let mut reader = BitReader::new(writer.as_bytes());
        for run in &runs {
            let mut decoder = RangeDecoder::new(&mut reader);
            for interval in run {
                let place = decoder.locate(interval.bits).unwrap();
                assert!((interval.start..interval.start + interval.size).contains(&place));
                decoder.take(*interval).unwrap();
            }
            decoder.finish().unwrap();
        }
        assert!(reader.rest().is_empty());
    }
}

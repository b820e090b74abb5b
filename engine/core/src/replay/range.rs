//! An adaptive binary range coder. Every constant here is part of the format.

const PROBABILITY_BITS: u32 = 16;
/// A probability stays this far from 0 and 1, so that a few bytes cannot stand for endless bits.
const MARGIN: i32 = 64;
/// A probability is the mean of the bits so far, and then of about this many of the last.
const WINDOW: u8 = 48;
const TOP: u32 = 1 << 24;

/// The adaptive probability that the next bit in one context is 0.
#[derive(Clone, Copy)]
pub(super) struct BitModel {
    zero_probability: u16,
    seen: u8,
}

impl Default for BitModel {
    fn default() -> Self {
        Self { zero_probability: 1 << (PROBABILITY_BITS - 1), seen: 0 }
    }
}

impl BitModel {
    fn zero_range(self, range: u32) -> u32 {
        (range >> PROBABILITY_BITS) * u32::from(self.zero_probability)
    }

    fn update(&mut self, bit: bool) {
        let (now, goal) =
            (i32::from(self.zero_probability), if bit { MARGIN } else { (1 << PROBABILITY_BITS) - MARGIN });
        self.zero_probability = (now + (goal - now) * 2 / (2 * i32::from(self.seen) + 3)) as u16;
        self.seen = WINDOW.min(self.seen + 1);
    }
}

/// One direction of coding. Models are written once for both, so the two cannot drift apart.
pub(super) trait Coder {
    /// Writes `bit` and returns it, or ignores it and returns the one that is read.
    fn bit(&mut self, model: &mut BitModel, bit: bool) -> bool;
}

pub(super) struct BinaryEncoder {
    bytes: Vec<u8>,
    low: u32,
    range: u32,
}

impl BinaryEncoder {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), low: 0, range: u32::MAX }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(self.low.to_be_bytes());
        self.bytes
    }

    fn carry(&mut self) {
        for byte in self.bytes.iter_mut().rev() {
            *byte = byte.wrapping_add(1);
            if *byte != 0 {
                break;
            }
        }
    }
}

impl Coder for BinaryEncoder {
    fn bit(&mut self, model: &mut BitModel, bit: bool) -> bool {
        let split = model.zero_range(self.range);
        self.range = if bit { self.range - split } else { split };
        if bit {
            let (low, overflowed) = self.low.overflowing_add(split);
            self.low = low;
            if overflowed {
                self.carry();
            }
        }
        while self.range < TOP {
            self.bytes.push((self.low >> 24) as u8);
            (self.low, self.range) = (self.low << 8, self.range << 8);
        }
        model.update(bit);
        bit
    }
}

pub(super) struct BinaryDecoder<'a> {
    bytes: &'a [u8],
    code: u32,
    range: u32,
    /// It has read past the end of its bytes, so its output is meaningless.
    pub has_overrun: bool,
}

impl<'a> BinaryDecoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { bytes, code: 0, range: u32::MAX, has_overrun: false };
        (0..4).for_each(|_| decoder.shift());
        decoder
    }

    fn shift(&mut self) {
        let byte = self.bytes.split_off_first().copied();
        self.has_overrun |= byte.is_none();
        self.code = self.code << 8 | u32::from(byte.unwrap_or(0));
    }
}

impl Coder for BinaryDecoder<'_> {
    fn bit(&mut self, model: &mut BitModel, _: bool) -> bool {
        let split = model.zero_range(self.range);
        let bit = self.code >= split;
        (self.code, self.range) =
            if bit { (self.code - split, self.range - split) } else { (self.code, split) };
        while self.range < TOP {
            self.shift();
            self.range <<= 8;
        }
        model.update(bit);
        bit
    }
}

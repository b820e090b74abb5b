//! An adaptive binary range coder. Every constant here is part of the format.

const CHANCE_BITS: u32 = 16;
/// A chance stays this far from certain, so that a few bytes cannot stand for endless bits.
const MARGIN: i32 = 64;
/// A chance is the mean of the bits so far, and then of about this many of the last.
const MEMORY: u8 = 48;
const TOP: u32 = 1 << 24;

/// How likely the next bit of some sort is to be 0, learnt from those before.
#[derive(Clone, Copy)]
pub(super) struct Chance {
    of_zero: u16,
    seen: u8,
}

impl Default for Chance {
    fn default() -> Self {
        Self { of_zero: 1 << (CHANCE_BITS - 1), seen: 0 }
    }
}

impl Chance {
    fn share_of(self, range: u32) -> u32 {
        (range >> CHANCE_BITS) * u32::from(self.of_zero)
    }

    fn learn(&mut self, bit: bool) {
        let (now, goal) = (i32::from(self.of_zero), if bit { MARGIN } else { (1 << CHANCE_BITS) - MARGIN });
        self.of_zero = (now + (goal - now) * 2 / (2 * i32::from(self.seen) + 3)) as u16;
        self.seen = MEMORY.min(self.seen + 1);
    }
}

/// One direction of coding. Models are written once for both, so the two cannot drift apart.
pub(super) trait Coder {
    /// Writes `bit` and returns it, or ignores it and returns the one that is read.
    fn bit(&mut self, chance: &mut Chance, bit: bool) -> bool;
}

pub(super) struct Packer {
    bytes: Vec<u8>,
    low: u32,
    range: u32,
}

impl Packer {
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

impl Coder for Packer {
    fn bit(&mut self, chance: &mut Chance, bit: bool) -> bool {
        let share = chance.share_of(self.range);
        self.range = if bit { self.range - share } else { share };
        if bit {
            let (low, overflowed) = self.low.overflowing_add(share);
            self.low = low;
            if overflowed {
                self.carry();
            }
        }
        while self.range < TOP {
            self.bytes.push((self.low >> 24) as u8);
            (self.low, self.range) = (self.low << 8, self.range << 8);
        }
        chance.learn(bit);
        bit
    }
}

pub(super) struct Unpacker<'a> {
    bytes: &'a [u8],
    code: u32,
    range: u32,
    /// It has needed more bytes than there are, so what it reads is noise.
    pub has_overrun: bool,
}

impl<'a> Unpacker<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut unpacker = Self { bytes, code: 0, range: u32::MAX, has_overrun: false };
        (0..4).for_each(|_| unpacker.shift());
        unpacker
    }

    fn shift(&mut self) {
        let byte = self.bytes.split_off_first().copied();
        self.has_overrun |= byte.is_none();
        self.code = self.code << 8 | u32::from(byte.unwrap_or(0));
    }
}

impl Coder for Unpacker<'_> {
    fn bit(&mut self, chance: &mut Chance, _: bool) -> bool {
        let share = chance.share_of(self.range);
        let bit = self.code >= share;
        (self.code, self.range) =
            if bit { (self.code - share, self.range - share) } else { (self.code, share) };
        while self.range < TOP {
            self.shift();
            self.range <<= 8;
        }
        chance.learn(bit);
        bit
    }
}

//! Bit streams, least significant bit first. Readers return `None` for anything malformed.

#[derive(Clone, Debug, Default)]
pub(crate) struct BitWriter {
    /// Longer than what has been written, so that each write stores eight bytes at once.
    bytes: Vec<u8>,
    length: usize,
}

fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

/// The most bits that are copied in one step, so that they fit a `u64` at any offset in a byte.
const MAX_STEP_BITS: u32 = 56;

impl BitWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), length: 0 }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.div_ceil(8)]
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = length;
        self.wide(0, 0);
    }

    /// Writes the low `count` bits of `value`, at most 32.
    #[inline]
    pub fn bits(&mut self, value: u32, count: u32) {
        self.wide(value.into(), count);
    }

    #[inline]
    fn wide(&mut self, value: u64, count: u32) {
        let (at, used) = (self.length / 8, self.length % 8);
        if self.bytes.len() < at + 8 {
            self.bytes.resize(at + 64, 0);
        }
        let kept = u64::from(self.bytes[at]) & ((1 << used) - 1);
        let window = kept | (value & ((1 << count) - 1)) << used;
        self.bytes[at..at + 8].copy_from_slice(&window.to_le_bytes());
        self.length += count as usize;
    }

    #[inline]
    pub fn flag(&mut self, flag: bool) {
        self.bits(flag.into(), 1);
    }

    /// Elias's delta code: 1 bit for 0, 4 for 1 and 2, 16 for 1,000, and at most 43.
    #[inline]
    pub fn number(&mut self, value: u32) {
        let value = u64::from(value) + 1;
        let digits = value.ilog2();
        let prefix = (digits + 1).ilog2();
        let length = 1 << prefix | u64::from(digits + 1 - (1 << prefix)) << (prefix + 1);
        self.wide(length | (value ^ 1 << digits) << (2 * prefix + 1), 2 * prefix + 1 + digits);
    }

    #[inline]
    pub fn signed(&mut self, value: i32) {
        self.number(zigzag(value));
    }

    /// Appends the bits `range` of `other`.
    pub fn append(&mut self, other: &BitWriter, range: std::ops::Range<usize>) {
        let mut at = range.start;
        if range.len() >= 3 * u64::BITS as usize {
            let to_byte = self.length.wrapping_neg() % 8;
            self.wide(window(&other.bytes, at), to_byte as u32);
            at += to_byte;
            at += self.append_words(&other.bytes[at / 8..range.end / 8], at % 8);
        }
        for at in (at..range.end).step_by(MAX_STEP_BITS as usize) {
            self.wide(window(&other.bytes, at), (range.end - at).min(MAX_STEP_BITS as usize) as u32);
        }
    }

    /// Appends 64-bit words from `bytes` after `skipped` bits, and returns the bit count. `self` must be byte-aligned.
    fn append_words(&mut self, bytes: &[u8], skipped: usize) -> usize {
        let (start, count) = (self.length / 8, (bytes.len() - 1) / 8);
        self.bytes.resize(self.bytes.len().max(start + 8 * count), 0);
        let sources = bytes.as_chunks().0.iter().zip(bytes[1..].as_chunks().0);
        for (word, (low, high)) in self.bytes[start..].as_chunks_mut().0.iter_mut().zip(sources) {
            *word = (u64::from_le_bytes(*low) >> skipped | u64::from_le_bytes(*high) << (8 - skipped))
                .to_le_bytes();
        }
        self.length += 64 * count;
        64 * count
    }
}

/// At least [`MAX_STEP_BITS`] bits from bit `at` on. Past the end they are zeros.
#[inline]
fn window(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at / 8..).unwrap_or_default();
    let whole = match rest.first_chunk() {
        Some(eight) => u64::from_le_bytes(*eight),
        None => rest.iter().rev().fold(0, |window, byte| window << 8 | u64::from(*byte)),
    };
    whole >> (at % 8)
}

#[derive(Clone)]
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Option<u32> {
        let value = self.peek(0) & ((1u64 << count) - 1) as u32;
        self.skip(count as usize).map(|()| value)
    }

    /// The 32 bits that start `ahead` bits from here, with zeros past the end.
    #[inline]
    pub fn peek(&self, ahead: usize) -> u32 {
        window(self.bytes, self.at + ahead) as u32
    }

    #[inline]
    pub fn skip(&mut self, count: usize) -> Option<()> {
        self.at = self.at.checked_add(count).filter(|end| *end <= 8 * self.bytes.len())?;
        Some(())
    }

    /// How many bits have been read.
    pub fn position(&self) -> usize {
        self.at
    }

    /// The bytes from the next byte boundary on.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at.div_ceil(8)..]
    }

    #[inline]
    pub fn flag(&mut self) -> Option<bool> {
        self.bits(1).map(|bit| bit == 1)
    }

    #[inline]
    pub fn number(&mut self) -> Option<u32> {
        let bits = window(self.bytes, self.at);
        let field = |from: u32, count: u32| 1 << count | bits >> from & ((1 << count) - 1);
        let prefix = Some(bits.trailing_zeros()).filter(|prefix| *prefix <= 5)?;
        let digits = Some(field(prefix + 1, prefix) as u32 - 1).filter(|digits| *digits <= 32)?;
        self.skip((2 * prefix + 1 + digits) as usize)?;
        (field(2 * prefix + 1, digits) - 1).try_into().ok()
    }

    /// A number that must be below `end`, such as an index.
    pub fn number_below(&mut self, end: usize) -> Option<usize> {
        Some(self.number()? as usize).filter(|number| *number < end)
    }

    #[inline]
    pub fn signed(&mut self) -> Option<i32> {
        self.number().map(|value| (value >> 1) as i32 ^ -((value & 1) as i32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bits that [`BitWriter::signed`] takes for `value`.
    fn signed_cost(value: i32) -> u32 {
        let digits = (u64::from(zigzag(value)) + 1).ilog2();
        2 * (digits + 1).ilog2() + 1 + digits
    }

    #[test]
    fn bits_are_appended_correctly_from_and_to_every_offset() {
        let mut source = BitWriter::default();
        (0..20).for_each(|seed| source.bits(crate::primitives::random::mix(seed) as u32, 32));
        for (start, before, length) in
            (0..64).flat_map(|it| [0, 55, 192, 199, 500].map(|length| (it / 8, it % 8, length)))
        {
            let (mut fast, mut slow) = (BitWriter::default(), BitWriter::default());
            [&mut fast, &mut slow].into_iter().for_each(|writer| writer.bits(u32::MAX, before as u32));
            fast.append(&source, start..start + length);
            (start..start + length).for_each(|at| slow.flag(source.as_bytes()[at / 8] >> (at % 8) & 1 == 1));
            assert_eq!((fast.len(), fast.as_bytes()), (slow.len(), slow.as_bytes()));
        }
    }

    #[test]
    fn numbers_of_every_size_round_trip_at_their_stated_cost() {
        let edges = (0..32).flat_map(|bit| [1i32 << bit, (1i32 << bit).wrapping_sub(1)]);
        let values: Vec<i32> = edges.flat_map(|edge| [edge, edge.wrapping_neg()]).collect();
        let mut writer = BitWriter::default();
        for &value in &values {
            let before = writer.len();
            writer.signed(value);
            assert_eq!(writer.len() - before, signed_cost(value) as usize, "{value}");
        }
        let mut reader = BitReader::new(writer.as_bytes());
        for value in values {
            assert_eq!(reader.signed(), Some(value));
        }
    }
}

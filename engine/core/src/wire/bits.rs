//! Bit strings, least significant bit first. Readers return `None` for anything malformed.

#[derive(Clone, Debug, Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    length: usize,
}

fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

/// The bits that [`BitWriter::signed`] takes for `value`.
pub(crate) fn signed_cost(value: i32) -> u32 {
    let digits = (u64::from(zigzag(value)) + 1).ilog2();
    2 * (digits + 1).ilog2() + 1 + digits
}

impl BitWriter {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = length;
        self.bytes.truncate(length.div_ceil(8));
        if let Some(last) = self.bytes.last_mut().filter(|_| !length.is_multiple_of(8)) {
            *last &= (1 << (length % 8)) - 1;
        }
    }

    /// Writes the low `count` bits of `value`, at most 32.
    pub fn bits(&mut self, value: u32, count: u32) {
        let used = self.length % 8;
        let mut shifted = (u64::from(value) & ((1 << count) - 1)) << used;
        if used > 0 {
            shifted |= u64::from(self.bytes.pop().unwrap_or(0));
        }
        self.bytes.extend_from_slice(&shifted.to_le_bytes()[..(used + count as usize).div_ceil(8)]);
        self.length += count as usize;
    }

    pub fn flag(&mut self, flag: bool) {
        self.bits(flag.into(), 1);
    }

    /// Elias's delta code: 1 bit for 0, 4 for 1 and 2, 16 for 1,000, and at most 43.
    pub fn number(&mut self, value: u32) {
        let value = u64::from(value) + 1;
        let digits = value.ilog2();
        let prefix = (digits + 1).ilog2();
        self.bits(1 << prefix, prefix + 1);
        self.bits(digits + 1, prefix);
        self.bits(value as u32, digits);
    }

    pub fn signed(&mut self, value: i32) {
        self.number(zigzag(value));
    }

    /// Appends the bits `range` of `other`.
    pub fn append(&mut self, other: &BitWriter, range: std::ops::Range<usize>) {
        let mut reader = BitReader { bytes: &other.bytes, at: range.start };
        while reader.at < range.end {
            let count = (range.end - reader.at).min(32) as u32;
            self.bits(reader.bits(count).expect("the range lies within the writer"), count);
        }
    }
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn bits(&mut self, count: u32) -> Option<u32> {
        let end = self.at + count as usize;
        let bytes = self.bytes.get(self.at / 8..end.div_ceil(8))?;
        let window = bytes.iter().rev().fold(0u64, |window, byte| window << 8 | u64::from(*byte));
        let value = window >> (self.at % 8) & ((1 << count) - 1);
        self.at = end;
        Some(value as u32)
    }

    /// The bytes after those that have been read from.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at.div_ceil(8)..]
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.bits(1).map(|bit| bit == 1)
    }

    pub fn number(&mut self) -> Option<u32> {
        let mut prefix = 0;
        while !self.flag()? {
            prefix = Some(prefix + 1).filter(|prefix| *prefix <= 5)?;
        }
        let digits = Some((1 << prefix | self.bits(prefix)?) - 1).filter(|digits| *digits <= 32)?;
        ((1u64 << digits | u64::from(self.bits(digits)?)) - 1).try_into().ok()
    }

    pub fn signed(&mut self) -> Option<i32> {
        self.number().map(|value| (value >> 1) as i32 ^ -((value & 1) as i32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_survive_at_their_stated_cost() {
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

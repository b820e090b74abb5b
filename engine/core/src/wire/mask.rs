//! Bit masks over the 64 slots of a block. A server numbers its objects by block and slot, so the
//! sets of objects that a client sees, has and needs are each a mask.

use crate::primitives::bits::{BitReader, BitWriter};

pub(crate) type Mask = u64;

/// A block's number, and a slot in it.
pub(crate) type SlotAddress = (u32, u8);

pub(crate) const SLOTS: usize = Mask::BITS as usize;

/// The slots in `mask`, lowest first.
pub(crate) fn slots(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        slot
    })
}

/// The slots in `mask` that pass `test`.
pub(crate) fn filter(mask: Mask, mut test: impl FnMut(usize) -> bool) -> Mask {
    slots(mask).fold(0, |passed, slot| passed | Mask::from(test(slot)) << slot)
}

/// How many bits a number below `top` needs.
pub(crate) fn width(top: u32) -> u32 {
    top.next_power_of_two().ilog2()
}

/// Writes the highest slot, then the lower ones: a bit each, or a list of the set or clear ones if shorter.
pub(crate) fn write(writer: &mut BitWriter, mask: Mask) {
    let top = mask.ilog2();
    writer.flag(top >= 16);
    writer.bits(top, if top >= 16 { 6 } else { 4 });
    let (within, missing) = (mask ^ 1 << top, !mask & ((1 << top) - 1));
    let few = if within.count_ones() <= missing.count_ones() { within } else { missing };
    let is_listed = 2 + few.count_ones() * (1 + width(top)) < top;
    writer.flag(is_listed);
    if is_listed {
        writer.flag(few == within);
        slots(few).for_each(|slot| writer.bits((slot as u32) << 1 | 1, 1 + width(top)));
        writer.flag(false);
    } else {
        writer.bits(within as u32, top.min(32));
        writer.bits((within >> 32) as u32, top.saturating_sub(32));
    }
}

/// The mask is never empty.
pub(crate) fn read(reader: &mut BitReader<'_>) -> Option<Mask> {
    let top = if reader.flag()? { reader.bits(6)? } else { reader.bits(4)? };
    let mut within = 0;
    if reader.flag()? {
        let lists_members = reader.flag()?;
        while reader.flag()? {
            within |= 1 << reader.bits(width(top))?;
        }
        within = if lists_members { within } else { !within };
    } else {
        within =
            Mask::from(reader.bits(top.min(32))?) | Mask::from(reader.bits(top.saturating_sub(32))?) << 32;
    }
    Some(within & ((1 << top) - 1) | 1 << top)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitives::random::mix;

    #[test]
    fn masks_of_every_length_and_density_round_trip() {
        for seed in 0..3_000u64 {
            let sparse = (0..=seed % 6).fold(Mask::MAX, |mask, draw| mask & mix(seed * 8 + draw));
            for mask in [sparse, !sparse].map(|mask| (mask >> (seed % 64)).max(1)) {
                let mut writer = BitWriter::default();
                write(&mut writer, mask);
                assert_eq!(read(&mut BitReader::new(writer.as_bytes())), Some(mask));
            }
        }
    }
}

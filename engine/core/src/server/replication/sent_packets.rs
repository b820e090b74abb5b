//! The sent-packet log: what each recent datagram to one client carried.

use crate::primitives::prefetch::prefetch_queue;
use crate::wire::acks::Acks;
use crate::wire::item::ChunkMasks;
use crate::wire::mask::{Mask, SlotAddress};
use crate::wire::snapshot::DatagramId;
use crate::{NetId, Tick};
use std::collections::VecDeque;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) enum SentItem {
    /// `age` is that of the newest baseline, or 0.
    Chunk {
        block: u32,
        mask: Mask,
        #[cfg_attr(not(feature = "lag-compensation"), expect(dead_code))]
        age: u16,
    },
    Tombstone(NetId),
    Event(u64),
    ModelFragment {
        update: u32,
        offset: u32,
    },
}

pub(super) struct SentPacket {
    pub tick: Tick,
    pub bytes: usize,
    is_acked: bool,
    /// Indexes that count from the first item ever logged.
    items: Range<u64>,
}

#[derive(Default)]
pub(super) struct SentPacketLog {
    /// The datagrams before `next_sequence`, oldest first.
    packets: VecDeque<SentPacket>,
    items: VecDeque<SentItem>,
    first_item: u64,
    /// The first item of the datagram that is being packed.
    open_packet_start: u64,
    pub next_sequence: u16,
    pub newest_acked: Option<DatagramId>,
    last_acks: Acks,
}

impl SentPacketLog {
    pub fn new() -> Self {
        let (packets, items) = (VecDeque::with_capacity(160), VecDeque::with_capacity(1_280));
        Self { packets, items, ..Self::default() }
    }

    pub fn prefetch(&self) {
        prefetch_queue(&self.packets, 3);
        prefetch_queue(&self.items, 24);
    }

    pub fn add_item(&mut self, item: SentItem) {
        self.items.push_back(item);
    }

    /// The object's position among the states of the datagram that is being packed, if it is there.
    pub fn position_of(&self, (in_block, slot): SlotAddress) -> Option<u32> {
        let mut before = 0;
        for item in self.items.range((self.open_packet_start - self.first_item) as usize..) {
            let SentItem::Chunk { block, mask, .. } = *item else { break };
            if block == in_block && mask >> slot & 1 == 1 {
                return Some(before + (mask & ((1 << slot) - 1)).count_ones());
            }
            before += mask.count_ones();
        }
        None
    }

    /// Adds the chunk masks of the snapshot of `tick`, if that was a single datagram and is acknowledged.
    pub fn add_masks(&self, tick: Tick, masks: &mut ChunkMasks) {
        let mut of_tick =
            self.packets.iter().rev().skip_while(|it| it.tick > tick).take_while(|it| it.tick == tick);
        if let (Some(packet @ SentPacket { is_acked: true, .. }), None) = (of_tick.next(), of_tick.next()) {
            let chunks = self.items_of(packet).map_while(|item| match item {
                SentItem::Chunk { block, mask, .. } => Some((block, mask)),
                _ => None,
            });
            masks.extend(chunks.take(masks.capacity()));
        }
    }

    /// Logs a datagram with all items added since the previous one.
    pub fn finish_packet(&mut self, tick: Tick, bytes: usize) {
        let end = self.first_item + self.items.len() as u64;
        let start = std::mem::replace(&mut self.open_packet_start, end);
        self.packets.push_back(SentPacket { tick, bytes, is_acked: false, items: start..end });
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    pub fn forget_before(&mut self, tick: Tick) {
        while let Some(packet) = self.packets.pop_front_if(|packet| packet.tick < tick) {
            self.items.drain(..(packet.items.end - self.first_item) as usize);
            self.first_item = packet.items.end;
        }
    }

    pub fn items_of(&self, packet: &SentPacket) -> impl Iterator<Item = SentItem> {
        let [start, end] = [packet.items.start, packet.items.end].map(|at| (at - self.first_item) as usize);
        self.items.range(start..end).copied()
    }

    /// Calls `on_acked` for each datagram that `acks` is the first to acknowledge.
    pub fn acknowledge(&mut self, acks: Acks, mut on_acked: impl FnMut(&Self, &SentPacket)) {
        for sequence in acks.since(std::mem::replace(&mut self.last_acks, acks)) {
            let index = self.packets.len().checked_sub(self.next_sequence.wrapping_sub(sequence).into());
            let Some(index) = index.filter(|it| self.packets.get(*it).is_some_and(|it| !it.is_acked)) else {
                continue;
            };
            self.packets[index].is_acked = true;
            let id = DatagramId { sequence, tick: self.packets[index].tick };
            if self.newest_acked.is_none_or(|it| id.tick > it.tick || sequence.wrapping_sub(it.sequence) == 1)
            {
                self.newest_acked = Some(id);
            }
            on_acked(self, &self.packets[index]);
        }
    }

    /// Whether the object's state at `tick` went in a datagram, as itself or as its newest baseline.
    /// `None` if that is too long ago to tell.
    #[cfg(feature = "lag-compensation")]
    pub fn carried(&self, (in_block, slot): SlotAddress, tick: Tick) -> Option<bool> {
        self.packets.front().filter(|oldest| oldest.tick <= tick)?;
        let mut later = self.packets.range(self.packets.partition_point(|packet| packet.tick < tick)..);
        Some(later.any(|packet| {
            self.items_of(packet).any(|item| {
                matches!(item, SentItem::Chunk { block, mask, age } if block == in_block && mask >> slot & 1 == 1
                    && [0, u32::from(age)].contains(&packet.tick.since(tick)))
            })
        }))
    }
}

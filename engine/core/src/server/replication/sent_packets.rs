//! What each recent datagram to one client carried.

use crate::wire::acks::Acks;
use crate::wire::item::Outline;
use crate::wire::mask::{Mask, Place};
use crate::wire::snapshot::Mark;
use crate::{NetId, Tick};
use std::collections::VecDeque;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) enum Cargo {
    /// `age` is that of the newest baseline, or 0.
    Chunk {
        block: u32,
        mask: Mask,
        #[cfg_attr(not(feature = "lag-compensation"), expect(dead_code))]
        age: u16,
    },
    Grave(NetId),
    Event(u64),
    Piece {
        lesson: u32,
        offset: u32,
    },
}

pub(super) struct Flight {
    pub tick: Tick,
    pub bytes: usize,
    has_landed: bool,
    /// Counted from the first cargo ever.
    cargo: Range<u64>,
}

pub(super) struct Flights {
    /// The datagrams before `next_sequence`, oldest first.
    flights: VecDeque<Flight>,
    cargo: VecDeque<Cargo>,
    first_cargo: u64,
    /// Where the cargo of the datagram that is being packed begins.
    loading_from: u64,
    pub next_sequence: u16,
    pub newest_landed: Option<Mark>,
    last_acks: Acks,
}

impl Flights {
    pub fn new() -> Self {
        let (first_cargo, loading_from, next_sequence, newest_landed, last_acks) = Default::default();
        let (flights, cargo) = (VecDeque::with_capacity(160), VecDeque::with_capacity(1_280));
        Self { flights, cargo, first_cargo, loading_from, next_sequence, newest_landed, last_acks }
    }

    pub fn load(&mut self, cargo: Cargo) {
        self.cargo.push_back(cargo);
    }

    /// How many states were loaded before the object's, if it has been.
    pub fn position_of(&self, (in_block, slot): Place) -> Option<u32> {
        let mut before = 0;
        for cargo in self.cargo.range((self.loading_from - self.first_cargo) as usize..) {
            let Cargo::Chunk { block, mask, .. } = *cargo else { break };
            if block == in_block && mask >> slot & 1 == 1 {
                return Some(before + (mask & ((1 << slot) - 1)).count_ones());
            }
            before += mask.count_ones();
        }
        None
    }

    /// The outline of the snapshot of `tick`, if that was one datagram and the client has it.
    pub fn outline(&self, tick: Tick) -> Outline {
        let (mut outline, at) = (Outline::new(), self.flights.partition_point(|flight| flight.tick < tick));
        let of_tick = |at| self.flights.get(at).filter(|flight: &&Flight| flight.tick == tick);
        if let (Some(flight @ Flight { has_landed: true, .. }), None) = (of_tick(at), of_tick(at + 1)) {
            let chunks = self.cargo_of(flight).map_while(|cargo| match cargo {
                Cargo::Chunk { block, mask, .. } => Some((block, mask)),
                _ => None,
            });
            outline.extend(chunks.take(outline.capacity()));
        }
        outline
    }

    /// Sends off all that was loaded since the last.
    pub fn depart(&mut self, tick: Tick, bytes: usize) {
        let end = self.first_cargo + self.cargo.len() as u64;
        let start = std::mem::replace(&mut self.loading_from, end);
        self.flights.push_back(Flight { tick, bytes, has_landed: false, cargo: start..end });
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    pub fn forget_before(&mut self, tick: Tick) {
        while let Some(flight) = self.flights.pop_front_if(|flight| flight.tick < tick) {
            self.cargo.drain(..(flight.cargo.end - self.first_cargo) as usize);
            self.first_cargo = flight.cargo.end;
        }
    }

    pub fn cargo_of(&self, flight: &Flight) -> impl Iterator<Item = Cargo> {
        let [start, end] = [flight.cargo.start, flight.cargo.end].map(|at| (at - self.first_cargo) as usize);
        self.cargo.range(start..end).copied()
    }

    /// Calls `landed` for each datagram that `acks` is the first to acknowledge.
    pub fn land(&mut self, acks: Acks, mut landed: impl FnMut(&Self, &Flight)) {
        for sequence in acks.since(std::mem::replace(&mut self.last_acks, acks)) {
            let index = self.flights.len().checked_sub(self.next_sequence.wrapping_sub(sequence).into());
            let Some(index) = index.filter(|it| self.flights.get(*it).is_some_and(|it| !it.has_landed))
            else {
                continue;
            };
            self.flights[index].has_landed = true;
            let mark = Mark { sequence, tick: self.flights[index].tick };
            if self
                .newest_landed
                .is_none_or(|it| mark.tick > it.tick || sequence.wrapping_sub(it.sequence) == 1)
            {
                self.newest_landed = Some(mark);
            }
            landed(self, &self.flights[index]);
        }
    }

    /// Whether the object's state at `tick` went in a datagram, as itself or as its newest baseline.
    /// `None` if that is too long ago to tell.
    #[cfg(feature = "lag-compensation")]
    pub fn carried(&self, (in_block, slot): Place, tick: Tick) -> Option<bool> {
        self.flights.front().filter(|oldest| oldest.tick <= tick)?;
        let mut later = self.flights.range(self.flights.partition_point(|flight| flight.tick < tick)..);
        Some(later.any(|flight| {
            self.cargo_of(flight).any(|cargo| {
                matches!(cargo, Cargo::Chunk { block, mask, age } if block == in_block && mask >> slot & 1 == 1
                    && [0, u32::from(age)].contains(&flight.tick.since(tick)))
            })
        }))
    }
}

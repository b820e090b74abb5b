//! The rate that all of a server's downloads share, so that they leave its uplink's queue short.
//!
//! It grows while the downloads can use more, and falls when players' snapshots begin to wait in queues, or
//! when more packets are lost than at lower rates. The second catches a link that drops instead of queueing.

use cinderkeep_engine::internal::{AddressGroup, ClientTraffic};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

/// Bytes a second.
const START_RATE: f64 = 128_000.0;
/// The least rate for each of up to `MAX_FLOOR_ADDRESSES` addresses, so that clients who report delay or loss falsely cannot stop the downloads.
const FLOOR_RATE: f64 = 32_000.0;
const MAX_FLOOR_ADDRESSES: u32 = 4;
/// Growth a second, compounded: with no player to disturb, with some, and near where the link last filled up.
const FREE_GROWTH: f64 = 7.0;
const USUAL_GROWTH: f64 = 1.2;
const CAREFUL_GROWTH: f64 = 0.08;
const NEAR_CAPACITY: std::ops::Range<f64> = 0.7..1.2;
const CUT_TO: f64 = 0.75;
/// A cut shows in the reports only after a round trip, and the time that the queue takes to drain.
const HOLD_AFTER_CUT: Duration = Duration::from_millis(400);
/// One address's delay may come from its own link, so a cut needs delay at one address in this many.
const ADDRESSES_PER_DELAYED: usize = 4;
/// A delay that outlasts this many cuts is not caused by the downloads.
const MAX_INEFFECTIVE_CUTS: u32 = 4;
/// A room that has not reported for this long has closed, or sleeps.
const REPORT_LIFETIME: Duration = Duration::from_millis(500);

/// Counts of the downloading connections' packets.
#[derive(Clone, Copy, Default)]
pub(super) struct PacketCounts {
    pub sent: u64,
    pub lost: u64,
}

/// Distinguishes loss that the rate causes from the loss that a wireless link has at any rate.
#[derive(Default)]
struct LossDetector {
    sample: PacketCounts,
    /// The loss rates of the last samples.
    earlier: VecDeque<f64>,
}

impl LossDetector {
    const SAMPLE_PACKETS: u64 = 150;
    const SAMPLES: usize = 16;
    const MARGIN: f64 = 0.03;
    /// Loss above this always counts as congestion.
    const MAX_BACKGROUND_LOSS: f64 = 0.1;

    /// Whether these packets complete a sample that lost clearly more than is usual.
    fn is_congested(&mut self, packets: PacketCounts) -> bool {
        self.sample =
            PacketCounts { sent: self.sample.sent + packets.sent, lost: self.sample.lost + packets.lost };
        if self.sample.sent < Self::SAMPLE_PACKETS {
            return false;
        }
        let PacketCounts { sent, lost } = std::mem::take(&mut self.sample);
        let share = lost as f64 / sent as f64;
        let mut sorted = Vec::from(self.earlier.clone());
        sorted.sort_by(f64::total_cmp);
        let background = sorted.get(sorted.len() / 4).unwrap_or(&share).min(Self::MAX_BACKGROUND_LOSS);
        self.earlier.truncate(Self::SAMPLES - 1);
        self.earlier.push_front(share);
        share > 2.0 * background + Self::MARGIN
    }
}

type Address = Option<AddressGroup>;

/// The clients of one address, in all rooms.
#[derive(Clone, Copy, Default)]
struct AddressLoad {
    downloads: u32,
    /// The bytes a second of the fastest of them.
    fastest: f64,
    players: u32,
    delayed_players: u32,
}

impl AddressLoad {
    fn add(&mut self, client: ClientTraffic) {
        match client {
            ClientTraffic::Downloading(rate) => {
                (self.downloads, self.fastest) = (self.downloads + 1, self.fastest.max(rate))
            }
            ClientTraffic::Playing { is_delayed } => {
                self.players += 1;
                self.delayed_players += u32::from(is_delayed);
            }
        }
    }

    fn is_delayed(&self) -> bool {
        self.delayed_players > 0 && 2 * self.delayed_players >= self.players
    }
}

/// Each address has one vote on delay and one part of the rate, however many clients it has.
#[derive(Default)]
pub(super) struct DownloadRate {
    rooms: BTreeMap<String, (Vec<(Address, ClientTraffic)>, Duration)>,
    addresses: BTreeMap<Address, AddressLoad>,
    /// While anything is downloaded.
    control: Option<RateControl>,
    /// The rate at which the link last filled up.
    capacity: Option<f64>,
}

struct RateControl {
    rate: f64,
    /// The addresses that download.
    parts: u32,
    loss: LossDetector,
    /// The cuts that each address has asked for since it was last without delay.
    ineffective_cuts: BTreeMap<Address, u32>,
    updated_at: Duration,
    held_until: Duration,
}

impl DownloadRate {
    /// Whether anything is downloaded, and every room should therefore report at each tick.
    pub fn is_active(&self) -> bool {
        self.control.is_some()
    }

    /// The bytes a second for each download to `address`.
    pub fn rate_for(&self, address: Address) -> f64 {
        let downloads = self.addresses.get(&address).map_or(0, |it| it.downloads).max(1);
        self.control.as_ref().map_or(START_RATE, |it| it.rate / f64::from(it.parts * downloads))
    }

    /// Takes a room's report, with its packets since the last.
    pub fn update(
        &mut self,
        room: &str,
        clients: Vec<(Address, ClientTraffic)>,
        packets: PacketCounts,
        now: Duration,
    ) {
        self.rooms.insert(room.into(), (clients, now));
        self.rooms.retain(|_, (_, at)| now.saturating_sub(*at) < REPORT_LIFETIME);
        self.addresses.clear();
        for (address, client) in self.rooms.values().flat_map(|(clients, _)| clients) {
            self.addresses.entry(*address).or_default().add(*client);
        }
        match self.addresses.values().filter(|it| it.downloads > 0).count() {
            0 => self.control = None,
            parts => self.adjust(parts as u32, packets, now),
        }
    }

    fn adjust(&mut self, parts: u32, packets: PacketCounts, now: Duration) {
        let control = self.control.get_or_insert_with(|| RateControl {
            rate: self.capacity.map_or(START_RATE, |it| (CUT_TO * it).min(START_RATE)),
            parts,
            loss: LossDetector::default(),
            ineffective_cuts: BTreeMap::new(),
            updated_at: now,
            held_until: now,
        });
        // A download that has ended may have used little of its part, so the others must grow into it.
        control.rate *= f64::min(f64::from(parts) / f64::from(control.parts), 1.0);
        let elapsed = now.saturating_sub(control.updated_at).as_secs_f64();
        (control.parts, control.updated_at) = (parts, control.updated_at.max(now));

        // The rate that gives the fastest download what it gets. Slower ones are held up by their own links.
        let fastest_part =
            self.addresses.values().map(|it| it.fastest * f64::from(it.downloads)).fold(0.0, f64::max);
        let used = fastest_part * f64::from(parts);
        control
            .ineffective_cuts
            .retain(|address, _| self.addresses.get(address).is_some_and(AddressLoad::is_delayed));
        let is_counted =
            |address| control.ineffective_cuts.get(address).is_none_or(|cuts| *cuts < MAX_INEFFECTIVE_CUTS);
        let delayed = self.addresses.iter().filter(|(address, it)| it.is_delayed() && is_counted(address));
        let delayed: Vec<Address> = delayed.map(|(address, _)| *address).collect();
        let voters = self.addresses.values().filter(|it| it.players > 0).count();
        let is_delayed = !delayed.is_empty() && delayed.len() * ADDRESSES_PER_DELAYED >= voters;
        let is_congested = control.loss.is_congested(packets) || is_delayed;
        if now >= control.held_until {
            if is_congested {
                let carried = used.clamp(control.rate / 2.0, control.rate);
                (self.capacity, control.rate) = (Some(carried), CUT_TO * carried);
                control.held_until = now + HOLD_AFTER_CUT;
                for address in delayed {
                    let cuts = control.ineffective_cuts.entry(address).or_default();
                    *cuts += 1;
                    // Then the link has not filled up, and there is no rate to be careful near.
                    self.capacity.take_if(|_| *cuts == MAX_INEFFECTIVE_CUTS);
                }
            } else if control.rate < 2.0 * used {
                let growth = match self.capacity {
                    Some(capacity) if NEAR_CAPACITY.contains(&(control.rate / capacity)) => CAREFUL_GROWTH,
                    _ if voters == 0 => FREE_GROWTH,
                    _ => USUAL_GROWTH,
                };
                control.rate *= 1.0 + growth * elapsed;
            }
        }
        control.rate = control.rate.max(FLOOR_RATE * f64::from(parts.min(MAX_FLOOR_ADDRESSES)));
    }
}

#[cfg(test)]
mod tests;

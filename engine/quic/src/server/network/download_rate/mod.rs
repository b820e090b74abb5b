//! The rate that all of a server's downloads share, so that they leave its uplink's queue short.
//!
//! It grows while the downloads can use more, and falls when players' snapshots begin to wait in queues, or
//! when more packets are lost than at lower rates. The second catches a link that drops instead of queueing.

use cinderkeep_engine::internal::DownloadLoad;
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

/// Bytes a second. The floor keeps clients that report delay or loss falsely from stopping the downloads.
pub(crate) const START_RATE: f64 = 128_000.0;
const FLOOR_RATE: f64 = 32_000.0;
/// Growth a second, compounded: with no player to disturb, with some, and near where the link last filled up.
const FREE_GROWTH: f64 = 7.0;
const USUAL_GROWTH: f64 = 1.2;
const CAREFUL_GROWTH: f64 = 0.08;
const NEAR_CAPACITY: std::ops::Range<f64> = 0.7..1.2;
const CUT_TO: f64 = 0.75;
/// A cut shows in the reports only after a round trip, and the time that the queue takes to drain.
const HOLD_AFTER_CUT: Duration = Duration::from_millis(400);
/// One player's delay may be their own link's, so it takes one in this many.
const PLAYERS_PER_DELAYED: u32 = 4;
/// A room that has not reported for this long has closed, or sleeps.
const REPORT_LIFETIME: Duration = Duration::from_millis(500);

/// Counts of the downloading connections' packets.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packets {
    pub sent: u64,
    pub lost: u64,
}

/// Tells loss that the rate causes from the loss that a wireless link has at any rate.
#[derive(Default)]
struct LossDetector {
    sample: Packets,
    /// The shares that the last samples lost.
    earlier: VecDeque<f64>,
}

impl LossDetector {
    const SAMPLE_PACKETS: u64 = 150;
    const SAMPLES: usize = 16;
    const MARGIN: f64 = 0.03;
    /// More than this is never put down to the link.
    const MOST_BACKGROUND: f64 = 0.1;

    /// Whether these packets complete a sample that lost clearly more than is usual.
    fn is_congested(&mut self, packets: Packets) -> bool {
        self.sample =
            Packets { sent: self.sample.sent + packets.sent, lost: self.sample.lost + packets.lost };
        if self.sample.sent < Self::SAMPLE_PACKETS {
            return false;
        }
        let Packets { sent, lost } = std::mem::take(&mut self.sample);
        let share = lost as f64 / sent as f64;
        let mut sorted = Vec::from(self.earlier.clone());
        sorted.sort_by(f64::total_cmp);
        let background = sorted.get(sorted.len() / 4).unwrap_or(&share).min(Self::MOST_BACKGROUND);
        self.earlier.truncate(Self::SAMPLES - 1);
        self.earlier.push_front(share);
        share > 2.0 * background + Self::MARGIN
    }
}

#[derive(Default)]
pub(crate) struct DownloadRate {
    rooms: BTreeMap<String, (DownloadLoad, Instant)>,
    /// While anything is downloaded.
    control: Option<RateControl>,
    /// The rate at which the link last filled up.
    capacity: Option<f64>,
}

struct RateControl {
    rate: f64,
    downloads: u32,
    loss: LossDetector,
    updated_at: Instant,
    held_until: Instant,
}

impl DownloadRate {
    /// Whether anything is downloaded, and every room should therefore report at each tick.
    pub fn is_active(&self) -> bool {
        self.control.is_some()
    }

    /// Takes a room's report, with its packets since the last. Gives the bytes a second for each download.
    pub fn update(&mut self, room: &str, load: DownloadLoad, packets: Packets, now: Instant) -> f64 {
        let DownloadLoad { downloads, fastest, players, delayed_players } = self.sum_with(room, load, now);
        if downloads == 0 {
            self.control = None;
            return START_RATE;
        }
        let control = self.control.get_or_insert_with(|| RateControl {
            rate: self.capacity.map_or(START_RATE, |it| (CUT_TO * it).clamp(FLOOR_RATE, START_RATE)),
            downloads,
            loss: LossDetector::default(),
            updated_at: now,
            held_until: now,
        });
        // A download that has ended may have used little of its part, so the others must grow into it.
        control.rate *= f64::min(f64::from(downloads) / f64::from(control.downloads), 1.0);
        let elapsed = now.saturating_duration_since(control.updated_at).as_secs_f64();
        (control.downloads, control.updated_at) = (downloads, control.updated_at.max(now));

        // The rate that gives the fastest download what it gets. Slower ones are held up by their own links.
        let used = fastest * f64::from(downloads);
        let is_delayed = delayed_players > 0 && delayed_players * PLAYERS_PER_DELAYED >= players;
        let is_congested = control.loss.is_congested(packets) || is_delayed;
        if now >= control.held_until {
            if is_congested {
                let carried = used.clamp(control.rate / 2.0, control.rate);
                (self.capacity, control.rate) = (Some(carried), CUT_TO * carried);
                control.held_until = now + HOLD_AFTER_CUT;
            } else if control.rate < 2.0 * used {
                let growth = match self.capacity {
                    Some(capacity) if NEAR_CAPACITY.contains(&(control.rate / capacity)) => CAREFUL_GROWTH,
                    _ if players == 0 => FREE_GROWTH,
                    _ => USUAL_GROWTH,
                };
                control.rate *= 1.0 + growth * elapsed;
            }
        }
        control.rate = control.rate.max(FLOOR_RATE);
        control.rate / f64::from(downloads)
    }

    fn sum_with(&mut self, room: &str, load: DownloadLoad, now: Instant) -> DownloadLoad {
        match self.rooms.get_mut(room) {
            Some(report) => *report = (load, now),
            None => _ = self.rooms.insert(room.into(), (load, now)),
        }
        self.rooms.retain(|_, (_, at)| now.saturating_duration_since(*at) < REPORT_LIFETIME);
        self.rooms.values().fold(DownloadLoad::default(), |sum, (it, _)| DownloadLoad {
            downloads: sum.downloads + it.downloads,
            fastest: sum.fastest.max(it.fastest),
            players: sum.players + it.players,
            delayed_players: sum.delayed_players + it.delayed_players,
        })
    }
}

#[cfg(test)]
mod tests;

//! One direction of a simulated network.

use crate::{LinkProfile, Packet, Random};
use std::collections::VecDeque;
use std::time::Duration;

/// A router with more than this waiting drops datagrams.
const MAX_QUEUE: Duration = Duration::from_secs(2);
/// A message is delayed by at most this many lost attempts, so that it arrives even at 100% loss.
const MAX_RETRIES: usize = 20;

/// Delays, drops, repeats and reorders packets, the same way for the same seed.
///
/// Messages are never lost or reordered: loss delays them, as retransmission would.
pub struct Link {
    profile: LinkProfile,
    random: Random,
    /// In order of arrival.
    in_flight: VecDeque<(Duration, Packet)>,
    busy_until: Duration,
    last_message: Duration,
}

impl Link {
    /// A link with nothing in flight.
    pub fn new(profile: LinkProfile, seed: u64) -> Self {
        let (in_flight, busy_until, last_message) = Default::default();
        Self { profile, random: Random::new(seed), in_flight, busy_until, last_message }
    }

    /// Changes the faults for packets sent from now on. `loss=100` is an outage.
    pub fn set_profile(&mut self, profile: LinkProfile) {
        self.profile = profile;
    }

    /// Puts a packet on the link.
    pub fn send(&mut self, now: Duration, packet: Packet) {
        let is_datagram = matches!(packet, Packet::Datagram(_));
        if is_datagram && self.busy_until > now + MAX_QUEUE {
            return;
        }
        self.busy_until = self.busy_until.max(now);
        if self.profile.kbps > 0.0 {
            let bits = (packet.size() + Packet::HEADER_BYTES) * 8;
            self.busy_until += milliseconds(bits as f32 / self.profile.kbps);
        }
        let arrival = self.busy_until + self.delay();
        if !is_datagram {
            let retries = (0..MAX_RETRIES).take_while(|_| self.drops_packet()).count() as f32;
            self.last_message =
                self.last_message.max(arrival + milliseconds(retries * (self.profile.rtt_ms + 25.0)));
            self.schedule(self.last_message, packet);
        } else if !self.drops_packet() {
            if self.random.chance(self.profile.duplicate_percent / 100.0) {
                let again = self.busy_until + self.delay();
                self.schedule(again, packet.clone());
            }
            self.schedule(arrival, packet);
        }
    }

    /// How long a packet sent at `now` would wait behind others, under a `kbps` limit.
    pub fn queueing(&self, now: Duration) -> Duration {
        self.busy_until.saturating_sub(now)
    }

    /// When the next packet arrives.
    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.front().map(|(at, _)| *at)
    }

    /// The next packet that has arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Duration, Packet)> {
        self.in_flight.pop_front_if(|(at, _)| *at <= now)
    }

    fn drops_packet(&mut self) -> bool {
        self.random.chance(self.profile.loss_percent / 100.0)
    }

    fn delay(&mut self) -> Duration {
        let LinkProfile { rtt_ms, jitter_ms, .. } = self.profile;
        milliseconds(rtt_ms / 2.0 + self.random.range(-jitter_ms..jitter_ms))
    }

    fn schedule(&mut self, at: Duration, packet: Packet) {
        self.in_flight.insert(self.in_flight.partition_point(|(other, _)| *other <= at), (at, packet));
    }
}

fn milliseconds(count: f32) -> Duration {
    Duration::from_micros((f64::from(count) * 1_000.0).round() as u64)
}

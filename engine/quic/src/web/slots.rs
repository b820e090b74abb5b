//! Bounds the TCP connections that have not joined a match.

use std::collections::HashMap;
use std::net::IpAddr;
use tokio::sync::watch;

/// A quarter of the file descriptors that a process usually may have.
pub(super) const MAX_CONNECTIONS: usize = 256;

/// When all are taken, the address that has the most loses its oldest. So clients who stall keep nobody else out.
#[derive(Default)]
pub(super) struct ConnectionSlots(Vec<(IpAddr, watch::Sender<()>)>);

/// The slot is free once every clone has been dropped.
#[derive(Clone)]
pub(super) struct Slot(watch::Receiver<()>);

impl ConnectionSlots {
    pub fn take(&mut self, ip: IpAddr) -> Slot {
        self.0.retain(|(_, holder)| !holder.is_closed());
        if self.0.len() >= MAX_CONNECTIONS {
            let mut counts = HashMap::<IpAddr, usize>::new();
            self.0.iter().for_each(|(group, _)| *counts.entry(*group).or_default() += 1);
            let most = counts.values().max();
            self.0.remove(self.0.iter().position(|(group, _)| counts.get(group) == most).unwrap_or(0));
        }
        let (evicts_on_drop, slot) = watch::channel(());
        self.0.push((cinderkeep_session::address_group(ip), evicts_on_drop));
        Slot(slot)
    }
}

impl Slot {
    /// Waits until the slot has gone to another connection.
    pub async fn evicted(mut self) {
        let _ = self.0.changed().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_from_one_address_evicts_only_its_own_oldest() {
        let mut slots = ConnectionSlots::default();
        let friend = slots.take([192, 0, 2, 1].into());
        let flood: Vec<_> =
            (0..1_000).map(|host| slots.take([0x2001, 0xdb8, 0, 0, 0, 0, 0, host].into())).collect();
        let is_held = |slot: &Slot| slot.0.has_changed().is_ok();
        assert!(is_held(&friend));
        assert_eq!(flood.iter().position(is_held), Some(1_000 - (MAX_CONNECTIONS - 1)));
    }
}

//! Finds out whether a client that has migrated has validated its new address.

use quinn::ConnectionStats;
use std::net::SocketAddr;

/// quinn follows a client to a new address before path validation, and does not say when that has succeeded. But
/// it puts a PATH_CHALLENGE in every packet until then, so packets without one show that it has.
#[derive(Default)]
pub(super) struct PathValidation {
    /// The address, and the counts of challenges and of packets sent, at the last call.
    last: Option<(SocketAddr, u64, u64)>,
}

impl PathValidation {
    /// `address` is where the connection sends now.
    pub fn is_validated(&mut self, address: SocketAddr, stats: &ConnectionStats) -> bool {
        let (challenges, packets) = (stats.frame_tx.path_challenge, stats.udp_tx.datagrams);
        let last = self.last.replace((address, challenges, packets));
        last.is_some_and(|last| (last.0, last.1) == (address, challenges) && last.2 < packets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_validated_only_by_packets_that_carry_no_challenge() {
        let mut path = PathValidation::default();
        let mut look = |port: u16, challenges, packets| {
            let mut stats = ConnectionStats::default();
            (stats.frame_tx.path_challenge, stats.udp_tx.datagrams) = (challenges, packets);
            path.is_validated(([192, 0, 2, 1], port).into(), &stats)
        };
        assert!(!look(1, 0, 10) && look(1, 0, 20));
        assert!(!look(2, 0, 30), "it has only just moved");
        assert!(!look(2, 3, 33), "it is being challenged");
        assert!(!look(2, 3, 33), "nothing may be sent until it answers");
        assert!(look(2, 3, 40));
    }
}

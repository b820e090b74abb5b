//! Where a client is now, which may not be where it connected from.

use quinn::ConnectionStats;
use std::net::SocketAddr;

/// QUIC follows a client to a new address before the client has proved it, and does not say when it has. But it
/// challenges an unproved address in every packet, so packets without a challenge show that the address is real.
#[derive(Default)]
pub(super) struct PathWatch {
    /// The address, and the counts of challenges and of packets sent, at the last look.
    last: Option<(SocketAddr, u64, u64)>,
}

impl PathWatch {
    /// Whether the client has proved that it is at `address`, which is where QUIC sends now.
    pub fn is_proved(&mut self, address: SocketAddr, stats: &ConnectionStats) -> bool {
        let (challenges, packets) = (stats.frame_tx.path_challenge, stats.udp_tx.datagrams);
        let last = self.last.replace((address, challenges, packets));
        last.is_some_and(|last| (last.0, last.1) == (address, challenges) && last.2 < packets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_proved_only_by_packets_that_carry_no_challenge() {
        let mut watch = PathWatch::default();
        let mut look = |port: u16, challenges, packets| {
            let mut stats = ConnectionStats::default();
            (stats.frame_tx.path_challenge, stats.udp_tx.datagrams) = (challenges, packets);
            watch.is_proved(([192, 0, 2, 1], port).into(), &stats)
        };
        assert!(!look(1, 0, 10) && look(1, 0, 20));
        assert!(!look(2, 0, 30), "it has only just moved");
        assert!(!look(2, 3, 33), "it is being challenged");
        assert!(!look(2, 3, 33), "nothing may be sent until it answers");
        assert!(look(2, 3, 40));
    }
}

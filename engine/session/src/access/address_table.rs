//! What each address has used, in a table of bounded size.

use cinderkeep_engine::internal::TokenBucket;
use core::net::{IpAddr, Ipv6Addr};
use std::collections::HashMap;
use std::time::Duration;

/// Not counting addresses with a connection or a held seat, which other limits bound.
const MAX_REMEMBERED: usize = 16_384;
const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

/// What counts as one address: an IPv4 address, also one that is mapped into IPv6, or the /64
/// of an IPv6 address, since every household has at least that many.
pub fn address_group(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() & (u128::MAX << 64)).into(),
        ip => ip,
    }
}

/// Loopback, and the addresses that the internet does not route.
pub fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[derive(Default)]
pub(super) struct AddressUsage {
    pub connections: u32,
    /// Its players and spectators, connected or with a place held for them.
    pub people: u32,
    pub handshakes: TokenBucket,
    pub joins: TokenBucket,
    pub queries: TokenBucket,
    pub passwords: TokenBucket,
    pub secrets: TokenBucket,
    pub downloads: TokenBucket,
}

impl AddressUsage {
    fn is_present(&self) -> bool {
        self.connections + self.people > 0
    }

    /// After this time, forgetting the address changes nothing.
    fn time_until_full(&self, now: Duration) -> Duration {
        let buckets =
            [self.handshakes, self.joins, self.queries, self.passwords, self.secrets, self.downloads];
        buckets.iter().map(|it| it.time_until_full(now)).max().unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct AddressTable {
    usage: HashMap<IpAddr, AddressUsage>,
    added_since_sweep: usize,
    swept_at: Option<Duration>,
}

impl AddressTable {
    pub fn existing(&mut self, ip: IpAddr) -> Option<&mut AddressUsage> {
        self.usage.get_mut(&address_group(ip))
    }

    pub fn of(&mut self, ip: IpAddr, now: Duration) -> &mut AddressUsage {
        if self.added_since_sweep >= MAX_REMEMBERED / 2
            || self.swept_at.is_none_or(|at| now >= at + SWEEP_INTERVAL)
        {
            self.sweep(now);
        }
        self.usage.entry(address_group(ip)).or_insert_with(|| {
            self.added_since_sweep += 1;
            AddressUsage::default()
        })
    }

    /// The addresses whose buckets are nearest to full are forgotten first, so a crowd of new ones lifts no lockout.
    fn sweep(&mut self, now: Duration) {
        let absent = self.usage.values().filter(|it| !it.is_present());
        let mut times: Vec<_> = absent.map(|it| it.time_until_full(now)).collect();
        let cutoff = match times.len().checked_sub(MAX_REMEMBERED / 2 + 1) {
            Some(last_to_go) => *times.select_nth_unstable(last_to_go).1,
            None => Duration::ZERO,
        };
        self.usage.retain(|_, it| it.is_present() || it.time_until_full(now) > cutoff);
        self.usage.shrink_to_fit();
        (self.added_since_sweep, self.swept_at) = (0, Some(now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::internal::RateLimit;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn ipv6_counts_by_its_first_64_bits_and_mapped_ipv4_as_ipv4() {
        for (address, group) in [
            ("2001:db8:1:2:ffff:4:5:6", "2001:db8:1:2::"),
            ("2001:db8:1:3::1", "2001:db8:1:3::"),
            ("::ffff:192.0.2.7", "192.0.2.7"),
            ("192.0.2.7", "192.0.2.7"),
            ("::1", "::1"),
        ] {
            assert_eq!(address_group(ip(address)), ip(group));
        }
    }

    #[test]
    fn a_crowd_of_addresses_is_bounded_lifts_no_lock_out_and_is_forgotten() {
        let (now, mut addresses) = (Duration::ZERO, AddressTable::default());
        let (guesser, player) = (ip("192.0.2.1"), ip("192.0.2.2"));
        addresses.of(guesser, now).passwords.charge(20, RateLimit::per(20, 60, 60), now);
        addresses.of(player, now).connections = 1;
        for number in 1..100_000 {
            let stranger = Ipv6Addr::from_bits(number << 64).into();
            addresses.of(stranger, now).handshakes.charge(
                number as usize % 500,
                RateLimit::per(50, 1, 10),
                now,
            );
            assert!(addresses.usage.len() <= MAX_REMEMBERED + 1);
        }
        assert_eq!(addresses.of(guesser, now).passwords.time_until_full(now), Duration::from_secs(60));
        assert_eq!(addresses.of(player, now + SWEEP_INTERVAL).connections, 1);
        assert!(addresses.usage.len() == 1 && addresses.usage.capacity() < 16);
    }
}

//! What each address has used. Only addresses that have proved themselves belong here.

use super::allowance::Allowance;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// Besides those with a connection or a held place, which other limits bound.
const MAX_REMEMBERED: usize = 16_384;
const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

/// What counts as one address: an IPv4 address, also one that is mapped into IPv6, or the /64
/// of an IPv6 address, since every household has at least that many.
pub(super) fn address_group(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() & (u128::MAX << 64)).into(),
        ip => ip,
    }
}

#[derive(Default)]
pub(super) struct Usage {
    pub connections: u32,
    /// Its players and spectators, connected or with a place held for them.
    pub people: u32,
    pub handshakes: Allowance,
    pub joins: Allowance,
    pub queries: Allowance,
    pub passwords: Allowance,
    pub secrets: Allowance,
    pub downloads: Allowance,
}

impl Usage {
    fn is_present(&self) -> bool {
        self.connections + self.people > 0
    }

    /// How long it will be until forgetting the address changes nothing.
    fn debt(&self, now: Instant) -> Duration {
        let allowances =
            [self.handshakes, self.joins, self.queries, self.passwords, self.secrets, self.downloads];
        allowances.iter().map(|it| it.debt(now)).max().unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Addresses {
    usage: HashMap<IpAddr, Usage>,
    added_since_sweep: usize,
    swept_at: Option<Instant>,
}

impl Addresses {
    pub fn of(&mut self, ip: IpAddr, now: Instant) -> &mut Usage {
        if self.added_since_sweep >= MAX_REMEMBERED / 2
            || self.swept_at.is_none_or(|at| now >= at + SWEEP_INTERVAL)
        {
            self.sweep(now);
        }
        self.usage.entry(address_group(ip)).or_insert_with(|| {
            self.added_since_sweep += 1;
            Usage::default()
        })
    }

    /// Those who owe least go first, so a crowd of new addresses does not lift a lock-out.
    fn sweep(&mut self, now: Instant) {
        let absent = self.usage.values().filter(|it| !it.is_present());
        let mut debts: Vec<_> = absent.map(|it| it.debt(now)).collect();
        let forgiven = match debts.len().checked_sub(MAX_REMEMBERED / 2 + 1) {
            Some(last_to_go) => *debts.select_nth_unstable(last_to_go).1,
            None => Duration::ZERO,
        };
        self.usage.retain(|_, it| it.is_present() || it.debt(now) > forgiven);
        self.usage.shrink_to_fit();
        (self.added_since_sweep, self.swept_at) = (0, Some(now));
    }
}

#[cfg(test)]
mod tests {
    use super::super::allowance::Rate;
    use super::*;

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
        let (now, mut addresses) = (Instant::now(), Addresses::default());
        let (guesser, player) = (ip("192.0.2.1"), ip("192.0.2.2"));
        addresses.of(guesser, now).passwords.charge(now, Rate::new(20, 60, 60), 20);
        addresses.of(player, now).connections = 1;
        for number in 1..100_000 {
            let stranger = Ipv6Addr::from_bits(number << 64).into();
            addresses.of(stranger, now).handshakes.charge(now, Rate::new(50, 1, 10), number as u32 % 500);
            assert!(addresses.usage.len() <= MAX_REMEMBERED + 1);
        }
        assert_eq!(addresses.of(guesser, now).passwords.debt(now), Duration::from_secs(60));
        assert_eq!(addresses.of(player, now + SWEEP_INTERVAL).connections, 1);
        assert!(addresses.usage.len() == 1 && addresses.usage.capacity() < 16);
    }
}

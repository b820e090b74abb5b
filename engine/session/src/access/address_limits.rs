//! Applies the limits to what each address has used.

use super::address_table::{AddressTable, AddressUsage, address_group};
use super::limits::Limits;
use super::refusals::{Refusal, RefusalKind};
use cinderkeep_engine::internal::{AddressGroup, RateLimit};
use core::net::IpAddr;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct AddressLimits {
    pub limits: Limits,
    pub connections: u32,
    addresses: AddressTable,
}

impl AddressLimits {
    pub fn group_of(&self, ip: IpAddr) -> AddressGroup {
        let is_exempt = self.limits.exempt_loopback && ip.to_canonical().is_loopback();
        let key = match address_group(ip) {
            IpAddr::V4(ip) => ip.to_ipv6_mapped().to_bits(),
            IpAddr::V6(ip) => ip.to_bits(),
        };
        AddressGroup { key, is_exempt }
    }

    /// `None` for an address that is exempt.
    fn usage(&mut self, ip: IpAddr, now: Duration) -> Option<&mut AddressUsage> {
        (!self.group_of(ip).is_exempt).then(|| self.addresses.of(ip, now))
    }

    pub fn count_handshake(&mut self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        let rate = RateLimit::per(self.limits.new_connections_per_second, 1, 10);
        let taken = self.usage(ip, now).map_or(Ok(()), |it| it.handshakes.take(1, rate, now));
        taken.map_err(|wait| RefusalKind::ConnectionRate.retry_after("your address connects too often", wait))
    }

    pub fn count_query(&mut self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        let rate = RateLimit::per(self.limits.queries_per_second, 1, 10);
        let taken = self.usage(ip, now).map_or(Ok(()), |it| it.queries.take(1, rate, now));
        taken.map_err(|wait| RefusalKind::QueryRate.retry_after("too many queries from your address", wait))
    }

    pub fn add_connection(&mut self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        let Limits { connections: in_all, connections_per_address: most, .. } = self.limits;
        if self.connections >= in_all {
            return Err(
                RefusalKind::Connections.because("the server has too many connections; try again later")
            );
        }
        let rate = RateLimit::per(self.limits.joins_per_minute, 60, 600);
        if let Some(usage) = self.usage(ip, now) {
            // Each of its people may be reconnecting, which is not known until the hello.
            if usage.connections >= most.saturating_add(usage.people) {
                return Err(too_many_connections(most, ""));
            }
            let taken = usage.joins.take(1, rate, now);
            taken.map_err(|wait| RefusalKind::JoinRate.retry_after("your address joins too often", wait))?;
            usage.connections += 1;
        }
        self.connections += 1;
        Ok(())
    }

    pub fn remove_connection(&mut self, ip: IpAddr) {
        self.connections -= 1;
        if let Some(usage) = self.addresses.existing(ip) {
            usage.connections -= 1;
        }
    }

    /// Counts a newcomer to a room, until [`Self::remove_person`].
    pub fn add_person(&mut self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        let most = self.limits.connections_per_address;
        let Some(usage) = self.usage(ip, now) else { return Ok(()) };
        if usage.people >= most {
            let has_held = usage.connections <= usage.people;
            return Err(too_many_connections(
                most,
                if has_held { ", with the seats held for it" } else { "" },
            ));
        }
        usage.people += 1;
        Ok(())
    }

    pub fn remove_person(&mut self, ip: IpAddr) {
        if let Some(usage) = self.addresses.existing(ip) {
            usage.people -= 1;
        }
    }

    fn password_rate(&self) -> RateLimit {
        RateLimit::per(self.limits.wrong_passwords_per_minute, 60, 60)
    }

    pub fn check_password_lockout(&mut self, ip: IpAddr, now: Duration) -> Result<(), Refusal> {
        let rate = self.password_rate();
        match self.usage(ip, now).and_then(|it| it.passwords.wait(1, rate, now)) {
            Some(wait) => {
                Err(RefusalKind::PasswordRate.retry_after("too many wrong passwords from your address", wait))
            }
            None => Ok(()),
        }
    }

    /// Rooms on other threads can check guesses at the same moment. Each is charged even if that overdraws the
    /// bucket, so that guessing in parallel is no faster in the end.
    pub fn count_wrong_password(&mut self, ip: IpAddr, now: Duration) {
        let rate = self.password_rate();
        if let Some(usage) = self.usage(ip, now) {
            usage.passwords.charge(1, rate, now);
        }
    }

    /// An address that is locked out gets the same answer for the right secret as for a wrong one.
    pub fn count_admin_secret(&mut self, ip: IpAddr, is_right: bool, now: Duration) -> Result<(), Refusal> {
        let rate = RateLimit::per(self.limits.wrong_secrets_per_minute, 60, 60);
        if let Some(usage) = self.usage(ip, now) {
            if let Some(wait) = usage.secrets.wait(1, rate, now) {
                return Err(
                    RefusalKind::SecretRate.retry_after("too many wrong secrets from your address", wait)
                );
            }
            usage.secrets.charge(usize::from(!is_right), rate, now);
        }
        is_right.then_some(()).ok_or_else(|| RefusalKind::WrongSecret.because("the admin secret is wrong"))
    }

    pub fn count_download(&mut self, ip: IpAddr, bytes: usize, now: Duration) -> Result<(), Refusal> {
        let rate = RateLimit::per(self.limits.download_mb_per_hour.saturating_mul(1000), 3600, 3600);
        let kilobytes = bytes.div_ceil(1000);
        let taken = self.usage(ip, now).map_or(Ok(()), |it| it.downloads.take(kilobytes, rate, now));
        taken.map_err(|wait| {
            RefusalKind::DownloadRate.retry_after("too many downloads from your address", wait)
        })
    }
}

fn too_many_connections(most: u32, remark: &str) -> Refusal {
    RefusalKind::AddressConnections
        .because(format!("too many connections from your address (the limit is {most}{remark})"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::net::Ipv4Addr;

    const PARTY: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));

    #[test]
    fn a_party_of_256_behind_one_address_can_look_join_and_fetch_a_map_of_4_mb_all_at_once() {
        let (now, mut counts) = (Duration::ZERO, AddressLimits::default());
        for _ in 0..200 {
            counts.count_handshake(PARTY, now).and_then(|()| counts.count_query(PARTY, now)).unwrap();
        }
        for _ in 0..256 {
            counts.count_handshake(PARTY, now).and_then(|()| counts.add_connection(PARTY, now)).unwrap();
            counts.count_download(PARTY, 4_000_000, now).unwrap();
        }
    }

    #[test]
    fn loopback_is_exempt_from_the_limits_on_an_address_but_not_from_the_one_on_all() {
        for ip in ["127.0.0.9", "::1", "::ffff:127.0.0.1"] {
            let (now, mut counts, ip) = (Duration::ZERO, AddressLimits::default(), ip.parse().unwrap());
            let mut join = || counts.count_handshake(ip, now).and_then(|()| counts.add_connection(ip, now));
            assert!((0..2048).all(|_| join().is_ok()));
            assert_eq!(join().unwrap_err().kind, RefusalKind::Connections);
        }
    }

    #[test]
    fn an_address_that_leaves_and_joins_without_end_gets_in_once_a_second() {
        let (start, mut counts) = (Duration::ZERO, AddressLimits::default());
        let mut visit = |now| counts.add_connection(PARTY, now).map(|()| counts.remove_connection(PARTY));
        assert_eq!((0..1000).filter(|_| visit(start).is_ok()).count(), 600);
        assert_eq!(visit(start).unwrap_err().kind, RefusalKind::JoinRate);
        let minute = (1..=600).map(|tenths| start + Duration::from_millis(100 * tenths));
        assert_eq!(minute.filter(|now| visit(*now).is_ok()).count(), 60);
        assert_eq!(counts.connections, 0);
    }

    #[test]
    fn held_seats_count_toward_their_address_and_leave_room_to_reconnect() {
        let (now, mut counts) = (Duration::ZERO, AddressLimits::default());
        counts.limits.connections_per_address = 4;
        for _ in 0..4 {
            counts.add_connection(PARTY, now).and_then(|()| counts.add_person(PARTY, now)).unwrap();
        }
        // All four reconnect before their old connections have timed out.
        assert_eq!((0..100).filter(|_| counts.add_connection(PARTY, now).is_ok()).count(), 4);
        (0..8).for_each(|_| counts.remove_connection(PARTY));

        let later = now + Duration::from_secs(600);
        counts.add_connection(PARTY, later).unwrap();
        let refusal = counts.add_person(PARTY, later).unwrap_err().reason;
        assert!(refusal.ends_with("(the limit is 4, with the seats held for it)"), "{refusal}");
        counts.remove_person(PARTY);
        counts.add_person(PARTY, later).unwrap();
    }

    #[test]
    fn the_highest_limit_on_an_address_lets_in_more_than_its_first_player() {
        let (now, mut counts) = (Duration::ZERO, AddressLimits::default());
        counts.limits.connections_per_address = u32::MAX;
        for _ in 0..3 {
            counts.add_connection(PARTY, now).and_then(|()| counts.add_person(PARTY, now)).unwrap();
        }
    }

    #[test]
    fn downloads_are_limited_by_their_size_and_come_back_with_time() {
        let (now, mut counts) = (Duration::ZERO, AddressLimits::default());
        assert_eq!((0..1000).filter(|_| counts.count_download(PARTY, 16_000_000, now).is_ok()).count(), 128);
        assert!(
            counts.count_download(PARTY, 16_000_000, now).unwrap_err().reason.ends_with("try again in 29 s")
        );
        counts.count_download(PARTY, 16_000_000, now + Duration::from_secs(29)).unwrap();
    }
}

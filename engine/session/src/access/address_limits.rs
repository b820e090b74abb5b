//! The limits, applied to what has been used. Every address given here must have proved itself:
//! else a forged one could use up another's allowance.

use super::addresses::{Addresses, Usage, address_group};
use super::allowance::Rate;
use super::refusals::{Denial, Refusal};
use crate::Limits;
use cinderkeep_engine::internal::AddressGroup;
use std::net::IpAddr;
use std::time::Instant;

#[derive(Default)]
pub(crate) struct Ledger {
    pub limits: Limits,
    connections: u32,
    addresses: Addresses,
}

impl Ledger {
    pub fn connections(&self) -> u32 {
        self.connections
    }

    pub fn group_of(&self, ip: IpAddr) -> AddressGroup {
        let is_exempt = self.limits.exempt_loopback && ip.to_canonical().is_loopback();
        let key = match address_group(ip) {
            IpAddr::V4(ip) => ip.to_ipv6_mapped().to_bits(),
            IpAddr::V6(ip) => ip.to_bits(),
        };
        AddressGroup { key, is_exempt }
    }

    /// `None` for an address that is exempt.
    fn usage(&mut self, ip: IpAddr, now: Instant) -> Option<&mut Usage> {
        (!self.group_of(ip).is_exempt).then(|| self.addresses.of(ip, now))
    }

    pub fn shake_hands(&mut self, ip: IpAddr, now: Instant) -> Result<(), Denial> {
        let rate = Rate::new(self.limits.new_connections_per_second, 1, 10);
        let spent = self.usage(ip, now).map_or(Ok(()), |it| it.handshakes.spend(now, rate, 1));
        spent.map_err(|wait| Refusal::ConnectionRate.for_now("your address connects too often", wait))
    }

    pub fn query(&mut self, ip: IpAddr, now: Instant) -> Result<(), Denial> {
        let rate = Rate::new(self.limits.queries_per_second, 1, 10);
        let spent = self.usage(ip, now).map_or(Ok(()), |it| it.queries.spend(now, rate, 1));
        spent.map_err(|wait| Refusal::QueryRate.for_now("too many queries from your address", wait))
    }

    /// Takes a place, which [`Self::leave`] gives back.
    pub fn enter(&mut self, ip: IpAddr, now: Instant) -> Result<(), Denial> {
        let Limits { connections: in_all, connections_per_address: most, .. } = self.limits;
        if self.connections >= in_all {
            return Err(Refusal::Connections.because("the server has too many connections; try again later"));
        }
        let rate = Rate::new(self.limits.joins_per_minute, 60, 600);
        if let Some(usage) = self.usage(ip, now) {
            // Each of its people may be reconnecting, which only the hello tells.
            if usage.connections >= most + usage.people {
                return Err(too_many_connections(most, ""));
            }
            let spent = usage.joins.spend(now, rate, 1);
            spent.map_err(|wait| Refusal::JoinRate.for_now("your address joins too often", wait))?;
            usage.connections += 1;
        }
        self.connections += 1;
        Ok(())
    }

    pub fn leave(&mut self, ip: IpAddr, now: Instant) {
        self.connections -= 1;
        if let Some(usage) = self.usage(ip, now) {
            usage.connections -= 1;
        }
    }

    /// Counts a newcomer to a room, until [`Self::remove_person`].
    pub fn add_person(&mut self, ip: IpAddr, now: Instant) -> Result<(), Denial> {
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

    pub fn remove_person(&mut self, ip: IpAddr, now: Instant) {
        if let Some(usage) = self.usage(ip, now) {
            usage.people -= 1;
        }
    }

    fn password_rate(&self) -> Rate {
        Rate::new(self.limits.wrong_passwords_per_minute, 60, 60)
    }

    pub fn may_give_password(&mut self, ip: IpAddr, now: Instant) -> Result<(), Denial> {
        let rate = self.password_rate();
        match self.usage(ip, now).and_then(|it| it.passwords.wait(now, rate, 1)) {
            Some(wait) => {
                Err(Refusal::PasswordRate.for_now("too many wrong passwords from your address", wait))
            }
            None => Ok(()),
        }
    }

    /// Rooms on other threads can judge guesses at the same moment. Each is paid for,
    /// even beyond the allowance, so that guessing in parallel is no faster in the end.
    pub fn note_wrong_password(&mut self, ip: IpAddr, now: Instant) {
        let rate = self.password_rate();
        if let Some(usage) = self.usage(ip, now) {
            usage.passwords.charge(now, rate, 1);
        }
    }

    /// An address that is locked out gets the same answer for the right secret as for a wrong one.
    pub fn judge_secret(&mut self, ip: IpAddr, now: Instant, is_right: bool) -> Result<(), Denial> {
        let rate = Rate::new(self.limits.wrong_secrets_per_minute, 60, 60);
        if let Some(usage) = self.usage(ip, now) {
            if let Some(wait) = usage.secrets.wait(now, rate, 1) {
                return Err(Refusal::SecretRate.for_now("too many wrong secrets from your address", wait));
            }
            usage.secrets.charge(now, rate, u32::from(!is_right));
        }
        is_right.then_some(()).ok_or_else(|| Refusal::WrongSecret.because("the admin secret is wrong"))
    }

    pub fn download(&mut self, ip: IpAddr, now: Instant, bytes: usize) -> Result<(), Denial> {
        let rate = Rate::new(self.limits.download_mb_per_hour.saturating_mul(1000), 3600, 3600);
        let kilobytes = u32::try_from(bytes.div_ceil(1000)).unwrap_or(u32::MAX);
        let spent = self.usage(ip, now).map_or(Ok(()), |it| it.downloads.spend(now, rate, kilobytes));
        spent.map_err(|wait| Refusal::DownloadRate.for_now("too many downloads from your address", wait))
    }
}

fn too_many_connections(most: u32, remark: &str) -> Denial {
    Refusal::AddressConnections
        .because(format!("too many connections from your address (the limit is {most}{remark})"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::Ipv4Addr;

    const PARTY: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));

    #[test]
    fn a_party_of_256_behind_one_address_can_look_join_and_fetch_a_map_of_4_mb_all_at_once() {
        let (now, mut ledger) = (Instant::now(), Ledger::default());
        for _ in 0..200 {
            ledger.shake_hands(PARTY, now).and_then(|()| ledger.query(PARTY, now)).unwrap();
        }
        for _ in 0..256 {
            ledger.shake_hands(PARTY, now).and_then(|()| ledger.enter(PARTY, now)).unwrap();
            ledger.download(PARTY, now, 4_000_000).unwrap();
        }
    }

    #[test]
    fn loopback_is_exempt_from_the_limits_on_an_address_but_not_from_the_one_on_all() {
        for ip in ["127.0.0.9", "::1", "::ffff:127.0.0.1"] {
            let (now, mut ledger, ip) = (Instant::now(), Ledger::default(), ip.parse().unwrap());
            let mut join = || ledger.shake_hands(ip, now).and_then(|()| ledger.enter(ip, now));
            assert!((0..2048).all(|_| join().is_ok()));
            assert_eq!(join().unwrap_err().cause, Refusal::Connections);
        }
    }

    #[test]
    fn an_address_that_leaves_and_joins_without_end_gets_in_once_a_second() {
        let (start, mut ledger) = (Instant::now(), Ledger::default());
        let mut visit = |now| ledger.enter(PARTY, now).map(|()| ledger.leave(PARTY, now));
        assert_eq!((0..1000).filter(|_| visit(start).is_ok()).count(), 600);
        assert_eq!(visit(start).unwrap_err().cause, Refusal::JoinRate);
        let minute = (1..=600).map(|tenths| start + std::time::Duration::from_millis(100 * tenths));
        assert_eq!(minute.filter(|now| visit(*now).is_ok()).count(), 60);
        assert_eq!(ledger.connections(), 0);
    }

    #[test]
    fn held_seats_count_toward_their_address_and_leave_room_to_reconnect() {
        let (now, mut ledger) = (Instant::now(), Ledger::default());
        ledger.limits.connections_per_address = 4;
        for _ in 0..4 {
            ledger.enter(PARTY, now).and_then(|()| ledger.add_person(PARTY, now)).unwrap();
        }
        // All four reconnect before their old connections have timed out.
        assert_eq!((0..100).filter(|_| ledger.enter(PARTY, now).is_ok()).count(), 4);
        (0..8).for_each(|_| ledger.leave(PARTY, now));

        let later = now + std::time::Duration::from_secs(600);
        ledger.enter(PARTY, later).unwrap();
        let refusal = ledger.add_person(PARTY, later).unwrap_err().reason;
        assert!(refusal.ends_with("(the limit is 4, with the seats held for it)"), "{refusal}");
        ledger.remove_person(PARTY, later);
        ledger.add_person(PARTY, later).unwrap();
    }

    #[test]
    fn downloads_are_limited_by_their_size_and_come_back_with_time() {
        let (now, mut ledger) = (Instant::now(), Ledger::default());
        assert_eq!((0..1000).filter(|_| ledger.download(PARTY, now, 16_000_000).is_ok()).count(), 128);
        assert!(ledger.download(PARTY, now, 16_000_000).unwrap_err().reason.ends_with("try again in 29 s"));
        ledger.download(PARTY, now + std::time::Duration::from_secs(29), 16_000_000).unwrap();
    }
}

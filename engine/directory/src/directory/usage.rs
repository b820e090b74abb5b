//! Applies the limits to what each address, and all together, have used.

use super::DirectoryLimits;
use crate::Refusal;
use cinderkeep_engine::internal::{RateLimit, TokenBucket};
use cinderkeep_session::address_group;
use core::net::IpAddr;
use std::collections::HashMap;
use std::time::Duration;

/// Something that is limited by its rate.
#[derive(Clone, Copy)]
pub(super) enum Rate {
    Registrations,
    Lookups,
    Lists,
    RelayedBytes,
}

/// Something that is limited by how many there are at once.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Servers,
    RelayedPlayers,
    /// The same players, at their hosts' addresses.
    RelayedPlayersOfHosts,
}

#[derive(Default)]
struct Account {
    rates: [TokenBucket; 4],
    counts: [u32; 3],
}

/// Every address given to it must have been proved. An address gets an account only once the total has paid, which
/// bounds the table.
pub(super) struct Usage {
    limits: DirectoryLimits,
    total: Account,
    addresses: HashMap<IpAddr, Account>,
}

impl Usage {
    pub fn new(limits: DirectoryLimits) -> Self {
        Self { limits, total: Account::default(), addresses: HashMap::new() }
    }

    pub fn player_bytes_limit(&self) -> RateLimit {
        bytes_limit(self.limits.relay_kb_per_second_per_player)
    }

    /// Takes `amount` from the address and from the total, or from neither.
    pub fn take(&mut self, rate: Rate, ip: IpAddr, amount: usize, now: Duration) -> bool {
        let limits = &self.limits;
        let [in_all, per_address] = match rate {
            Rate::Registrations => [
                RateLimit::per(limits.registrations_per_second, 1, 5),
                RateLimit::per(limits.registrations_per_minute_per_address, 60, 60),
            ],
            Rate::Lookups => [limits.lookups_per_second, limits.lookups_per_second_per_address]
                .map(|it| RateLimit::per(it, 1, 10)),
            Rate::Lists => [limits.lists_per_second, limits.lists_per_second_per_address]
                .map(|it| RateLimit::per(it, 1, 10)),
            Rate::RelayedBytes => {
                [limits.relay_kb_per_second, limits.relay_kb_per_second_per_address].map(bytes_limit)
            }
        };
        let is_allowed = self.total.rates[rate as usize].wait(amount, in_all, now).is_none()
            && self
                .account(ip)
                .is_none_or(|it| it.rates[rate as usize].take(amount, per_address, now).is_ok());
        if is_allowed {
            self.total.rates[rate as usize].charge(amount, in_all, now);
        }
        is_allowed
    }

    /// Counts one more, until [`Self::remove`].
    pub fn add(&mut self, count: Count, ip: IpAddr) -> Result<(), Refusal> {
        let limits = &self.limits;
        let (in_all, per_address) = match count {
            Count::Servers => {
                ((limits.servers, Refusal::Servers), (limits.servers_per_address, Refusal::AddressServers))
            }
            Count::RelayedPlayers | Count::RelayedPlayersOfHosts => (
                (limits.relayed_players, Refusal::RelayedPlayers),
                (limits.relayed_players_per_address, Refusal::AddressRelayedPlayers),
            ),
        };
        if self.total.counts[count as usize] >= in_all.0 {
            return Err(in_all.1);
        }
        if let Some(account) = self.account(ip) {
            if account.counts[count as usize] >= per_address.0 {
                return Err(per_address.1);
            }
            account.counts[count as usize] += 1;
        }
        self.total.counts[count as usize] += 1;
        Ok(())
    }

    /// It is 0 for an address that is exempt.
    pub fn count(&self, count: Count, ip: IpAddr) -> u32 {
        self.addresses.get(&address_group(ip)).map_or(0, |it| it.counts[count as usize])
    }

    pub fn remove(&mut self, count: Count, ip: IpAddr) {
        self.total.counts[count as usize] -= 1;
        if let Some(account) = self.account(ip) {
            account.counts[count as usize] -= 1;
        }
    }

    /// Forgets the addresses whose accounts are as good as new.
    pub fn sweep(&mut self, now: Duration) {
        self.addresses.retain(|_, account| {
            account.counts != [0; 3] || account.rates.iter().any(|it| !it.time_until_full(now).is_zero())
        });
    }

    /// `None` for an address that is exempt.
    fn account(&mut self, ip: IpAddr) -> Option<&mut Account> {
        let is_exempt = self.limits.exempt_loopback && ip.is_loopback();
        (!is_exempt).then(|| self.addresses.entry(address_group(ip)).or_default())
    }
}

fn bytes_limit(kb_per_second: u32) -> RateLimit {
    RateLimit::per(kb_per_second.saturating_mul(1000), 1, 2)
}

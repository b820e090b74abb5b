//! Proof that a peer receives at its address, for which the directory stores nothing.

use crate::keys::hash;
use crate::wire::{Cookie, to_ipv6};
use core::net::SocketAddr;
use std::time::Duration;
use subtle::ConstantTimeEq;

/// A cookie is good in its own period and in the next.
const PERIOD_SECONDS: u64 = 15;

pub(super) struct Cookies(pub [u8; 32]);

impl Cookies {
    pub fn issue(&self, address: SocketAddr, now: Duration) -> Cookie {
        self.of_period(address, now.as_secs() / PERIOD_SECONDS)
    }

    pub fn is_valid(&self, cookie: &Cookie, address: SocketAddr, now: Duration) -> bool {
        let period = now.as_secs() / PERIOD_SECONDS;
        [period, period.saturating_sub(1)].iter().any(|&it| self.of_period(address, it).ct_eq(cookie).into())
    }

    /// A keyed hash is a MAC here, since the input has one length and the output is truncated.
    fn of_period(&self, address: SocketAddr, period: u64) -> Cookie {
        let ip = to_ipv6(address.ip());
        hash(&[&self.0, &period.to_be_bytes(), &ip.octets(), &address.port().to_be_bytes()])
    }
}

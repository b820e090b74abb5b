//! Decides from a client's first packet whether its handshake is worth the cost.

use super::control::AccessControl;
use super::refusals::{Refusal, RefusalKind};
use cinderkeep_engine::internal::{RateLimit, TokenBucket};
use core::net::SocketAddr;
use std::time::Duration;

/// Beyond either of these, a client must first validate its address, which costs the server no memory.
const MAX_UNVALIDATED: usize = 16;
const UNVALIDATED_PER_SECOND: u32 = 50;
/// Giving a reason takes a handshake. Beyond these, an address that connects too often is refused without one.
const REFUSAL_HANDSHAKES_PER_SECOND: u32 = 20;
/// A transport keeps a closed connection for a few round trips.
const MAX_CLOSING: usize = 2048;

/// The first check on a new connection, for a transport whose first packet may have a forged address.
pub struct AcceptFilter {
    access: AccessControl,
    unvalidated_starts: TokenBucket,
    refusal_handshakes: TokenBucket,
}

/// What to do with a client's first packet.
#[derive(Debug, PartialEq)]
pub enum AcceptDecision {
    /// Refuse it without a handshake. The refusal has been recorded.
    Refuse,
    /// Ask it to validate its address, as QUIC's Retry does.
    Retry,
    /// Shake hands, which validates the address, and then call [`AccessControl::check_handshake`].
    Unvalidated,
    /// Shake hands, and then refuse it if this is an error.
    Validated(Result<(), Refusal>),
}

impl AcceptFilter {
    /// The most handshakes and requests under way. Beyond these the driver ends the oldest, so that clients
    /// who stall cannot keep others out.
    pub const MAX_HANDSHAKES: usize = 1024;

    /// A filter that counts toward the limits of `access`.
    pub fn new(access: AccessControl) -> Self {
        Self {
            access,
            unvalidated_starts: TokenBucket::default(),
            refusal_handshakes: TokenBucket::default(),
        }
    }

    /// `open` counts the transport's connections in any state, and `unvalidated` its handshakes that
    /// began as [`AcceptDecision::Unvalidated`] and are still under way.
    pub fn decide(
        &mut self,
        address: SocketAddr,
        is_validated: bool,
        (open, unvalidated): (usize, usize),
        now: Duration,
    ) -> AcceptDecision {
        let is_full = open >= self.access.limits().connections as usize + Self::MAX_HANDSHAKES + MAX_CLOSING;
        if !is_validated {
            let may_start = !is_full
                && unvalidated < MAX_UNVALIDATED
                && self.unvalidated_starts.take(1, RateLimit::per(UNVALIDATED_PER_SECOND, 1, 1), now).is_ok();
            return if may_start { AcceptDecision::Unvalidated } else { AcceptDecision::Retry };
        }
        let verdict = match is_full {
            true => Err(RefusalKind::Connections.because("the server has too many connections")),
            false => self.access.check_handshake(address.ip(), now),
        };
        if let Err(refusal) = &verdict
            && (is_full
                || self
                    .refusal_handshakes
                    .take(1, RateLimit::per(REFUSAL_HANDSHAKES_PER_SECOND, 1, 1), now)
                    .is_err())
        {
            self.access.record(address, refusal, now);
            return AcceptDecision::Refuse;
        }
        AcceptDecision::Validated(verdict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decide(
        filter: &mut AcceptFilter,
        host: u8,
        is_validated: bool,
        load: (usize, usize),
    ) -> AcceptDecision {
        filter.decide(([192, 0, 2, host], 1).into(), is_validated, load, Duration::ZERO)
    }

    #[test]
    fn an_address_that_connects_too_often_is_told_so_and_at_last_gets_no_handshake() {
        let mut filter = AcceptFilter::new(AccessControl::default());
        let mut connect = |host| decide(&mut filter, host, true, (0, 0));
        assert!((0..500).all(|_| connect(1) == AcceptDecision::Validated(Ok(()))));
        let told = RefusalKind::ConnectionRate.because("your address connects too often; try again in 1 s");
        assert!((0..20).all(|_| connect(1) == AcceptDecision::Validated(Err(told.clone()))));
        assert_eq!([connect(1), connect(2)], [AcceptDecision::Refuse, AcceptDecision::Validated(Ok(()))]);
    }

    #[test]
    fn packets_that_may_be_forged_get_retries_and_cost_their_address_nothing() {
        let mut filter = AcceptFilter::new(AccessControl::default());
        assert_eq!(decide(&mut filter, 1, false, (16, 16)), AcceptDecision::Retry);
        let started = (0..5000).filter(|_| decide(&mut filter, 1, false, (0, 0)) != AcceptDecision::Retry);
        assert_eq!(started.count(), 50);
        assert_eq!(decide(&mut filter, 1, true, (0, 0)), AcceptDecision::Validated(Ok(())));
    }

    #[test]
    fn a_server_with_too_many_open_connections_shakes_no_hands() {
        let mut filter = AcceptFilter::new(AccessControl::default());
        let decisions = [false, true].map(|is_validated| decide(&mut filter, 1, is_validated, (5120, 0)));
        assert_eq!(decisions, [AcceptDecision::Retry, AcceptDecision::Refuse]);
    }
}

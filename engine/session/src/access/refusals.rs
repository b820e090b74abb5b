//! Who was turned away or dropped: all are counted, and a few are logged.

use super::allowance::{Allowance, Rate};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// For each cause, so that a flood of one kind does not hide another.
const LINES_PER_MINUTE: u32 = 10;

macro_rules! causes {
    ($($(#[$doc:meta])* $cause:ident = $name:literal,)*) => {
        /// Why a client was turned away or dropped.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Refusal {
            $($(#[$doc])* $cause,)*
        }

        impl Refusal {
            const ALL: &[Self] = &[$(Self::$cause,)*];

            /// Its name in logs and metrics.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$cause => $name,)*
                }
            }
        }
    };
}

causes! {
    /// Its address is banned.
    Banned = "banned",
    /// The server has all the connections that it takes.
    Connections = "connections",
    /// Its address has all the connections that one may have.
    AddressConnections = "address_connections",
    /// Its address connects too often.
    ConnectionRate = "connection_rate",
    /// Its address joins too often.
    JoinRate = "join_rate",
    /// Its address asks for the status too often.
    QueryRate = "query_rate",
    /// Its handshake failed or took too long.
    Handshake = "handshake",
    /// Its password was wrong.
    WrongPassword = "wrong_password",
    /// Its address gave too many wrong passwords.
    PasswordRate = "password_rate",
    /// Its admin secret was wrong.
    WrongSecret = "wrong_secret",
    /// Its address gave too many wrong admin secrets.
    SecretRate = "secret_rate",
    /// Administration is off, or is off for other machines.
    AdminOff = "admin_off",
    /// Its address downloaded too much.
    DownloadRate = "download_rate",
    /// It sent too many packets.
    Flood = "flood",
    /// It sent the game nothing for too long.
    Idle = "idle",
    /// It got no place in a room: there was none, it gave no password, or it is another version.
    NotJoined = "not_joined",
    /// It had a place, but its connection ended before it had joined, as when a download is cancelled.
    Unfinished = "unfinished",
}

/// A refusal, and the sentence that the client is told.
#[derive(Debug)]
pub(crate) struct Denial {
    pub cause: Refusal,
    pub reason: String,
}

impl Denial {
    pub(super) fn late() -> Self {
        Refusal::Handshake.because("no hello came in time")
    }
}

impl Refusal {
    pub(crate) fn because(self, reason: impl Into<String>) -> Denial {
        Denial { cause: self, reason: reason.into() }
    }

    pub(super) fn for_now(self, reason: &str, wait: Duration) -> Denial {
        self.because(format!("{reason}; try again in {} s", wait.as_secs_f64().ceil()))
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    unlogged: u64,
    lines: Allowance,
}

#[derive(Default)]
pub(super) struct Refusals([Tally; Refusal::ALL.len()]);

impl Refusals {
    /// Counts one. If it is to be logged, gives how many of its kind were not since the last that was.
    pub fn count(&mut self, cause: Refusal, now: Instant) -> Option<u64> {
        let tally = &mut self.0[cause as usize];
        tally.count += 1;
        if tally.lines.spend(now, Rate::new(LINES_PER_MINUTE, 60, 60), 1).is_err() {
            tally.unlogged += 1;
            return None;
        }
        Some(std::mem::take(&mut tally.unlogged))
    }

    pub fn counts(&self) -> impl Iterator<Item = (Refusal, u64)> + use<> {
        Refusal::ALL.iter().copied().zip(self.0.map(|it| it.count))
    }
}

/// The reason may be a client's own words, so it is quoted and escaped.
pub(super) fn log(address: SocketAddr, Denial { cause, reason }: &Denial, unlogged: u64) {
    let (name, unlogged) = (cause.name(), Some(unlogged).filter(|&it| it > 0));
    match cause {
        // Its address may be forged, and tools that ban what a log names would believe it.
        Refusal::Handshake => tracing::debug!(?reason, %address, unlogged, "handshake failed"),
        Refusal::Flood | Refusal::Idle => {
            tracing::info!(?reason, %address, cause = name, unlogged, "dropped")
        }
        Refusal::Unfinished => {
            tracing::info!(?reason, %address, cause = name, unlogged, "left while joining")
        }
        _ => tracing::info!(?reason, %address, cause = name, unlogged, "refused"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_refusals_is_counted_whole_logged_in_part_and_hides_no_other_cause() {
        let (now, mut refusals) = (Instant::now(), Refusals::default());
        assert_eq!((0..5000).filter_map(|_| refusals.count(Refusal::Banned, now)).count(), 10);
        assert_eq!(refusals.count(Refusal::WrongSecret, now), Some(0));
        assert_eq!(refusals.count(Refusal::Banned, now + Duration::from_secs(6)), Some(4990));
        let counted: Vec<_> = refusals.counts().filter(|(_, count)| *count > 0).collect();
        assert_eq!(counted, [(Refusal::Banned, 5001), (Refusal::WrongSecret, 1)]);
    }
}

//! Why clients are refused or dropped. All refusals are counted, and a few are logged.

use cinderkeep_engine::internal::{RateLimit, TokenBucket};
use core::net::SocketAddr;
use std::time::Duration;

/// For each kind, so that a flood of one kind does not hide another.
const LINES_PER_MINUTE: u32 = 10;

macro_rules! refusal_kinds {
    ($($(#[$doc:meta])* $cause:ident = $name:literal,)*) => {
        /// The kinds of refusal, by which they are counted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum RefusalKind {
            $($(#[$doc])* $cause,)*
        }

        impl RefusalKind {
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

refusal_kinds! {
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
    /// It gave a wrong password for a room.
    WrongPassword = "wrong_password",
    /// Its address gave too many wrong passwords.
    PasswordRate = "password_rate",
    /// It gave a wrong admin secret.
    WrongSecret = "wrong_secret",
    /// Its address gave too many wrong admin secrets.
    SecretRate = "secret_rate",
    /// Administration is off, or is off for other machines.
    AdminOff = "admin_off",
    /// Its address downloaded too much.
    DownloadRate = "download_rate",
    /// It asked for a WebSocket across the internet without TLS.
    Unencrypted = "unencrypted",
    /// It sent too many packets.
    Flood = "flood",
    /// It sent the game nothing for too long.
    Idle = "idle",
    /// It got no seat in a room: there was none, it gave no password, or it is another version.
    NotJoined = "not_joined",
    /// It had a seat, but its connection ended before it had joined, as when a download is cancelled.
    Unfinished = "unfinished",
}

/// Why one client is refused or dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// What it is counted as.
    pub kind: RefusalKind,
    /// What the client is told.
    pub reason: String,
}

impl Refusal {
    /// For a client that has used up [`Limits::handshake_seconds`](crate::Limits::handshake_seconds).
    pub fn timed_out() -> Self {
        RefusalKind::Handshake.because("no hello came in time")
    }

    pub(super) fn log(&self, address: SocketAddr, unlogged: u64) {
        let (reason, cause, unlogged) = (&self.reason, self.kind.name(), Some(unlogged).filter(|&it| it > 0));
        match self.kind {
            // Its address may be forged, and tools that ban what a log names would believe it.
            RefusalKind::Handshake => tracing::debug!(reason, %address, unlogged, "handshake failed"),
            RefusalKind::Flood | RefusalKind::Idle => {
                tracing::info!(reason, %address, cause, unlogged, "dropped")
            }
            RefusalKind::Unfinished => {
                tracing::info!(reason, %address, cause, unlogged, "left while joining")
            }
            _ => tracing::info!(reason, %address, cause, unlogged, "refused"),
        }
    }
}

impl RefusalKind {
    /// A refusal of this kind, with the text for the client.
    pub fn because(self, reason: impl Into<String>) -> Refusal {
        Refusal { kind: self, reason: reason.into() }
    }

    pub(super) fn retry_after(self, reason: &str, wait: Duration) -> Refusal {
        self.because(format!("{reason}; try again in {} s", wait.as_secs_f64().ceil()))
    }
}

#[derive(Clone, Copy, Default)]
struct KindCount {
    count: u64,
    unlogged: u64,
    lines: TokenBucket,
}

#[derive(Default)]
pub(super) struct RefusalCounts([KindCount; RefusalKind::ALL.len()]);

impl RefusalCounts {
    /// Counts one. If it should be logged, gives how many of its kind have gone unlogged since the last line.
    pub fn count(&mut self, kind: RefusalKind, now: Duration) -> Option<u64> {
        let counted = &mut self.0[kind as usize];
        counted.count += 1;
        if counted.lines.take(1, RateLimit::per(LINES_PER_MINUTE, 60, 60), now).is_err() {
            counted.unlogged += 1;
            return None;
        }
        Some(std::mem::take(&mut counted.unlogged))
    }

    pub fn counts(&self) -> impl Iterator<Item = (RefusalKind, u64)> + use<> {
        RefusalKind::ALL.iter().copied().zip(self.0.map(|it| it.count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_refusals_is_counted_whole_logged_in_part_and_hides_no_other_cause() {
        let (now, mut refusals) = (Duration::ZERO, RefusalCounts::default());
        assert_eq!((0..5000).filter_map(|_| refusals.count(RefusalKind::Banned, now)).count(), 10);
        assert_eq!(refusals.count(RefusalKind::WrongSecret, now), Some(0));
        assert_eq!(refusals.count(RefusalKind::Banned, now + Duration::from_secs(6)), Some(4990));
        let counted: Vec<_> = refusals.counts().filter(|(_, count)| *count > 0).collect();
        assert_eq!(counted, [(RefusalKind::Banned, 5001), (RefusalKind::WrongSecret, 1)]);
    }
}

//! A server's settings.

use crate::primitives::text::MAX_TEXT_BYTES;
use crate::{Netcode, TickRate};
use std::{fmt, time::Duration};

/// Whether this build has the `lag-compensation` feature.
pub const LAG_COMPENSATION: bool = cfg!(feature = "lag-compensation");

/// A match of more players than this is a crowd, whose snapshots are staggered and whose updates may be limited.
pub(crate) const CROWD_THRESHOLD: usize = 64;

/// How a [`Server`](crate::Server) runs its match. Start from [`Self::new`] or the default, and change fields.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerConfig {
    pub(crate) netcode: Netcode,
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// Snapshots a second, from 5 to the tick rate. `None` sends one every tick.
    pub snapshot_rate: Option<u32>,
    /// Seats for people, from 1 to [`Self::MAX_PLAYERS`]. The default is 16.
    pub max_players: u32,
    /// How many people may watch without a seat, from 0 to 128. The default is 16.
    pub max_spectators: u32,
    /// How far back a raycast may look, at most 1 s. Zero turns lag compensation off.
    /// The default is 400 ms with the `lag-compensation` feature, and zero without.
    pub max_rewind: Duration,
    /// The most bytes a second of snapshots for one client, headers included, from 2,000 up. Each client's
    /// budget starts low, grows with need, and falls when its link's delay grows. What a client predicts
    /// is in every snapshot that it gets. The default is 256,000; `None` sends everything at every snapshot.
    pub max_bytes_per_second: Option<u32>,
    /// How often clients of an input-only netcode check their state's hash against the server's,
    /// rounded up to ticks. The default is 250 ms, and the most is 60 s.
    pub hash_interval: Duration,
    /// How long the place of a client that lost its connection is held, up to 10 minutes. The default
    /// is 60 s, and zero holds none. It needs [`Server::issue_tickets`](crate::Server::issue_tickets).
    pub reconnect_window: Duration,
    /// How long a player may go without moving a [`Button`](crate::Button) or an [`Axis`](crate::Axis) or sending
    /// an RPC, from 1 s to a day. They are [warned](crate::Client::inactivity_warning), and then made a spectator.
    /// It is halved while someone waits for a seat, and spares a lone player while seats are free. The default is `None`.
    pub inactivity_limit: Option<Duration>,
    /// What clients must give to join.
    pub password: Option<String>,
    /// The source of all randomness in the match.
    pub seed: u64,
}

/// Leaves out the password, so that it is safe to log.
impl fmt::Debug for ServerConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ServerConfig")
            .field("netcode", &self.netcode)
            .field("tick_rate", &self.tick_rate)
            .field("snapshot_rate", &self.snapshot_rate)
            .field("max_players", &self.max_players)
            .field("max_spectators", &self.max_spectators)
            .field("max_rewind", &self.max_rewind)
            .field("max_bytes_per_second", &self.max_bytes_per_second)
            .field("hash_interval", &self.hash_interval)
            .field("reconnect_window", &self.reconnect_window)
            .field("inactivity_limit", &self.inactivity_limit)
            .field("seed", &self.seed)
            .field("has_password", &self.password.is_some())
            .finish()
    }
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self::new(Netcode::default())
    }
}

impl ServerConfig {
    /// The most seats that a match can have.
    pub const MAX_PLAYERS: u32 = 1_024;

    pub(crate) const MAX_RECONNECT_WINDOW: Duration = Duration::from_secs(600);

    /// The defaults for `netcode`. A snapshot rate, a rewind and a budget are for
    /// [`Netcode::Snapshots`] alone: under another they start off, and setting one is an error.
    pub fn new(netcode: Netcode) -> Self {
        let has_snapshots = netcode == Netcode::Snapshots;
        Self {
            netcode,
            tick_rate: TickRate::default(),
            snapshot_rate: None,
            max_players: 16,
            max_spectators: 16,
            max_rewind: Duration::from_millis(if LAG_COMPENSATION && has_snapshots { 400 } else { 0 }),
            max_bytes_per_second: has_snapshots.then_some(256_000),
            hash_interval: Duration::from_millis(250),
            reconnect_window: Duration::from_secs(60),
            inactivity_limit: None,
            password: None,
            seed: 0,
        }
    }

    /// How peers are kept in step.
    pub fn netcode(&self) -> Netcode {
        self.netcode
    }

    fn snapshot_setting(&self) -> Option<&'static str> {
        let settings = [
            (self.snapshot_rate.is_some(), "a snapshot rate"),
            (!self.max_rewind.is_zero(), "lag compensation"),
            (self.max_bytes_per_second.is_some(), "a bandwidth budget"),
        ];
        settings.into_iter().find_map(|(is_set, name)| is_set.then_some(name))
    }

    pub(crate) fn snapshot_hz(&self) -> u32 {
        self.snapshot_rate.unwrap_or(self.tick_rate.hz())
    }

    /// Does the checks of [`Server::new`](crate::Server::new) on the settings.
    ///
    /// # Errors
    /// If one is out of range, or does not go with the netcode.
    pub fn validate(&self) -> Result<(), ConfigError> {
        let (snapshots, ticks) = (self.snapshot_hz(), self.tick_rate.hz());
        self.netcode.validate()?;
        if let Some(setting) = self.snapshot_setting().filter(|_| self.netcode != Netcode::Snapshots) {
            Err(ConfigError::NeedsSnapshots { setting, netcode: self.netcode.name() })
        } else if self.hash_interval > Duration::from_secs(60) {
            Err(ConfigError::OutOfRange { setting: "interval between hashes", range: "0 to 60000 ms" })
        } else if self.reconnect_window > Self::MAX_RECONNECT_WINDOW {
            Err(ConfigError::OutOfRange { setting: "time to reconnect", range: "0 to 600 s" })
        } else if self.inactivity_limit.is_some_and(|it| !(1..=86_400).contains(&it.as_secs())) {
            Err(ConfigError::OutOfRange { setting: "limit on inactivity", range: "1 to 86400 s" })
        } else if !(5..=ticks).contains(&snapshots) {
            Err(ConfigError::SnapshotRate { snapshots, ticks })
        } else if !(1..=Self::MAX_PLAYERS).contains(&self.max_players) {
            Err(ConfigError::MaxPlayers(self.max_players))
        } else if self.max_spectators > 128 {
            Err(ConfigError::OutOfRange { setting: "number of spectators", range: "0 to 128" })
        } else if !self.max_rewind.is_zero() && !LAG_COMPENSATION {
            Err(ConfigError::NoLagCompensation)
        } else if self.max_rewind > Duration::from_secs(1) {
            Err(ConfigError::MaxRewind(self.max_rewind))
        } else if let Some(bytes) = self.max_bytes_per_second.filter(|bytes| *bytes < 2_000) {
            Err(ConfigError::Budget(bytes))
        } else if self.password.as_ref().is_some_and(|it| it.len() > MAX_TEXT_BYTES) {
            Err(ConfigError::PasswordTooLong)
        } else {
            Ok(())
        }
    }
}

/// A setting that the engine cannot run with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The tick rate is out of range.
    #[error("the tick rate must be from 20 to 128 Hz, not {0}")]
    TickRate(u32),
    /// The snapshot rate is out of range.
    #[error("the snapshot rate must be from 5 Hz to the tick rate ({ticks} Hz), not {snapshots}")]
    #[non_exhaustive]
    SnapshotRate {
        /// The rate asked for.
        snapshots: u32,
        /// The tick rate.
        ticks: u32,
    },
    /// The number of seats is out of range.
    #[error("a match seats from 1 to {most} players, not {0}", most = ServerConfig::MAX_PLAYERS)]
    MaxPlayers(u32),
    /// The rewind limit is too long.
    #[error("shots can be rewound by at most 1000 ms, not {}", .0.as_millis())]
    MaxRewind(Duration),
    /// A rewind was asked of a build that cannot do it.
    #[error(
        "this build has no lag compensation: build it with `--features lag-compensation`, or set the rewind to 0"
    )]
    NoLagCompensation,
    /// The bandwidth budget is too small to play with.
    #[error("a client needs a budget of at least 2000 bytes a second, not {0}")]
    Budget(u32),
    /// A [`LinkProfile`](crate::LinkProfile) cannot be read, for this reason.
    #[error("{0}")]
    Link(String),
    /// No netcode has the name.
    #[error("the netcodes are: {}", Netcode::ALL.iter().map(Netcode::name).collect::<Vec<_>>().join(", "))]
    UnknownNetcode,
    /// A setting is out of range.
    #[error("the {setting} must be from {range}")]
    #[non_exhaustive]
    OutOfRange {
        /// Its name.
        setting: &'static str,
        /// Its valid range.
        range: &'static str,
    },
    /// A setting of the `snapshots` netcode was asked of another.
    #[error("{setting} works only with the netcode snapshots, not with {netcode}")]
    #[non_exhaustive]
    NeedsSnapshots {
        /// Which setting.
        setting: &'static str,
        /// The name of the netcode asked for.
        netcode: &'static str,
    },
    /// No client could send the password.
    #[error("the password is longer than 256 bytes")]
    PasswordTooLong,
    /// [`Game::Setup`](crate::Game::Setup) does not fit the handshake.
    #[error("the game's setup cannot be serialised in 16,000 bytes")]
    SetupTooLarge,
    /// [`Game::attachment`](crate::Game::attachment) has this many bytes, which no client would take.
    #[error("the match's data is {0} bytes, over the 16 MiB that can be sent to clients")]
    AttachmentTooLarge(usize),
}

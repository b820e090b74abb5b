//! An engine server, and what a room needs to know of its game.

use crate::RoomStatus;
use crate::status::OccupantAddress;
use cinderkeep_engine::{Game, Server};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// What a room plays.
pub struct Match<G: Game> {
    pub(super) server: Server<G>,
    labels: fn(&Server<G>) -> BTreeMap<String, String>,
    pub(super) is_over: fn(&Server<G>) -> bool,
    pub(super) is_always_on: bool,
}

impl<G: Game> Match<G> {
    /// A match with no labels and no end, which sleeps while it has no player or spectator.
    pub fn new(server: Server<G>) -> Self {
        Self { server, labels: |_| BTreeMap::new(), is_over: |_| false, is_always_on: false }
    }

    /// The same, with [labels](RoomStatus::labels) for lists of servers.
    #[must_use]
    pub fn labelled(self, labels: fn(&Server<G>) -> BTreeMap<String, String>) -> Self {
        Self { labels, ..self }
    }

    /// The same, with a moment at which a [draining](crate::RoomRegistry::drain) server may send its people away.
    #[must_use]
    pub fn over_when(self, is_over: fn(&Server<G>) -> bool) -> Self {
        Self { is_over, ..self }
    }

    /// The same, ticking even with nobody there, or not. A pool's empty room closes regardless.
    #[must_use]
    pub fn always_on(self, is_always_on: bool) -> Self {
        Self { is_always_on, ..self }
    }

    /// The status of a sleeping room with this match.
    pub(super) fn status(&self, room: &str, pool: Option<&str>) -> RoomStatus {
        let server = &self.server;
        let count = |spectators| server.people().filter(|it| it.is_spectator == spectators).count() as u32;
        let occupants = server.people().filter_map(|it| {
            Some(OccupantAddress {
                address: it.charged_address?,
                is_spectator: it.is_spectator,
                is_held: it.connection.is_none(),
            })
        });
        RoomStatus {
            name: room.into(),
            pool: pool.map(String::from),
            players: count(false),
            bots: server.bots(),
            spectators: count(true),
            seats: server.config().max_players,
            needs_password: server.config().password.is_some(),
            netcode: server.info().netcode.name().into(),
            lag_compensation: server.info().lag_compensation(),
            asleep: true,
            labels: (self.labels)(server),
            // Only quick match needs them.
            occupants: occupants.filter(|_| pool.is_some()).collect(),
        }
    }
}

/// Makes the match for the room of a given name, or says why it cannot.
pub(super) type MatchFactory<G> = Arc<dyn Fn(&str) -> Result<Match<G>, String> + Send + Sync>;

/// This may take long, so it must not run on a thread that runs rooms. A failure is logged.
pub(super) fn make_match<G: Game>(factory: &MatchFactory<G>, room: &str) -> Option<Match<G>> {
    let made = catch_panic(|| room_span(room).in_scope(|| factory(room))).flatten();
    made.inspect_err(|cause| tracing::error!(%room, cause, "cannot open the room")).ok()
}

/// Runs the game's code, and gives the message of any panic. The caller only drops what `work` used after that.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        message.unwrap_or("unknown").into()
    })
}

/// Names the room in what is logged within it.
pub(super) fn room_span(room: &str) -> tracing::Span {
    tracing::info_span!("room", %room)
}

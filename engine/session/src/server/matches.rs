//! An engine server, and what a room needs to know of its game.

use cinderkeep_engine::{Game, Server};
use std::collections::BTreeMap;
use std::{fmt, sync::Arc};

/// What a room plays.
pub struct Match<G: Game> {
    pub(super) server: Server<G>,
    pub(super) labels: fn(&Server<G>) -> BTreeMap<String, String>,
    pub(super) is_over: fn(&Server<G>) -> bool,
    pub(super) is_always_on: bool,
}

impl<G: Game> Match<G> {
    /// A match with no labels and no end, which stands still while it has no player or spectator.
    pub fn new(server: Server<G>) -> Self {
        Self { server, labels: |_| BTreeMap::new(), is_over: |_| false, is_always_on: false }
    }

    /// The same, with [labels](crate::internal::RoomStatus::labels) for lists of servers.
    #[must_use]
    pub fn labelled(self, labels: fn(&Server<G>) -> BTreeMap<String, String>) -> Self {
        Self { labels, ..self }
    }

    /// The same, with a moment at which a [draining](crate::internal::Control::drain) server may send its people away.
    #[must_use]
    pub fn over_when(self, is_over: fn(&Server<G>) -> bool) -> Self {
        Self { is_over, ..self }
    }

    /// The same, ticking even with nobody there, or not. A pool's empty room closes regardless.
    #[must_use]
    pub fn always_on(self, is_always_on: bool) -> Self {
        Self { is_always_on, ..self }
    }
}

impl<G: Game> fmt::Debug for Match<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Match").finish_non_exhaustive()
    }
}

type Make<G> = dyn Fn(&str) -> Result<Match<G>, String> + Send + Sync;

/// Makes the match of the room that it is given the name of, or says why it cannot.
pub(super) struct Factory<G: Game>(Arc<Make<G>>);

impl<G: Game> Factory<G> {
    pub fn new<E: ToString>(make: impl Fn(&str) -> Result<Match<G>, E> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |room| make(room).map_err(|error| error.to_string())))
    }

    /// Works on a thread that runs no room, since a match may take long to make. A failure is logged.
    pub async fn make(&self, room: &str) -> Option<Match<G>> {
        let (make, span, name) = (self.0.clone(), span(room), room.to_owned());
        let made = tokio::task::spawn_blocking(move || span.in_scope(|| make(&name))).await;
        made.unwrap_or_else(|panic| Err(panic.to_string()))
            .inspect_err(|cause| tracing::error!(%room, ?cause, "cannot open the room"))
            .ok()
    }
}

/// Names the room in what a game logs while it makes a match.
pub(super) fn span(room: &str) -> tracing::Span {
    tracing::info_span!("room", %room)
}

//! An engine server, and what a room needs to know of its game.

use cinderkeep_engine::{Game, Server};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::{fmt, sync::Arc};

thread_local! {
    /// The room whose [`RoomSpan`] this thread is in.
    static CURRENT_ROOM: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// What a room plays.
pub struct Match<G: Game> {
    pub(super) server: Server<G>,
    pub(super) labels: fn(&Server<G>) -> BTreeMap<String, String>,
    pub(super) is_over: fn(&Server<G>) -> bool,
    pub(super) is_always_on: bool,
    room: Option<String>,
}

impl<G: Game> Match<G> {
    /// A match with no labels and no end, which stands still while it has no player or spectator.
    pub fn new(server: Server<G>) -> Self {
        let room = CURRENT_ROOM.with_borrow(Clone::clone);
        Self { server, labels: |_| BTreeMap::new(), is_over: |_| false, is_always_on: false, room }
    }

    /// The room that it is made for, which a pool names. `None` unless a room's or a pool's `make` made it.
    pub fn room(&self) -> Option<&str> {
        self.room.as_deref()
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

/// Makes a room's match, or says why it cannot.
pub(super) struct Factory<G: Game>(Arc<dyn Fn() -> Result<Match<G>, String> + Send + Sync>);

impl<G: Game> Factory<G> {
    pub fn new<E: ToString>(make: impl Fn() -> Result<Match<G>, E> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move || make().map_err(|error| error.to_string())))
    }

    /// Works on a thread that runs no room, since a match may take long to make. A failure is logged.
    pub async fn make(&self, room: &str) -> Option<Match<G>> {
        let (make, span) = (self.0.clone(), span(room));
        let made = tokio::task::spawn_blocking(move || span.in_scope(&*make)).await;
        made.unwrap_or_else(|panic| Err(panic.to_string()))
            .inspect_err(|cause| tracing::error!(%room, ?cause, "cannot open the room"))
            .ok()
    }
}

pub(super) struct RoomSpan(String);

pub(super) fn span(room: &str) -> RoomSpan {
    RoomSpan(room.into())
}

impl RoomSpan {
    /// Names the room in what `work` logs, and in any match that it makes.
    pub fn in_scope<T>(self, work: impl FnOnce() -> T) -> T {
        let span = tracing::info_span!("room", room = %self.0);
        let outer = CURRENT_ROOM.replace(Some(self.0));
        let result = span.in_scope(work);
        CURRENT_ROOM.set(outer);
        result
    }
}

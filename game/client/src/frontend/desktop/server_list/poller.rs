//! Polls servers for their status on background threads.

use cinderkeep_quic::Fingerprint;
use cinderkeep_quic::rooms::RequestError;
use cinderkeep_session::ServerStatus;
use cinderkeep_sim::Cinderkeep;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Each query takes a thread, for 5 s if the server does not answer.
pub(super) const MAX_QUERIES: usize = 16;
pub(super) const REFRESH: Duration = Duration::from_secs(3);
/// A query by a link may take up a route of the relay for twelve seconds.
const LINK_REFRESH: Duration = Duration::from_secs(15);
/// More rooms than an honest reply has space for.
const MAX_ROOMS: usize = 400;
const MAX_POOLS: usize = 64;

#[derive(Clone, Debug)]
pub struct ServerReply {
    pub status: ServerStatus,
    pub ping: Duration,
    pub is_our_version: bool,
    pub fingerprint: Fingerprint,
    pub port: u16,
}

/// The result of the latest query. The strings are messages for the player.
#[derive(Clone, Debug, Default)]
pub enum QueryState {
    #[default]
    Pending,
    /// It is too far down a directory's list.
    NotAsked,
    Answered(Arc<ServerReply>),
    NoAnswer(String),
    Refused(String),
    /// It answers, but as another version or another program.
    OtherVersion(String),
}

pub(super) fn query(address: &str) -> QueryState {
    match cinderkeep_quic::rooms::query(address) {
        Ok(answer) => QueryState::Answered(Arc::new(ServerReply {
            is_our_version: answer.status.suits::<Cinderkeep>(),
            status: truncate_lists(answer.status),
            ping: answer.ping,
            fingerprint: answer.fingerprint,
            port: answer.address.port(),
        })),
        Err(RequestError::Refused(reason)) => QueryState::Refused(reason),
        Err(RequestError::Malformed(reason)) => QueryState::OtherVersion(reason),
        Err(error) => QueryState::NoAnswer(error.to_string()),
    }
}

/// A hostile reply can hold 20,000 empty entries, and quick match compares every pool with every room in each frame.
pub(super) fn truncate_lists(mut status: ServerStatus) -> ServerStatus {
    status.rooms = status.rooms.iter().take(MAX_ROOMS).cloned().collect();
    status.pools = status.pools.iter().take(MAX_POOLS).cloned().collect();
    status
}

pub(super) struct StatusPoller {
    query: fn(&str) -> QueryState,
    /// Each with the time that it arrived.
    states: BTreeMap<String, (QueryState, Instant)>,
    pub(super) in_flight: BTreeSet<String>,
    sender: mpsc::Sender<(String, QueryState)>,
    arrivals: mpsc::Receiver<(String, QueryState)>,
}

impl StatusPoller {
    pub fn new(query: fn(&str) -> QueryState) -> Self {
        let (sender, arrivals) = mpsc::channel();
        Self { query, states: BTreeMap::new(), in_flight: BTreeSet::new(), sender, arrivals }
    }

    pub fn state(&self, address: &str) -> QueryState {
        self.states.get(address).map(|(state, _)| state.clone()).unwrap_or_default()
    }

    /// Queries the `wanted` addresses that are due, and forgets all others. Returns whether a result has arrived.
    pub fn update<'a>(&mut self, wanted: impl Iterator<Item = &'a str>, now: Instant) -> bool {
        let mut has_results = false;
        for (address, state) in self.arrivals.try_iter() {
            self.in_flight.remove(&address);
            self.states.insert(address, (state, now));
            has_results = true;
        }
        let mut wanted: Vec<_> = wanted.collect();
        self.states.retain(|address, _| wanted.contains(&address.as_str()));
        let last_heard = |address: &str| self.states.get(address).map(|&(_, at)| at);
        let refresh = |address: &str| if address.contains("://") { LINK_REFRESH } else { REFRESH };
        wanted.retain(|address| last_heard(address).is_none_or(|at| now >= at + refresh(address)));
        // Oldest result first, so that servers that never answer cannot starve the others.
        wanted.sort_by_key(|address| last_heard(address));
        for address in wanted {
            if self.in_flight.len() < MAX_QUERIES && self.in_flight.insert(address.into()) {
                self.start(address);
            }
        }
        has_results
    }

    fn start(&self, address: &str) {
        let (query, sender, owned) = (self.query, self.sender.clone(), address.to_owned());
        let thread = thread::Builder::new().name("query".into()).spawn(move || {
            let state = query(&owned);
            let _ = sender.send((owned, state));
        });
        if let Err(error) = thread {
            let _ =
                self.sender.send((address.into(), QueryState::NoAnswer(format!("cannot ask it: {error}"))));
        }
    }
}

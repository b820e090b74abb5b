//! The servers that the client knows of, and their status.

mod entry;
mod poller;
mod quick_match;
#[cfg(test)]
pub mod tests;

pub use entry::{AddressSource, ServerEntry};
pub use poller::{QueryState, ServerReply};
pub use quick_match::{FAIR_PING, QuickMatchSearch, SearchStep, WORST_PING};

use crate::settings::{MAX_FAVOURITE_SERVERS, MAX_RECENT_SERVERS, Settings};
use cinderkeep_native::lan::Discovery;
use poller::StatusPoller;
use std::time::{Duration, Instant};

/// Searches the LAN and polls every known server until it is dropped.
pub struct ServerList {
    discovery: Discovery,
    poller: StatusPoller,
    opened: Instant,
    sources: Vec<(String, AddressSource)>,
    /// The address typed on the Join page.
    pub typed: Option<String>,
    /// Each server once, in this order: favourites, LAN, recent, typed.
    pub servers: Vec<ServerEntry>,
    /// Why the local network cannot be searched.
    pub lan_problem: Option<String>,
}

impl ServerList {
    pub fn open() -> Self {
        Self {
            discovery: Discovery::start(),
            poller: StatusPoller::new(poller::query),
            opened: Instant::now(),
            sources: Vec::new(),
            typed: None,
            servers: Vec::new(),
            lan_problem: None,
        }
    }

    pub fn age(&self) -> Duration {
        self.opened.elapsed()
    }

    /// Call once a frame. Never blocks. Returns whether `servers` has changed.
    pub fn update(&mut self, settings: &Settings) -> bool {
        let lan = self.discovery.servers();
        self.lan_problem = lan.as_ref().err().cloned();
        let favourites = settings.favourite_servers.iter().take(MAX_FAVOURITE_SERVERS);
        let recent = settings.recent_servers.iter().take(MAX_RECENT_SERVERS);
        let sources: Vec<_> = favourites
            .map(|address| (address.clone(), AddressSource::Favourite))
            .chain(lan.iter().flatten().map(|address| (address.to_string(), AddressSource::Lan)))
            .chain(recent.map(|address| (address.clone(), AddressSource::Recent)))
            .chain(self.typed.clone().map(|address| (address, AddressSource::Typed)))
            .collect();
        let has_results =
            self.poller.update(sources.iter().map(|(address, _)| address.as_str()), Instant::now());
        let has_changed = has_results || sources != self.sources;
        if has_changed {
            self.servers = entry::merge(&sources, |address| self.poller.state(address));
            self.sources = sources;
        }
        has_changed
    }
}

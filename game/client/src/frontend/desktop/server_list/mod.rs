//! The servers that the client knows of, and their status.

mod directory;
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
use cinderkeep_quic::address::InviteLink;
use directory::{DirectoryList, ListRequest};
use poller::StatusPoller;
use std::time::{Duration, Instant};

/// How many of a directory's servers are asked for their rooms and their ping. Each query costs the directory look-ups.
pub const MAX_POLLED_FROM_DIRECTORY: usize = 8;

/// Searches the LAN and polls every known server until it is dropped.
pub struct ServerList {
    discovery: Discovery,
    poller: StatusPoller,
    opened: Instant,
    sources: Vec<(String, AddressSource)>,
    /// The address typed on the Join page.
    pub typed: Option<String>,
    /// Each server once, in this order: favourites, LAN, recent, typed, listed.
    pub servers: Vec<ServerEntry>,
    /// Why the local network cannot be searched.
    pub lan_problem: Option<String>,
    pub directory: DirectoryList,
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
            directory: DirectoryList::default(),
        }
    }

    /// How long servers have been looked for, since the directory last answered a new query.
    pub fn age(&self) -> Duration {
        self.opened.elapsed()
    }

    /// Call once a frame. Never blocks. Returns whether `servers` has changed.
    pub fn update(&mut self, settings: &Settings, list: Option<ListRequest>) -> bool {
        let has_new_list = self.directory.update(list, Instant::now());
        if self.directory.is_pending {
            self.opened = Instant::now();
        }
        let listed = self.directory.servers.iter().take(MAX_POLLED_FROM_DIRECTORY);
        let lan = self.discovery.servers();
        self.lan_problem = lan.as_ref().err().cloned();
        let favourites = settings.favourite_servers.iter().take(MAX_FAVOURITE_SERVERS);
        let recent = settings.recent_servers.iter().take(MAX_RECENT_SERVERS);
        let sources: Vec<_> = favourites
            .map(|address| (address.clone(), AddressSource::Favourite))
            .chain(lan.iter().flatten().map(|address| (address.to_string(), AddressSource::Lan)))
            .chain(recent.map(|address| (address.clone(), AddressSource::Recent)))
            .chain(self.typed.clone().map(|address| (address, AddressSource::Typed)))
            .chain(listed.map(|it| (it.link.clone(), AddressSource::Directory)))
            .collect();
        let has_results =
            self.poller.update(sources.iter().map(|(address, _)| address.as_str()), Instant::now());
        let has_changed = has_new_list || has_results || sources != self.sources;
        if has_changed {
            self.servers = entry::merge(&sources, |address| self.poller.state(address));
            self.sources = sources;
            self.add_listings();
        }
        has_changed
    }

    /// Gives each known server its listing, and appends the listed servers that are not known.
    fn add_listings(&mut self) {
        let codes_of = |server: &ServerEntry| {
            Vec::from_iter(
                server.addresses.iter().filter_map(|it| Some(it.0.parse::<InviteLink>().ok()?.code)),
            )
        };
        let known = Vec::from_iter(self.servers.iter().map(codes_of));
        for listed in &self.directory.servers {
            let listing = Some(listed.listing.clone());
            match known.iter().position(|codes| codes.contains(&listed.code)) {
                Some(index) => self.servers[index].listing = listing,
                None => {
                    let addresses = vec![(listed.link.clone(), AddressSource::Directory)];
                    self.servers.push(ServerEntry { addresses, state: QueryState::NotAsked, listing });
                }
            }
        }
    }
}

//! Merges favourite, LAN, recent, typed and listed addresses into one entry for each server.

use super::{QueryState, ServerReply};
use crate::frontend::desktop::directory;
use cinderkeep_directory::{ListQuery, Listing};
use cinderkeep_quic::address::is_same_server;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSource {
    Favourite,
    Lan,
    Recent,
    Typed,
    Directory,
}

#[derive(Clone, Debug)]
pub struct ServerEntry {
    /// Never empty. The first is the one to join by.
    pub addresses: Vec<(String, AddressSource)>,
    pub state: QueryState,
    /// What a directory says of it.
    pub listing: Option<Listing>,
}

impl ServerEntry {
    pub fn address(&self) -> &str {
        &self.addresses[0].0
    }

    pub fn is_from(&self, source: AddressSource) -> bool {
        self.addresses.iter().any(|&(_, from)| from == source)
    }

    pub fn is_at(&self, address: &str) -> bool {
        self.addresses.iter().any(|(own, _)| is_same_server(own, address))
    }

    pub fn answer(&self) -> Option<&ServerReply> {
        match &self.state {
            QueryState::Answered(answer) => Some(answer),
            _ => None,
        }
    }

    /// The server's name, or its address if it has given none.
    pub fn name(&self) -> String {
        let name = self.answer().map(|it| &it.status.name).or(self.listing.as_ref().map(|it| &it.name));
        name.map(|it| it.trim())
            .filter(|it| !it.is_empty())
            .map_or_else(|| directory::label(self.address()), Into::into)
    }

    /// Whether it passes the search and the filters. One that has told nothing passes only an empty search.
    pub fn matches(&self, query: &ListQuery) -> bool {
        let listing = self.listing.clone().or_else(|| self.answer().map(|it| Listing::of(&it.status)));
        listing.map_or(query.search.trim().is_empty(), |it| query.matches(&it))
    }

    /// A certificate cannot be forged, but servers on one machine share one. So the port and the name must match too.
    fn is_same_as(&self, other: &Self) -> bool {
        let both = self.answer().zip(other.answer());
        self.is_at(other.address())
            || both.is_some_and(|(a, b)| {
                (a.fingerprint, a.port, &a.status.name) == (b.fingerprint, b.port, &b.status.name)
            })
    }
}

/// Keeps the order of `sources`, so that no line moves under the pointer when a ping changes.
pub(super) fn merge(
    sources: &[(String, AddressSource)],
    state: impl Fn(&str) -> QueryState,
) -> Vec<ServerEntry> {
    let mut servers: Vec<ServerEntry> = Vec::new();
    for source in sources {
        let next = ServerEntry { addresses: vec![source.clone()], state: state(&source.0), listing: None };
        match servers.iter_mut().find(|server| server.is_same_as(&next)) {
            Some(server) => server.addresses.extend(next.addresses),
            None => servers.push(next),
        }
    }
    servers
}

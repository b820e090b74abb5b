//! The list of servers: the query, which is a URL's, and the answer, which is JSON.

use crate::{Code, HostIdentity, Listing};
use cinderkeep_engine::diagnostics::printable;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::sync::Arc;

/// A host as the directory holds it.
#[derive(Debug)]
pub struct ListedServer {
    pub code: Code,
    pub identity: HostIdentity,
    pub listing: Listing,
    /// Its name and its map in lower case, for searching and for sorting by name.
    search_text: String,
}

impl ListedServer {
    pub(crate) fn new(identity: HostIdentity, listing: Listing) -> Self {
        Self { code: identity.code(), identity, search_text: search_text(&listing), listing }
    }

    /// In hexadecimal.
    pub fn fingerprint(&self) -> String {
        self.identity.fingerprint.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// No search holds a line feed, so none matches across the two.
fn search_text(listing: &Listing) -> String {
    format!("{}\n{}", listing.name, listing.map).to_lowercase()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SortOrder {
    /// The most first.
    #[default]
    Players,
    Name,
    Map,
    Mode,
}

impl SortOrder {
    pub const ALL: [Self; 4] = [Self::Players, Self::Name, Self::Map, Self::Mode];

    pub fn name(self) -> &'static str {
        match self {
            Self::Players => "players",
            Self::Name => "name",
            Self::Map => "map",
            Self::Mode => "mode",
        }
    }

    fn compare(self, one: &ListedServer, other: &ListedServer) -> Ordering {
        let first = match self {
            Self::Players => other.listing.players.cmp(&one.listing.players),
            Self::Name => Ordering::Equal,
            Self::Map => one.listing.map.cmp(&other.listing.map),
            Self::Mode => one.listing.modes.cmp(&other.listing.modes),
        };
        first.then_with(|| (&one.search_text, one.code).cmp(&(&other.search_text, other.code)))
    }
}

/// Which servers to list. An empty text matches all.
#[derive(Clone, Debug, PartialEq)]
pub struct ListQuery {
    /// Part of the name or the map, in any case.
    pub search: String,
    pub mode: String,
    pub build: String,
    /// Whether to include servers that have no players, that have no free seat, and that need a password.
    pub empty: bool,
    pub full: bool,
    pub password: bool,
    pub sort: SortOrder,
    pub offset: usize,
    pub limit: usize,
}

impl Default for ListQuery {
    fn default() -> Self {
        let (search, mode, build, sort, offset) = Default::default();
        let limit = Self::MAX_LIMIT;
        Self { search, mode, build, empty: true, full: true, password: true, sort, offset, limit }
    }
}

impl ListQuery {
    pub const MAX_BYTES: usize = 1024;
    pub const MAX_LIMIT: usize = 500;

    /// Reads what follows the `?` of a URL. Unknown keys are ignored, since a later client may send some.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > Self::MAX_BYTES {
            return Err(format!("the query is longer than {} bytes", Self::MAX_BYTES));
        }
        let mut query = Self::default();
        for (key, value) in form_urlencoded::parse(text.as_bytes()) {
            let switch = || value.parse().map_err(|_| format!("{key} is true or false"));
            let number = || value.parse::<usize>().map_err(|_| format!("{key} is a whole number"));
            match &*key {
                "search" => query.search = printable(&value),
                "mode" => query.mode = printable(&value),
                "build" => query.build = printable(&value),
                "empty" => query.empty = switch()?,
                "full" => query.full = switch()?,
                "password" => query.password = switch()?,
                "offset" => query.offset = number()?,
                "limit" => query.limit = number()?.min(Self::MAX_LIMIT),
                "sort" => {
                    let sort = SortOrder::ALL.into_iter().find(|it| it.name() == value);
                    query.sort = sort.ok_or("sort is players, name, map or mode")?;
                }
                _ => {}
            }
        }
        Ok(query)
    }

    pub fn encode(&self) -> String {
        let texts = [("search", &*self.search), ("mode", &self.mode), ("build", &self.build)];
        let switches = [("empty", self.empty), ("full", self.full), ("password", self.password)];
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(texts)
            .extend_pairs(switches.map(|(key, is_on)| (key, is_on.to_string())))
            .append_pair("sort", self.sort.name())
            .append_pair("offset", &self.offset.to_string())
            .append_pair("limit", &self.limit.to_string())
            .finish()
    }

    /// Whether a server that is known some other way passes the search and the filters.
    pub fn matches(&self, listing: &Listing) -> bool {
        self.passes_filters(listing) && search_text(listing).contains(&self.search.trim().to_lowercase())
    }

    fn passes_filters(&self, listing: &Listing) -> bool {
        (self.empty || listing.players > 0)
            && (self.full || !listing.is_full())
            && (self.password || !listing.needs_password)
            && (self.build.is_empty() || self.build == listing.build)
            && (self.mode.is_empty() || listing.modes.iter().any(|it| it.eq_ignore_ascii_case(&self.mode)))
    }

    /// `base` is the directory's URL, with its last slash, which begins each link.
    pub fn run(&self, servers: &[Arc<ListedServer>], base: &str) -> ListPage {
        let search = self.search.trim().to_lowercase();
        let matching =
            servers.iter().filter(|it| self.passes_filters(&it.listing) && it.search_text.contains(&search));
        let mut found = Vec::from_iter(matching);
        let (total, end) = (found.len(), self.offset.saturating_add(self.limit));
        if end < total {
            found.select_nth_unstable_by(end, |one, other| self.sort.compare(one, other));
            found.truncate(end);
        }
        found.sort_unstable_by(|one, other| self.sort.compare(one, other));
        let entry = |server: &&Arc<ListedServer>| {
            let (code, fingerprint) = (server.code, server.fingerprint());
            let invite = format!("{base}{code}#{fingerprint}");
            ListEntry { invite, code, fingerprint, listing: server.listing.clone() }
        };
        ListPage { servers: found.iter().skip(self.offset).map(entry).collect(), total }
    }
}

/// The answer to a [`ListQuery`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListPage {
    pub servers: Vec<ListEntry>,
    /// How many match, on all pages.
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListEntry {
    /// The link, for scripts. A client makes its own from the next two, so that it leads to no other directory.
    #[serde(skip_deserializing)]
    pub invite: String,
    pub code: Code,
    pub fingerprint: String,
    #[serde(flatten)]
    pub listing: Listing,
}

impl ListPage {
    /// More than the longest page.
    pub const MAX_JSON_BYTES: usize = 1 << 20;

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it is plain data")
    }

    /// Reads a stranger's answer. The listings' texts and the error are printable and short.
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        let page: Self = serde_json::from_slice(json)
            .map_err(|error| printable(&error.to_string()).chars().take(100).collect::<String>())?;
        let sanitise = |entry: ListEntry| ListEntry { listing: entry.listing.sanitised(), ..entry };
        Ok(Self {
            servers: page.servers.into_iter().take(ListQuery::MAX_LIMIT).map(sanitise).collect(),
            ..page
        })
    }
}

//! The servers that the player knows of, and how they are doing.

mod known;
mod quick_match;
mod scout;
#[cfg(test)]
pub mod tests;

pub use known::{Known, Source};
pub use quick_match::{FAIR_PING, QuickMatch, Step, WORST_PING};
pub use scout::{Answer, Report};

use crate::settings::{MAX_FAVOURITE_SERVERS, MAX_RECENT_SERVERS, Settings};
use cinderkeep_host::lan::Browser;
use scout::Scout;
use std::time::{Duration, Instant};

/// Searches the local network, and keeps asking every server, for as long as it lives.
pub struct Directory {
    browser: Browser,
    scout: Scout,
    opened: Instant,
    sources: Vec<(String, Source)>,
    /// What the player has typed, which need be in no other list.
    pub typed: Option<String>,
    /// Each once: favourites, the local network's, recent ones and the typed one.
    pub servers: Vec<Known>,
    /// Why the local network cannot be searched.
    pub lan_problem: Option<String>,
}

impl Directory {
    pub fn open() -> Self {
        Self {
            browser: Browser::start(),
            scout: Scout::new(scout::ask),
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

    /// Call once a frame. It never waits. Whether `servers` has changed.
    pub fn tend(&mut self, settings: &Settings) -> bool {
        let lan = self.browser.servers();
        self.lan_problem = lan.as_ref().err().cloned();
        let favourites = settings.favourite_servers.iter().take(MAX_FAVOURITE_SERVERS);
        let recent = settings.recent_servers.iter().take(MAX_RECENT_SERVERS);
        let sources: Vec<_> = favourites
            .map(|address| (address.clone(), Source::Favourite))
            .chain(lan.iter().flatten().map(|address| (address.to_string(), Source::Lan)))
            .chain(recent.map(|address| (address.clone(), Source::Recent)))
            .chain(self.typed.clone().map(|address| (address, Source::Typed)))
            .collect();
        let has_news = self.scout.tend(sources.iter().map(|(address, _)| address.as_str()), Instant::now());
        let has_changed = has_news || sources != self.sources;
        if has_changed {
            self.servers = known::merge(&sources, |address| self.scout.report(address));
            self.sources = sources;
        }
        has_changed
    }
}

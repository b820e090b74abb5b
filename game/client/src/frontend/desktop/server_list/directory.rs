//! Fetches a directory's list in the background, again whenever the query changes or the list is stale.

use crate::platform::background::BackgroundTask;
use cinderkeep_directory::{Code, ListPage, ListQuery, Listing};
use cinderkeep_quic::address::DirectoryUrl;
use cinderkeep_quic::directory::list_servers;
use cinderkeep_quic::rooms::RequestError;
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_secs(10);
/// Typing a search changes the query with every key.
const MIN_INTERVAL: Duration = Duration::from_millis(250);

pub type ListRequest = (DirectoryUrl, ListQuery);

pub struct ListedLink {
    pub link: String,
    pub code: Code,
    pub listing: Listing,
}

#[derive(Default)]
pub struct DirectoryList {
    wanted: Option<ListRequest>,
    fetch: Option<(ListRequest, BackgroundTask<Result<ListPage, RequestError>>)>,
    fetched_at: Option<Instant>,
    /// Whether the fields below are still an earlier query's.
    pub is_pending: bool,
    pub servers: Vec<ListedLink>,
    /// How many match, including those that were not sent.
    pub total: usize,
    pub problem: Option<String>,
}

impl DirectoryList {
    /// Returns whether `servers` may have changed.
    pub fn update(&mut self, wanted: Option<ListRequest>, now: Instant) -> bool {
        let directory_of = |request: &Option<ListRequest>| request.as_ref().map(|it| it.0.clone());
        let mut has_changed = directory_of(&wanted) != directory_of(&self.wanted);
        if has_changed {
            *self = Self::default();
        }
        if wanted != self.wanted {
            (self.wanted, self.is_pending) = (wanted, true);
        }
        if let Some((request, result)) =
            self.fetch.as_ref().and_then(|(request, task)| Some((request.clone(), task.poll()?)))
        {
            (self.fetch, has_changed) = (None, true);
            self.is_pending = Some(&request) != self.wanted.as_ref();
            self.store(&request.0, result);
        }
        let is_due =
            self.fetched_at.is_none_or(|at| now >= at + if self.is_pending { MIN_INTERVAL } else { REFRESH });
        if let Some(request) = self.wanted.clone().filter(|_| is_due && self.fetch.is_none()) {
            let (directory, query) = request.clone();
            self.fetch = Some((request, BackgroundTask::spawn(move || list_servers(&directory, &query))));
            self.fetched_at = Some(now);
        }
        has_changed
    }

    fn store(&mut self, directory: &DirectoryUrl, result: Result<ListPage, RequestError>) {
        self.problem = result.as_ref().err().map(|error| match error {
            RequestError::Refused(reason) => reason.clone(),
            RequestError::Malformed(_) => {
                format!("the directory at {} runs another version", directory.server())
            }
            _ => format!("the directory at {} does not answer", directory.server()),
        });
        let ListPage { servers, total } = result.unwrap_or_default();
        let linked = servers.into_iter().filter_map(|entry| {
            let link = directory.link(entry.code, Some(entry.fingerprint.parse().ok()?)).to_string();
            Some(ListedLink { link, code: entry.code, listing: entry.listing })
        });
        (self.servers, self.total) = (linked.collect(), total);
    }
}

//! Asks servers how they are, in the background, again and again.

use cinderkeep_quic::Fingerprint;
use cinderkeep_quic::internal::{RequestError, ServerStatus};
use cinderkeep_sim::Cinderkeep;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Each is a thread, which a silent server keeps for 5 s.
pub(super) const MAX_QUERIES: usize = 16;
pub(super) const REFRESH: Duration = Duration::from_secs(3);
/// More than fit in an answer that fills in every field.
const MAX_ROOMS: usize = 400;
const MAX_POOLS: usize = 64;

#[derive(Clone, Debug)]
pub struct Answer {
    pub status: ServerStatus,
    pub ping: Duration,
    pub is_our_version: bool,
    pub fingerprint: Fingerprint,
    pub port: u16,
}

/// The last that is known of a server. The texts are sentences for the player.
#[derive(Clone, Debug, Default)]
pub enum Report {
    #[default]
    Awaited,
    Answered(Arc<Answer>),
    Silent(String),
    Refused(String),
    /// It answers, but as another version or another program.
    Foreign(String),
}

pub(super) fn ask(address: &str) -> Report {
    match cinderkeep_quic::internal::query(address) {
        Ok(answer) => Report::Answered(Arc::new(Answer {
            is_our_version: answer.status.suits::<Cinderkeep>(),
            status: cut_short(answer.status),
            ping: answer.ping,
            fingerprint: answer.fingerprint,
            port: answer.address.port(),
        })),
        Err(RequestError::Refused(reason)) => Report::Refused(reason),
        Err(RequestError::Nonsense(reason)) => Report::Foreign(reason),
        Err(error) => Report::Silent(error.to_string()),
    }
}

/// An answer has room for 20,000 empty entries, and quick match holds each pool against each room in every frame.
pub(super) fn cut_short(mut status: ServerStatus) -> ServerStatus {
    status.rooms = status.rooms.iter().take(MAX_ROOMS).cloned().collect();
    status.pools = status.pools.iter().take(MAX_POOLS).cloned().collect();
    status
}

pub(super) struct Scout {
    ask: fn(&str) -> Report,
    /// With the time that each came.
    reports: BTreeMap<String, (Report, Instant)>,
    pub(super) asking: BTreeSet<String>,
    sender: mpsc::Sender<(String, Report)>,
    arrivals: mpsc::Receiver<(String, Report)>,
}

impl Scout {
    pub fn new(ask: fn(&str) -> Report) -> Self {
        let (sender, arrivals) = mpsc::channel();
        Self { ask, reports: BTreeMap::new(), asking: BTreeSet::new(), sender, arrivals }
    }

    pub fn report(&self, address: &str) -> Report {
        self.reports.get(address).map(|(report, _)| report.clone()).unwrap_or_default()
    }

    /// Asks those of `wanted` that are due, and forgets all others. Whether a report has come.
    pub fn tend<'a>(&mut self, wanted: impl Iterator<Item = &'a str>, now: Instant) -> bool {
        let mut has_news = false;
        for (address, report) in self.arrivals.try_iter() {
            self.asking.remove(&address);
            self.reports.insert(address, (report, now));
            has_news = true;
        }
        let mut wanted: Vec<_> = wanted.collect();
        self.reports.retain(|address, _| wanted.contains(&address.as_str()));
        let last_heard = |address: &str| self.reports.get(address).map(|&(_, at)| at);
        wanted.retain(|address| last_heard(address).is_none_or(|at| now >= at + REFRESH));
        // Who has waited longest goes first, so that silent servers starve no other.
        wanted.sort_by_key(|address| last_heard(address));
        for address in wanted {
            if self.asking.len() < MAX_QUERIES && self.asking.insert(address.into()) {
                self.start(address);
            }
        }
        has_news
    }

    fn start(&self, address: &str) {
        let (ask, sender, owned) = (self.ask, self.sender.clone(), address.to_owned());
        let thread = thread::Builder::new().name("query".into()).spawn(move || {
            let report = ask(&owned);
            let _ = sender.send((owned, report));
        });
        if let Err(error) = thread {
            let _ = self.sender.send((address.into(), Report::Silent(format!("cannot ask it: {error}"))));
        }
    }
}

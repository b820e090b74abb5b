//! One entry for each server, however many ways it is known.

use super::{Answer, Report};
use cinderkeep_quic::internal::is_same_server;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Favourite,
    Lan,
    Recent,
    Typed,
}

#[derive(Clone, Debug)]
pub struct Known {
    /// Never empty. The first is the one to join by.
    pub addresses: Vec<(String, Source)>,
    pub report: Report,
}

impl Known {
    pub fn address(&self) -> &str {
        &self.addresses[0].0
    }

    pub fn is_from(&self, source: Source) -> bool {
        self.addresses.iter().any(|&(_, from)| from == source)
    }

    pub fn is_at(&self, address: &str) -> bool {
        self.addresses.iter().any(|(own, _)| is_same_server(own, address))
    }

    pub fn answer(&self) -> Option<&Answer> {
        match &self.report {
            Report::Answered(answer) => Some(answer),
            _ => None,
        }
    }

    /// Its address, if it has given no name.
    pub fn name(&self) -> &str {
        let name = self.answer().map(|answer| answer.status.name.trim());
        name.filter(|name| !name.is_empty()).unwrap_or(self.address())
    }

    /// No server can show another's certificate, but the servers of one machine share theirs.
    fn is_same_as(&self, other: &Self) -> bool {
        let both = self.answer().zip(other.answer());
        self.is_at(other.address())
            || both.is_some_and(|(a, b)| {
                (a.fingerprint, a.port, &a.status.name) == (b.fingerprint, b.port, &b.status.name)
            })
    }
}

/// Keeps the order of `sources`, so that no line moves under the pointer when a ping changes.
pub(super) fn merge(sources: &[(String, Source)], report: impl Fn(&str) -> Report) -> Vec<Known> {
    let mut servers: Vec<Known> = Vec::new();
    for source in sources {
        let next = Known { addresses: vec![source.clone()], report: report(&source.0) };
        match servers.iter_mut().find(|server| server.is_same_as(&next)) {
            Some(server) => server.addresses.extend(next.addresses),
            None => servers.push(next),
        }
    }
    servers
}

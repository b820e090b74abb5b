//! Quick match: picks the best of the known servers, and the next best if that one refuses.

use super::{QueryState, ServerEntry};
use cinderkeep_session::{Destination, PoolStatus, ServerStatus};
use std::time::Duration;

/// Servers with a lower ping are preferred.
pub const FAIR_PING: Duration = Duration::from_millis(200);
/// Servers with a higher ping are never joined.
pub const WORST_PING: Duration = Duration::from_millis(500);

/// LAN servers have usually been discovered by this time.
const MIN_WAIT: Duration = Duration::from_millis(1500);
/// A server that takes longer to answer is unlikely to be better, and no more are likely to be discovered.
const USUAL_WAIT: Duration = Duration::from_secs(4);
const MAX_WAIT: Duration = Duration::from_secs(30);
const MAX_REASONS: usize = 4;
const MAX_REASON_CHARACTERS: usize = 160;

#[derive(Debug, PartialEq)]
pub enum SearchStep {
    Wait,
    Join { address: String, destination: Destination },
    GiveUp(String),
}

pub struct QuickMatchSearch {
    /// `None` means any pool.
    pool: Option<String>,
    trying: Option<String>,
    /// The addresses that refused, with their reasons.
    refusals: Vec<(String, String)>,
}

/// Who is in a pool's open rooms, best first: players waiting for a match to start, players in a match, or nobody.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Occupancy {
    Waiting,
    Playing,
    Nobody,
}

impl QuickMatchSearch {
    pub fn new(pool: Option<String>) -> Self {
        Self { pool, trying: None, refusals: Vec::new() }
    }

    /// `age` is how long servers have been looked for.
    pub fn step(&mut self, servers: &[ServerEntry], age: Duration) -> SearchStep {
        let is_pending = servers.iter().any(|server| matches!(server.state, QueryState::Pending));
        let fitting = servers.iter().filter_map(|server| Some((self.evaluate(server).ok()?, server)));
        match fitting.min_by_key(|&((ping, occupancy, _), _)| (ping >= FAIR_PING, occupancy, ping)) {
            Some(_) if age < if is_pending { USUAL_WAIT } else { MIN_WAIT } => SearchStep::Wait,
            Some(((.., destination), server)) => {
                self.trying = Some(server.address().into());
                SearchStep::Join { address: server.address().into(), destination }
            }
            None if age < if is_pending { MAX_WAIT } else { USUAL_WAIT } => SearchStep::Wait,
            None => SearchStep::GiveUp(self.explain(servers)),
        }
    }

    /// Rules out the server that was chosen last.
    pub fn note_refusal(&mut self, reason: &str) {
        self.refusals.extend(self.trying.take().map(|address| (address, reason.into())));
    }

    /// The server's ping and its best pool or room, or why it does not fit.
    fn evaluate(&self, server: &ServerEntry) -> Result<(Duration, Occupancy, Destination), String> {
        if let Some((_, reason)) = self.refusals.iter().find(|(address, _)| server.is_at(address)) {
            return Err(format!("could not be joined: {reason}"));
        }
        let answer = match &server.state {
            QueryState::Answered(answer) if answer.is_our_version => answer,
            QueryState::Answered(_) | QueryState::OtherVersion(_) => {
                return Err("runs another version".into());
            }
            QueryState::Refused(reason) => return Err(format!("refuses: {reason}")),
            QueryState::Pending | QueryState::NotAsked | QueryState::NoAnswer(_) => {
                return Err("does not answer".into());
            }
        };
        let (status, ping) = (&answer.status, answer.ping);
        let pools =
            status.pools.iter().filter(|pool| self.pool.as_ref().is_none_or(|name| *name == pool.name));
        let pools = pools.map(|it| {
            (it.needs_password, occupancy(status, it), Destination::QuickMatch(Some(it.name.clone())))
        });
        // A server that has asked to be listed welcomes strangers in its named rooms too.
        let is_open_to_all = server.listing.is_some() && self.pool.is_none();
        let rooms =
            status.rooms.iter().filter(|it| is_open_to_all && it.pool.is_none() && it.players < it.seats);
        let rooms = rooms.map(|it| {
            let occupancy = if it.players > 0 { Occupancy::Playing } else { Occupancy::Nobody };
            (it.needs_password, occupancy, Destination::Room(it.name.clone()))
        });
        match (
            pools.chain(rooms).min_by_key(|&(needs_password, occupancy, _)| (needs_password, occupancy)),
            &self.pool,
        ) {
            (None, None) => Err("has no quick match".into()),
            (None, Some(name)) => Err(format!("has no pool {name:?}")),
            _ if status.draining => Err("is closing".into()),
            // Never send a password here: any server could ask for one, and so learn another server's.
            (Some((true, ..)), _) => Err("needs a password".into()),
            _ if ping > WORST_PING => Err(format!(
                "is too far away: {} ms, and {} is the most",
                ping.as_millis(),
                WORST_PING.as_millis()
            )),
            (Some((_, occupancy, destination)), _) => Ok((ping, occupancy, destination)),
        }
    }

    fn explain(&self, servers: &[ServerEntry]) -> String {
        if servers.is_empty() {
            return "no server is known: none is on this network or listed, and none has been joined before"
                .into();
        }
        let reason =
            |server: &ServerEntry| Some(format!("{} {}", server.name(), self.evaluate(server).err()?));
        let cut = |reason: String| reason.chars().take(MAX_REASON_CHARACTERS).collect::<String>();
        let mut reasons: Vec<_> = servers.iter().filter_map(reason).map(cut).take(MAX_REASONS).collect();
        if servers.len() > MAX_REASONS {
            reasons.push(format!("and {} more", servers.len() - MAX_REASONS));
        }
        format!("no known server fits: {}", reasons.join("; "))
    }
}

fn occupancy(status: &ServerStatus, pool: &PoolStatus) -> Occupancy {
    let rooms = status.rooms.iter().filter(|room| room.pool.as_ref() == Some(&pool.name));
    let open = rooms.filter(|room| (1..room.seats).contains(&room.players));
    let occupancies =
        open.map(|room| if room.players < pool.least { Occupancy::Waiting } else { Occupancy::Playing });
    occupancies.min().unwrap_or(Occupancy::Nobody)
}

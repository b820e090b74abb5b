//! Chooses among the known servers, and again whenever one refuses.

use super::{Known, Report};
use cinderkeep_quic::internal::{PoolStatus, ServerStatus};
use std::time::Duration;

/// A server under this is preferred.
pub const FAIR_PING: Duration = Duration::from_millis(200);
/// One over this is not joined.
pub const WORST_PING: Duration = Duration::from_millis(500);

/// By then the local network's servers have usually been heard of.
const LEAST_WAIT: Duration = Duration::from_millis(1500);
/// A server that has not answered by then is hardly a better one, nor will another be heard of.
const USUAL_WAIT: Duration = Duration::from_secs(4);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MAX_REASONS: usize = 4;
const MAX_REASON_CHARACTERS: usize = 160;

#[derive(Debug, PartialEq)]
pub enum Step {
    Wait,
    Join {
        address: String,
        pool: String,
    },
    /// With the reason.
    GiveUp(String),
}

pub struct QuickMatch {
    /// Or any.
    pool: Option<String>,
    /// The address that is being joined.
    trying: Option<String>,
    /// Addresses, with their reasons.
    refusals: Vec<(String, String)>,
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Company {
    Waiting,
    Playing,
    Nobody,
}

impl QuickMatch {
    pub fn new(pool: Option<String>) -> Self {
        Self { pool, trying: None, refusals: Vec::new() }
    }

    /// `age` is how long servers have been looked for.
    pub fn step(&mut self, servers: &[Known], age: Duration) -> Step {
        let is_awaited = servers.iter().any(|server| matches!(server.report, Report::Awaited));
        let fitting = servers.iter().filter_map(|server| Some((self.judge(server).ok()?, server)));
        match fitting.min_by_key(|&((ping, company, _), _)| (ping >= FAIR_PING, company, ping)) {
            Some(_) if age < if is_awaited { USUAL_WAIT } else { LEAST_WAIT } => Step::Wait,
            Some(((.., pool), server)) => {
                self.trying = Some(server.address().into());
                Step::Join { address: server.address().into(), pool: pool.name.clone() }
            }
            None if age < if is_awaited { LONGEST_WAIT } else { USUAL_WAIT } => Step::Wait,
            None => Step::GiveUp(self.explain(servers)),
        }
    }

    /// Rules out the server that was chosen last.
    pub fn note_refusal(&mut self, reason: &str) {
        self.refusals.extend(self.trying.take().map(|address| (address, reason.into())));
    }

    /// The server's ping and its best pool, or why it does not fit.
    fn judge<'a>(&self, server: &'a Known) -> Result<(Duration, Company, &'a PoolStatus), String> {
        if let Some((_, reason)) = self.refusals.iter().find(|(address, _)| server.is_at(address)) {
            return Err(format!("could not be joined: {reason}"));
        }
        let answer = match &server.report {
            Report::Answered(answer) if answer.is_our_version => answer,
            Report::Answered(_) | Report::Foreign(_) => return Err("runs another version".into()),
            Report::Refused(reason) => return Err(format!("refuses: {reason}")),
            Report::Awaited | Report::Silent(_) => return Err("does not answer".into()),
        };
        let (status, ping) = (&answer.status, answer.ping);
        let pools =
            status.pools.iter().filter(|pool| self.pool.as_ref().is_none_or(|name| *name == pool.name));
        let pools = pools.map(|pool| (company(status, pool), pool));
        match (pools.min_by_key(|&(company, pool)| (pool.needs_password, company)), &self.pool) {
            (None, None) => Err("has no quick match".into()),
            (None, Some(name)) => Err(format!("has no pool {name:?}")),
            _ if status.draining => Err("is closing".into()),
            // Any server could ask for one, and so learn the password of another.
            (Some((_, pool)), _) if pool.needs_password => Err("needs a password".into()),
            _ if ping > WORST_PING => Err(format!(
                "is too far away: {} ms, and {} is the most",
                ping.as_millis(),
                WORST_PING.as_millis()
            )),
            (Some((company, pool)), _) => Ok((ping, company, pool)),
        }
    }

    fn explain(&self, servers: &[Known]) -> String {
        if servers.is_empty() {
            return "no server is known: none is on this network, and none has been joined before".into();
        }
        let reason = |server: &Known| Some(format!("{} {}", server.name(), self.judge(server).err()?));
        let cut = |reason: String| reason.chars().take(MAX_REASON_CHARACTERS).collect::<String>();
        let mut reasons: Vec<_> = servers.iter().filter_map(reason).map(cut).take(MAX_REASONS).collect();
        if servers.len() > MAX_REASONS {
            reasons.push(format!("and {} more", servers.len() - MAX_REASONS));
        }
        format!("no known server fits: {}", reasons.join("; "))
    }
}

fn company(status: &ServerStatus, pool: &PoolStatus) -> Company {
    let rooms = status.rooms.iter().filter(|room| room.pool.as_ref() == Some(&pool.name));
    let open = rooms.filter(|room| (1..room.seats).contains(&room.players));
    let companies =
        open.map(|room| if room.players < pool.least { Company::Waiting } else { Company::Playing });
    companies.min().unwrap_or(Company::Nobody)
}

//! The registered hosts.

use super::usage::{Count, Usage};
use crate::{Code, FourTuple, HostDescription, HostIdentity, ListedServer, Refusal};
use cinderkeep_engine::internal::{RateLimit, TokenBucket};
use core::net::SocketAddr;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

/// Six heartbeats, and their retries.
const EXPIRY: Duration = Duration::from_secs(32);
/// A host is challenged again after this long. Otherwise it could go on forging heartbeats from an address that has
/// passed to someone else.
const PROOF_LIFETIME: Duration = Duration::from_secs(600);
const HEARTBEATS: RateLimit = RateLimit::new(1.0, 8);

pub(super) struct Host {
    pub id: u64,
    pub at: FourTuple,
    pub description: HostDescription,
    pub server: Arc<ListedServer>,
    proved_at: Duration,
    heard_at: Duration,
    heartbeats: TokenBucket,
}

pub(super) enum HeartbeatOutcome {
    Accepted,
    TooFrequent,
    NeedsProof,
}

#[derive(Default)]
pub(super) struct Hosts {
    by_code: HashMap<Code, Host>,
    codes_by_id: HashMap<u64, Code>,
    /// A copy for searches, which then need no lock. It is dropped when a server comes or goes, and at each sweep.
    list: Option<Arc<[Arc<ListedServer>]>>,
}

impl Hosts {
    pub fn len(&self) -> usize {
        self.by_code.len()
    }

    pub fn get(&self, code: Code) -> Option<&Host> {
        self.by_code.get(&code)
    }

    /// The code of the host that has registered `id` from `address`.
    pub fn authenticate(&self, id: u64, address: SocketAddr) -> Option<Code> {
        self.codes_by_id.get(&id).copied().filter(|code| self.by_code[code].at.remote == address)
    }

    /// It replaces any registration of the same code, which is that host's before a restart or a change of address.
    pub fn register(
        &mut self,
        (id, at): (u64, FourTuple),
        identity: HostIdentity,
        description: HostDescription,
        usage: &mut Usage,
        now: Duration,
    ) -> Result<(), Refusal> {
        let server = Arc::new(ListedServer::new(identity, description.listing.clone()));
        // Ids are random, so a second host with one has overheard it. It gets a refusal that tells it nothing.
        if self.codes_by_id.get(&id).is_some_and(|code| *code != server.code) {
            return Err(Refusal::RegistrationRate);
        }
        self.remove(server.code, usage);
        usage.add(Count::Servers, at.remote.ip())?;
        self.list.take_if(|_| description.is_listed);
        self.codes_by_id.insert(id, server.code);
        let (proved_at, heard_at, heartbeats) = (now, now, TokenBucket::default());
        self.by_code
            .insert(server.code, Host { id, at, description, server, proved_at, heard_at, heartbeats });
        Ok(())
    }

    pub fn heartbeat(
        &mut self,
        id: u64,
        from: SocketAddr,
        description: HostDescription,
        now: Duration,
    ) -> HeartbeatOutcome {
        let host = self.authenticate(id, from).and_then(|code| self.by_code.get_mut(&code));
        let Some(host) = host.filter(|it| now < it.proved_at + PROOF_LIFETIME) else {
            return HeartbeatOutcome::NeedsProof;
        };
        if host.heartbeats.take(1, HEARTBEATS, now).is_err() {
            return HeartbeatOutcome::TooFrequent;
        }
        let description = description.sanitised();
        if description.listing != host.description.listing {
            host.server = Arc::new(ListedServer::new(host.server.identity, description.listing.clone()));
        }
        (host.description, host.heard_at) = (description, now);
        HeartbeatOutcome::Accepted
    }

    pub fn remove(&mut self, code: Code, usage: &mut Usage) {
        if let Some(host) = self.by_code.remove(&code) {
            self.codes_by_id.remove(&host.id);
            self.list.take_if(|_| host.description.is_listed);
            usage.remove(Count::Servers, host.at.remote.ip());
        }
    }

    pub fn list(&mut self) -> Arc<[Arc<ListedServer>]> {
        let listed = self.by_code.values().filter(|it| it.description.is_listed);
        self.list.get_or_insert_with(|| listed.map(|it| it.server.clone()).collect()).clone()
    }

    pub fn sweep(&mut self, usage: &mut Usage, now: Duration) {
        let expired = self.by_code.iter().filter(|(_, host)| now >= host.heard_at + EXPIRY);
        Vec::from_iter(expired.map(|(code, _)| *code)).into_iter().for_each(|code| self.remove(code, usage));
        self.list = None;
    }
}

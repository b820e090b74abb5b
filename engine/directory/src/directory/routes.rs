//! The relay's routes, each between one client that has proved its address and one registered host.

use super::usage::{Count, Rate, Usage};
use crate::wire::MAX_RELAYED_BYTES;
use crate::{Code, Refusal, RelayedClient};
use cinderkeep_engine::internal::TokenBucket;
use cinderkeep_session::{IDLE_TIMEOUT, address_group};
use core::net::IpAddr;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

/// A route closes once either end has been silent for longer than a connection survives.
const EXPIRY: Duration = IDLE_TIMEOUT.saturating_add(Duration::from_secs(2));
/// IPv6 and UDP. Counting them keeps tiny packets from being nearly free.
const HEADER_BYTES: usize = 48;

/// Which end sent a packet.
#[derive(Clone, Copy)]
pub(super) enum Sender {
    Client,
    Host,
}

pub(super) struct Route {
    pub host: Code,
    /// The directory's address that the client sends to.
    pub local_ip: Option<IpAddr>,
    /// Where the host was when the route opened, which is the address that it counts toward.
    host_ip: IpAddr,
    heard_at: [Duration; 2],
    bytes: TokenBucket,
}

impl Route {
    /// Counts a packet from `sender` at `ip`. Returns the bytes charged, or `None` if it must be dropped.
    pub fn admit(
        &mut self,
        sender: Sender,
        ip: IpAddr,
        packet: &[u8],
        usage: &mut Usage,
        now: Duration,
    ) -> Option<usize> {
        self.heard_at[sender as usize] = now;
        let (bytes, limit) = (packet.len() + HEADER_BYTES, usage.player_bytes_limit());
        let is_allowed = packet.len() <= MAX_RELAYED_BYTES
            && self.bytes.wait(bytes, limit, now).is_none()
            && usage.take(Rate::RelayedBytes, ip, bytes, now);
        is_allowed.then(|| {
            self.bytes.charge(bytes, limit, now);
            bytes
        })
    }
}

#[derive(Default)]
pub(super) struct Routes(HashMap<RelayedClient, Route>);

impl Routes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get_mut(&mut self, client: RelayedClient) -> Option<&mut Route> {
        self.0.get_mut(&client)
    }

    /// A client has one route. Asking for the same again changes nothing, so it refills no bucket.
    pub fn open(
        &mut self,
        (client, local_ip): (RelayedClient, Option<IpAddr>),
        (host, host_ip): (Code, IpAddr),
        usage: &mut Usage,
        now: Duration,
    ) -> Result<(), Refusal> {
        if let Some(route) = self.0.get_mut(&client).filter(|it| it.host == host) {
            route.heard_at[Sender::Client as usize] = now;
            return Ok(());
        }
        self.close(client, usage);
        if let Err(refusal) = count_route(usage, client, host_ip) {
            self.close(self.route_to_evict(client, host_ip, refusal, usage).ok_or(refusal)?, usage);
            count_route(usage, client, host_ip)?;
        }
        self.0.insert(
            client,
            Route { host, local_ip, host_ip, heard_at: [now; 2], bytes: TokenBucket::default() },
        );
        Ok(())
    }

    /// So that a few addresses cannot keep everyone else out, a newcomer takes the quietest route of the address
    /// that has the most, if that has two more than its own.
    fn route_to_evict(
        &self,
        newcomer: RelayedClient,
        host_ip: IpAddr,
        refusal: Refusal,
        usage: &Usage,
    ) -> Option<RelayedClient> {
        let held = |client: &RelayedClient| usage.count(Count::RelayedPlayers, client.address.ip());
        let is_in_the_way = |route: &Route| {
            refusal == Refusal::RelayedPlayers || address_group(route.host_ip) == address_group(host_ip)
        };
        let routes = self.0.iter().filter(|(_, route)| is_in_the_way(route));
        let (client, _) =
            routes.max_by_key(|(client, route)| (held(client), Reverse(route.heard_at), client.address))?;
        (held(client) >= held(&newcomer) + 2).then_some(*client)
    }

    pub fn close(&mut self, client: RelayedClient, usage: &mut Usage) {
        if let Some(route) = self.0.remove(&client) {
            usage.remove(Count::RelayedPlayers, client.address.ip());
            usage.remove(Count::RelayedPlayersOfHosts, route.host_ip);
        }
    }

    pub fn sweep(&mut self, usage: &mut Usage, now: Duration) {
        let expired = self.0.iter().filter(|(_, route)| route.heard_at.iter().any(|&at| now >= at + EXPIRY));
        for client in Vec::from_iter(expired.map(|(client, _)| *client)) {
            self.close(client, usage);
        }
    }
}

fn count_route(usage: &mut Usage, client: RelayedClient, host_ip: IpAddr) -> Result<(), Refusal> {
    usage.add(Count::RelayedPlayers, client.address.ip())?;
    usage
        .add(Count::RelayedPlayersOfHosts, host_ip)
        .inspect_err(|_| usage.remove(Count::RelayedPlayers, client.address.ip()))
}

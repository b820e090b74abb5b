//! Simulated connections. Like QUIC's, they outlast a short outage and a change of address, and time out.

use crate::{ClientTransport, IDLE_TIMEOUT, MAX_UNREAD_DATAGRAMS, PeerAddress, Transport, TransportStats};
use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{LinkProfile, Packet, Random};
use core::net::{IpAddr, SocketAddr};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use std::time::Duration;

const CLIENT: usize = 0;
const SERVER: usize = 1;

/// Clients at any addresses, one server, and the virtual clock. Its clones share them.
#[derive(Clone)]
pub struct SandboxNetwork(Arc<Mutex<SandboxState>>);

struct SandboxState {
    now: Duration,
    profile: LinkProfile,
    random: Random,
    offline: Vec<IpAddr>,
    connections: Vec<SimulatedConnection>,
}

struct SimulatedConnection {
    client_address: SocketAddr,
    ends: [ConnectionEnd; 2],
    is_accepted: bool,
    /// A NAT has lost the mapping, so nothing passes until the client rebinds.
    is_unmapped: bool,
    /// The server that accepted it has been killed.
    is_orphaned: bool,
}

struct ConnectionEnd {
    unsent: Vec<Packet>,
    /// Toward this end.
    link: Link,
    arrivals: Vec<(Duration, Packet)>,
    heard_at: Duration,
    stats: TransportStats,
    is_open: bool,
}

impl SandboxNetwork {
    /// Every connection has the faults of `profile` in each direction.
    pub fn new(profile: LinkProfile, seed: u64) -> Self {
        let (now, random) = (Duration::ZERO, Random::new(seed));
        let state = SandboxState { now, profile, random, offline: Vec::new(), connections: Vec::new() };
        Self(Arc::new(Mutex::new(state)))
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.0.lock().now
    }

    /// Starts a connection from `ip` to whichever server is running.
    pub fn connect(&self, ip: IpAddr) -> SandboxTransport {
        let state = &mut *self.0.lock();
        let ends = [(); 2].map(|()| {
            let (link, (unsent, arrivals, stats)) =
                (Link::new(state.profile, state.random.bits()), Default::default());
            ConnectionEnd { unsent, link, arrivals, heard_at: state.now, stats, is_open: true }
        });
        let index = state.connections.len();
        state.connections.push(SimulatedConnection {
            client_address: SocketAddr::new(ip, index as u16),
            ends,
            is_accepted: false,
            is_unmapped: false,
            is_orphaned: false,
        });
        SandboxTransport { network: self.clone(), index, end: CLIENT }
    }

    /// Starts or ends an outage of everything at `ip`.
    pub fn set_offline(&self, ip: IpAddr, is_offline: bool) {
        let offline = &mut self.0.lock().offline;
        offline.retain(|it| *it != ip);
        offline.extend(is_offline.then_some(ip));
    }

    /// The connections from `ip` now come from `new_ip`.
    pub fn move_address(&self, ip: IpAddr, new_ip: IpAddr) {
        self.change_connections_from(ip, |it| it.client_address.set_ip(new_ip));
    }

    /// The NAT at `ip` drops the packets of its clients' present sockets from now on.
    pub fn break_mappings(&self, ip: IpAddr) {
        self.change_connections_from(ip, |it| it.is_unmapped = true);
    }

    /// Advances the clock, and delivers what arrives meanwhile.
    pub fn advance(&self, elapsed: Duration) {
        let SandboxState { now, offline, connections, .. } = &mut *self.0.lock();
        *now += elapsed;
        for connection in connections {
            let is_up = connection.is_accepted
                && !(connection.is_unmapped || connection.is_orphaned)
                && !offline.contains(&connection.client_address.ip());
            let [client, server] = &mut connection.ends;
            carry(client, server, is_up, *now);
            carry(server, client, is_up, *now);
        }
    }

    pub(super) fn next_seed(&self) -> u64 {
        self.0.lock().random.bits()
    }

    pub(super) fn accept(&self) -> Option<(SandboxTransport, SocketAddr)> {
        let SandboxState { offline, connections, .. } = &mut *self.0.lock();
        let (index, connection) = connections.iter_mut().enumerate().find(|(_, it)| {
            !it.is_accepted
                && !it.is_unmapped
                && it.ends[CLIENT].is_open
                && !offline.contains(&it.client_address.ip())
        })?;
        connection.is_accepted = true;
        Some((SandboxTransport { network: self.clone(), index, end: SERVER }, connection.client_address))
    }

    pub(super) fn forget_server(&self) {
        self.0.lock().connections.iter_mut().for_each(|it| it.is_orphaned = it.is_accepted);
    }

    fn change_connections_from(&self, ip: IpAddr, change: impl FnMut(&mut SimulatedConnection)) {
        self.0.lock().connections.iter_mut().filter(|it| it.client_address.ip() == ip).for_each(change);
    }
}

/// One direction of one connection.
fn carry(from: &mut ConnectionEnd, to: &mut ConnectionEnd, is_up: bool, now: Duration) {
    if is_up {
        from.unsent.drain(..).for_each(|packet| to.link.send(now, packet));
    } else {
        // An open end retransmits its messages until they get through.
        from.unsent.retain(|packet| from.is_open && matches!(packet, Packet::Message(_)));
    }
    if is_up && from.is_open {
        // This stands for acknowledgements and keep-alives.
        (to.heard_at, to.stats.frames_received) = (now, to.stats.frames_received + 1);
    }
    while to.is_open {
        let timeout =
            (now >= to.heard_at + IDLE_TIMEOUT).then(|| (now, Packet::Lost("nothing arrived".into())));
        let Some((arrived_at, packet)) = to.link.receive(now).or(timeout) else { break };
        to.stats.bytes_received += packet.size() as u64;
        to.is_open = !packet.is_last();
        to.arrivals.push((arrived_at, packet));
    }
}

/// Either end of a simulated connection.
pub struct SandboxTransport {
    network: SandboxNetwork,
    index: usize,
    end: usize,
}

impl SandboxTransport {
    fn connection(&self) -> impl std::ops::DerefMut<Target = SimulatedConnection> {
        MutexGuard::map(self.network.0.lock(), |state| &mut state.connections[self.index])
    }
}

impl Transport for SandboxTransport {
    fn kind(&self) -> crate::TransportKind {
        crate::TransportKind::Sandbox
    }

    fn send(&mut self, packet: Packet) {
        let end = &mut self.connection().ends[self.end];
        if end.is_open {
            end.stats.packets_sent += 1;
            end.stats.bytes_sent += packet.size() as u64;
            end.is_open = !packet.is_last();
            end.unsent.push(packet);
        }
    }

    fn receive(&mut self, _now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        let unread = std::mem::take(&mut self.connection().ends[self.end].arrivals);
        let is_datagram = |(_, packet): &(Duration, Packet)| matches!(packet, Packet::Datagram(_));
        let dropped = unread.iter().filter(|it| is_datagram(it)).count().saturating_sub(MAX_UNREAD_DATAGRAMS);
        let mut to_drop = 0..dropped;
        arrivals.extend(unread.into_iter().filter(|it| !is_datagram(it) || to_drop.next().is_none()));
        dropped
    }

    fn stats(&self) -> TransportStats {
        self.connection().ends[self.end].stats
    }

    fn peer_address(&mut self) -> Option<PeerAddress> {
        (self.end == SERVER)
            .then(|| PeerAddress { address: self.connection().client_address, is_validated: true })
    }
}

impl ClientTransport for SandboxTransport {
    /// The network has one server.
    fn server_identity(&self) -> Vec<u8> {
        Vec::new()
    }

    fn reconnect(&self) -> Option<Self> {
        let ip = self.connection().client_address.ip();
        Some(self.network.connect(ip))
    }

    fn rebind(&mut self) {
        self.connection().is_unmapped = false;
    }
}

impl Drop for SandboxTransport {
    fn drop(&mut self) {
        self.connection().ends[self.end].is_open = false;
    }
}

//! The advertised servers, filtered and limited, since anyone on the network can advertise anything.

use if_addrs::IfAddr;
use ipnet::IpNet;
use mdns_sd::ScopedIp;
use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr, SocketAddrV6};

const MAX_SERVERS: usize = 64;
/// So that one machine that announces many ports leaves room for the others.
const MAX_SERVERS_PER_HOST: usize = 16;

/// A network that this machine is on.
pub(super) struct Subnet {
    interface: u32,
    network: IpNet,
}

impl Subnet {
    pub fn all() -> Vec<Self> {
        let subnet = |interface: if_addrs::Interface| {
            let prefix_bits = match &interface.addr {
                IfAddr::V4(address) => address.prefixlen,
                IfAddr::V6(address) => address.prefixlen,
            };
            Some(Self { interface: interface.index?, network: IpNet::new(interface.ip(), prefix_bits).ok()? })
        };
        if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter_map(subnet).collect()
    }

    fn has_host(&self, host: IpAddr) -> bool {
        let has_broadcast = host.is_ipv4() && self.network.prefix_len() < 31;
        self.network.contains(&host) && !(has_broadcast && host == self.network.broadcast())
    }
}

/// The servers, by the names that they were announced under.
#[derive(Debug, Default)]
pub(super) struct AdvertisedServers(BTreeMap<String, SocketAddr>);

impl AdvertisedServers {
    /// An address counts only if it is in the subnet of the interface that it arrived on. Otherwise an advertisement
    /// could aim this machine's queries at the internet or at its own loopback.
    pub fn add<'a>(
        &mut self,
        name: &str,
        port: u16,
        ips: impl IntoIterator<Item = &'a ScopedIp>,
        subnets: &[Subnet],
    ) {
        self.remove(name);
        let plausible = ips.into_iter().filter_map(|ip| if_on_subnet(ip, port, subnets));
        // Prefer IPv4, which players can read out. Link-local and loopback addresses come last.
        let best = plausible.min_by_key(|address| match address {
            SocketAddr::V4(it) => (it.ip().is_loopback(), false, it.ip().is_link_local(), *address),
            SocketAddr::V6(it) => (it.ip().is_loopback(), true, it.scope_id() != 0, *address),
        });
        let has_room = |address: &SocketAddr| {
            let neighbours = self.0.values().filter(|other| other.ip() == address.ip()).count();
            self.0.len() < MAX_SERVERS && neighbours < MAX_SERVERS_PER_HOST
        };
        if let Some(address) = best.filter(|address| port != 0 && has_room(address)) {
            self.0.insert(name.into(), address);
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.0.values().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn if_on_subnet(ip: &ScopedIp, port: u16, subnets: &[Subnet]) -> Option<SocketAddr> {
    let is_on =
        |interface| subnets.iter().any(|it| it.interface == interface && it.has_host(ip.to_ip_addr()));
    match ip {
        ScopedIp::V4(it) => {
            it.interface_ids().iter().any(|id| is_on(id.index)).then(|| (*it.addr(), port).into())
        }
        ScopedIp::V6(it) => {
            let scope = if it.addr().is_unicast_link_local() { it.scope_id().index } else { 0 };
            is_on(it.scope_id().index).then(|| SocketAddrV6::new(*it.addr(), port, 0, scope).into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use mdns_sd::{InterfaceId, ScopedIpV4};

    const LOOPBACK: u32 = 1;
    const CABLE: u32 = 2;

    fn receive(servers: &mut AdvertisedServers, name: &str, port: u16, ips: &[(&str, u32)]) {
        let subnets = [(LOOPBACK, "127.0.0.1/8"), (CABLE, "192.168.1.5/24")]
            .map(|(interface, network)| Subnet { interface, network: network.parse().unwrap() });
        let scoped = |&(ip, index): &(&str, u32)| {
            ScopedIp::V4(ScopedIpV4::new(ip.parse().unwrap(), InterfaceId { name: String::new(), index }))
        };
        servers.add(name, port, &ips.iter().map(scoped).collect::<Vec<_>>(), &subnets);
    }

    fn listed(servers: &AdvertisedServers) -> Vec<String> {
        servers.addresses().iter().map(SocketAddr::to_string).collect()
    }

    #[test]
    fn an_address_outside_the_subnet_that_it_arrived_on_is_ignored() {
        let mut servers = AdvertisedServers::default();
        for ip in ["203.0.113.9", "192.168.2.9", "127.0.0.1", "192.168.1.255", "224.0.0.1", "0.0.0.0"] {
            receive(&mut servers, ip, 7777, &[(ip, CABLE)]);
        }
        receive(&mut servers, "no port", 0, &[("192.168.1.9", CABLE)]);
        assert_eq!(listed(&servers), [""; 0]);
    }

    #[test]
    fn a_server_is_listed_once_by_the_address_that_others_can_use_until_it_is_withdrawn() {
        let mut servers = AdvertisedServers::default();
        receive(&mut servers, "a", 7777, &[("127.0.0.1", LOOPBACK)]);
        assert_eq!(listed(&servers), ["127.0.0.1:7777"]);
        for name in ["a", "restarted"] {
            receive(&mut servers, name, 7777, &[("127.0.0.1", LOOPBACK), ("192.168.1.5", CABLE)]);
            assert_eq!(listed(&servers), ["192.168.1.5:7777"]);
        }
        servers.remove("a");
        servers.remove("restarted");
        assert_eq!(listed(&servers), [""; 0]);
    }

    #[test]
    fn a_flood_of_announcements_is_bounded_and_one_machine_cannot_fill_the_list() {
        let mut servers = AdvertisedServers::default();
        (1..1000)
            .for_each(|port| receive(&mut servers, &format!("port {port}"), port, &[("192.168.1.9", CABLE)]));
        assert_eq!(servers.0.len(), MAX_SERVERS_PER_HOST);
        for ip in (10..250).map(|host| format!("192.168.1.{host}")) {
            receive(&mut servers, &ip, 7777, &[(&ip, CABLE)]);
        }
        assert_eq!(servers.0.len(), MAX_SERVERS);
    }
}

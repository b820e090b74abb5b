//! What has been announced, as far as it can be believed. Anyone on the network can announce anything.

use if_addrs::IfAddr;
use mdns_sd::ScopedIp;
use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr, SocketAddrV6};

const MAX_SERVERS: usize = 64;
/// So that one machine that announces many ports leaves room for the others.
const MAX_SERVERS_A_MACHINE: usize = 16;

/// A network that this machine is on.
pub(super) struct Link {
    interface: u32,
    address: IpAddr,
    prefix_bits: u8,
}

impl Link {
    pub fn all() -> Vec<Self> {
        let link = |interface: if_addrs::Interface| {
            let prefix_bits = match &interface.addr {
                IfAddr::V4(address) => address.prefixlen,
                IfAddr::V6(address) => address.prefixlen,
            };
            Some(Self { interface: interface.index?, address: interface.ip(), prefix_bits })
        };
        if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter_map(link).collect()
    }

    fn has_host(&self, host: IpAddr) -> bool {
        let prefix = u32::from(self.prefix_bits);
        match (self.address, host) {
            (IpAddr::V4(own), IpAddr::V4(host)) => {
                let is_broadcast = prefix < 31 && host.to_bits().trailing_ones() >= 32 - prefix;
                (own.to_bits() ^ host.to_bits()).leading_zeros() >= prefix && !is_broadcast
            }
            (IpAddr::V6(own), IpAddr::V6(host)) => (own.to_bits() ^ host.to_bits()).leading_zeros() >= prefix,
            _ => false,
        }
    }
}

/// The servers, by the names that they were announced under.
#[derive(Debug, Default)]
pub(super) struct Heard(BTreeMap<String, SocketAddr>);

impl Heard {
    /// An address counts only on the link that it was heard on, so that no announcement can aim
    /// this machine's queries at the internet or at its own loopback.
    pub fn add<'a>(
        &mut self,
        name: &str,
        port: u16,
        ips: impl IntoIterator<Item = &'a ScopedIp>,
        links: &[Link],
    ) {
        self.remove(name);
        let believed = ips.into_iter().filter_map(|ip| on_its_link(ip, port, links));
        // IPv4 first, which players can read out, and last what only this machine or this link can use.
        let best = believed.min_by_key(|address| match address {
            SocketAddr::V4(it) => (it.ip().is_loopback(), false, it.ip().is_link_local(), *address),
            SocketAddr::V6(it) => (it.ip().is_loopback(), true, it.scope_id() != 0, *address),
        });
        let has_room = |address: &SocketAddr| {
            let neighbours = self.0.values().filter(|other| other.ip() == address.ip()).count();
            self.0.len() < MAX_SERVERS && neighbours < MAX_SERVERS_A_MACHINE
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

fn on_its_link(ip: &ScopedIp, port: u16, links: &[Link]) -> Option<SocketAddr> {
    let is_on = |interface| links.iter().any(|it| it.interface == interface && it.has_host(ip.to_ip_addr()));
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

    fn hear(heard: &mut Heard, name: &str, port: u16, ips: &[(&str, u32)]) {
        let links =
            [(LOOPBACK, "127.0.0.1", 8), (CABLE, "192.168.1.5", 24)].map(|(interface, ip, prefix_bits)| {
                Link { interface, address: ip.parse().unwrap(), prefix_bits }
            });
        let scoped = |&(ip, index): &(&str, u32)| {
            ScopedIp::V4(ScopedIpV4::new(ip.parse().unwrap(), InterfaceId { name: String::new(), index }))
        };
        heard.add(name, port, &ips.iter().map(scoped).collect::<Vec<_>>(), &links);
    }

    fn listed(heard: &Heard) -> Vec<String> {
        heard.addresses().iter().map(SocketAddr::to_string).collect()
    }

    #[test]
    fn an_address_off_the_link_that_it_was_heard_on_is_not_believed() {
        let mut heard = Heard::default();
        for ip in ["203.0.113.9", "192.168.2.9", "127.0.0.1", "192.168.1.255", "224.0.0.1", "0.0.0.0"] {
            hear(&mut heard, ip, 7777, &[(ip, CABLE)]);
        }
        hear(&mut heard, "no port", 0, &[("192.168.1.9", CABLE)]);
        assert_eq!(listed(&heard), [""; 0]);
    }

    #[test]
    fn a_server_is_listed_once_by_the_address_that_others_can_use_until_it_is_withdrawn() {
        let mut heard = Heard::default();
        hear(&mut heard, "a", 7777, &[("127.0.0.1", LOOPBACK)]);
        assert_eq!(listed(&heard), ["127.0.0.1:7777"]);
        for name in ["a", "restarted"] {
            hear(&mut heard, name, 7777, &[("127.0.0.1", LOOPBACK), ("192.168.1.5", CABLE)]);
            assert_eq!(listed(&heard), ["192.168.1.5:7777"]);
        }
        heard.remove("a");
        heard.remove("restarted");
        assert_eq!(listed(&heard), [""; 0]);
    }

    #[test]
    fn a_flood_of_announcements_is_bounded_and_one_machine_cannot_fill_the_list() {
        let mut heard = Heard::default();
        (1..1000).for_each(|port| hear(&mut heard, &format!("port {port}"), port, &[("192.168.1.9", CABLE)]));
        assert_eq!(heard.0.len(), MAX_SERVERS_A_MACHINE);
        for ip in (10..250).map(|host| format!("192.168.1.{host}")) {
            hear(&mut heard, &ip, 7777, &[(&ip, CABLE)]);
        }
        assert_eq!(heard.0.len(), MAX_SERVERS);
    }
}

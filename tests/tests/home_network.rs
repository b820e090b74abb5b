//! Announcing and port mapping, each test in a network namespace of its own.

#![cfg(target_os = "linux")]

use cinderkeep_native::lan::{Advertisement, Discovery};
use cinderkeep_native::upnp::{PortMapping, Reachability};
use cinderkeep_tests::{LAN_HOST, LAN_ROUTER, ServerProcess, StandInRouter, in_own_network, wait_for};
use std::net::SocketAddr;
use std::time::Duration;

const PUBLIC: &str = "203.0.113.7";
const OURS: &str = "192.168.77.2:7777";
const NEIGHBOUR: &str = "192.168.77.9:7777";

fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

#[track_caller]
fn wait_for_servers(discovery: &Discovery, servers: &[SocketAddr]) {
    wait_for(&format!("the list to be {servers:?}"), || {
        (discovery.servers().unwrap() == servers).then_some(())
    });
}

/// With a lease that is renewed every 0.1 s.
fn request_mapping() -> PortMapping {
    PortMapping::request_for(address("[::]:7777"), Duration::from_secs(1))
}

#[track_caller]
fn wait_for_status(mapping: &PortMapping, expected: &str) -> String {
    wait_for(expected, || {
        Some(mapping.status().reach().to_string()).filter(|status_text| status_text.contains(expected))
    })
}

#[test]
#[ignore = "needs unshare and ip"]
fn a_server_is_found_whether_it_starts_before_or_after_the_search_until_it_is_withdrawn() {
    in_own_network(|| {
        assert!(
            ["127.0.0.1:1", "[::1]:1", "[::ffff:127.0.0.1]:1"]
                .iter()
                .all(|it| Advertisement::start(address(it)).is_none())
        );
        let early = Advertisement::start((LAN_HOST, 7777).into());
        let discovery = Discovery::start();
        wait_for_servers(&discovery, &[address(OURS)]);
        let _late = Advertisement::start(address("[::]:9000"));
        // The lower of the link's two addresses.
        let late = (LAN_ROUTER, 9000).into();
        wait_for_servers(&discovery, &[late, address(OURS)]);
        drop(early);
        wait_for_servers(&discovery, &[late]);
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn a_port_is_mapped_mapped_again_after_the_router_forgets_it_and_released() {
    in_own_network(|| {
        let (router, mapping) = (StandInRouter::start(PUBLIC), request_mapping());
        wait_for_status(&mapping, "join at 203.0.113.7:7777");
        assert_eq!(router.state().udp_ports, [(7777, (OURS.into(), 1))].into());
        router.state().udp_ports.clear();
        router.state().outside = "203.0.113.8".into();
        wait_for_status(&mapping, "join at 203.0.113.8:7777");
        assert_eq!(router.state().udp_ports.len(), 1);
        drop(mapping);
        wait_for("the release", || router.state().udp_ports.is_empty().then_some(()));
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn a_router_with_only_permanent_leases_and_the_port_taken_gives_the_next_and_keeps_the_neighbours() {
    in_own_network(|| {
        let (router, neighbours) = (StandInRouter::start(PUBLIC), (7777, (NEIGHBOUR.to_owned(), 0)));
        router.state().is_only_permanent = true;
        router.state().udp_ports.extend([neighbours.clone()]);
        let mapping = request_mapping();
        wait_for_status(&mapping, "join at 203.0.113.7:7778");
        assert_eq!(router.state().udp_ports[&7778], (OURS.into(), 0));
        drop(mapping);
        wait_for("the release", || (router.state().udp_ports == [neighbours.clone()].into()).then_some(()));
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn the_connected_service_is_used_whatever_the_router_lists_before_it() {
    in_own_network(|| {
        let router = StandInRouter::start(PUBLIC);
        let idle = [("Unconfigured", ""), ("Disconnected", "0.0.0.0"), ("Disconnected", "198.51.100.1")];
        let television = ("Connected", "10.0.0.5");
        for others in idle.map(|it| vec![it]).into_iter().chain([[&[television], &idle[..]].concat()]) {
            router.state().other_services = others;
            let mapping = request_mapping();
            wait_for_status(&mapping, "join at 203.0.113.7:7777");
            assert_eq!(router.state().udp_ports, [(7777, (OURS.into(), 1))].into());
            drop(mapping);
            wait_for("the release", || router.state().udp_ports.is_empty().then_some(()));
        }
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn a_port_that_the_router_keeps_for_other_means_of_forwarding_gives_the_next() {
    in_own_network(|| {
        let router = StandInRouter::start(PUBLIC);
        router.state().reserved_ports = [7777, 7778].into();
        for (is_only_permanent, lease) in [(false, 1), (true, 0)] {
            router.state().is_only_permanent = is_only_permanent;
            let mapping = request_mapping();
            wait_for_status(&mapping, "join at 203.0.113.7:7779");
            assert_eq!(router.state().udp_ports, [(7779, (OURS.into(), lease))].into());
            drop(mapping);
            wait_for("the release", || router.state().udp_ports.is_empty().then_some(()));
        }
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn each_failure_says_what_to_forward_or_that_forwarding_cannot_help() {
    in_own_network(|| {
        const FORWARD: &str = "forward UDP port 7777 to 192.168.77.2";
        let mapping = request_mapping();
        assert!(wait_for_status(&mapping, "no router answered").contains(FORWARD));
        drop(mapping);

        let router = StandInRouter::start(PUBLIC);
        router.state().is_locked = true;
        let mapping = request_mapping();
        let status_text = wait_for_status(&mapping, "refused");
        assert!(status_text.contains(FORWARD) && status_text.contains("203.0.113.7:7777"), "{status_text}");
        router.state().udp_ports.extend((7777..7800).map(|port| (port, (NEIGHBOUR.into(), 0))));
        router.state().is_locked = false;
        assert!(wait_for_status(&mapping, "another machine").contains(FORWARD));
        router.state().outside = "<b>\u{1b}[2J".into();
        assert!(wait_for_status(&mapping, "no public address").contains(FORWARD));
        for (outside, kind) in
            [("100.72.0.9", "behind carrier-grade NAT"), ("192.168.0.20", "a second router")]
        {
            router.state().outside = outside.into();
            let status_text = wait_for_status(&mapping, kind);
            assert!(
                ["cannot help", "IPv6", "directory", "friend", "rent"]
                    .iter()
                    .all(|it| status_text.contains(it)),
                "{status_text}"
            );
        }
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn no_port_is_mapped_to_loopback_and_a_router_that_hangs_does_not_keep_the_host_from_leaving() {
    in_own_network(|| {
        let router = StandInRouter::start(PUBLIC);
        wait_for_status(&PortMapping::request(address("127.0.0.1:7777")), "only this machine");
        assert!(router.state().udp_ports.is_empty());

        let mapping = PortMapping::request(address(OURS));
        wait_for("the mapping", || matches!(mapping.status().reach(), Reachability::Open(_)).then_some(()));
        let hanging = router.state();
        drop(mapping);
        assert_eq!(hanging.udp_ports[&7777], (OURS.into(), 1200));
    });
}

#[test]
#[ignore = "needs unshare and ip"]
fn the_server_announces_itself_maps_its_port_on_request_and_undoes_both_on_sigterm() {
    in_own_network(|| {
        let (router, discovery) = (StandInRouter::start(PUBLIC), Discovery::start());
        let _hidden = ServerProcess::start(&["--bind", "0.0.0.0:9000", "--lan=false"]);
        let _local = ServerProcess::start(&[]);
        let mut server = ServerProcess::start(&["--bind", OURS, "--upnp"]);
        server.wait_for_log("join at 203.0.113.7:7777");
        assert_eq!(router.state().udp_ports, [(7777, (OURS.into(), 1200))].into());
        wait_for_servers(&discovery, &[address(OURS)]);
        server.signal("TERM");
        assert!(server.wait().success() && router.state().udp_ports.is_empty());
        wait_for_servers(&discovery, &[]);
    });
}

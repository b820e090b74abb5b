//! Invitations through the kernel's own NATs, each test in network namespaces of its own.

#![cfg(target_os = "linux")]

use cinderkeep_directory::Path;
use cinderkeep_engine::JoinRequest;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::NatKind::{self, PortPreserving, Symmetric};
use cinderkeep_tests::{
    Internet, Namespace, PUBLIC_IP, Player, ServerProcess, in_own_network, refusal, run_to_end,
};
use serde_json::{Value, json};

const PAIRS: [(&[NatKind], &str); 3] =
    [(&[PortPreserving], "direct"), (&[Symmetric], "relay"), (&[Symmetric, PortPreserving], "relay")];

fn start_directory() -> ServerProcess {
    ServerProcess::start(&["directory", "--bind", "[::]:7778"])
}

fn start_host(home: &Namespace, flags: &[&str]) -> ServerProcess {
    ServerProcess::start_in(home, &[&["--directory", &format!("https://{PUBLIC_IP}:7778")], flags].concat())
}

fn swarm(home: &Namespace, link: &str, players: &str) -> Value {
    let flags = ["swarm", "--json", "--seconds", "1", "--players", players, "--connect", link];
    serde_json::from_slice(&run_to_end(home.program("cinderkeep-lab").args(flags)).stdout).unwrap()
}

/// For a client in the test's own namespace, which has a public address.
fn options(link: &str) -> ConnectOptions {
    ConnectOptions::new(link, JoinRequest::new("Ada"), Trust::Any)
}

/// Lets only the directory's packets into a home.
fn block_direct_paths(router: &Namespace) {
    router.run("nft insert rule inet router through iifname wan udp sport != 7778 drop");
}

/// Waits until the player has reconnected once more, to the same seat.
#[track_caller]
fn wait_for_reconnection(player: &mut Player) {
    let (seat, before) = (player.remote().client().player(), player.remote().client().stats().reconnects);
    player.idle_until("a reconnection", |it| {
        it.stats().reconnects > before && it.scene().is_some() && !it.is_reconnecting()
    });
    assert_eq!((player.remote().client().player(), player.remote().client().stats().places_lost), (seat, 0));
}

#[test]
#[ignore = "needs unshare, nsenter, ip and nft"]
fn a_link_joins_directly_through_port_preserving_nats_and_by_relay_through_symmetric_ones_and_two_layers() {
    in_own_network(|| {
        let (mut internet, _directory) = (Internet::default(), start_directory());
        for (index, (nats, path)) in PAIRS.into_iter().enumerate() {
            let [hosts, friends] = [(); 2].map(|()| internet.add_home(nats, false));
            let host = start_host(&hosts, &[]);
            let report = swarm(&friends, &host.invite(), "3");
            assert_eq!(
                (&report["paths"], &report["errors"]),
                (&json!([path, path, path]), &json!([])),
                "{nats:?}"
            );
            assert!(report["snapshots_per_s"].as_f64() > Some(0.0));
            assert!(host.wait_for_log("joined").contains(&format!("198.51.{}.2:", 2 * index + 2)));
        }
    });
}

#[test]
#[ignore = "needs unshare, nsenter, ip and nft"]
fn ipv6_through_two_firewalls_spares_symmetric_nats_the_relay() {
    in_own_network(|| {
        let (mut internet, _directory) = (Internet::default(), start_directory());
        let [hosts, friends] = [(); 2].map(|()| internet.add_home(&[Symmetric], true));
        let host = start_host(&hosts, &[]);
        assert_eq!(swarm(&friends, &host.invite(), "1")["paths"], json!(["direct"]));
        assert!(host.wait_for_log("joined").contains("[2001:db8:2:1::2]:"));
    });
}

#[test]
#[ignore = "needs unshare, nsenter, ip and nft"]
fn the_hosts_bans_and_limits_hold_for_each_relayed_player_and_spare_the_others() {
    in_own_network(|| {
        let (mut internet, _directory) = (Internet::default(), start_directory());
        let [hosts, banned, crowded] = [(); 3].map(|()| internet.add_home(&[Symmetric], false));
        let data_dir = tempfile::tempdir().unwrap();
        let host = start_host(
            &hosts,
            &["--connections-per-address", "2", "--data-dir", data_dir.path().to_str().unwrap()],
        );
        let mut ban = hosts.program("cinderkeep-server");
        assert!(
            run_to_end(ban.args(["admin", "--data-dir"]).arg(data_dir.path()).args(["ban", "198.51.2.2"]))
                .status
                .success()
        );
        assert!(swarm(&banned, &host.invite(), "1")["errors"][0].as_str().unwrap().contains("banned"));
        let report = swarm(&crowded, &host.invite(), "3");
        assert_eq!(report["paths"], json!(["relay", "relay"]));
        assert!(report["errors"][0].as_str().unwrap().contains("too many connections from your address"));
    });
}

#[test]
#[ignore = "needs unshare, nsenter, ip and nft"]
fn a_direct_match_outlasts_the_directory_and_a_lost_path_falls_back_to_the_relay_with_the_seat_kept() {
    in_own_network(|| {
        let (mut internet, directory) = (Internet::default(), start_directory());
        let hosts = internet.add_home(&[PortPreserving], false);
        let host = start_host(&hosts, &[]);
        let mut player = Player::join_with(options(&host.invite()));
        assert_eq!(player.remote().path(), Some(Path::HolePunched));
        drop(directory);
        player.idle_until("the host to miss the directory", |_| host.log().contains("does not answer"));
        let snapshots = player.remote().client().stats().snapshots;
        player.idle_until("more snapshots", |it| it.stats().snapshots > snapshots + 60);
        assert_eq!(player.remote().client().stats().reconnects, 0);

        let directory = start_directory();
        block_direct_paths(&internet.routers[0]);
        wait_for_reconnection(&mut player);
        assert_eq!(player.remote().path(), Some(Path::Relay));

        drop(directory);
        let _directory = start_directory();
        wait_for_reconnection(&mut player);
        host.signal("TERM");
        assert_eq!(player.closed_for(), cinderkeep_session::SHUT_DOWN);
    });
}

#[test]
#[ignore = "needs unshare, nsenter, ip and nft"]
fn the_relay_carries_a_password_and_a_status_query_but_no_administration() {
    in_own_network(|| {
        let (mut internet, _directory) = (Internet::default(), start_directory());
        let hosts = internet.add_home(&[Symmetric], false);
        block_direct_paths(&internet.routers[0]);
        let host = start_host(&hosts, &["--password", "sesame", "--remote-admin"]);
        let link = host.invite();
        assert_eq!(refusal::<Cinderkeep>(options(&link)), "the server needs a password");
        let request = JoinRequest::new("Ada").with_password(Some("sesame".into()));
        assert_eq!(
            Player::join_with(ConnectOptions::new(&link, request, Trust::Any)).remote().path(),
            Some(Path::Relay)
        );
        assert!(cinderkeep_quic::rooms::query(&link).unwrap().status.needs_password);
        let refused = cinderkeep_quic::admin::administer(
            &link,
            &Trust::Any,
            &"00".repeat(32).parse().unwrap(),
            "status",
        );
        assert!(refused.unwrap_err().to_string().contains("a relay carries only matches"));
    });
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_the_time_to_join() {
    in_own_network(|| {
        let (mut internet, _directory, mut lines) = (Internet::default(), start_directory(), String::new());
        for (nats, path) in PAIRS {
            let [hosts, friends] = [(); 2].map(|()| internet.add_home(nats, false));
            let host = start_host(&hosts, &[]);
            let reports = [(); 9].map(|()| swarm(&friends, &host.invite(), "1"));
            assert!(reports.iter().all(|it| it["paths"] == json!([path])));
            let mut times = reports.map(|it| it["join_ms"].as_f64().unwrap().round() as u32);
            times.sort_unstable();
            assert!(times[4] < 3000, "{nats:?}: {times:?} ms");
            lines +=
                &format!("{nats:?}, {path}: median {} ms, from {} to {}\n", times[4], times[0], times[8]);
        }
        std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/join-times.txt"), lines).unwrap();
    });
}

//! A directory and its hosts on loopback. `behind_nat` has the paths, and `browser` the pages.

use cinderkeep_directory::{ListQuery, Path};
use cinderkeep_engine::JoinRequest;
use cinderkeep_quic::address::InviteLink;
use cinderkeep_quic::directory::list_servers;
use cinderkeep_quic::{ConnectOptions, Identity, Trust};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{Player, ServerProcess, program, refusal, run_to_end, wait_for};
use serde_json::{Value, json};
use std::{fs, iter, net::UdpSocket, thread, time::Duration};

fn start_host(directory: &ServerProcess, flags: &[&str]) -> ServerProcess {
    ServerProcess::start(&[&["--directory", &directory.directory_url()], flags].concat())
}

fn options(link: &str) -> ConnectOptions {
    ConnectOptions::new(link, JoinRequest::new("Ada"), Trust::Any)
}

/// The status and the body.
fn get(url: &str) -> (u16, String) {
    let agent: ureq::Agent =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let mut response = agent.get(url).call().unwrap();
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

fn listed(directory: &ServerProcess, query: &str) -> Value {
    // Tests ask again and again, and the limit on new connections holds for loopback too.
    thread::sleep(Duration::from_millis(100));
    serde_json::from_str::<Value>(&get(&format!("{}servers.json?{query}", directory.directory_url())).1)
        .unwrap()["servers"]
        .take()
}

#[test]
fn only_a_server_that_asks_is_listed_with_its_link_and_its_players_until_it_stops() {
    let directory = ServerProcess::start(&["directory", "--metrics", "127.0.0.1:0"]);
    let name = "<script>\"Zoë\"</script>";
    let (mut open, hidden) =
        (start_host(&directory, &["--listed", "--name", name]), start_host(&directory, &[]));
    let (link, _) = (open.invite(), hidden.invite());
    let servers = listed(&directory, "");
    assert_eq!(
        [&servers[0]["name"], &servers[0]["invite"], &servers[0]["players"], &servers[1]],
        [&json!(name), &json!(link), &json!(0), &Value::Null]
    );
    let page = list_servers(&directory.directory_url().parse().unwrap(), &ListQuery::default()).unwrap();
    assert_eq!((page.total, &*page.servers[0].listing.name), (1, name));
    assert_eq!(get(&format!("{}servers.json?sort=ping", directory.directory_url())).0, 400);
    let metrics = get(&format!("http://{}/metrics", directory.metrics_address())).1;
    assert!(
        metrics.contains("cinderkeep_directory_servers 2\n")
            && metrics.contains("cinderkeep_directory_listed_servers 1\n"),
        "{metrics}"
    );

    let mut player = Player::join_with(options(&link));
    assert_eq!(player.remote().path(), Some(Path::LocalNetwork));
    player
        .idle_until("the list to count the player", |_| listed(&directory, "empty=false")[0]["players"] == 1);
    drop(player);
    assert!(run_to_end(&mut open.admin(&["stop"])).status.success() && open.wait().success());
    wait_for("the server to leave the list", || (listed(&directory, "") == json!([])).then_some(()));
}

#[test]
fn a_link_outlasts_a_restart_of_the_host_on_another_port_and_of_the_directory() {
    let (data_dir, directory) = (tempfile::tempdir().unwrap(), ServerProcess::start(&["directory"]));
    let flags = ["--data-dir", data_dir.path().to_str().unwrap()];
    let link = start_host(&directory, &flags).invite();
    assert_ne!(
        start_host(&directory, &[&flags[..], &["--listed"]].concat()).invite(),
        link,
        "a listed link is public"
    );
    let (host, second) = (start_host(&directory, &flags), start_host(&directory, &flags));
    assert!(host.invite() == link && second.invite() != link);

    let address = directory.address().to_string();
    drop(directory);
    let _directory = ServerProcess::start(&["directory", "--bind", &address]);
    let _player = Player::join_with(options(&link));
    host.wait_for_log("joined");
}

#[test]
fn a_link_pins_its_hosts_certificate_whatever_is_remembered_and_chooses_its_room() {
    let (folder, directory) = (tempfile::tempdir().unwrap(), ServerProcess::start(&["directory"]));
    let config = folder.path().join("server.toml");
    fs::write(&config, format!("directory = '{}'\n[rooms.main]\n[rooms.duel]\n", directory.directory_url()))
        .unwrap();
    let host = ServerProcess::start(&["--config", config.to_str().unwrap()]);
    let link: InviteLink = host.invite().parse().unwrap();

    let other =
        InviteLink { fingerprint: Some(Identity::ephemeral().unwrap().fingerprint()), ..link.clone() };
    assert!(refusal::<Cinderkeep>(options(&other.to_string())).contains("may be an impostor"));
    let to_duel = InviteLink { fingerprint: None, room: Some("duel".into()), ..link }.to_string();
    let player = Player::join_with(ConnectOptions::new(
        to_duel,
        JoinRequest::new("Ada"),
        Trust::Remember(folder.path().into()),
    ));
    assert_eq!(player.remote().room(), Some("duel"));
    assert!(!folder.path().join("known-servers.toml").exists());
}

#[test]
fn a_host_that_is_refused_and_a_friend_with_a_dead_link_are_told_why() {
    let directory = ServerProcess::start(&["directory", "--servers", "1"]);
    let first = start_host(&directory, &[]);
    first.invite();
    start_host(&directory, &[]).wait_for_log("has all the servers that it takes");
    let unknown = format!("{}2222-2222-2222", directory.directory_url());
    assert!(refusal::<Cinderkeep>(options(&unknown)).contains("knows no host with this code"));
    let (status, text) = get(&format!("{unknown}/server.json"));
    assert!(status == 403 && text.contains("knows no host with this code"));
    assert!(get(&unknown).1.contains("paste the link into the game"));

    let output = run_to_end(program("cinderkeep-server").args(["--directory", "ftp://keep.example"]));
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("https://"));
}

#[cfg(unix)]
#[test]
fn the_systemd_units_command_serves_the_page_under_every_code_and_stops_cleanly() {
    let unit = include_str!("../../../server/cinderkeep-directory.service");
    let (line, root) =
        (unit.lines().find_map(|it| it.strip_prefix("ExecStart=")).unwrap(), tempfile::tempdir().unwrap());
    let rooted = |word: &str| {
        format!("{}{word}", if word.starts_with('/') { root.path().to_str().unwrap() } else { "" })
    };
    fs::create_dir_all(rooted("/usr/local/share/cinderkeep/web")).unwrap();
    fs::write(rooted("/usr/local/share/cinderkeep/web/index.html"), "the page").unwrap();
    let arguments = Vec::from_iter(line.split(' ').skip(1).map(rooted));
    let mut directory = ServerProcess::start(&Vec::from_iter(arguments.iter().map(String::as_str)));
    for path in ["", "k7m2-9xqp-4tvw", "K7M29XQP4TVW/", "k7m2-9xqp-4tvw/index.html"] {
        assert_eq!(get(&format!("{}{path}", directory.directory_url())), (200, "the page".into()));
    }
    directory.signal("TERM");
    assert!(directory.wait().success());
}

#[test]
fn the_labs_load_registers_its_servers_and_has_its_players_relayed() {
    let directory = ServerProcess::start(&["directory"]);
    let flags = [
        "directory",
        "--json",
        "--servers",
        "60",
        "--players",
        "20",
        "--seconds",
        "1",
        "--directory",
        &directory.directory_url(),
    ];
    let output = run_to_end(program("cinderkeep-lab").args(flags));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["listed"], &report["relayed_players"]], [60, 20]);
    assert!(
        report["echoed_share"].as_f64() > Some(0.0) && report["relayed_round_trip_ms"].as_f64() > Some(0.0)
    );
}

#[test]
fn the_first_packet_of_a_handshake_gets_an_unproved_address_less_than_it_sent() {
    let (directory, socket) = (ServerProcess::start(&["directory"]), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (url, mut buffer) = (format!("http://{}/", socket.local_addr().unwrap()), [0; 2000]);
    // A real client makes the packet, and soon gives up.
    thread::spawn(move || list_servers(&url.parse().unwrap(), &ListQuery::default()));
    let sent = socket.recv(&mut buffer).unwrap();

    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    stranger.send_to(&buffer[..sent], directory.address()).unwrap();
    let first = stranger.recv(&mut buffer).unwrap();
    stranger.set_read_timeout(Some(Duration::from_secs(1))).unwrap();
    let later: usize = iter::from_fn(|| stranger.recv(&mut buffer).ok()).sum();
    assert!(first + later < sent, "{first} and {later} bytes for {sent}");
}

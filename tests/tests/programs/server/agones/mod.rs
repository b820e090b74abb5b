//! The real server with `--agones`, beside a stand-in for the sidecar.

mod sidecar;
#[cfg(unix)]
mod termination;

use cinderkeep_sim::{
    MatchRules, Mode,
    tuning::match_phases::{OVERTIME_S, RESULT_S},
};
use cinderkeep_tests::{Player, ServerProcess, program, run_to_end, wait_for};
use sidecar::Sidecar;
use std::net::TcpListener;

const MANIFEST: &str = include_str!("../../../../../server/fleet.yaml");

fn server_beside(sidecar: &Sidecar, flags: &[&str]) -> ServerProcess {
    let mut command = program("cinderkeep-server");
    command.env("AGONES_SDK_HTTP_PORT", sidecar.port().to_string()).args(flags);
    ServerProcess::start_as(command, &["--agones".as_ref()])
}

#[test]
fn a_server_gets_ready_is_allocated_by_its_first_player_and_shuts_down_after_its_last() {
    let sidecar = Sidecar::in_state("Scheduled");
    let mut server = server_beside(&sidecar, &[]);
    sidecar.wait_for_state("Ready");
    wait_for("health reports", || (sidecar.count("health") >= 3).then_some(()));
    assert_eq!([sidecar.count("ready"), sidecar.count("allocate")], [1, 0]);

    let mut ada = Player::join(server.address(), "Ada");
    ada.idle_until("the allocation", |_| sidecar.state() == "Allocated");
    assert_eq!(sidecar.count("shutdown"), 0);
    drop(ada);
    assert!(server.wait().success());
    server.wait_for_log("the players have left");
    assert_eq!(sidecar.state(), "Shutdown");
    assert_eq!([sidecar.count("ready"), sidecar.count("shutdown")], [1, 1]);
}

#[test]
fn a_server_that_the_fleet_allocates_notices_and_shuts_down_when_it_is_drained() {
    let sidecar = Sidecar::in_state("Scheduled");
    let mut server = server_beside(&sidecar, &[]);
    sidecar.wait_for_state("Ready");
    sidecar.set_state("Allocated");
    server.wait_for_log("Allocated");
    let ada = Player::join(server.address(), "Ada");
    assert!(run_to_end(&mut server.admin(&["drain"])).status.success());
    assert_eq!(sidecar.state(), "Allocated");
    drop(ada);
    assert!(server.wait().success());
    assert_eq!([sidecar.count("allocate"), sidecar.count("shutdown")], [0, 1]);
}

#[test]
fn play_goes_on_while_the_sidecar_starts_and_it_is_then_told_everything() {
    let sidecar = Sidecar::in_state("Scheduled");
    sidecar.set_available(false);
    let server = server_beside(&sidecar, &[]);
    server.wait_for_log("waiting for Agones' sidecar");
    let mut ada = Player::join(server.address(), "Ada");
    sidecar.set_available(true);
    ada.idle_until("the allocation", |_| sidecar.state() == "Allocated");
    assert_eq!(sidecar.count("ready"), 1);
}

#[test]
fn a_sidecar_that_never_answers_does_not_hold_up_play() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = program("cinderkeep-server");
    command.env("AGONES_SDK_HTTP_PORT", silent.local_addr().unwrap().port().to_string());
    let server = ServerProcess::start_as(command, &["--agones".as_ref()]);
    let mut ada = Player::join(server.address(), "Ada");
    ada.idle_until("a time-out", |_| server.log().contains("timeout"));
}

#[cfg(unix)]
#[test]
fn a_server_that_starts_allocated_stays_so_past_any_proxy_and_reports_sigterm() {
    let (sidecar, proxy) = (Sidecar::in_state("Allocated"), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut command = program("cinderkeep-server");
    command
        .env("AGONES_SDK_HTTP_PORT", sidecar.port().to_string())
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    for variable in ["ALL_PROXY", "HTTP_PROXY", "http_proxy"] {
        command.env(variable, format!("http://{}", proxy.local_addr().unwrap()));
    }
    let mut server = ServerProcess::start_as(command, &["--agones".as_ref()]);
    server.wait_for_log("Allocated");
    server.signal("TERM");
    assert!(server.wait().success());
    assert_eq!([sidecar.count("ready"), sidecar.count("shutdown")], [0, 1]);
}

#[test]
fn a_port_that_is_no_number_is_named() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = program("cinderkeep-server");
    command.args(["--agones", "--bind", "127.0.0.1:0", "--data-dir"]).arg(dir.path());
    let output = run_to_end(command.env("AGONES_SDK_HTTP_PORT", "http"));
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("AGONES_SDK_HTTP_PORT is \"http\""));
}

#[test]
fn the_fleets_arguments_start_a_server_that_gets_ready() {
    let list = MANIFEST.lines().find_map(|line| line.trim().strip_prefix("args: ")).unwrap();
    let arguments: Vec<String> = serde_json::from_str(&list.replace("0.0.0.0:9777", "127.0.0.1:0")).unwrap();
    assert!(MANIFEST.contains(&format!("containerPort: {}\n", cinderkeep_quic::DEFAULT_PORT)));
    let (sidecar, mut command) = (Sidecar::in_state("Scheduled"), program("cinderkeep-server"));
    command.env("AGONES_SDK_HTTP_PORT", sidecar.port().to_string()).args(arguments);
    let _server = ServerProcess::start_as(command, &[]);
    sidecar.wait_for_state("Ready");
}

#[test]
fn the_fleet_allows_eviction_and_tells_the_server_a_grace_period_that_holds_a_whole_match() {
    assert!(MANIFEST.contains("\n      eviction:\n        safe: Always\n"));
    let grace = MANIFEST.lines().find_map(|line| line.trim().strip_prefix("terminationGracePeriodSeconds: "));
    let grace: u32 = grace.unwrap().parse().unwrap();
    assert!(MANIFEST.contains(&format!("\"--agones-grace-seconds={grace}\"")));
    assert!(grace <= 600, "Agones allows `Always` only up to ten minutes");
    for MatchRules { warm_up_s, time_limit_s, .. } in Mode::ALL.map(MatchRules::standard) {
        assert!(warm_up_s.unwrap() + time_limit_s.unwrap() + (OVERTIME_S + RESULT_S) as u32 + 5 < grace);
    }
}

//! The pod's deletion, which reaches the server as SIGTERM.

use super::{Sidecar, server_beside};
use cinderkeep_engine::JoinRequest;
use cinderkeep_quic::rooms::query;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{Player, ServerProcess, refusal, wait_for};

const DRAINING: &str = "draining on SIGTERM";

fn terminate(server: &ServerProcess, player: &mut Player) {
    server.signal("TERM");
    player.idle_until("the drain", |_| server.log().contains(DRAINING));
}

#[test]
fn a_server_that_is_marked_shutdown_and_gets_sigterm_plays_its_match_to_the_end() {
    let sidecar = Sidecar::in_state("Allocated");
    let flags = ["--agones-grace-seconds=600", "--bots=1", "--warm-up=0", "--time-limit=3"];
    let mut server = server_beside(&sidecar, &flags);
    let mut ada = Player::join(server.address(), "Ada");
    sidecar.set_state("Shutdown");
    server.signal("TERM");
    // Agones' own sidecar exits once it has both the state and the signal.
    sidecar.set_available(false);
    assert_eq!(ada.closed_for(), "the match is over, and the server is closing down");
    assert!(server.wait().success());
    server.wait_for_log(DRAINING);
}

#[test]
fn an_evicted_server_lets_nobody_in_and_outlasts_a_second_sigterm_but_not_ctrl_c() {
    let sidecar = Sidecar::in_state("Allocated");
    let mut server = server_beside(&sidecar, &["--agones-grace-seconds=600"]);
    let mut ada = Player::join(server.address(), "Ada");
    terminate(&server, &mut ada);
    let address = server.address().to_string();
    wait_for("the status to say so", || query(&address).ok()?.status.draining.then_some(()));
    refusal::<Cinderkeep>(ConnectOptions::new(address, JoinRequest::new("Bo"), Trust::Any));

    server.signal("TERM");
    let reports = sidecar.count("health");
    ada.idle_until("more health reports", |_| sidecar.count("health") > reports + 2);
    server.signal("INT");
    assert_eq!(ada.closed_for(), "the server was shut down");
    assert!(server.wait().success());
    server.wait_for_log("stopping on Ctrl-C");
    assert_eq!(sidecar.count("shutdown"), 1);
}

#[test]
fn a_match_that_would_outlast_the_grace_period_is_ended_before_sigkill() {
    let sidecar = Sidecar::in_state("Allocated");
    let mut server = server_beside(&sidecar, &["--agones-grace-seconds=6"]);
    let mut ada = Player::join(server.address(), "Ada");
    server.signal("TERM");
    assert_eq!(ada.closed_for(), "the server was shut down");
    assert!(server.wait().success());
    server.wait_for_log("draining on SIGTERM, for up to 1 s");
    server.wait_for_log("the grace period is ending");
}

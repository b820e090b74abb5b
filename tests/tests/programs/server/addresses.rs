//! Addresses as they are pasted, in the server's flags and commands.

use cinderkeep_engine::JoinRequest;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_tests::{Player, ServerProcess, run_to_end};

#[test]
fn pasted_addresses_serve_to_listen_to_join_to_administer_and_to_ban() {
    let server = ServerProcess::start(&["--bind", " udp://127.0.0.1:0/\n", "--metrics", "“localhost 0”"]);
    assert!(server.metrics_address().ip().is_loopback());
    let line = format!("listening on {}\n", server.address());
    Player::join_with(ConnectOptions::new(line.clone(), JoinRequest::new("Ada"), Trust::Any))
        .see_players(&["Ada"]);
    for (command, target, reply) in [
        ("ban", "203.0.113.0/24\r\n", "banned 203.0.113.0/24 "),
        ("ban", "198.51.100.7(Preferred)", "banned 198.51.100.7 "),
        ("unban", "２０３．０．１１３．０／２４", "unbanned 203.0.113.0/24"),
    ] {
        let output = run_to_end(&mut server.admin(&["--connect", &line, command, target]));
        assert!(String::from_utf8_lossy(&output.stdout).contains(reply), "{output:?}");
    }
}

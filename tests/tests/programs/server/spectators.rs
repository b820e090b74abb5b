//! Watching a real server.

use cinderkeep_engine::JoinRequest;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_sim::{Cinderkeep, Input};
use cinderkeep_tests::{Player, ServerProcess, own_character, refusal};

#[test]
fn a_spectator_on_a_full_server_takes_the_seat_that_frees_up() {
    let server = ServerProcess::start(&["--max-players", "1"]);
    let ada = Player::join(server.address(), "Ada");
    let mut bo = Player::spectate(server.address(), "Bo");
    bo.see_players(&["Ada"]);
    assert!(bo.client_mut().is_spectating() && bo.client_mut().free_seats() == 0);

    drop(ada);
    bo.idle_until("a free seat", |client| client.free_seats() == 1);
    bo.client_mut().take_seat();
    bo.play_until("a character", &Input::default(), |scene| own_character(scene).map(drop));
    bo.see_players(&["Bo"]);
    assert!(!bo.client_mut().is_spectating());
}

#[test]
fn a_spectator_past_the_limit_is_told_so_while_players_still_join() {
    let server = ServerProcess::start(&["--max-spectators", "1"]);
    let _first = Player::spectate(server.address(), "Ada");
    let request = JoinRequest::new("Bo").spectating(true);
    let reason =
        refusal::<Cinderkeep>(ConnectOptions::new(server.address().to_string(), request, Trust::Any));
    assert!(reason.contains("spectator"), "{reason}");
    Player::join(server.address(), "Cy").see_players(&["Cy"]);
}

#[test]
fn a_player_with_their_hands_off_on_a_full_server_is_warned_and_then_moved_to_the_spectators() {
    let server = ServerProcess::start(&["--max-players", "1", "--inactive-seconds", "6"]);
    let mut ada = Player::join(server.address(), "Ada");
    ada.idle_until("a warning", |client| client.inactivity_warning().is_some());
    ada.idle_until("the move", |client| client.is_spectating() && client.seat_loss().is_some());
    assert!(server.wait_for_log("moved to the spectators").contains("stopped playing"));
    Player::join(server.address(), "Bo");
}

//! How much waiting one player may cause, under the netcodes that wait.

use crate::arena::*;
use crate::map_game::*;
use crate::reconnecting::{pair, pair_on};
use crate::turns::LOCKSTEP;
use cinderkeep_engine::*;

/// Client 1 plays `played` frames of every `period` for a minute, and reconnects whenever it must.
/// Returns whether it was kicked, and the seconds for which the match stood still.
fn stall(mut sandbox: Sandbox<MapGame>, played: u32, period: u32) -> (bool, u32) {
    let before = sandbox.server().tick();
    for frame in 0..60 * 60 {
        sandbox.advance(seconds(1.0 / 60.0));
        (0..1 + usize::from(frame % period < played)).for_each(|it| _ = sandbox.frame(it, &running(1.0)));
        if sandbox.server().people().any(|it| it.connection.is_none()) {
            sandbox.reconnect(1);
        }
    }
    assert_eq!(sandbox.client(0).status(), &ClientStatus::Playing);
    let is_kicked = close_reason(&sandbox, 1).contains("held the others up");
    (is_kicked, 60 - sandbox.server().tick().since(before) / 60)
}

#[test]
fn a_player_who_keeps_freezing_the_match_is_kicked_and_one_with_a_rare_hitch_is_not() {
    for netcode in [LOCKSTEP, Netcode::Adaptive] {
        let (is_kicked, lost) = stall(pair(netcode, BUILT_IN), 30, 180);
        assert!(is_kicked && lost < 20, "{netcode}: {lost}");
        // A client that draws only single frames soon falls too far behind to be waited for.
        let without_tickets = pair_on(Server::new(BUILT_IN, ServerConfig::new(netcode)).unwrap());
        for (sandbox, period) in [(without_tickets, 290), (pair(netcode, BUILT_IN), 170)] {
            let (_, lost) = stall(sandbox, 1, period);
            assert!(lost < 20, "{netcode}, every {period}: {lost}");
        }
        assert!(!stall(pair(netcode, BUILT_IN), 660, 900).0, "{netcode}");
    }
}

#[test]
fn a_link_that_slows_a_lockstep_match_to_under_half_its_speed_is_tolerated() {
    let mut sandbox = pair(LOCKSTEP, BUILT_IN);
    sandbox.set_link(1, link("rtt=300,jitter=50,loss=25"));
    let before = sandbox.server().tick();
    idle(&mut sandbox, 120.0);
    assert!(sandbox.server().tick().since(before) < 60 * 60);
    assert_eq!(sandbox.client(1).status(), &ClientStatus::Playing);
}

//! How much waiting one player may cause, under the netcodes that wait.

use crate::arena::*;
use crate::atlas::*;
use crate::reconnecting::pair;
use crate::turns::LOCKSTEP;
use cinderkeep_engine::*;

/// Client 1 plays `played` frames of every `period`, and reconnects whenever it must.
/// The seconds until it was sent away, if it was within two minutes.
fn seconds_of_stalling(netcode: Netcode, played: u32, period: u32) -> Option<u32> {
    let mut sandbox = pair(netcode, BUILT_IN);
    for frame in 0..120 * 60 {
        sandbox.advance(seconds(1.0 / 60.0));
        (0..1 + usize::from(frame % period < played)).for_each(|it| _ = sandbox.frame(it, &running(1.0)));
        match sandbox.client(1).status() {
            ClientStatus::Closed(reason) => {
                assert!(reason.contains("held the others up"), "{reason}");
                assert_playing(&mut sandbox, 0);
                return Some(frame / 60);
            }
            _ if sandbox.server().people().any(|it| it.connection.is_none()) => sandbox.reconnect(1),
            _ => {}
        }
    }
    None
}

#[test]
fn a_player_who_keeps_freezing_the_match_is_sent_away_and_one_with_a_rare_hitch_is_not() {
    for netcode in [LOCKSTEP, Netcode::Adaptive] {
        for (played, period) in [(1, 290), (1, 170), (30, 180)] {
            let took = seconds_of_stalling(netcode, played, period);
            assert!(took.is_some_and(|it| it < 30), "{netcode}, {played} of {period}: {took:?}");
        }
        assert_eq!(seconds_of_stalling(netcode, 660, 900), None, "{netcode}");
    }
}

#[test]
fn a_link_that_slows_a_lockstep_match_to_under_half_its_speed_is_borne() {
    let mut sandbox = pair(LOCKSTEP, BUILT_IN);
    sandbox.set_link(1, link("rtt=300,jitter=50,loss=25"));
    let before = sandbox.server().tick();
    idle(&mut sandbox, 180.0);
    assert!(sandbox.server().tick().since(before) < 90 * 60);
    assert_eq!(sandbox.client(1).status(), &ClientStatus::Playing);
}

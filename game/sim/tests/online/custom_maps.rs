//! Maps that clients get from the server.

use crate::helpers::*;
use cinderkeep_engine::{Bytes, Game, JoinRequest, Netcode};
use cinderkeep_sim::{Cinderkeep, Map, MatchRules, MatchState, Phase, PlayerSession};

/// A walled room, `width` tiles by 12.
fn room(name: &str, width: i32) -> Cinderkeep {
    let cell = |x, y| if [0, width - 1].contains(&x) || [0, 11].contains(&y) { '#' } else { ' ' };
    let tmx = crate::test_maps::tmx_of([width, 12], false, &[(4.5, 6.0)], cell);
    Cinderkeep::on(Map::from_tmx(name, &tmx).unwrap())
}

#[test]
fn a_joiner_plays_on_the_servers_map_whatever_that_is_called() {
    for (netcode, name) in Netcode::ALL.iter().copied().zip(["room", "keep", "..", "../../maps/keep.tmx", ""])
    {
        let mut sandbox = sandbox_under(netcode, room(name, 30));
        sandbox.join_downloading(JoinRequest::new("Ada"), "rtt=100,loss=5".parse().unwrap());
        idle(&mut sandbox, 4.0);
        let client = sandbox.client(ADA);
        assert_eq!(client.game().unwrap().map().package(), sandbox.server().game().map().package());
        let drawn = character_in(client.scene().unwrap().world(), &sandbox, ADA).unwrap();
        assert!(drawn.position.distance(character(&sandbox, ADA).position) < 0.01, "{netcode}");
    }
}

#[test]
fn a_built_in_map_is_not_sent_and_a_damaged_one_is_explained() {
    assert_eq!(keep().attachment(), None);
    let refusal = Cinderkeep::from_setup_and_attachment(keep().setup(), Bytes::from("rubble")).unwrap_err();
    assert!(refusal.starts_with("cannot play the server's map"), "{refusal}");
}

#[test]
fn a_player_who_lacks_the_next_map_has_no_character_through_rounds_and_maps_until_it_comes() {
    for &netcode in Netcode::ALL {
        let mut sandbox = sandbox_under(netcode, keep());
        join(&mut sandbox, "Ada", "rtt=20");
        sandbox.join_downloading(JoinRequest::new("Bob"), "rtt=40".parse().unwrap());
        // So that rounds can start without Bob.
        join(&mut sandbox, "Cy", "rtt=100");
        idle(&mut sandbox, 2.0);
        let sessions =
            |it: &TestSandbox| it.server().world().iter::<PlayerSession>().map(|it| it.0).collect();
        let before: Vec<_> = sessions(&sandbox);
        sandbox.set_link(BOB, "rtt=6000".parse().unwrap());
        for width in [30, 40] {
            let rules = MatchRules { warm_up_s: Some(1), ..MatchRules::default() };
            sandbox.server_mut().load(room("room", width).with_rules(rules)).unwrap();
            for _ in 0..120 {
                idle(&mut sandbox, 0.01);
                assert_eq!(character_id(&sandbox, BOB), None, "{netcode}");
            }
            assert_eq!(sandbox.server().world().iter::<MatchState>().next().unwrap().1.phase, Phase::Playing);
            assert!(character_id(&sandbox, ADA).is_some(), "{netcode}");
        }
        sandbox.set_link(BOB, "rtt=40".parse().unwrap());
        idle(&mut sandbox, 8.0);
        assert!(character_id(&sandbox, BOB).is_some(), "{netcode}");
        assert_eq!((sandbox.client(BOB).game().unwrap().map().width(), sessions(&sandbox)), (40, before));
    }
}

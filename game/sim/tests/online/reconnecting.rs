//! What the rules keep for a player who has lost the connection.

use crate::helpers::*;
use cinderkeep_engine::{Axis, Netcode};
use cinderkeep_sim::{Input, MatchRules, MatchState, Mode, Phase, PlayerCharacter, PlayerSession};

#[test]
fn a_dropped_player_has_no_character_and_returns_to_team_score_and_control_within_a_second() {
    for &netcode in Netcode::ALL {
        let game = keep().with_rules(MatchRules { mode: Mode::Teams, ..MatchRules::default() });
        let mut sandbox = sandbox_under(netcode, game);
        sandbox.server_mut().issue_tickets([7; 32]);
        for name in ["Ada", "Bo", "Cy"] {
            join(&mut sandbox, name, "rtt=40");
            idle(&mut sandbox, 1.0);
        }
        let (cy, player) = (2, sandbox.client(2).player().unwrap());
        let (id, _) = sandbox.server().world().owned_by::<PlayerSession>(player).unwrap();
        sandbox.server_mut().edit(|context| context.get_mut(id).unwrap().score = 7);
        let before = sandbox.server().world().get(id).unwrap().clone();

        sandbox.lose_connection(cy);
        idle(&mut sandbox, 4.0);
        // That leaves Ada and Cy against nobody.
        sandbox.client_mut(1).leave();
        idle(&mut sandbox, 6.0);
        assert!(drawn(&sandbox, ADA).get(id).unwrap().is_away, "{netcode}");
        assert!(sandbox.server().world().owned_by::<PlayerCharacter>(player).is_none(), "{netcode}");

        sandbox.reconnect(cy);
        let run = Input { run: Axis::new(1.0), ..Input::default() };
        sandbox.run(std::time::Duration::from_secs(1), |_, _| run);
        let world = drawn(&sandbox, cy);
        let after = world.get(id).unwrap();
        assert_eq!((after.team, after.score, after.deaths, after.is_away), (before.team, 7, 0, false));
        let own = world.owned_by::<PlayerCharacter>(player).unwrap().1.position;
        assert!(!sandbox.server().game().map().spawns().iter().any(|it| it.x == own.x), "{netcode}");
    }
}

#[test]
fn the_warm_up_waits_for_a_player_who_is_away() {
    let game = keep().with_rules(MatchRules { warm_up_s: Some(2), ..MatchRules::default() });
    let mut sandbox = sandbox_under(Netcode::Snapshots, game);
    sandbox.server_mut().issue_tickets([7; 32]);
    let phase_after = |sandbox: &mut TestSandbox, seconds| {
        idle(sandbox, seconds);
        MatchState::of(sandbox.server().world()).unwrap().phase
    };
    join(&mut sandbox, "Ada", "rtt=40");
    idle(&mut sandbox, 1.0);
    sandbox.lose_connection(ADA);
    idle(&mut sandbox, 4.0);
    join(&mut sandbox, "Bo", "rtt=40");
    assert_eq!(phase_after(&mut sandbox, 5.0), Phase::WarmUp);
    sandbox.reconnect(ADA);
    assert_eq!(phase_after(&mut sandbox, 3.0), Phase::Playing);
}

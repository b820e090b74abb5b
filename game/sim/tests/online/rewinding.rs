//! Shots at what the shooter saw, when the server has moved on.

use crate::helpers::*;
use cinderkeep_engine::{Button, LAG_COMPENSATION};
use cinderkeep_sim::{Input, PlayerSession};

/// Has a shooter on a slow link fire at its target on the spire just after `disturb`, which it cannot
/// have seen yet, and returns the target's health.
fn health_after_a_late_shot(disturb: impl FnOnce(&mut TestSandbox, usize)) -> u8 {
    let mut sandbox = new_sandbox(keep(), 60);
    let (shooter, target) = (join(&mut sandbox, "Ada", "rtt=200"), join(&mut sandbox, "Bob", "rtt=0"));
    idle(&mut sandbox, 1.0);
    put_on_spire(&mut sandbox, shooter, 28.0);
    put_on_spire(&mut sandbox, target, 32.0);
    idle(&mut sandbox, 3.0);

    let aim = character(&sandbox, target).position;
    disturb(&mut sandbox, target);
    let seen = character_in(drawn(&sandbox, shooter), &sandbox, target);
    assert_eq!(seen.unwrap().position, aim);
    let mut fire = TAP;
    sandbox.run(FRAME * 60, |at, _| {
        let fire = if at == shooter { std::mem::take(&mut fire) } else { Button::default() };
        Input { fire, aim, ..Input::default() }
    });
    character(&sandbox, target).health
}

#[test]
fn a_shot_at_where_a_player_just_was_hits_only_with_lag_compensation() {
    let health =
        health_after_a_late_shot(|sandbox, target| change(sandbox, target, |it| it.position.y += 8.0));
    assert_eq!(health, if LAG_COMPENSATION { 92 } else { 100 });
}

#[test]
fn a_rewound_shot_at_where_a_player_was_before_respawning_does_no_damage() {
    let health = health_after_a_late_shot(|sandbox, target| {
        // Respawned at once and unprotected, so that only the rewind can spare the new character.
        let (session, now) = (character(sandbox, target).session, sandbox.server().tick());
        kill(sandbox, target);
        sandbox
            .server_mut()
            .edit(|context| context.get_mut::<PlayerSession>(session).unwrap().respawn_at = Some(now));
        sandbox.advance(FRAME * 2);
        change(sandbox, target, |character| character.protected_until = now);
    });
    assert_eq!(health, 100);
}

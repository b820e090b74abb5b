//! Survival, and instagib.

use crate::arena::*;
use cinderkeep_sim::tuning::survival::*;
use cinderkeep_sim::{
    Cause, Input, MatchRules, Mode, Outcome, Pickup, Survival, SurvivalPhase, Team, WeaponKind,
};

/// A first round that nobody can join any more, with the players in a row on the floor.
fn fighting(players: usize, sides: Option<u8>, hz: u32) -> Arena {
    let rules = MatchRules { mode: Mode::Survival, sides, score_limit: Some(2), ..MatchRules::default() };
    let mut arena = Arena::new(empty_room().with_rules(rules), hz, players, 1);
    arena.play_until(&[], |it| matches!(survival(it).phase, SurvivalPhase::Fighting { .. }));
    (0..players).for_each(|player| arena.place(player, 10.0 + 5.0 * player as f32, FLOOR));
    arena.play(1.0, &[]);
    arena
}

fn survival(arena: &Arena) -> Survival {
    *Survival::of(arena.server.world()).unwrap()
}

fn outcome(arena: &Arena) -> Option<Outcome> {
    if let SurvivalPhase::RoundOver { outcome, .. } = survival(arena).phase { Some(outcome) } else { None }
}

#[test]
fn the_dead_wait_until_one_is_left_who_scores_and_then_everyone_is_back() {
    let mut arena = fighting(3, None, 60);
    arena.change(1, |it| it.health = 1);
    arena.step(&[fire(TAP, arena.character(1).position)]);
    arena.play(5.0, &[]);
    assert!(arena.alive(1).is_none() && outcome(&arena).is_none());
    assert_eq!((arena.session(0).kills, arena.session(0).score), (1, 0));
    arena.remove_character(0);
    arena.step(&[]);
    assert_eq!((outcome(&arena), arena.session(2).score), (Some(Outcome::Player(arena.id(2))), 1));
    assert_near(
        arena.play_until(&[], |it| (0..3).all(|player| it.alive(player).is_some())),
        PAUSE_S,
        0.1,
        60,
    );
    assert_eq!((survival(&arena).rounds, arena.session(1).watching), (2, None));
}

#[test]
fn a_side_wins_the_round_with_its_last_survivors_and_the_match_at_the_score_limit() {
    let mut arena = fighting(4, Some(2), 60);
    for _ in 0..2 {
        arena.play_until(&[], |it| matches!(survival(it).phase, SurvivalPhase::Fighting { .. }));
        [1, 3].into_iter().for_each(|blue| arena.remove_character(blue));
        arena.step(&[]);
        assert_eq!(outcome(&arena), Some(Outcome::Team(Team::Red)));
    }
    let match_state = arena.match_state();
    assert_eq!((match_state.scores, match_state.outcome), ([2, 0, 0, 0], Some(Outcome::Team(Team::Red))));
}

#[test]
fn a_late_joiner_watches_until_the_next_round() {
    let mut arena = fighting(2, None, 60);
    arena.add_player();
    arena.play(5.0, &[]);
    assert!(arena.alive(2).is_none() && arena.session(2).watching == Some(arena.id(0)));
    arena.remove_character(0);
    arena.play(PAUSE_S + 0.2, &[]);
    assert!(arena.alive(2).is_some());
}

#[test]
fn the_dead_step_through_their_living_friends_and_see_no_enemy() {
    let mut arena = fighting(6, Some(2), 60);
    arena.remove_character(0);
    let watched = [Input::default(), jump(TAP), jump(TAP), Input::default()].map(|input| {
        arena.step(&[input]);
        arena.session(0).watching.unwrap()
    });
    assert_eq!(watched, [2, 4, 2, 2].map(|it| arena.id(it)));
    arena.remove_character(2);
    arena.step(&[]);
    assert_eq!(arena.session(0).watching, Some(arena.id(4)));
}

#[test]
fn rising_lava_ends_a_stand_off_and_is_gone_in_the_next_round() {
    for hz in RATES_HZ {
        let mut arena = fighting(2, None, hz);
        arena.play(LAVA_DELAY_S - 1.5, &[]);
        assert!(survival(&arena).lava_level.is_none() && arena.events.hits.is_empty());
        arena.play_until(&[], |it| outcome(it).is_some());
        assert_eq!(outcome(&arena), Some(Outcome::Draw));
        assert!(arena.events.kills.iter().map(|it| it.cause).eq([Cause::Lava; 2]));
        arena.play(PAUSE_S + 0.2, &[]);
        assert_eq!((survival(&arena).lava_level, arena.session(0).score), (None, 0));
    }
}

#[test]
fn a_lone_player_wins_no_rounds_and_respawns() {
    let rules = MatchRules { mode: Mode::Survival, ..MatchRules::default() };
    let mut arena = Arena::new(empty_room().with_rules(rules), 20, 1, 1);
    arena.remove_character(0);
    arena.play(60.0, &[]);
    assert!(arena.alive(0).is_some() && survival(&arena) == Survival::default());
}

#[test]
fn in_instagib_there_are_no_pickups_and_the_lance_is_the_only_gun_and_kills_at_once() {
    let rules = MatchRules { instagib: true, ..MatchRules::default() };
    assert_eq!(Arena::new(keep().with_rules(rules), 60, 1, 1).server.world().iter::<Pickup>().count(), 0);
    let mut arena = Arena::on_floor(empty_room().with_rules(rules), 60, &[10.0, 20.0]);
    arena.step(&[Input { select: [TAP; _], next_weapon: TAP, ..Input::default() }]);
    arena.play(0.5, &[]);
    arena.step(&[fire(TAP, arena.character(1).position)]);
    assert!(arena.events.kills.iter().map(|it| it.cause).eq([Cause::Weapon(WeaponKind::Lance)]));
}

//! Matches of goals, and props in the other modes.

use crate::arena::*;
use crate::bot_match::*;
use crate::stuck::{STUCK_S, longest_stuck};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cinderkeep, Input, MatchRules, Mode, Prop, PropKind, Reach, Skill, Team, WeaponKind};
use std::sync::LazyLock;

/// A match that never ends. Its copies share one navigation graph.
static COURT: LazyLock<Cinderkeep> = LazyLock::new(|| {
    Cinderkeep::on_built_in("court")
        .unwrap()
        .with_rules(MatchRules { mode: Mode::Goals, ..MatchRules::default() })
});

fn held_prop(sim: &BotMatch, player: usize) -> Option<Prop> {
    Prop::held_by(sim.arena.server.world(), sim.arena.id(player)).map(|(_, prop)| *prop)
}

/// Players on the court, with orbs at `orbs` and no other props. The first is a hard bot.
fn scenario(players: &[(f32, f32)], orbs: &[(f32, f32)]) -> BotMatch {
    COURT.prepare_for_bots();
    let mut arena = Arena::with_players_at(COURT.clone(), 60, players);
    let props: Vec<_> = arena.server.world().iter::<Prop>().map(|(id, _)| id).collect();
    arena.server.edit(|context| props.into_iter().for_each(|id| context.despawn(id)));
    orbs.iter().for_each(|&(x, y)| put(&mut arena, PropKind::Orb, Vec2::new(x, y)));
    BotMatch::new(arena, &[Skill::Hard], 1)
}

fn put(arena: &mut Arena, kind: PropKind, underside: Vec2) {
    arena.server.edit(|context| _ = context.spawn(Prop::new(kind, underside - Vec2::Y * kind.half_size())));
}

#[test]
fn with_two_to_eight_bots_every_side_scores_and_is_scored_against() {
    for (bots, hz) in [(2, 128), (3, 20), (4, 60), (8, 60)] {
        let mut sim = BotMatch::of(&COURT, hz, &vec![Skill::Normal; bots], 1);
        sim.play(120.0, |_| {});
        let against =
            Team::SIDES.map(|side| sim.arena.events.goals.iter().filter(|it| it.against == side).count());
        println!(
            "{bots} bots at {hz} Hz, in two minutes: {:?} for, {against:?} against",
            sim.arena.match_state().scores
        );
        assert!(
            sim.arena
                .match_state()
                .scores
                .iter()
                .zip(against)
                .take(bots)
                .all(|(scored, against)| *scored >= 3 && against > 0)
        );
    }
}

#[test]
fn in_ten_minutes_of_goals_no_bot_is_stuck_and_scoring_keeps_up() {
    let mut sim = BotMatch::of(&COURT, 60, &Skill::ALL.repeat(2), 1);
    let stuck = longest_stuck(&mut sim, 6, 600.0);
    let (goals, kills) = (sim.arena.events.goals.len(), sim.arena.events.kills.len());
    println!("{goals} goals, {kills} kills, still for {:.1} s at most", stuck.longest_s);
    assert!(stuck.longest_s <= STUCK_S, "stuck for {} s near {}", stuck.longest_s, stuck.place);
    sim.play(30.0, |_| {});
    assert!(sim.arena.events.goals.len() >= goals + 3 && kills >= 50);
}

#[test]
fn hard_beats_easy_at_goals_from_either_end() {
    let is_won = |seed: &u64| {
        let (mut skills, hard) = ([Skill::Easy; 2], *seed as usize % 2);
        skills[hard] = Skill::Hard;
        let mut sim = BotMatch::of(&COURT, 60, &skills, *seed);
        assert!(sim.play_until(180.0, |sim| sim.arena.match_state().scores.contains(&10)), "nobody won");
        sim.arena.session(hard).score == 10
    };
    let wins = (0..10).filter(is_won).count();
    println!("hard beats easy in {wins} of 10");
    assert!(wins >= 9);
}

#[test]
fn better_bots_score_with_more_of_their_throws_and_none_lets_go_in_a_goal() {
    let [easy, normal, hard] = Skill::ALL.map(|skill| {
        let (mut sim, mut throws, mut held) =
            (BotMatch::of(&COURT, 60, &[skill; 2], 2), 0, [None::<Prop>; 2]);
        sim.play(180.0, |sim| {
            for (player, held) in held.iter_mut().enumerate() {
                let before = std::mem::replace(held, held_prop(sim, player));
                if let Some(prop) = before.filter(|_| sim.inputs[player].grab.pressed) {
                    assert!(!COURT.map().goals().iter().any(|goal| goal.contains(prop.motion.position)));
                    throws += 1;
                }
            }
        });
        let goals = sim.arena.events.goals.len();
        println!("two {skill} bots, in three minutes: {goals} goals from {throws} throws");
        goals as f32 / throws as f32
    });
    assert!(0.25 < easy && easy < normal && normal < hard && hard > 0.8);
}

#[test]
fn a_bot_that_holds_a_prop_inside_a_goal_steps_out_to_score() {
    let mut sim = scenario(&[(48.5, 27.0), (7.5, 13.0)], &[(47.0, 27.0)]);
    assert!(sim.play_until(1.0, |sim| held_prop(sim, 0).is_some()));
    let (id, _) = Prop::held_by(sim.arena.server.world(), sim.arena.id(0)).unwrap();
    sim.arena.place(0, 52.5, 24.0);
    sim.arena.server.edit(|context| context.get_mut(id).unwrap().motion.position = Vec2::new(53.0, 22.0));
    assert!(sim.play_until(4.0, |sim| sim.arena.server.world().get(id).unwrap().returns > 0));
    assert_eq!(sim.arena.match_state().scores, [1, 0, 0, 0]);
}

#[test]
fn a_bot_passes_up_a_nearer_prop_that_another_player_is_next_to() {
    let fetches_the_right_one = |other| {
        let mut sim = scenario(&[(28.5, 27.0), other], &[(22.5, 27.0), (33.5, 27.0)]);
        assert!(sim.play_until(2.0, |sim| held_prop(sim, 0).is_some()));
        sim.arena.feet(0).x > 28.5
    };
    assert!(fetches_the_right_one((7.5, 13.0)) && !fetches_the_right_one((35.5, 27.0)));
}

#[test]
fn a_bot_fires_at_a_carrier_before_a_nearer_enemy() {
    let fires_right = |orbs| {
        let mut sim = scenario(&[(28.5, 27.0), (38.5, 27.0), (24.5, 27.0)], orbs);
        let reach_for =
            Reach::nearest(sim.arena.server.game().map(), sim.arena.server.world(), sim.arena.character(1));
        sim.arena.step(&[Input::default(), Input { grab: TAP, reach_for, ..Input::default() }]);
        sim.shoot_standing_still(1.0, |_| Input::default());
        sim.arena.events.shots[0].end.x > 28.5
    };
    assert!(fires_right(&[(40.0, 27.0)]) && !fires_right(&[]));
}

#[test]
fn in_a_deathmatch_a_bot_gets_off_a_heap_and_past_a_wall_of_props_and_grabs_none() {
    let game = room_with(|_, _| ' ', &[("lance", Vec2::new(50.5, FLOOR))]);
    game.prepare_for_bots();
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, PropKind::Crate), (hz, PropKind::Orb)]) {
        let mut arena = Arena::with_players_at(game.clone(), hz, &[(10.5, FLOOR - 4.5)]);
        for height in (0..4).map(|level| FLOOR - level as f32) {
            put(&mut arena, PropKind::Crate, Vec2::new(10.5, height));
            [30.0, 31.0, 50.5].into_iter().for_each(|x| put(&mut arena, kind, Vec2::new(x, height)));
        }
        arena.play(0.4, &[]);
        assert!(arena.character(0).grounded && arena.feet(0).y < FLOOR - 3.5, "not on the heap at {hz} Hz");
        let is_armed = |sim: &mut BotMatch| {
            assert!(!sim.inputs[0].grab.pressed);
            sim.arena.character(0).weapon.carries(WeaponKind::Lance)
        };
        assert!(BotMatch::new(arena, &[Skill::Normal], 1).play_until(6.0, is_armed), "{kind:?} at {hz} Hz");
    }
}

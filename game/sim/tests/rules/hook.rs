//! The chain hook.

use crate::arena::*;
use cinderkeep_engine::{Vec2, glam::vec2};
use cinderkeep_sim::tuning::{hook::*, movement::RUN_TILES_PER_S};
use cinderkeep_sim::{Cause, Cinderkeep, Hook, Input, MatchRules, Mode, Prop, Team};

const CEILING: f32 = 30.0;

fn ceiling_of(tile: char) -> Cinderkeep {
    room(move |_, y| if y == CEILING as i32 - 1 { tile } else { ' ' })
}

/// The first player throws at `aim` and holds on, until the hook stops flying. Returns the input that holds it.
fn throw(arena: &mut Arena, aim: Vec2) -> Input {
    arena.step(&[hook(PRESS, aim)]);
    arena.play_until(&[hook(HOLD, aim)], |it| !matches!(it.character(0).hook, Hook::Flying { .. }));
    hook(HOLD, aim)
}

/// A player who has just let go of a swing to the right, with their feet at `feet`, on the ground or not.
fn released_at(game: Cinderkeep, hz: u32, (feet, grounded): (Vec2, bool)) -> Arena {
    let mut arena = Arena::on_floor(game, hz, &[8.0]);
    let hold = throw(&mut arena, vec2(0.0, FLOOR - 1.0));
    arena.step(&[hold]);
    arena.place(0, feet.x, feet.y);
    arena.change(0, |it| (it.velocity.x, it.grounded) = (22.0, grounded));
    arena
}

#[test]
fn it_reels_a_body_up_to_the_ceiling_where_it_hangs_still_until_the_button_is_released() {
    for hz in RATES_HZ {
        let (mut arena, aim) = (Arena::on_floor(ceiling_of('#'), hz, &[20.0]), vec2(22.0, CEILING));
        let hold = throw(&mut arena, aim);
        assert_near(arena.events.hook_impacts[0].position.distance(aim), 0.0, 0.02, hz);
        let reeling_s = arena.play_until(&[hold], |it| it.character(0).muzzle().distance(aim) < 2.0);
        assert_near(reeling_s, 0.58, 0.1, hz);
        arena.play(3.0, &[hold]);
        assert_near(arena.character(0).muzzle().distance(aim + Vec2::Y * SHORTEST_TILES), 0.0, 0.1, hz);
        assert_near(arena.character(0).velocity.length(), 0.0, 0.2, hz);
        arena.play(1.0, &[]);
        assert_eq!((arena.character(0).hook, arena.feet(0).y), (Hook::Stowed, FLOOR));
    }
}

#[test]
fn it_catches_only_plain_stone_within_its_range_and_where_the_marker_says() {
    let (near, far) = (vec2(25.0, CEILING), vec2(29.0, CEILING));
    for hz in RATES_HZ {
        for (tile, aim, impact) in
            [('#', near, Some(true)), ('#', far, None), ('u', near, Some(false)), ('=', near, None)]
        {
            let (game, catches) = (ceiling_of(tile), impact == Some(true));
            let mut arena = Arena::on_floor(game.clone(), hz, &[20.0]);
            assert_eq!(Hook::anchor_toward(game.map(), arena.character(0).muzzle(), aim).is_some(), catches);
            let hold = throw(&mut arena, aim);
            arena.play(0.5, &[hold]);
            assert_eq!(
                Vec::from_iter(arena.events.hook_impacts.iter().map(|it| it.has_caught)),
                impact.as_slice()
            );
            assert_eq!(arena.character(0).hook != Hook::Stowed, catches, "{tile} at {hz} Hz");
        }
    }
}

#[test]
fn with_the_reel_stopped_a_body_swings_up_to_the_height_that_it_fell_from() {
    for hz in RATES_HZ {
        let (mut arena, anchor) =
            (Arena::with_players_at(ceiling_of('#'), hz, &[(14.0, 34.0)]), vec2(20.0, CEILING));
        arena.change(0, |it| it.hook = Hook::OnStone { anchor });
        let (start, hold) = (arena.character(0).muzzle(), Input { drop: HOLD, ..hook(HOLD, anchor) });
        arena.play_until(&[hold], |it| it.feet(0).x > anchor.x && it.character(0).velocity.x <= 0.0);
        assert_near(arena.character(0).muzzle().distance(anchor), start.distance(anchor), 0.3, hz);
        assert_near(arena.character(0).muzzle().y, start.y, 0.4, hz);
    }
}

#[test]
fn swinging_along_a_ceiling_is_over_one_and_a_half_times_as_fast_as_running() {
    for hz in RATES_HZ {
        let (mut arena, mut ticks) =
            (Arena::on_floor(room(|_, y| if y == 32 { '#' } else { ' ' }), hz, &[2.0]), 0);
        while arena.feet(0).x < 56.0 {
            let me = arena.character(0);
            let button = match me.hook {
                Hook::Stowed if me.muzzle().y > 36.0 => PRESS,
                Hook::OnStone { anchor } if anchor.x < me.position.x + 2.0 => Default::default(),
                _ => HOLD,
            };
            arena.step(&[Input { hook: button, aim: vec2(me.position.x + 9.0, 33.0), ..run(1.0) }]);
            ticks += 1;
            assert!(ticks < hz * 10);
        }
        let speed = 54.0 * hz as f32 / ticks as f32;
        assert!(speed > 1.5 * RUN_TILES_PER_S, "{speed} at {hz} Hz");
    }
}

#[test]
fn the_speed_of_a_swing_is_kept_in_the_air_and_on_a_ramp_and_lost_by_standing_or_turning() {
    let ramp = |x, y| if y == x - 5 && x >= 20 { '\\' } else { ' ' };
    for hz in RATES_HZ {
        let speed_after = |place: (Vec2, bool), way: f32| {
            let mut arena = released_at(room(ramp), hz, place);
            arena.play(0.4, &[run(way)]);
            arena.character(0).velocity.x
        };
        let (air, on_ramp, floor) =
            ((vec2(30.0, 5.0), false), (vec2(22.0, 17.0 - HALF.x), true), (vec2(5.0, FLOOR), true));
        assert_near(speed_after(air, 0.0), 20.8, 0.2, hz);
        assert_near(speed_after(air, -1.0), -6.0, 0.4, hz);
        assert_near(speed_after(on_ramp, 1.0), 20.8, 0.2, hz);
        assert_near(speed_after(floor, 1.0), 12.4, 1.2, hz);
        assert_eq!(speed_after(floor, 0.0), 0.0);
    }
}

#[test]
fn it_pulls_an_enemy_who_runs_away_and_lets_go_after_a_while() {
    for hz in RATES_HZ {
        let mut arena = Arena::on_floor(empty_room(), hz, &[20.0, 30.0]);
        let hold = throw(&mut arena, vec2(30.0, FLOOR - 0.75));
        let held_s = arena.play_until(&[hold, run(1.0)], |it| it.character(0).hook == Hook::Stowed);
        assert_near(held_s, HOLD_S, 0.05, hz);
        assert!(arena.feet(1).x < 25.0 && arena.feet(0).x == 20.0, "{} at {hz} Hz", arena.feet(1));
    }
}

#[test]
fn whoever_pulls_an_enemy_into_lava_gets_the_kill() {
    let mut arena = Arena::on_floor(
        room(|x, y| if y == 39 && (21..26).contains(&x) { '^' } else { ' ' }),
        60,
        &[20.0, 29.0],
    );
    let hold = throw(&mut arena, vec2(29.0, FLOOR - 1.0));
    arena.play_until(&[hold], |it| !it.events.kills.is_empty());
    assert_eq!(arena.first_kill(), (Some(arena.id(0)), Cause::Lava));
}

#[test]
fn it_passes_a_friend_and_glances_off_a_shield() {
    let teams = empty_room().with_rules(MatchRules { mode: Mode::Teams, ..MatchRules::default() });
    let (mut arena, aim) = (Arena::on_floor(teams, 60, &[20.0, 28.0, 24.0]), vec2(28.0, FLOOR - 0.75));
    assert_eq!([0, 1, 2].map(|it| arena.character(it).team), [Team::Red, Team::Blue, Team::Red]);
    let until = arena.server.tick() + 600;
    arena.change(1, |it| it.protected_until = until);
    throw(&mut arena, aim);
    let [impact] = arena.events.hook_impacts[..] else { panic!("{:?}", arena.events.hook_impacts) };
    assert!(!impact.has_caught && impact.position.x > 27.0 && arena.character(0).hook == Hook::Stowed);
}

#[test]
fn a_wall_or_a_death_frees_the_hook() {
    for is_killed in [false, true] {
        let mut arena = Arena::on_floor(room(|x, _| if x == 18 { '#' } else { ' ' }), 60, &[20.0, 30.0]);
        let hold = throw(&mut arena, vec2(30.0, FLOOR - 0.75));
        let Hook::OnCharacter { target, .. } = arena.character(0).hook else { panic!("it missed") };
        if is_killed {
            arena.server.edit(|context| context.despawn(target))
        } else {
            arena.place(1, 15.0, FLOOR)
        }
        arena.step(&[hold]);
        assert_eq!(arena.character(0).hook, Hook::Stowed);
    }
}

#[test]
fn it_brings_a_prop_into_reach() {
    for (hz, kind) in RATES_HZ.into_iter().flat_map(|hz| [(hz, "crate"), (hz, "orb")]) {
        let mut arena =
            Arena::on_floor(room_holding(|_, _| ' ', &[("prop", kind, vec2(30.0, FLOOR))]), hz, &[20.0]);
        arena.play(2.0, &[]);
        let hold = throw(&mut arena, vec2(30.0, FLOOR - 0.5));
        arena.play_until(&[hold], |it| it.character(0).hook == Hook::Stowed);
        let (_, prop) = arena.server.world().iter::<Prop>().next().unwrap();
        assert!(
            prop.motion.position.distance(arena.character(0).muzzle()) <= PULLED_TILES + 0.1,
            "{kind} at {hz} Hz"
        );
    }
}

#[test]
fn catching_an_enemy_ends_the_throwers_shield_and_cannot_be_repeated_at_once() {
    let (mut arena, aim) = (Arena::on_floor(empty_room(), 60, &[20.0, 22.0]), vec2(22.0, FLOOR - 0.75));
    let until = arena.server.tick() + 600;
    arena.change(0, |it| it.protected_until = until);
    let catches = [0.0, HOLD_S, CATCH_INTERVAL_S - HOLD_S].map(|wait_s| {
        arena.play(wait_s, &[]);
        throw(&mut arena, aim);
        matches!(arena.character(0).hook, Hook::OnCharacter { .. })
    });
    assert_eq!((catches, arena.character(0).is_protected(arena.server.tick())), ([true, false, true], false));
}

#[test]
fn nobody_hangs_on_below_an_open_map() {
    let text =
        crate::test_maps::tmx_of([20, 10], false, &[(5.0, 9.0)], |_, y| if y == 9 { '#' } else { ' ' });
    let game = Cinderkeep::on(cinderkeep_sim::Map::from_tmx("island", &text).unwrap());
    let mut arena = Arena::with_players_at(game, 60, &[(5.0, 11.75)]);
    let hold = throw(&mut arena, vec2(5.0, 0.0));
    arena.play(2.0, &[hold]);
    assert_eq!(arena.events.kills[0].cause, Cause::Fall);
}

//! Jumps, and the leniency around them.

use crate::arena::*;
use cinderkeep_engine::Button;
use cinderkeep_sim::{Cinderkeep, Input};

/// Presses jump, holds it for `held_s`, and returns how far the character rose.
fn rise(arena: &mut Arena, press: Button, held_s: f32) -> f32 {
    let (start, release) = (arena.feet(0).y, arena.server.tick() + arena.rate.ticks(held_s));
    arena.step(&[jump(press)]);
    let mut top = arena.feet(0).y;
    while arena.character(0).velocity.y < 0.0 {
        arena.step(&[jump(if arena.server.tick() < release { HOLD } else { Button::default() })]);
        top = top.min(arena.feet(0).y);
    }
    start - top
}

fn on_floor(hz: u32) -> Arena {
    Arena::on_floor(empty_room(), hz, &[30.0])
}

fn ledge() -> Cinderkeep {
    room(|x, y| if x < 10 && y == 10 { '#' } else { ' ' })
}

#[test]
fn a_held_jump_rises_three_and_a_half_tiles() {
    for hz in RATES_HZ {
        assert_near(rise(&mut on_floor(hz), PRESS, 1.0), 3.5, 0.03, hz);
    }
}

#[test]
fn a_jump_released_early_is_shorter() {
    for hz in RATES_HZ {
        assert_near(rise(&mut on_floor(hz), TAP, 0.0), 1.26, 0.03, hz);
        assert_near(rise(&mut on_floor(hz), PRESS, 0.1), 2.33, 0.05, hz);
    }
}

#[test]
fn there_is_one_jump_in_the_air_and_no_second() {
    for hz in RATES_HZ {
        let mut arena = on_floor(hz);
        rise(&mut arena, PRESS, 1.0);
        assert_near(rise(&mut arena, PRESS, 1.0), 3.0, 0.03, hz);
        assert!(rise(&mut arena, PRESS, 1.0) < 0.0);
    }
}

#[test]
fn holding_jump_does_not_jump_again_on_landing() {
    let mut arena = on_floor(60);
    arena.step(&[jump(PRESS)]);
    arena.play_until(&[jump(HOLD)], |arena| arena.character(0).grounded);
    arena.play(0.1, &[jump(HOLD)]);
    assert_eq!(arena.feet(0).y, FLOOR);
}

#[test]
fn a_jump_up_to_a_tenth_of_a_second_past_a_ledge_keeps_the_air_jump() {
    for hz in RATES_HZ {
        for (extra_ticks, air_jumps) in [(0, 1), (1, 0)] {
            let mut arena = Arena::with_players_at(ledge(), hz, &[(8.0, 10.0)]);
            arena.play_until(&[run(1.0)], |arena| !arena.character(0).grounded);
            (1..arena.rate.ticks(0.1) + extra_ticks).for_each(|_| arena.step(&[]));
            arena.step(&[jump(PRESS)]);
            assert!(arena.character(0).velocity.y < 0.0);
            assert_eq!(arena.character(0).air_jumps, air_jumps, "at {hz} Hz");
        }
    }
}

#[test]
fn a_quick_second_press_spends_the_air_jump_and_not_coyote_time() {
    let mut arena = on_floor(60);
    arena.step(&[jump(TAP)]);
    arena.step(&[jump(TAP)]);
    assert_eq!(arena.character(0).air_jumps, 0);
}

#[test]
fn a_press_up_to_a_tenth_of_a_second_before_landing_jumps_on_landing() {
    for hz in RATES_HZ {
        let falling = || {
            let mut arena = Arena::with_players_at(empty_room(), hz, &[(30.0, 30.0)]);
            arena.play(0.2, &[]);
            arena.change(0, |character| character.air_jumps = 0);
            arena
        };
        let fall_s = falling().play_until(&[], |arena| arena.character(0).grounded);
        for (extra_ticks, jumps) in [(0, true), (1, false)] {
            let mut arena = falling();
            let early = arena.rate.ticks(0.1) + extra_ticks;
            (early..arena.rate.ticks(fall_s)).for_each(|_| arena.step(&[]));
            arena.step(&[jump(TAP)]);
            (0..early).for_each(|_| arena.step(&[]));
            assert_eq!(arena.character(0).velocity.y < 0.0, jumps, "at {hz} Hz");
        }
    }
}

#[test]
fn landing_with_only_a_toe_on_a_ledge_returns_both_jumps() {
    for hz in RATES_HZ {
        let mut arena = Arena::with_players_at(ledge(), hz, &[(10.0 + HALF.x - 1.0 / 256.0, 8.0)]);
        arena.change(0, |character| character.air_jumps = 0);
        arena.play(1.0, &[Input::default()]);
        assert_eq!(arena.feet(0).y, 10.0);
        assert_near(rise(&mut arena, PRESS, 1.0) + rise(&mut arena, PRESS, 1.0), 6.5, 0.06, hz);
    }
}

//! Navigation on maps that the bots were not tuned for.

use crate::arena::*;
use crate::bot_match::*;
use crate::stuck::{STUCK_S, longest_stuck};
use crate::test_maps::{drawn, rubble};
use cinderkeep_engine::{Random, Vec2};
use cinderkeep_sim::{Cinderkeep, Skill, WeaponKind};
use std::ops::Range;

/// Ledges of stone or planks, each a jump above the last, over a floor with pools of lava.
fn generated(seed: u64) -> Cinderkeep {
    let mut random = Random::new(seed);
    let mut pick = |range: Range<i32>| range.start + random.below(range.len() as u32) as i32;
    let mut strips: Vec<_> = [15, 30, 45].map(|x| (x..x + pick(1..9), 39, '^')).into();
    let (mut span, mut y, mut spawns) = (4..5, 40, Vec::new());
    while y > 10 {
        let (gap, width) = (pick(0..5), pick(1..8));
        let goes_right = span.start < 12 || span.end < 48 && pick(0..2) == 0;
        let left = if goes_right { span.end + gap } else { span.start - gap - width };
        (span, y) = (left..left + width, y - pick(4..6));
        strips.push((span.clone(), y, ['#', '='][pick(0..2) as usize]));
        spawns.push(("spawn", Vec2::new(left as f32 + 0.5, y as f32)));
    }
    spawns.push(("spawn", Vec2::new(57.5, FLOOR)));
    let cell = |x, y| strips.iter().find(|it| it.0.contains(&x) && it.1 == y).map_or(' ', |it| it.2);
    room_with(cell, &spawns)
}

#[test]
fn a_bot_reaches_every_ledge_of_generated_maps_unhurt() {
    for (seed, hz) in (0..45).zip(RATES_HZ.into_iter().cycle()) {
        let game = generated(seed);
        // The first is the room's own, up in the air.
        let mut left = game.map().spawns()[1..].to_vec();
        let mut sim = BotMatch::new(Arena::on_floor(game, hz, &[2.5]), &[Skill::Normal], seed);
        sim.play_until(90.0, |sim| {
            remove_touched(&mut left, sim.arena.character(0));
            left.is_empty()
        });
        assert_eq!((left, sim.damage_to(0)), (vec![], 0), "map {seed} at {hz} Hz");
    }
}

/// Whether a bot that starts with its feet at `from` takes a lance at `to` unhurt, at each tick rate.
fn fetches(cell: impl Fn(i32, i32) -> char, from: (f32, f32), to: (f32, f32)) -> [bool; 3] {
    fetches_in(&room_with(cell, &[("lance", to.into())]), from)
}

fn fetches_in(game: &Cinderkeep, from: (f32, f32)) -> [bool; 3] {
    RATES_HZ.map(|hz| {
        let mut sim = BotMatch::new(Arena::with_players_at(game.clone(), hz, &[from]), &[Skill::Normal], 1);
        let took = sim.play_until(15.0, |sim| sim.arena.character(0).weapon.carries(WeaponKind::Lance));
        assert_eq!(sim.damage_to(0), 0, "at {hz} Hz");
        took
    })
}

#[test]
fn a_bot_drops_down_a_long_shaft() {
    let shaft = |x, y| if x == 10 || y >= 6 && x < 20 || x > 21 && y < 36 { '#' } else { ' ' };
    assert_eq!(fetches(shaft, (15.5, 6.0), (40.5, FLOOR)), [true; 3]);
}

#[test]
fn a_bot_jumps_out_and_back_to_get_onto_a_ledge_right_above_it() {
    let cell = |x, y| match (x, y) {
        (28..31, 35 | 39) => '#',
        (_, 39) => '^',
        _ => ' ',
    };
    assert_eq!(fetches(cell, (29.5, 39.0), (29.5, 35.0)), [true; 3]);
}

#[test]
fn a_bot_jumps_ten_tiles_of_lava_but_does_not_try_twenty() {
    let pool = |width: i32| {
        move |x, y| match y {
            39 if (20..20 + width).contains(&x) => '^',
            39 => '#',
            _ => ' ',
        }
    };
    assert_eq!(fetches(pool(10), (5.5, 39.0), (50.5, 39.0)), [true; 3]);
    assert_eq!(fetches(pool(20), (5.5, 39.0), (50.5, 39.0)), [false; 3]);
}

#[test]
fn a_bot_stays_out_of_a_pit_that_it_could_not_leave() {
    let pit = |depth: i32| move |x, y| if y >= 40 - depth && !(28..32).contains(&x) { '#' } else { ' ' };
    assert_eq!(fetches(pit(5), (5.5, 35.0), (29.5, FLOOR)), [true; 3]);
    assert_eq!(fetches(pit(10), (5.5, 30.0), (29.5, FLOOR)), [false; 3]);
}

#[test]
fn a_bot_with_nowhere_safe_to_stand_does_not_panic() {
    let mut sim = BotMatch::of(&room(|_, y| if y == 39 { '^' } else { ' ' }), 60, &[Skill::Hard; 2], 1);
    sim.play(20.0, |_| {});
    assert!(sim.arena.events.kills.len() > 2);
}

#[test]
fn a_bot_runs_over_ramps_and_steps_and_through_a_sloping_tunnel() {
    let hills =
        [r"        /#\        ", r"     aA####f       ", r"  e########F   _#  ", r"_ E#########Bb_### "];
    assert_eq!(fetches(drawn(&hills, 20, 39), (5.5, FLOOR), (55.5, FLOOR)), [true; 3]);
    let tunnel = |x: i32, y: i32| match x + y {
        _ if !(20..50).contains(&x) && (x < 20 || y < 10) => ' ',
        59 => '/',
        55 => '7',
        56..59 => ' ',
        _ => '#',
    };
    assert_eq!(fetches(tunnel, (5.5, FLOOR), (55.5, 10.0)), [true; 3]);
}

#[test]
fn a_bot_takes_a_jump_pad_to_a_ledge_that_no_jump_reaches_and_jumps_over_one_in_its_way() {
    let ledge = |x, y| if (33..37).contains(&x) && y == 31 { '#' } else { ' ' };
    for (lance, has_pad, is_taken) in
        [((35.5, 31.0), false, false), ((35.5, 31.0), true, true), ((50.5, FLOOR), true, true)]
    {
        let objects = [("pickup", "lance", lance.into()), ("jump_pad", "", Vec2::new(30.5, FLOOR))];
        assert_eq!(
            fetches_in(&room_holding(ledge, &objects[..1 + usize::from(has_pad)]), (5.5, FLOOR)),
            [is_taken; 3]
        );
    }
}

#[test]
fn bots_that_fight_in_sparse_rubble_are_never_stuck() {
    for (seed, hz) in (0..9).zip(RATES_HZ.into_iter().cycle()) {
        let game = room_with(rubble(seed, 0.05), &[]);
        let stuck = longest_stuck(&mut BotMatch::of(&game, hz, &[Skill::Normal; 3], seed), 3, 40.0);
        assert!(stuck.longest_s < STUCK_S, "map {seed} at {hz} Hz: {} s at {}", stuck.longest_s, stuck.place);
    }
}

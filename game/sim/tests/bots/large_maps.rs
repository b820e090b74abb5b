//! Maps that are too large to survey whole, and maps with nothing beneath them.

use crate::arena::*;
use crate::bout::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Cause, Cinderkeep, Map, Skill};

/// `spawns` are the feet of new characters.
fn expanse(size: [i32; 2], is_solid: impl Fn(i32, i32) -> bool, spawns: &[(f32, f32)]) -> Cinderkeep {
    let [width, height] = size;
    let cells = (0..width * height).map(|at| if is_solid(at % width, at / width) { "1" } else { "0" });
    let cells = cells.collect::<Vec<_>>().join(",");
    let spawn = |(id, (x, y)): (u32, &(f32, f32))| {
        format!(r#"<object id="{id}" type="spawn" x="{}" y="{}"><point/></object>"#, x * 16.0, y * 16.0)
    };
    let spawns: String = (1..).zip(spawns).map(spawn).collect();
    let extent = format!(r#"width="{width}" height="{height}""#);
    let text = format!(
        r#"<map version="1.10" orientation="orthogonal" {extent} tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
        <layer name="solid" {extent}><data encoding="csv">{cells}</data></layer>
        <objectgroup>{spawns}</objectgroup></map>"#
    );
    Cinderkeep::on(Map::from_tmx("expanse", &text).unwrap())
}

/// Islands of eight tiles, in staggered rows five tiles apart.
fn is_island(x: i32, y: i32) -> bool {
    y % 5 == 0 && (x + y / 5 % 2 * 7) % 14 < 8
}

#[test]
fn bots_that_start_far_apart_on_a_huge_map_find_and_fight_each_other() {
    let starts = [(144.5, 100.0), (424.5, 200.0)];
    let game = expanse([600, 300], is_island, &starts);
    let mut bout = Bout::new(Arena::with_players_at(game, 60, &starts), &[Skill::Normal; 2], 1);
    let met = bout.play_until(90.0, |bout| bout.arena.events.hits.iter().any(|hit| hit.attacker.is_some()));
    assert!(met, "at {} and {}", bout.arena.feet(0), bout.arena.feet(1));
}

#[test]
fn a_lone_bot_roams_a_huge_map_and_one_that_is_a_thicket_of_ledges() {
    let thicket: fn(i32, i32) -> bool = |x, y| y % 4 == 0 && (x + y / 2) % 4 == 0;
    for (is_solid, start) in [(is_island as fn(_, _) -> _, (144.5, 100.0)), (thicket, (202.5, 100.0))] {
        let game = expanse([600, 300], is_solid, &[start]);
        let mut bout = Bout::new(Arena::with_players_at(game, 60, &[start]), &[Skill::Normal], 2);
        let left = bout.play_until(120.0, |bout| bout.arena.feet(0).distance(Vec2::from(start)) > 50.0);
        assert!(left && bout.arena.events.kills.is_empty(), "from {start:?} to {}", bout.arena.feet(0));
    }
}

const ISLANDS: [(f32, f32); 5] = [(3.5, 20.0), (17.5, 20.0), (31.5, 20.0), (10.5, 15.0), (24.5, 15.0)];

fn archipelago() -> Cinderkeep {
    expanse([36, 24], |x, y| y >= 15 && is_island(x, y), &ISLANDS)
}

#[test]
fn a_lone_bot_visits_floating_islands_and_never_falls_off() {
    for hz in RATES_HZ {
        let game = archipelago();
        let mut left = game.map().spawns().to_vec();
        let mut bout = Bout::of(&game, hz, &[Skill::Normal], hz.into());
        bout.play(60.0, |bout| cross_off(&mut left, bout.arena.character(0)));
        assert_eq!((left, bout.arena.events.kills.len()), (vec![], 0), "at {hz} Hz");
    }
}

#[test]
fn bots_that_fight_on_floating_islands_seldom_fall_off() {
    for hz in RATES_HZ {
        let mut bout =
            Bout::of(&archipelago(), hz, &[Skill::Easy, Skill::Normal, Skill::Hard, Skill::Hard], 3);
        bout.play(120.0, |_| {});
        let kills = &bout.arena.events.kills;
        let falls = kills.iter().filter(|kill| kill.cause == Cause::Fall).count();
        println!("{falls} falls in {} deaths at {hz} Hz", kills.len());
        assert!(kills.len() > 20 && falls * 20 <= kills.len(), "{falls} of {} at {hz} Hz", kills.len());
    }
}

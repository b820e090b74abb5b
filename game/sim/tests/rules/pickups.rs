//! Pickups and their timers, spikes and lava.

use crate::arena::*;
use cinderkeep_sim::{Cause, Cinderkeep, Map, Pickup, WeaponKind};

/// An empty room with a pickup on the floor at x = 20.
fn with_pickup(name: &str) -> String {
    let object = format!(r#"<object id="2" type="pickup" name="{name}" x="320" y="640"><point/></object>"#);
    tmx(|_, _| ' ').replace("</objectgroup>", &(object + "</objectgroup>"))
}

fn two_beside(name: &str, hz: u32) -> Arena {
    let game = Cinderkeep::on(Map::from_tmx("room", &with_pickup(name)).unwrap());
    Arena::on_floor(game, hz, &[10.0, 30.0])
}

fn is_there(arena: &Arena) -> bool {
    arena.server.world().iter::<Pickup>().all(|(_, it)| it.returns_at.is_none())
}

#[test]
fn a_weapon_goes_to_one_of_two_and_to_the_other_seven_seconds_later() {
    for hz in RATES_HZ {
        let mut arena = two_beside("lance", hz);
        (0..2).for_each(|player| arena.place(player, 20.0, FLOOR));
        arena.step(&[]);
        assert_eq!([0, 1].map(|it| arena.character(it).weapon.kind), [WeaponKind::Lance, WeaponKind::Rifle]);
        let waited = arena.play_until(&[], |arena| arena.character(1).weapon.carries(WeaponKind::Lance));
        assert_near(waited, 7.0, 0.001, hz);
        arena.play(10.1, &[]);
        assert!(is_there(&arena), "those who have it leave it");
    }
}

#[test]
fn running_over_a_pickup_takes_it_at_every_tick_rate() {
    for hz in RATES_HZ {
        let mut arena = two_beside("scattergun", hz);
        arena.play(1.5, &[run(1.0)]);
        assert_eq!(arena.character(0).weapon.kind, WeaponKind::Scattergun);
    }
}

#[test]
fn health_is_left_by_the_healthy_and_heals_no_further_than_full() {
    for (before, after) in [(100, 100), (80, 100), (10, 60)] {
        let mut arena = two_beside("health", 60);
        arena.change(0, |it| it.health = before);
        arena.place(0, 20.0, FLOOR);
        arena.play(1.0, &[]);
        assert_eq!((arena.character(0).health, is_there(&arena)), (after, before == 100));
    }
}

#[test]
fn weapons_are_lost_at_death() {
    let mut arena = two_beside("lance", 60);
    arena.change(1, |it| it.weapon.give(WeaponKind::Lance));
    arena.place(1, 25.0, FLOOR);
    arena.play_until(&[fire(HOLD, arena.character(1).position)], |arena| arena.alive(1).is_none());
    arena.play_until(&[], |arena| arena.alive(1).is_some());
    assert!(!arena.character(1).weapon.carries(WeaponKind::Lance));
}

#[test]
fn a_pickup_is_named_in_any_letter_case_and_a_wrong_name_or_place_is_explained() {
    assert_eq!(Map::from_tmx("room", &with_pickup(" Lance ")).unwrap().pickups()[0].kind.name(), "lance");
    let problem = |text: String| Map::from_tmx("room", &text).unwrap_err().to_string();
    let in_wall = with_pickup("lance")
        .replace(&"0,".repeat(2399), &format!("{}1,{}", "0,".repeat(2360), "0,".repeat(38)));
    let advice = "near tile (20, 39) is named \"sword\": write one of: health, scattergun, lance, firebomb, armour, fury";
    assert!(problem(with_pickup("sword")).ends_with(advice));
    assert!(problem(in_wall.replace(r#"x="320" y="640""#, r#"x="328" y="632""#)).contains("is in a wall"));
}

/// Two players, the second of whom stands in hazard tiles of `class`.
fn in_hazard(class: &str, hz: u32) -> Arena {
    let tileset = format!(r#"<tile id="0" type="{class}"/></tileset>"#);
    let text = tmx(|x, y| if x >= 20 && y == 39 { '^' } else { ' ' }).replace("</tileset>", &tileset);
    Arena::on_floor(Cinderkeep::on(Map::from_tmx("pit", &text).unwrap()), hz, &[10.0, 25.0])
}

#[test]
fn spikes_stab_three_times_and_lava_burns_five_before_they_kill() {
    for (class, cause, hits, seconds) in [("spikes", Cause::Spikes, 3, 1.2), ("lava", Cause::Lava, 5, 1.0)] {
        for hz in RATES_HZ {
            let mut arena = in_hazard(class, hz);
            assert_near(arena.play_until(&[], |arena| arena.alive(1).is_none()), seconds, 0.02, hz);
            assert_eq!((arena.events.hits.len(), arena.events.kills[0].cause), (hits, cause));
            assert_eq!((arena.events.kills[0].killer, arena.session(1).score), (None, -1));
        }
    }
}

#[test]
fn whoever_has_just_hurt_a_hazards_victim_gets_the_kill() {
    for (away_s, credited) in [(0.0, true), (3.0, false)] {
        let mut arena = in_hazard("lava", 60);
        arena.step(&[fire(TAP, arena.character(1).position)]);
        arena.place(1, 15.0, FLOOR);
        arena.play(away_s, &[]);
        arena.place(1, 25.0, FLOOR);
        arena.play_until(&[], |arena| arena.alive(1).is_none());
        assert_eq!(arena.events.kills[0].killer, credited.then(|| arena.id(0)));
        assert_eq!((arena.session(0).score, arena.session(1).score), if credited { (1, 0) } else { (0, -1) });
    }
}

#[test]
fn a_weapon_that_is_run_over_with_the_trigger_held_is_drawn_before_it_fires() {
    let mut arena = two_beside("firebomb", 60);
    arena.place(0, 20.0, FLOOR);
    arena.step(&[]);
    assert_near(
        arena.play_until(&[fire(HOLD, Default::default())], |it| !it.events.shots.is_empty()),
        0.15,
        0.001,
        60,
    );
}

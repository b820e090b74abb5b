//! The cues of real matches, over a link that delays and loses packets.

mod duel;
mod goals;
mod modes;

use crate::audio::{AudioPlayer, cue::Cue};
use crate::platform::AudioSource;
use cinderkeep_assets::sound::Sound::{self, *};
use cinderkeep_engine::{Axis, Vec2};
use cinderkeep_sim::{MatchRules, Mode, PickupKind, PlayerCharacter, Say, Tile, WeaponKind};
use duel::{Duel, Heard, sounds};
use goals::*;
use modes::*;
use std::collections::BTreeSet;

/// Each scenario checks its cues, and returns the sounds that it has shown to be in use.
macro_rules! scenarios {
    ($($scenario:ident,)*) => {
        mod heard {
            $(#[test] fn $scenario() { super::$scenario(); })*
        }

        #[test]
        fn every_sound_but_the_click_and_the_ambience_has_a_scenario() {
            let heard: BTreeSet<Sound> = [$($scenario()),*].concat().into_iter().chain([Click, Ambience]).collect();
            assert_eq!(heard, Sound::ALL.iter().copied().collect());
        }
    };
}

scenarios! {
    moves_sound_once_centred_for_the_mover_and_from_that_side_for_another,
    each_weapon_has_its_sound_and_only_the_shooter_hears_a_hit_confirmed,
    a_held_trigger_chips_the_stone_overheats_and_cools,
    pickups_sound_when_taken_and_when_back,
    hazards_have_their_own_sounds,
    the_hook_the_sword_and_fury_have_their_own_sounds,
    a_match_counts_down_starts_and_ends_differently_for_winner_and_loser,
    a_prop_sounds_once_when_grabbed_and_thrown_and_knocks_by_its_kind,
    a_goal_sounds_differently_to_each_side_and_its_prop_goes_home_in_silence,
    a_flag_that_is_taken_and_captured_sounds_differently_to_each_side,
}

/// Checks that the first player heard just these, in any order.
#[track_caller]
fn expect(heard: &Heard, expected: &[Sound]) -> Vec<Sound> {
    let [mut heard, mut expected] = [sounds(&heard[0]), expected.to_vec()];
    heard.sort();
    expected.sort();
    assert_eq!(heard, expected);
    heard
}

fn moves_sound_once_centred_for_the_mover_and_from_that_side_for_another() -> Vec<Sound> {
    let mut duel = Duel::on("keep", MatchRules::default());
    duel.face_off();
    let jumps = duel.play(2.0, |input, seconds| {
        input.jump = input.jump.then(seconds < 0.1 || (0.25..0.35).contains(&seconds));
    });
    assert_eq!(jumps[0], [Jump, DoubleJump, Land].map(Cue::centred));
    assert_eq!(sounds(&jumps[1]), [Jump, DoubleJump, Land]);
    assert!(jumps[1].iter().all(|cue| cue.offset.x == -3.0), "{:?}", jumps[1]);

    let run = duel.play(1.0, |input, seconds| input.run = Axis::new(f32::from(seconds < 0.45)));
    [sounds(&jumps[0]), expect(&run, &[LeftStep, RightStep])].concat()
}

fn the_hook_the_sword_and_fury_have_their_own_sounds() -> Vec<Sound> {
    let mut duel = Duel::on("keep", MatchRules::default());
    let mut used = expect(&duel.wait(PickupKind::Fury.return_s()), &[Fury, PickupReturn]);
    let target = duel.face_off();
    used.extend(expect(
        &duel.play(1.0, |input, seconds| input.sword = input.sword.then(seconds < 0.05)),
        &[Slash],
    ));
    duel.edit(1, |character| character.protected_until = cinderkeep_engine::Tick(100_000));
    duel.wait(1.0);
    for (aim, impact) in [(target, Clash), (target + Vec2::new(-3.0, 5.0), HookCatch)] {
        let heard =
            duel.play(1.0, |input, seconds| (input.aim, input.hook) = (aim, input.hook.then(seconds < 0.5)));
        used.extend(expect(&heard, &[HookThrow, impact]));
    }
    used
}

fn each_weapon_has_its_sound_and_only_the_shooter_hears_a_hit_confirmed() -> Vec<Sound> {
    let mut used = Vec::new();
    let reports: [&[Sound]; WeaponKind::ALL.len()] = [&[Rifle], &[Scattergun], &[Lance], &[Firebomb, Blast]];
    for (weapon, own) in WeaponKind::ALL.into_iter().zip(reports) {
        let mut duel = Duel::on("keep", MatchRules::default());
        let target = duel.face_off();
        duel.edit(0, |character| character.weapon.give(weapon));
        used.extend(expect(&duel.wait(1.0), if weapon == WeaponKind::Rifle { &[] } else { &[Switch] }));
        let [shooter, victim] = duel.shoot(target);
        for &sound in own.iter().chain(&[HitConfirm]) {
            assert_eq!(
                shooter.iter().filter(|cue| cue.sound == sound).count(),
                1,
                "{sound:?} in {shooter:?}"
            );
        }
        assert_eq!(shooter[0], Cue::centred(own[0]));
        assert!(victim[0].sound == own[0] && victim[0].offset.x == -3.0, "{victim:?}");
        assert!(victim.contains(&Cue::centred(Hurt)) && !sounds(&victim).contains(&HitConfirm), "{victim:?}");
        used.extend(sounds(&shooter));
    }
    used
}

fn a_held_trigger_chips_the_stone_overheats_and_cools() -> Vec<Sound> {
    let mut duel = Duel::on("keep", MatchRules::default());
    let floor = duel.face_off() + Vec2::new(-3.0, 5.0);
    let rifle = WeaponKind::Rifle.tuning();
    let held_s = f32::from(rifle.shots_to_overheat) * rifle.interval_ms as f32 / 1000.0;
    let heard = duel.play(held_s + 5.0, |input, seconds| {
        (input.aim, input.fire) = (floor, input.fire.then(seconds < held_s + 0.2));
    });
    expect(
        &heard,
        &[[Rifle, Ricochet].repeat(rifle.shots_to_overheat.into()), vec![Overheat, Cooled]].concat(),
    )
}

fn pickups_sound_when_taken_and_when_back() -> Vec<Sound> {
    let kinds = [
        (PickupKind::Health, &[Health][..]),
        (PickupKind::Weapon(WeaponKind::Lance), &[WeaponPickup, Switch]),
    ];
    let each = kinds.map(|(kind, taken)| {
        let mut duel = Duel::on("keep", MatchRules::default());
        let place = duel.map().pickups().iter().find(|pickup| pickup.kind == kind).unwrap().position;
        duel.edit(0, |character| (character.position, character.health) = (place, 99));
        [expect(&duel.wait(1.0), taken), expect(&duel.wait(kind.return_s()), &[PickupReturn])].concat()
    });
    each.concat()
}

fn hazards_have_their_own_sounds() -> Vec<Sound> {
    let each = [("foundry", Tile::Lava, Burn), ("spire", Tile::Spikes, Spikes)].map(|(map, tile, sound)| {
        let mut duel = Duel::on(map, MatchRules::default());
        let place = duel.find(|x, y| duel.map().tile(x, y) == tile) - Vec2::Y * 0.25;
        duel.edit(0, |character| (character.position, character.health) = (place, 1));
        let heard = duel.wait(1.0);
        assert!(heard[0].iter().all(|cue| cue.offset == Vec2::ZERO), "{heard:?}");
        [expect(&heard, &[sound, Hurt, Death]), expect(&duel.wait(1.5), &[Spawn])].concat()
    });
    each.concat()
}

fn a_match_counts_down_starts_and_ends_differently_for_winner_and_loser() -> Vec<Sound> {
    let each = [Mode::Deathmatch, Mode::Teams].map(|mode| {
        let mut duel = Duel::on(
            "keep",
            MatchRules { mode, score_limit: Some(1), warm_up_s: Some(7), ..MatchRules::default() },
        );
        let [mut start, _] = duel.wait(7.0);
        start.retain(|cue| cue.sound != Spawn);
        assert_eq!(sounds(&start), [Countdown, Countdown, Countdown, RoundStart]);
        let target = duel.face_off();
        duel.edit(1, |character| character.health = 1);
        let end = duel.shoot(target);
        assert!(end[1].contains(&Cue::centred(Defeat)), "{:?}", end[1]);
        assert!(!end[1].iter().any(|cue| matches!(cue.sound, Victory | KillConfirm)), "{:?}", end[1]);
        duel.sandbox.client_mut(1).call(&Say { text: "Well played".into(), team_only: false }).unwrap();
        let won = expect(&end, &[Rifle, Hurt, HitConfirm, Death, KillConfirm, Victory]);
        [sounds(&start), sounds(&end[1]), won, expect(&duel.wait(1.0), &[Chat])].concat()
    });
    each.concat()
}

#[test]
fn the_last_five_seconds_of_a_match_are_counted() {
    let mut duel = Duel::on("keep", MatchRules { time_limit_s: Some(10), ..MatchRules::default() });
    assert_eq!(sounds(&duel.wait(8.0)[0]), [[Countdown; 5].as_slice(), &[Defeat]].concat());
}

#[test]
fn a_joiner_hears_its_own_spawn_and_nothing_of_what_came_before() {
    let mut duel = Duel::open("keep", MatchRules { time_limit_s: Some(60), ..MatchRules::default() });
    duel.wait(1.0);
    let before = duel.play(0.5, |input, _| input.fire = input.fire.then(true));
    assert!(sounds(&before[0]).contains(&Rifle));
    duel.wait(0.1);
    duel.join();
    assert_eq!(duel.wait(3.0)[1], [Cue::centred(Spawn)]);
}

#[test]
fn a_protected_character_that_comes_into_view_does_not_spawn() {
    let mut duel = Duel::on("depths", MatchRules::default());
    let near = duel.face_off();
    let far = *duel.map().spawns().iter().max_by_key(|spawn| spawn.distance(near) as u32).unwrap();
    for (place, in_view) in [(far, 1), (near, 2)] {
        duel.edit(1, |it| (it.position, it.protected_until) = (place, it.protected_until + 6000));
        expect(&duel.wait(2.0), &[]);
        let world = duel.sandbox.client(0).scene().unwrap().world();
        assert_eq!(world.iter::<PlayerCharacter>().count(), in_view);
    }
}

#[test]
fn a_match_that_stops_presenting_scenes_falls_silent() {
    let (mut duel, audio) = (Duel::on("keep", MatchRules::default()), AudioPlayer::default());
    let mut output = audio.connect();
    duel.play(0.5, |input, _| input.fire = input.fire.then(true));
    let mut peak_in_a_quarter_second = || {
        duel.match_sounds[0].play(&audio);
        output.by_ref().take(24_000).fold(0.0, f32::max)
    };
    let peaks = [(); 8].map(|()| peak_in_a_quarter_second());
    assert!(peaks[0] > 0.0 && peaks[4..] == [0.0; 4], "{peaks:?}");
}

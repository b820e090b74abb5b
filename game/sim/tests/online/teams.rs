//! Sides as people come and go, their chat, and chosen colours.

use crate::helpers::*;
use cinderkeep_engine::{Random, Stage, Watch};
use cinderkeep_sim::{
    ChatLine, ChooseColour, ChooseTeam, Cinderkeep, Input, Kill, MatchRules, Mode, PlayerSession, Say, Team,
};

fn with_players(mode: Mode, people: usize) -> TestSandbox {
    let mut sandbox = new_sandbox(keep().with_rules(MatchRules { mode, ..MatchRules::default() }), 20);
    for _ in 0..people {
        join(&mut sandbox, "Ada", "rtt=0");
    }
    idle(&mut sandbox, 2.0);
    sandbox
}

fn add_bots(sandbox: &mut TestSandbox, mut count: u32) {
    sandbox.server_mut().set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
        (0..std::mem::take(&mut count)).for_each(|_| _ = stage.add_bot("Bot"));
    });
    idle(sandbox, 0.5);
}

fn sessions<T>(sandbox: &TestSandbox, field: impl Fn(&PlayerSession) -> T) -> Vec<T> {
    sandbox.server().world().iter::<PlayerSession>().map(|(_, it)| field(it)).collect()
}

#[test]
fn sides_never_differ_by_more_than_one_and_nobody_dies_of_a_move() {
    let (mut sandbox, mut random, mut present) = (with_players(Mode::Teams, 0), Random::new(2), Vec::new());
    for _ in 0..120 {
        if present.len() < 12 && (present.is_empty() || random.below(2) == 0) {
            present.push(join(&mut sandbox, "Ada", "rtt=0"));
        } else {
            sandbox.client_mut(present.remove(random.below(present.len() as u32) as usize)).leave();
        }
        idle(&mut sandbox, 0.2);
        let teams = sessions(&sandbox, |it| it.team);
        let [red, blue] = [Team::Red, Team::Blue].map(|side| teams.iter().filter(|it| **it == side).count());
        assert!(red + blue == present.len() && red.abs_diff(blue) <= 1, "{teams:?}");
        assert_eq!(teams, present.iter().map(|it| character(&sandbox, *it).team).collect::<Vec<_>>());
        assert!(sessions(&sandbox, |it| it.deaths).iter().all(|deaths| *deaths == 0));
    }
}

#[test]
fn a_bot_changes_sides_before_a_person_does() {
    let mut sandbox = with_players(Mode::Teams, 0);
    add_bots(&mut sandbox, 1);
    let people = [0, 1].map(|_| join(&mut sandbox, "Ada", "rtt=0"));
    idle(&mut sandbox, 0.5);
    assert_eq!(sessions(&sandbox, |it| it.team), [Team::Red, Team::Blue, Team::Red]);
    sandbox.client_mut(people[0]).leave();
    idle(&mut sandbox, 0.5);
    assert_eq!(sessions(&sandbox, |it| (it.is_bot, it.team)), [(true, Team::Blue), (false, Team::Red)]);
}

#[test]
fn changing_sides_is_free_unless_an_enemy_has_just_hurt_the_player_and_then_it_is_their_kill() {
    for is_hurt in [false, true] {
        let mut sandbox = with_players(Mode::Teams, 2);
        let bob = sandbox.client(BOB).player();
        put_on_spire(&mut sandbox, BOB, 28.0);
        put_on_spire(&mut sandbox, ADA, 31.0);
        change(&mut sandbox, BOB, |it| it.health = 37);
        idle(&mut sandbox, 1.0);
        let aim = character(&sandbox, ADA).position;
        sandbox.run(FRAME * 9, |client, _| match client {
            BOB if is_hurt => Input { fire: HOLD, aim, ..Input::default() },
            _ => Input::default(),
        });
        idle(&mut sandbox, 0.2);
        let (mut watch, mut seen) = (Watch::<Option<Kill>>::new(), [None; 2]);
        watch.on_event::<Kill>(|seen, kill, _| *seen = Some(*kill));
        sandbox.client_mut(ADA).call(&ChooseTeam(Team::Blue)).unwrap();
        watch_idle(&mut sandbox, 60, &mut watch, &mut seen);

        let count = u32::from(is_hurt);
        let scores = sessions(&sandbox, |it| (it.kills, it.deaths));
        assert_eq!(
            (scores, sessions(&sandbox, |it| it.team)[ADA]),
            (vec![(0, count), (count, 0)], Team::Blue)
        );
        assert_eq!(seen[ADA].map(|it| (it.killer, it.killer_health)), is_hurt.then_some((bob, 37)));
    }
}

/// For each client that hears it, whether it is marked as for the team.
fn team_chat_heard<const N: usize>(sandbox: &mut TestSandbox, speaker: usize) -> [Option<bool>; N] {
    let (mut watch, mut heard) = (Watch::<Option<bool>>::new(), [None; N]);
    watch.on_rpc::<ChatLine>(|heard, line, _| *heard = Some(line.team_only));
    sandbox.client_mut(speaker).call(&Say { text: "left flank".into(), team_only: true }).unwrap();
    watch_idle(sandbox, 30, &mut watch, &mut heard);
    heard
}

#[test]
fn team_chat_reaches_only_the_own_side_and_in_a_deathmatch_everyone() {
    assert_eq!(team_chat_heard(&mut with_players(Mode::Teams, 3), ADA), [Some(true), None, Some(true)]);
    assert_eq!(team_chat_heard(&mut with_players(Mode::Deathmatch, 3), ADA), [Some(false); 3]);
}

#[test]
fn a_chosen_colour_is_taken_from_a_bot_and_one_that_does_not_exist_is_ignored() {
    let mut sandbox = with_players(Mode::Deathmatch, 1);
    add_bots(&mut sandbox, 2);
    for colour in [2, 8, 255] {
        sandbox.client_mut(ADA).call(&ChooseColour { colour }).unwrap();
        idle(&mut sandbox, 0.2);
        assert_eq!(sessions(&sandbox, |it| it.colour), [2, 1, 0]);
    }
}

#[test]
fn team_chat_from_someone_who_has_no_side_yet_reaches_no_side() {
    let rules = MatchRules { mode: Mode::Teams, time_limit_s: Some(1), ..MatchRules::default() };
    let mut sandbox = with_ada_and_bob(new_sandbox(keep().with_rules(rules), 20), "rtt=0");
    assert_eq!(team_chat_heard(&mut sandbox, BOB), [None, Some(true)]);
}

//! Chosen teams, the bots that fill the gaps, and what only a side is told.

use crate::harness::*;
use cinderkeep_engine::{Tick, Vec2};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::Team::{Blue, Red};
use cinderkeep_sim::control::{Callout, CalloutKind, MatchCommand, Setting};
use cinderkeep_sim::{ChooseTeam, GiveUp, MatchRules, Mode, PlayerCharacter, Team};

fn teams(bots: u32) -> TestRoom {
    let rules = MatchRules { mode: Mode::Teams, ..MatchRules::default() };
    TestRoom::new(MatchSettings { rules, bots, ..MatchSettings::default() })
}

/// The people's sides, and then the bots'.
fn sides(it: &mut TestRoom) -> [Vec<Team>; 2] {
    let sessions = it.sessions();
    [false, true].map(|is_bot| sessions.iter().filter(|it| it.is_bot == is_bot).map(|it| it.team).collect())
}

#[test]
fn two_friends_stay_on_their_side_from_match_to_match_against_bots_that_leave_with_the_gap() {
    let mut it = teams(0);
    let (owner, bo) = (it.join_as_owner(), it.join(1, "Bo"));
    [owner, bo].into_iter().for_each(|client| it.call(client, &ChooseTeam(Blue)));
    it.call(owner, &MatchCommand::Next);
    assert_eq!(sides(&mut it), [[Blue, Blue], [Red, Red]]);
    it.join(2, "Cy");
    assert_eq!(sides(&mut it), [vec![Blue, Blue, Red], vec![Red]]);
    it.leave(bo);
    assert_eq!(sides(&mut it), [vec![Blue, Red], vec![]]);
}

#[test]
fn a_crowd_cannot_all_join_one_side_and_a_side_that_does_not_play_is_ignored() {
    let mut it = teams(0);
    for client in [1, 2, 3, 4, 5, 6, 7, 8].map(|host| it.join(host, &format!("P{host}"))) {
        it.call(client, &ChooseTeam(Team::Gold));
        it.call(client, &ChooseTeam(Red));
    }
    assert_eq!(sides(&mut it)[0], [Red, Red, Red, Red, Red, Blue, Blue, Blue]);
}

#[test]
fn no_side_takes_every_seat_of_a_small_room() {
    for seats in [2, 3] {
        let rules = MatchRules { mode: Mode::Teams, ..MatchRules::default() };
        let mut settings = MatchSettings { rules, ..MatchSettings::default() };
        settings.server.max_players = seats.into();
        let mut it = TestRoom::new(settings);
        for client in Vec::from_iter((0..seats).map(|host| it.join(host + 1, &format!("P{host}")))) {
            it.call(client, &ChooseTeam(Red));
        }
        assert_eq!(sides(&mut it)[0], [vec![Red; usize::from(seats) - 1], vec![Blue]].concat());
    }
}

#[test]
fn waiting_for_the_next_round_is_not_inactivity() {
    let rules = MatchRules { mode: Mode::Survival, ..MatchRules::default() };
    let inactivity_limit = Some(std::time::Duration::from_secs(30));
    let mut it = TestRoom::with_inactivity_limit(
        MatchSettings { rules, inactivity_limit, ..MatchSettings::default() },
        1,
    );
    let [dead, absent, ada, bo] = [1, 2, 3, 4].map(|host| it.connect(host, request(&format!("P{host}"))));
    it.run(6.0);
    it.call(dead, &GiveUp);
    for _ in 0..3 {
        it.run(9.0);
        [ada, bo].into_iter().for_each(|client| it.say(client, "here"));
    }
    assert_eq!([dead, absent].map(|client| it.is_spectating(client)), [false, true]);
}

#[test]
fn against_bots_all_people_share_a_side_and_there_is_a_bot_for_each_unless_a_number_is_set() {
    let mut it = teams(0);
    let (owner, bo) = (it.join_as_owner(), it.join(1, "Bo"));
    it.call(bo, &ChooseTeam(Blue));
    it.call(owner, &change(&[Setting::PeopleAgainstBots(true)]));
    assert_eq!(sides(&mut it), [[Red, Red], [Blue, Blue]]);
    it.call(owner, &change(&[Setting::Bots(5)]));
    assert_eq!(sides(&mut it), [vec![Red; 2], vec![Blue; 5]]);
}

#[test]
fn giving_up_costs_a_point_and_a_change_of_sides_only_the_wait_to_respawn() {
    let mut it = teams(0);
    let [ada, _] = [it.join(1, "Ada"), it.join(2, "Bo")];
    let record = |it: &mut TestRoom| Vec::from_iter(it.sessions().iter().map(|it| (it.score, it.deaths)));
    it.call(ada, &GiveUp);
    assert_eq!(record(&mut it), [(-1, 1), (0, 0)]);
    it.run(2.0);
    it.call(ada, &ChooseTeam(Blue));
    assert_eq!((record(&mut it), it.sessions()[0].respawn_at.is_some()), (vec![(-1, 1), (0, 0)], true));
}

#[test]
fn pings_and_positions_reach_only_the_own_side_and_emotes_everyone() {
    let mut it = teams(0);
    let clients = [1, 2, 3].map(|host| it.join(host, &format!("P{host}")));
    let [ada, bo, cy] = clients.map(|client| it.info(client).you);
    for (kind, position) in
        [(CalloutKind::Enemy, Vec2::NAN), (CalloutKind::Help, Vec2::ONE), (CalloutKind::Hello, Vec2::ONE)]
    {
        it.call(clients[0], &Callout { kind, position });
    }
    let [_, rival, teammate] = clients.map(|client| it.received(client));
    assert_eq!((&rival.callouts[..], &rival.teammates[..]), (&[CalloutKind::Hello][..], &[bo][..]));
    assert_eq!(
        (&teammate.callouts[..], &teammate.teammates[..]),
        (&[CalloutKind::Help, CalloutKind::Hello][..], &[ada, cy][..])
    );
}

#[test]
fn in_survival_no_choice_of_sides_moves_anyone_or_removes_a_bot_before_the_round_ends() {
    let rules = MatchRules { mode: Mode::Survival, sides: Some(2), ..MatchRules::default() };
    let mut it = TestRoom::new(MatchSettings { rules, ..MatchSettings::default() });
    let (owner, bo) = (it.join_as_owner(), it.join(1, "Bo"));
    [owner, bo].into_iter().for_each(|client| it.call(client, &ChooseTeam(Blue)));
    it.call(owner, &MatchCommand::Next);
    let shield = |_, it: &mut PlayerCharacter| it.protected_until = Tick(100_000);
    it.with_server(move |server| server.edit(|context| context.for_each_mut(shield)));
    it.run(1.5);
    it.call(bo, &ChooseTeam(Red));
    assert_eq!(sides(&mut it), [[Blue, Blue], [Red, Red]]);
    let sessions = it.sessions();
    assert!(sessions.iter().all(|it| it.respawn_at.is_none()), "{sessions:?}");
    [owner, bo].into_iter().for_each(|client| it.call(client, &GiveUp));
    it.run(4.0);
    assert_eq!(sides(&mut it), [vec![Blue, Red], vec![]]);
}

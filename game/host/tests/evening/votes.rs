//! Who has a say in a vote, as people come and go.

use crate::harness::*;
use cinderkeep_engine::Random;
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::Mode;
use cinderkeep_sim::control::{Ballot, MatchCommand, Setting, VoteKind};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

fn teams() -> MatchCommand {
    change(&[Setting::Mode(Mode::Teams)])
}

/// Yes, no, and the voters.
#[track_caller]
fn count(it: &TestRoom, client: usize) -> [u32; 3] {
    it.received(client).vote.as_ref().map(|vote| [vote.yes, vote.no, vote.voters]).unwrap()
}

fn strangers<const N: usize>(it: &mut TestRoom) -> [usize; N] {
    std::array::from_fn(|index| it.join(index as u8 + 1, &format!("P{index}")))
}

#[test]
fn a_majority_changes_the_match_with_everyone_staying_and_an_empty_room_is_as_its_operator_left_it() {
    let mut it = TestRoom::new(MatchSettings::default());
    let [ada, bo, cy] = strangers(&mut it);
    it.call(ada, &teams());
    assert_eq!((count(&it, cy), it.playing()), ([1, 0, 3], "deathmatch on keep".into()));
    it.vote(bo, true);
    assert_eq!(
        (it.playing(), it.last_line(cy)),
        ("teams on keep".into(), "Vote passed, 2 to 0: mode teams.")
    );
    assert!(it.received(cy).vote.is_none() && it.info(cy).options.rules.mode == Mode::Teams);
    assert!([ada, bo, cy].iter().all(|client| it.closed_for(*client).is_none()));

    [ada, bo, cy].into_iter().for_each(|client| it.leave(client));
    assert_eq!(it.playing(), "deathmatch on keep");
}

#[test]
fn several_seats_of_one_address_have_one_ballot_unless_the_room_has_a_password() {
    for (password, expected) in [(None, [1, 0, 3]), (Some("sesame".to_owned()), [3, 0, 6])] {
        let mut settings = MatchSettings::default();
        settings.server.password = password.clone();
        let mut it = TestRoom::new(settings);
        let seats = [(1, "A"), (1, "B"), (1, "C"), (1, "D"), (2, "E"), (3, "F")]
            .map(|(host, name)| it.try_join(host, request(name).with_password(password.clone())).unwrap());
        it.call(seats[0], &teams());
        seats[1..3].iter().for_each(|seat| it.vote(*seat, true));
        assert_eq!(count(&it, seats[5]), expected);
    }
}

#[test]
fn a_newcomer_has_no_say_and_a_leaver_takes_their_ballot_along() {
    let mut it = TestRoom::new(MatchSettings::default());
    let [ada, bo, cy, di] = strangers(&mut it);
    it.call(ada, &teams());
    let late = it.join(9, "Late");
    it.vote(late, true);
    it.vote(bo, false);
    assert!(count(&it, late) == [1, 1, 4] && !it.received(late).vote.as_ref().unwrap().can_vote);
    it.leave(bo);
    assert_eq!(count(&it, ada), [1, 0, 3]);
    it.leave(cy);
    it.leave(di);
    assert_eq!(it.playing(), "teams on keep");
}

#[test]
fn under_random_joins_leaves_and_ballots_the_count_is_that_of_the_addresses_who_were_there_and_still_are() {
    let mut results = BTreeSet::new();
    for seed in 0..12 {
        let (mut it, mut random) = (TestRoom::seeded(MatchSettings::default(), seed), Random::new(seed));
        let watcher = it.try_join(99, request("Watcher").spectating(true)).unwrap();
        let hosts = [1, 1, 1, 2, 2, 3, 4, 5];
        let mut seats =
            BTreeMap::from_iter((0..).zip(hosts).map(|(at, host)| (it.join(host, &format!("P{at}")), host)));
        let caller = *seats.keys().nth(random.below(8) as usize).unwrap();
        let (mut ballots, mut voted) = (BTreeMap::from([(seats[&caller], true)]), BTreeSet::new());
        it.call(caller, &teams());
        for step in 0..12 {
            let present = BTreeSet::from_iter(seats.values().copied());
            let [yes, no] = [true, false]
                .map(|it| present.iter().filter(|host| ballots.get(host) == Some(&it)).count() as u32);
            let voters = present.len() as u32;
            if 2 * yes > voters || 2 * no >= voters {
                assert!(it.received(watcher).vote.is_none(), "seed {seed}");
                assert_eq!(it.playing() == "teams on keep", 2 * yes > voters, "seed {seed}");
                results.insert(2 * yes > voters);
                break;
            }
            assert_eq!(count(&it, watcher), [yes, no, voters], "seed {seed}");
            let client = *seats.keys().nth(random.below(seats.len() as u32) as usize).unwrap();
            match random.below(5) {
                0 => _ = it.join(10 + step, &format!("Late {step}")),
                1 => it.leave(seats.remove_entry(&client).unwrap().0),
                _ if voted.insert(client) => {
                    let is_yes = random.chance(0.5);
                    ballots.insert(seats[&client], is_yes);
                    it.vote(client, is_yes);
                }
                _ => {}
            }
        }
    }
    assert_eq!(results.len(), 2, "some votes should pass and some fail");
}

#[test]
fn a_caller_waits_a_minute_even_from_another_seat_and_a_late_ballot_does_not_count_in_the_next_vote() {
    let mut it = TestRoom::new(MatchSettings::default());
    let [ada, bo, cy] = strangers(&mut it);
    it.call(ada, &teams());
    let first = it.received(cy).vote.as_ref().unwrap().number;
    it.call(bo, &MatchCommand::Restart);
    assert_eq!(it.last_line(bo), "Another vote is open.");
    it.run(25.0);
    assert_eq!(it.last_line(ada), "Vote failed, 1 to 0: mode teams.");

    it.leave(ada);
    let again = it.join(1, "Other name");
    it.call(again, &teams());
    assert!(it.last_line(again).starts_with("You can call another vote in "), "{}", it.last_line(again));
    it.run(31.0);
    it.call(again, &teams());
    it.call(cy, &Ballot { vote: first, is_yes: true });
    assert_eq!(count(&it, cy), [1, 0, 3]);
}

#[test]
fn a_kick_needs_three_voters_and_keeps_its_target_out_even_if_they_leave_first() {
    let mut it = TestRoom::new(MatchSettings::default());
    let [ada, eve, _twin] = [(1, "Ada"), (2, "Eve"), (1, "Twin")].map(|(host, name)| it.join(host, name));
    let kick = MatchCommand::Kick(it.info(eve).you);
    it.call(ada, &kick);
    assert_eq!(it.last_line(ada), "A vote to kick needs at least 3 voters.");

    let bo = it.join(3, "Bo");
    it.call(ada, &kick);
    it.leave(eve);
    let back = it.join(7, "Eve");
    assert_eq!(count(&it, bo), [1, 1, 3]);
    it.vote(bo, true);
    assert_eq!(it.closed_for(back).unwrap(), "you were voted out of this match");
    for (host, name) in [(2, "New key"), (8, "Eve")] {
        assert!(it.try_join(host, request(name)).unwrap_err().contains("come back in 10 min"), "{name}");
    }
    *it.services.now.lock() += Duration::from_mins(10);
    it.join(2, "Eve");
}

#[test]
fn a_kick_fails_when_the_voters_fall_below_three() {
    let mut it = TestRoom::new(MatchSettings::default());
    let [ada, eve, bo] = strangers(&mut it);
    it.call(ada, &MatchCommand::Kick(it.info(eve).you));
    it.leave(bo);
    assert_eq!((it.last_line(ada), it.closed_for(eve)), ("Vote failed, 1 to 1: kick P1.", None));
}

#[test]
fn the_owner_decides_a_guests_vote_whatever_the_majority() {
    let mut it = TestRoom::new(MatchSettings::default());
    let (owner, [ada, bo]) = (it.join_as_owner(), strangers(&mut it));
    it.call(ada, &teams());
    it.vote(bo, true);
    assert_eq!(count(&it, owner), [2, 0, 3]);
    it.vote(owner, false);
    assert_eq!(
        (it.playing(), it.last_line(ada)),
        ("deathmatch on keep".into(), "Vote failed, 2 to 1: mode teams.")
    );
}

#[test]
fn votes_keep_to_the_kinds_and_maps_that_the_operator_allows() {
    let (votes, rotation) = (vec![VoteKind::Map, VoteKind::Mode, VoteKind::Bots], vec!["spire".into()]);
    let mut it = TestRoom::new(MatchSettings { votes, rotation, ..MatchSettings::default() });
    let [ada, bo] = strangers(&mut it);
    assert_eq!(Vec::from_iter(it.info(ada).maps.iter().map(|it| &*it.name)), ["keep", "spire"]);
    for (command, answer) in [
        (MatchCommand::Restart, "This server has no restart votes."),
        (change(&[Setting::Bots(1), Setting::ScoreLimit(1)]), "This server has no limits votes."),
        (change(&[Setting::Map("depths".into())]), "There is no map depths here."),
        (change(&[Setting::Map("../server.toml".into())]), "There is no map ..server.toml here."),
        (change(&[Setting::Mode(Mode::Goals)]), "No map here suits the mode goals."),
        (change(&[Setting::Bots(13)]), "There can be at most 12 bots."),
        (change(&[]), "That changes nothing, or one thing twice."),
        (MatchCommand::Ban(it.info(bo).you), "Only the host and moderators can do that."),
    ] {
        it.call(ada, &command);
        assert_eq!((it.last_line(ada), &it.received(bo).vote), (answer, &None));
        it.run(1.2);
    }
}

#[test]
fn a_seat_at_the_targets_address_cannot_turn_their_no_into_a_yes() {
    let mut it = TestRoom::new(MatchSettings::default());
    let ([ada, eve, _, _], twin) = (strangers(&mut it), it.join(2, "Twin"));
    it.call(ada, &MatchCommand::Kick(it.info(eve).you));
    it.vote(twin, true);
    assert_eq!(count(&it, ada), [1, 1, 4]);
}

//! Moderators, reserved seats, mutes and bans.

use crate::harness::*;
use cinderkeep_engine::{JoinRequest, Vec2};
use cinderkeep_host::{MatchSettings, PlayerKey};
use cinderkeep_sim::control::{Callout, CalloutKind, MatchCommand, Role};
use std::time::Duration;

fn key_of(name: &str) -> PlayerKey {
    let mut it = TestRoom::new(MatchSettings::default());
    let client = it.join(1, name);
    it.info(client).key.as_ref().unwrap().parse().unwrap()
}

#[test]
fn a_moderator_is_known_by_key_and_not_by_name_and_bans_a_key_and_an_address() {
    let mut it = TestRoom::new(MatchSettings {
        moderators: vec![key_of("Mod"), key_of("Other")],
        ..MatchSettings::default()
    });
    let impostor = it.try_join(1, JoinRequest::new("Mod")).unwrap();
    let [moderator, other, eve] =
        [(2, "Mod"), (3, "Other"), (4, "Eve")].map(|(host, name)| it.join(host, name));
    assert_eq!([impostor, moderator].map(|client| it.info(client).role), [Role::Player, Role::Moderator]);
    for (by, target) in [(moderator, other), (eve, moderator)] {
        it.call(by, &MatchCommand::Kick(it.info(target).you));
        assert_eq!(it.last_line(by), "That cannot be done to the host or a moderator.");
    }

    it.call(moderator, &MatchCommand::Ban(it.info(eve).you));
    assert!(it.closed_for(eve).unwrap().starts_with("you were banned for a day by Mod"));
    let banned = it.services.bans.lock()[0].clone();
    assert_eq!((&*banned.name, banned.address), ("Eve", Some([192, 0, 2, 4].into())));
    assert_eq!(it.try_join(5, request("Eve")), Err("banned".into()));
}

#[test]
fn a_proof_that_does_not_check_is_refused() {
    let mut it = TestRoom::new(MatchSettings::default());
    let forged = JoinRequest::new("Eve").with_proof(|_, _| vec![7; 96]);
    assert_eq!(it.try_join(1, forged), Err("the server could not check your player key".into()));
}

#[test]
fn a_reserved_key_takes_the_seat_of_the_newest_stranger_and_never_of_another_such_key() {
    let mut settings =
        MatchSettings { reserved: ["A", "B", "C"].map(key_of).into(), ..MatchSettings::default() };
    settings.server.max_players = 2;
    let mut it = TestRoom::new(settings);
    let strangers = [it.join(1, "First"), it.join(2, "Second")];
    assert!(it.try_join(3, request("Third")).unwrap_err().contains("full"));
    it.join(4, "A");
    assert_eq!(strangers.map(|client| it.is_spectating(client)), [false, true]);
    it.join(5, "B");
    assert!(it.try_join(6, request("C")).unwrap_err().contains("full"));
}

#[test]
fn a_mute_silences_chat_and_emotes_follows_key_and_address_and_ends_in_time() {
    let mut it = TestRoom::new(MatchSettings::default());
    let (owner, eve, housemate) = (it.join_as_owner(), it.join(1, "Eve"), it.join(1, "Housemate"));
    it.call(owner, &MatchCommand::Mute(it.info(eve).you));
    it.call(eve, &Callout { kind: CalloutKind::Laugh, position: Vec2::ZERO });
    it.leave(eve);
    let returns = [it.join(2, "Eve"), it.join(1, "New key")];
    for client in returns {
        it.say(client, "spam");
        assert_eq!(it.last_line(client), "You are muted.");
    }
    it.say(housemate, "not me");
    assert_eq!(
        (&it.received(owner).chat[1..], it.received(owner).callouts.len()),
        (&["not me".to_owned()][..], 0)
    );

    *it.services.now.lock() += Duration::from_hours(1);
    it.say(returns[0], "sorry");
    assert_eq!(it.last_line(owner), "sorry");
}

#[test]
fn the_operators_mute_is_neither_lifted_nor_shortened_by_others_and_holds_a_moderator_who_rejoins() {
    let mut it = TestRoom::new(MatchSettings { moderators: vec![key_of("Mod")], ..MatchSettings::default() });
    let (owner, moderator) = (it.join_as_owner(), it.join(1, "Mod"));
    let target = it.info(moderator).you;
    it.as_operator(move |host, stage| host.mute(stage, target, Some(Duration::MAX)));
    for command in [MatchCommand::Unmute(target), MatchCommand::Mute(target)] {
        it.call(owner, &command);
        assert_eq!(it.last_line(owner), "The operator has muted that player.");
    }
    it.leave(moderator);
    let moderator = it.join(2, "Mod");
    it.say(moderator, "spam");
    assert_eq!(it.last_line(moderator), "You are muted.");
}

#[test]
fn someone_who_has_left_is_remembered_for_a_quarter_of_an_hour() {
    let mut it = TestRoom::new(MatchSettings::default());
    let eve = it.join(4, "Eve");
    it.leave(eve);
    let after = |minutes| {
        it.setups.moderation.leavers_named("EVE", *it.services.now.lock() + Duration::from_mins(minutes))
    };
    assert_eq!((after(14)[0].key, after(15).len()), (Some(key_of("Eve")), 0));
}

#[test]
fn unmuting_a_neighbour_leaves_the_mute_that_covered_them_on_its_owner() {
    let mut it = TestRoom::new(MatchSettings::default());
    let (owner, eve) = (it.join_as_owner(), it.join(1, "Eve"));
    it.call(owner, &MatchCommand::Mute(it.info(eve).you));
    let bo = it.join(1, "Bo");
    it.call(owner, &MatchCommand::Unmute(it.info(bo).you));
    it.say(bo, "thanks");
    it.say(eve, "spam");
    assert_eq!((it.last_line(owner), it.last_line(eve)), ("thanks", "You are muted."));
}

#[test]
fn where_people_vote_singly_a_mute_and_a_kick_by_vote_spare_the_others_at_an_address() {
    let mut settings = MatchSettings::default();
    settings.server.password = Some("sesame".into());
    let mut it = TestRoom::new(settings);
    let join = |it: &mut TestRoom, name| it.try_join(1, request(name).with_password(Some("sesame".into())));
    let [ada, bo, eve] = ["Ada", "Bo", "Eve"].map(|name| join(&mut it, name).unwrap());
    let target = it.info(eve).you;
    it.as_operator(move |host, stage| host.mute(stage, target, Some(Duration::MAX)));
    it.call(ada, &MatchCommand::Kick(target));
    it.vote(bo, true);
    assert!(join(&mut it, "Eve").unwrap_err().contains("come back in"));
    let cy = join(&mut it, "Cy").unwrap();
    it.say(cy, "hello");
    assert_eq!(it.last_line(ada), "hello");
}

#[test]
fn someone_who_is_kicked_is_remembered_by_their_last_name() {
    let mut it = TestRoom::new(MatchSettings::default());
    let (owner, eve) = (it.join_as_owner(), it.join(1, "Eve"));
    it.call(eve, &cinderkeep_sim::Rename { name: "Mallory".into() });
    it.call(owner, &MatchCommand::Kick(it.info(eve).you));
    let leavers = it.setups.moderation.leavers_named("Mallory", *it.services.now.lock());
    assert_eq!(Vec::from_iter(leavers.iter().map(|it| it.key)), [Some(key_of("Eve"))]);
}

//! The owner's and the operator's commands, and a reload.

use crate::harness::*;
use cinderkeep_engine::Netcode;
use cinderkeep_host::{HostSettings, MatchSettings};
use cinderkeep_sim::control::{ChangeTiming, MatchCommand, Setting};
use cinderkeep_sim::{MatchRules, Mode, Skill};

fn with_time_limit(seconds: u32) -> MatchSettings {
    MatchSettings {
        rules: MatchRules { time_limit_s: Some(seconds), ..MatchRules::default() },
        ..MatchSettings::default()
    }
}

#[test]
fn the_owner_changes_mode_and_map_under_every_netcode_and_nobody_is_dropped() {
    for &netcode in Netcode::ALL {
        let server = MatchSettings::default_server_config(netcode);
        let mut it = TestRoom::new(MatchSettings { server, ..MatchSettings::default() });
        let (owner, guest) = (it.join_as_owner(), it.join(1, "Bo"));
        it.call(owner, &change(&[Setting::Mode(Mode::Teams), Setting::Map("spire".into())]));
        assert_eq!(it.playing(), "teams on spire", "{netcode}");
        it.call(owner, &change(&[Setting::Mode(Mode::Goals)]));
        it.run(1.0);
        assert_eq!(
            (it.playing(), &*it.info(guest).options.map),
            ("goals on court".into(), "court"),
            "{netcode}"
        );
        assert_eq!(it.sessions().iter().filter(|it| !it.is_away).count(), 2, "{netcode}");
    }
}

#[test]
fn bots_change_within_a_match_and_other_changes_can_wait_for_the_next() {
    let mut it = TestRoom::new(with_time_limit(20));
    let owner = it.join_as_owner();
    let ends_at = it.match_state().ends_at;
    it.call(owner, &change(&[Setting::Bots(2), Setting::Skill(Skill::Easy)]));
    let later = vec![Setting::Mode(Mode::Teams), Setting::Map("depths".into())];
    it.call(owner, &MatchCommand::Change(later.clone(), ChangeTiming::NextMatch));
    assert_eq!(
        (it.sessions().len(), it.match_state().ends_at, &it.info(owner).upcoming),
        (3, ends_at, &later)
    );

    it.until_decided(true);
    assert!(it.received(owner).poll.is_empty(), "the next map has been chosen");
    it.until_decided(false);
    assert_eq!((it.playing(), it.info(owner).upcoming.len()), ("teams on depths".into(), 0));
}

#[test]
fn an_operators_change_applies_in_a_sleeping_room_and_outlasts_the_players() {
    let mut it = TestRoom::new(MatchSettings { rotation: vec!["spire".into()], ..MatchSettings::default() });
    let command =
        |it: &mut TestRoom, command| it.as_operator(move |host, stage| host.command(stage, &command));
    assert_eq!(command(&mut it, change(&[Setting::Mode(Mode::Teams)])), Ok("mode teams".into()));
    assert!(command(&mut it, change(&[Setting::Sides(Some(9))])).unwrap_err().contains("from 2 to 4"));
    command(&mut it, MatchCommand::Next).unwrap();
    assert_eq!(it.playing(), "teams on spire");

    let ada = it.join(1, "Ada");
    it.call(ada, &change(&[Setting::Mode(Mode::Deathmatch)]));
    assert_eq!(it.playing(), "deathmatch on spire");
    it.leave(ada);
    assert_eq!(it.playing(), "teams on spire");
}

#[test]
fn a_reload_lets_the_match_end_and_one_that_fails_changes_nothing() {
    let mut it = TestRoom::new(with_time_limit(20));
    let ada = it.join(1, "Ada");
    let mut new =
        MatchSettings { bots: 1, motd: Some("Welcome".into()), map: "spire".into(), ..with_time_limit(20) };
    new.rules.mode = Mode::Teams;
    let broken = MatchSettings { rotation: vec!["missing.tmx".into()], ..new.clone() };
    assert!(it.setups.reload(&HostSettings::single("Keep", broken)).is_err());
    let bo = it.join(2, "Bo");
    assert_eq!((it.sessions().len(), it.received(bo).chat.len()), (2, 0));

    it.setups.reload(&HostSettings::single("Keep", new)).unwrap();
    let cy = it.join(3, "Cy");
    assert_eq!((it.sessions().len(), it.playing()), (4, "deathmatch on keep".into()));
    assert_eq!((it.last_line(cy), it.received(ada).chat.len()), ("Welcome", 0));
    it.until_decided(true);
    it.until_decided(false);
    assert_eq!((it.playing(), it.closed_for(ada)), ("teams on spire".into(), None));
}

#[test]
fn the_maps_for_flags_take_turns_and_the_rotation_goes_on_after_them_and_after_the_duel_map() {
    let mut it = TestRoom::new(MatchSettings::default());
    let owner = it.join_as_owner();
    let duel = change(&[Setting::Mode(Mode::Teams), Setting::Map("chapel".into())]);
    let played = [
        change(&[Setting::Mode(Mode::Ctf)]),
        MatchCommand::Next,
        MatchCommand::Next,
        duel,
        MatchCommand::Next,
    ]
    .map(|command| {
        it.call(owner, &command);
        it.run(1.0);
        it.playing()
    });
    assert_eq!(
        played,
        ["ctf on ramparts", "ctf on chasm", "ctf on furnace", "teams on chapel", "teams on foundry"]
    );
}

#[test]
fn the_rotation_goes_on_after_a_visit_to_goals() {
    for to_goals in
        [vec![Setting::Mode(Mode::Goals)], vec![Setting::Mode(Mode::Goals), Setting::Map("court".into())]]
    {
        let mut it = TestRoom::new(MatchSettings::default());
        let owner = it.join_as_owner();
        let commands = [
            change(&to_goals),
            MatchCommand::Next,
            change(&[Setting::Mode(Mode::Teams)]),
            MatchCommand::Next,
        ];
        let played = commands.map(|command| {
            it.call(owner, &command);
            it.run(1.0);
            it.playing()
        });
        assert_eq!(played, ["goals on court", "goals on court", "teams on court", "teams on foundry"]);
    }
}

#[test]
fn an_emptied_room_returns_to_the_operators_rotation() {
    let mut it = TestRoom::new(MatchSettings::default());
    let ada = it.join(1, "Ada");
    it.call(ada, &change(&[Setting::Map("depths".into())]));
    assert_eq!(it.playing(), "deathmatch on depths");
    it.leave(ada);
    assert_eq!(it.playing(), "deathmatch on keep");
    it.as_operator(|host, stage| host.command(stage, &MatchCommand::Next)).unwrap();
    assert_eq!(it.playing(), "deathmatch on foundry");
}

#[test]
fn a_reloads_map_outlasts_the_undoing_of_players_changes() {
    let mut it = TestRoom::new(with_time_limit(60));
    let ada = it.join(1, "Ada");
    it.call(ada, &change(&[Setting::Mode(Mode::Teams)]));
    let new = MatchSettings { map: "spire".into(), ..with_time_limit(60) };
    it.setups.reload(&HostSettings::single("Keep", new)).unwrap();
    it.run(1.0);
    assert_eq!(it.playing(), "teams on keep");
    it.leave(ada);
    assert_eq!(it.playing(), "deathmatch on spire");
}

#[test]
fn the_owner_changes_to_another_map_of_their_own_and_a_guest_receives_it() {
    let extra_maps = vec![cinderkeep_sim::Map::find("../../tests/maps/yard.tmx").unwrap()];
    let mut it = TestRoom::new(MatchSettings { extra_maps, ..MatchSettings::default() });
    let (owner, guest) = (it.join_as_owner(), it.join(1, "Bo"));
    assert!(it.info(owner).maps.iter().any(|it| it.name == "yard"));
    it.call(owner, &change(&[Setting::Map("yard".into())]));
    it.run(2.0);
    assert_eq!((it.playing(), &*it.info(guest).options.map), ("deathmatch on yard".into(), "yard"));
}

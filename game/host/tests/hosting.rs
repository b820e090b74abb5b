//! Starting matches, and the bots' seats.

use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox, Server};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, Input, PlayerSession};
use std::time::Duration;

fn hosted(bots: u32, seats: u32, seed: u64) -> Sandbox<Cinderkeep> {
    let mut settings = MatchSettings { bots, ..MatchSettings::default() };
    (settings.server.max_players, settings.server.seed) = (seats, seed);
    Sandbox::new(settings.start().unwrap(), 1)
}

fn play(sandbox: &mut Sandbox<Cinderkeep>, seconds: u64) -> Vec<PlayerSession> {
    sandbox.run(Duration::from_secs(seconds), |_, _| Input::default());
    sandbox.server().world().iter::<PlayerSession>().map(|(_, session)| session.clone()).collect()
}

fn names(sandbox: &mut Sandbox<Cinderkeep>) -> Vec<String> {
    play(sandbox, 1).iter().map(|session| session.nickname.to_string()).collect()
}

#[test]
fn bots_give_their_seats_to_people_and_take_them_back() {
    let mut sandbox = hosted(2, 3, 1);
    assert_eq!(names(&mut sandbox), ["Ash Bot", "Flint Bot"]);
    sandbox.join(JoinRequest::new("Ada"), LinkProfile::default());
    assert_eq!(names(&mut sandbox), ["Ash Bot", "Flint Bot", "Ada"]);
    let bob = sandbox.join(JoinRequest::new("Bob"), LinkProfile::default());
    assert_eq!(names(&mut sandbox), ["Ash Bot", "Ada", "Bob"]);
    sandbox.client_mut(bob).leave();
    assert_eq!(names(&mut sandbox), ["Ash Bot", "Ada", "Flint Bot"]);
}

#[test]
fn there_are_never_more_bots_than_seats() {
    assert_eq!(names(&mut hosted(u32::MAX, 10, 1)).len(), 10);
}

#[test]
fn hosted_bots_fight_and_the_seed_decides_how() {
    let outcome = |seed| {
        let mut sandbox = hosted(4, 16, seed);
        assert!(play(&mut sandbox, 60).iter().map(|session| session.score).sum::<i32>() >= 5);
        sandbox.server().world().hash()
    };
    assert_eq!(outcome(1), outcome(1));
    assert_ne!(outcome(1), outcome(2));
}

#[test]
fn a_bad_setting_is_named() {
    let problem = |settings: MatchSettings| settings.start().err().unwrap().to_string();
    assert!(problem(MatchSettings { map: "moat".into(), ..MatchSettings::default() }).contains("\"moat\""));
    let mut seatless = MatchSettings::default();
    seatless.server.max_players = 0;
    assert!(problem(seatless).contains("from 1 to 1024"));
}

fn bot_match(reported_hits: bool) -> Server<Cinderkeep> {
    MatchSettings { bots: 6, reported_hits, ..MatchSettings::default() }.start().unwrap()
}

#[test]
fn bots_hit_alike_whether_or_not_people_report_their_hits() {
    let [judged, reported] = [false, true].map(|reported_hits| {
        let mut sandbox = Sandbox::new(bot_match(reported_hits), 1);
        assert_eq!(sandbox.server().game().has_reported_hits(), reported_hits);
        play(&mut sandbox, 30).iter().map(|it| (it.nickname.to_string(), it.score)).collect::<Vec<_>>()
    });
    assert!(reported.iter().any(|(_, score)| *score > 0));
    assert_eq!(judged, reported);
}

#[test]
fn a_match_with_bots_survives_a_rollback_on_every_tick() {
    for reported_hits in [false, true] {
        assert_eq!(bot_match(reported_hits).sync_test(1_800), Ok(()));
    }
}

#[test]
fn without_services_a_map_file_and_a_recording_are_refused() {
    let error = |settings: MatchSettings| settings.start().err().unwrap().to_string();
    let record = Some(cinderkeep_host::RecordingSettings::capped("replays".into(), 0));
    assert!(error(MatchSettings { record, ..MatchSettings::default() }).contains("no file system"));
    let map = "../../tests/maps/yard.tmx".into();
    assert!(error(MatchSettings { map, ..MatchSettings::default() }).contains("yard.tmx"));
}

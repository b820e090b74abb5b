//! From one match to the next, and the flags that shape them.

use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::{JoinRequest, Sandbox, Watch};
use cinderkeep_host::{HostSettings, MatchSettings};
use cinderkeep_native::flags::MatchFlags;
use cinderkeep_native::{Host, start_match};
use cinderkeep_quic::{Identity, Listener};
use cinderkeep_sim::{Cinderkeep, Input, Mode, Phase, Pickup, PlayerCharacter, PlayerSession, RoundTrips};
use cinderkeep_sim::{MatchRules, MatchState, Rename, Skill};
use clap::Parser;
use std::time::Duration;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    flags: MatchFlags,
}

fn settings(flags: &str) -> Result<MatchSettings, clap::Error> {
    Ok(Flags::try_parse_from(["host"].into_iter().chain(flags.split_whitespace()))?.flags.settings())
}

fn play(sandbox: &mut Sandbox<Cinderkeep>, seconds: u64) {
    sandbox.run(Duration::from_secs(seconds), |_, _| Input::default());
}

/// The first five maps, each of which named the next in advance.
fn maps_played(first: &str, flags: &str) -> Vec<String> {
    let settings = settings(&format!("--time-limit 1 --warm-up 0 {flags}")).unwrap();
    let mut sandbox = Sandbox::new(start_match(&MatchSettings { map: first.into(), ..settings }).unwrap(), 1);
    play(&mut sandbox, 1);
    let played = (0..5).map(|_| {
        let game = sandbox.server().game().clone();
        play(&mut sandbox, 16);
        assert_eq!(game.next_map(), Some(sandbox.server().game().map().name()));
        game.map().name().to_owned()
    });
    played.collect()
}

#[test]
fn maps_of_about_one_size_take_turns_unless_a_rotation_is_given() {
    assert_eq!(maps_played("keep", ""), ["keep", "foundry", "spire", "keep", "foundry"]);
    assert_eq!(maps_played("spire", ""), ["spire", "keep", "foundry", "spire", "keep"]);
    assert_eq!(maps_played("depths", ""), ["depths"; 5]);
    assert_eq!(
        maps_played("keep", "--rotation spire,depths"),
        ["keep", "spire", "depths", "spire", "depths"]
    );
}

#[test]
fn a_player_on_a_bad_link_arrives_on_the_next_map_with_their_name_and_side_and_no_score() {
    let settings = settings("--mode teams --time-limit 40 --warm-up 8").unwrap();
    let mut sandbox = Sandbox::new(start_match(&MatchSettings { bots: 5, ..settings }).unwrap(), 1);
    sandbox.join(JoinRequest::new("Ada"), "rtt=150,jitter=20,loss=5".parse().unwrap());
    play(&mut sandbox, 2);
    sandbox.client_mut(0).call(&Rename { name: "Zoë".into() }).unwrap();
    let seen = |sandbox: &Sandbox<Cinderkeep>| {
        let world = sandbox.client(0).scene().unwrap().world();
        let sessions = || world.iter::<PlayerSession>().map(|(_, it)| it);
        let players: Vec<_> = sessions().map(|it| (it.player, it.nickname.to_string(), it.team)).collect();
        (MatchState::of(world).unwrap().phase, players, sessions().map(|it| it.deaths).sum::<u32>())
    };
    play(&mut sandbox, 50);
    let (phase, players, deaths) = seen(&sandbox);
    assert!(phase == Phase::Result && deaths > 0 && players.iter().any(|it| it.1 == "Zoë"));

    play(&mut sandbox, 12);
    assert_eq!(seen(&sandbox), (Phase::WarmUp, players, 0));
    let (client, map) = (sandbox.client(0), sandbox.client(0).game().unwrap().map());
    let world = client.scene().unwrap().world();
    assert_eq!(map.name(), "foundry");
    assert!(
        map.spawns()
            .contains(&world.owned_by::<PlayerCharacter>(client.player().unwrap()).unwrap().1.position)
    );
    assert!(
        world.iter::<Pickup>().all(|(_, seen)| map.pickups().iter().any(|it| it.position == seen.position))
    );
}

#[test]
fn a_match_that_everyone_leaves_goes_back_to_its_warm_up() {
    let mut sandbox = Sandbox::new(start_match(&settings("").unwrap()).unwrap(), 1);
    let clients = ["Ada", "Bob"].map(|name| sandbox.join(JoinRequest::new(name), Default::default()));
    play(&mut sandbox, 8);
    let phases = clients.map(|client| {
        sandbox.client_mut(client).leave();
        play(&mut sandbox, 1);
        MatchState::of(sandbox.server().world()).unwrap().phase
    });
    assert_eq!(phases, [Phase::Playing, Phase::WarmUp]);
}

#[test]
fn whole_matches_with_every_weapon_survive_a_rollback_at_every_tick() {
    let settings = settings("--mode teams --time-limit 25 --warm-up 2 --skill hard").unwrap();
    assert_eq!(start_match(&MatchSettings { bots: 8, ..settings }).unwrap().sync_test(50 * 60), Ok(()));
}

#[test]
fn everyone_is_told_everyones_round_trip() {
    let mut sandbox = Sandbox::new(start_match(&MatchSettings::default()).unwrap(), 1);
    for link in ["rtt=40", "rtt=200,jitter=20,loss=5"] {
        sandbox.join(JoinRequest::new("Ada"), link.parse().unwrap());
    }
    let (mut watch, mut received) = (Watch::<Vec<u16>>::new(), Vec::new());
    watch.on_rpc::<RoundTrips>(|received, pings, _| *received = pings.0.iter().map(|(_, ms)| *ms).collect());
    for _ in 0..600 {
        sandbox.advance(Duration::from_micros(16_667));
        sandbox.frame(1, &Input::default());
        sandbox.frame(0, &Input::default()).inspect(|scene| watch.dispatch(scene, &mut received));
    }
    assert!(received[0].abs_diff(40) <= 17 && received[1].abs_diff(200) <= 17, "{received:?}");
}

#[test]
fn flags_change_the_standard_rules_and_zero_lifts_a_limit() {
    assert_eq!(settings("").unwrap().rules, MatchRules::standard(Mode::Deathmatch));
    let given = settings("--mode Teams --skill hard --score-limit 0 --time-limit 90 --warm-up 0").unwrap();
    let rules = MatchRules { mode: Mode::Teams, time_limit_s: Some(90), ..MatchRules::default() };
    assert_eq!((given.rules, given.skill), (rules, Skill::Hard));
    for (flags, advice) in [
        ("--mode race", "deathmatch, teams"),
        ("--skill godlike", "easy, normal, hard"),
        ("--time-limit 999999", "86400"),
    ] {
        assert!(settings(flags).unwrap_err().to_string().contains(advice), "{flags}");
    }
}

#[test]
fn a_file_repeats_unless_a_rotation_is_given_and_may_be_part_of_one() {
    const YARD: &str = "../../tests/maps/yard.tmx";
    assert_eq!(maps_played(YARD, ""), ["yard"; 5]);
    let rotation = format!("--rotation spire,{YARD},keep");
    assert_eq!(maps_played(YARD, &rotation), ["yard", "keep", "spire", "yard", "keep"]);
}

#[test]
fn a_mistyped_name_in_the_rotation_stops_the_start() {
    let refusal = start_match(&settings("--rotation keep,moat").unwrap()).err().unwrap().to_string();
    assert!(refusal.contains("\"moat\"") && refusal.contains("foundry"), "{refusal}");
}

#[test]
fn a_quick_match_waits_for_its_least_players_and_ends_when_one_is_left_alone() {
    let mut settings = MatchSettings { bots: 2, ..settings("--warm-up 1").unwrap() };
    settings.rules.least_players = Some(3);
    let mut sandbox = Sandbox::new(start_match(&settings).unwrap(), 1);
    let after = |sandbox: &mut Sandbox<Cinderkeep>, seconds| {
        play(sandbox, seconds);
        let world = sandbox.server().world();
        (MatchState::of(world).unwrap().phase, settings.rules.missing_players(world))
    };
    for expected in [(Phase::WarmUp, 2), (Phase::WarmUp, 1), (Phase::Playing, 0)] {
        sandbox.join(JoinRequest::new("Ada"), Default::default());
        assert_eq!(after(&mut sandbox, 2), expected);
    }
    for (client, expected) in [(0, (Phase::Playing, 1)), (1, (Phase::Result, 2))] {
        sandbox.client_mut(client).leave();
        assert_eq!(after(&mut sandbox, 1), expected);
    }
    assert_eq!(after(&mut sandbox, 15), (Phase::WarmUp, 2));
}

#[test]
fn a_quick_match_goes_on_while_its_only_player_is_away() {
    let mut settings = MatchSettings { bots: 2, ..settings("--warm-up 1").unwrap() };
    settings.rules.least_players = Some(1);
    let mut sandbox = Sandbox::new(start_match(&settings).unwrap(), 1);
    sandbox.server_mut().issue_tickets([1; 32]);
    sandbox.join(JoinRequest::new("Ada"), Default::default());
    play(&mut sandbox, 2);
    sandbox.lose_connection(0);
    play(&mut sandbox, 5);
    assert_eq!(MatchState::of(sandbox.server().world()).unwrap().phase, Phase::Playing);
}

#[test]
fn the_next_map_is_downloaded_while_the_result_shows() {
    let settings = settings("--time-limit 2 --warm-up 0 --rotation ../../tests/maps/yard.tmx").unwrap();
    let mut sandbox = Sandbox::new(start_match(&settings).unwrap(), 1);
    let client = sandbox.join_downloading(JoinRequest::new("Ada"), "rtt=100".parse().unwrap());
    let mut asked_in = Vec::new();
    while sandbox.client(client).game().is_none_or(|game| game.map().name() != "yard") {
        sandbox.run(Duration::from_millis(10), |_, _| Input::default());
        assert!(sandbox.now() < Duration::from_secs(20) && sandbox.client(client).download().is_none());
        while let Some(event) = sandbox.server_mut().poll_event() {
            let phase = MatchState::of(sandbox.server().world()).map(|match_state| match_state.phase);
            asked_in.extend(phase.filter(|_| matches!(event, ServerEvent::Downloading { .. })));
        }
    }
    assert_eq!(asked_in, [Phase::Result]);
}

#[test]
fn solo_play_has_no_limit_on_inactivity_and_a_served_room_has_90_s() {
    let settings = MatchSettings::default();
    assert_eq!(start_match(&settings).unwrap().config().inactivity_limit, None);
    let (rooms, host) = Host::start(&HostSettings::single("Keep", settings)).unwrap();
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
    let _hosted = listener.spawn_rooms(rooms).unwrap();
    let limit = host.control().with_server("main", |server| server.config().inactivity_limit);
    assert_eq!(limit, Ok(Some(Duration::from_secs(90))));
}

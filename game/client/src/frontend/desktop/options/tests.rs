use super::*;
use cinderkeep_sim::{MatchRules, Skill};

const HOST: LaunchMode = LaunchMode::Host(Listen::Everywhere(1));

fn parse(flags: &str) -> Options {
    Options::parse_from(["cinderkeep"].into_iter().chain(flags.split_whitespace()))
}

#[test]
fn flags_choose_how_the_match_starts() {
    assert_eq!(parse("").launch_mode(), None);
    let host_at = |address: &str| LaunchMode::Host(Listen::At(address.parse().unwrap()));
    for (flags, launch_mode) in [
        ("--solo", LaunchMode::Solo),
        ("--sandbox", LaunchMode::Sandbox),
        ("--host", LaunchMode::Host(Listen::Everywhere(7777))),
        ("--host 127.0.0.1:0", host_at("127.0.0.1:0")),
        ("--host 127.0.0.1", host_at("127.0.0.1:7777")),
        ("--connect localhost", LaunchMode::Join("localhost:7777".into())),
    ] {
        assert_eq!(parse(flags).launch_mode(), Some(launch_mode), "{flags}");
    }
}

#[test]
fn flags_name_a_room_or_a_pool_and_without_a_server_ask_for_a_search() {
    let destination = |flags| launch(flags, Settings::default(), None).destination;
    assert_eq!(destination("--connect a"), Destination::Any);
    assert_eq!(destination("--connect a --room duel"), Destination::Room("duel".into()));
    assert_eq!(destination("--quick-match --connect a"), Destination::QuickMatch(None));
    let searches =
        ["--quick-match", "--quick-match goals", "--quick-match --connect a"].map(|it| parse(it).search());
    assert_eq!(searches, [Some(None), Some(Some("goals".into())), None]);
}

#[test]
fn the_router_is_asked_only_on_request_and_the_match_is_announced_unless_turned_off() {
    let asks = |flags, launch_mode| {
        let launch = launch(flags, Settings { upnp: true, ..Settings::default() }, launch_mode);
        (launch.upnp, launch.lan)
    };
    assert_eq!(asks("--host", None), (false, true));
    assert_eq!(asks("--host --upnp --lan=false", None), (true, false));
    assert_eq!(asks("", Some(HOST)), (true, true));
    assert_eq!(asks("--upnp=false", Some(HOST)), (false, true));
}

fn launch(flags: &str, mut saved: Settings, launch_mode: Option<LaunchMode>) -> LaunchOptions {
    let (options, mut map_list) = (parse(flags), MapList::new(None));
    let map = options.load_flag_maps(&mut map_list).unwrap();
    options.apply_to_settings(&mut saved, &map_list, map);
    let from_menu = launch_mode.map(StartRequest::new);
    options.launch(&saved, &map_list, &from_menu.or(options.start()).unwrap())
}

fn own_match(flags: &str, saved: Settings) -> MatchSettings {
    launch(flags, saved, parse(flags).launch_mode().is_none().then_some(LaunchMode::Solo)).own_match
}

fn last_choices() -> Settings {
    Settings {
        map: "spire".into(),
        bots: 9,
        bots_when_hosting: 8,
        mode: Mode::Teams,
        score_limit: Some(5),
        max_players: 2,
        ..Settings::default()
    }
}

#[test]
fn a_local_match_has_reported_hits_only_when_asked() {
    let reported = |flags| own_match(flags, Settings::default()).start().unwrap().game().has_reported_hits();
    assert!(reported("--host --reported-hits") && !reported("--host"));
}

#[test]
fn the_saved_netcode_is_for_hosting_from_the_menu_and_a_flag_is_for_any_match() {
    let netcode = |flags: &str, launch_mode: LaunchMode| {
        let saved = Settings { netcode: "paced".into(), ..Settings::default() };
        launch(flags, saved, Some(launch_mode)).own_match.server.netcode()
    };

    let names =
        [netcode("", HOST), netcode("", LaunchMode::Solo), netcode("--host", HOST)].map(|it| it.name());
    assert_eq!(names, ["paced", "snapshots", "snapshots"]);
    for launch_mode in [HOST, LaunchMode::Solo] {
        let delay = std::time::Duration::from_millis(80);
        assert_eq!(
            netcode("--netcode lockstep --input-delay-ms 80", launch_mode),
            cinderkeep_engine::Netcode::lockstep(delay)
        );
    }
    assert!(
        parse("--netcode paced --reported-hits").check().is_err() && parse("--easing 9").check().is_err()
    );
}

#[test]
fn solo_play_has_bots_and_hosting_has_none_unless_asked() {
    let bots = ["--solo", "--host", "--host --bots 5"].map(|flags| own_match(flags, last_choices()).bots);
    assert_eq!(bots, [3, 0, 5]);
}

#[test]
fn a_match_that_flags_start_ignores_the_last_choices() {
    let played = own_match("--host", last_choices());
    assert_eq!(
        (played.map.to_str().unwrap(), played.rules, played.server.max_players),
        ("keep", MatchRules::standard(Mode::Deathmatch), 16)
    );
}

#[test]
fn goals_is_played_on_the_court_and_a_named_map_without_goals_ends_a_saved_choice_of_it() {
    let played = own_match("--solo --mode goals --sides 3", last_choices());
    assert_eq!((played.map.to_str().unwrap(), played.rules.sides), ("court", Some(3)));
    assert_eq!(own_match("--mode goals", last_choices()).map.to_str(), Some("court"));
    let saved = Settings { mode: Mode::Goals, map: "court".into(), ..Settings::default() };
    assert_eq!(own_match("--map spire", saved.clone()).rules.mode, Mode::Deathmatch);
    assert!(own_match("--solo --mode goals --map spire", saved).start().is_err());
}

#[test]
fn flags_preset_the_menu_over_the_last_choices() {
    let played = own_match("--skill hard --time-limit 0 --warm-up 2 --bots 1", last_choices());
    let rules = MatchRules {
        mode: Mode::Teams,
        sides: None,
        score_limit: Some(5),
        time_limit_s: None,
        warm_up_s: Some(2),
        least_players: None,
        people_against_bots: false,
        instagib: false,
    };
    assert_eq!(
        (played.map.to_str().unwrap(), played.bots, played.skill, played.rules),
        ("spire", 1, Skill::Hard, rules)
    );
}

#[test]
fn every_bot_that_a_flag_asks_for_has_a_seat() {
    for (start, people) in [("--solo", 1), ("--host", 1), ("--sandbox", 2), ("", 1)] {
        for bots in [40, 254] {
            let played = own_match(&format!("{start} --bots {bots}"), Settings::default());
            assert!(played.bots == bots && played.server.max_players >= bots + people, "{start} {bots}");
            assert!(played.check().is_ok());
        }
    }
}

#[test]
fn more_bots_than_seats_or_a_rule_that_the_mode_ignores_gives_a_warning() {
    let warning = |flags, launch_mode: LaunchMode| {
        warnings(&launch_mode, &launch(flags, last_choices(), Some(launch_mode.clone())).own_match)
    };
    assert!(matches!(&warning("", HOST)[..], [it] if it.starts_with("only 2 of the 8 bots can play")));
    assert_eq!(warning("--solo --bots 40", LaunchMode::Solo), [""; 0]);
    assert_eq!(
        warning("--solo --people-against-bots", LaunchMode::Solo),
        ["people_against_bots has no effect in the mode deathmatch"]
    );
}

#[test]
fn a_netcode_from_the_host_page_has_the_servers_budget() {
    let (options, start) = (parse("--netcode paced"), StartRequest::new(HOST));
    let server = options.launch(&Settings::default(), &MapList::new(None), &start).own_match.server;
    assert_eq!(server.max_bytes_per_second, Some(248 * 125));
}

#[test]
fn local_matches_are_recorded_under_the_data_folder_only_if_the_setting_says_so() {
    let recording = |start: &str, record| {
        let played =
            own_match(&format!("{start} --data-dir saves"), Settings { record, ..Settings::default() });
        played.record.map(|it| (it.dir, it.max_bytes))
    };
    let expected = Some((PathBuf::from("saves/replays"), None));
    assert_eq!([recording("--solo", true), recording("--host", true)], [expected.clone(), expected]);
    assert_eq!([recording("--solo", false), recording("--sandbox", true)], [None, None]);
}

#[test]
fn a_pasted_address_is_joined_in_its_plain_form_and_a_wrong_one_is_wrong_usage() {
    let connect = |address| Options::try_parse_from(["cinderkeep", "--connect", address]);
    assert_eq!(
        connect(" udp://Keep.example./\n").unwrap().launch_mode(),
        Some(LaunchMode::Join("keep.example:7777".into()))
    );
    assert!(connect("192.168.1").unwrap_err().to_string().contains("four numbers"));
}

use super::keys::{Key, Scope};
use super::*;
use crate::flags::Flags;
use cinderkeep_engine::{LAG_COMPENSATION, Netcode};
use cinderkeep_sim::Mode;
use std::{ffi::OsString, path::PathBuf, time::Duration};

const SECRET: &str = "hunter2";

fn load(text: &str, flags: &str) -> Result<Config, Vec<String>> {
    let arguments: Vec<_> =
        ["server"].into_iter().chain(flags.split_whitespace()).map(OsString::from).collect();
    let (path, flags) = (std::env::temp_dir().join("server.toml"), Flags::read(&arguments).unwrap());
    Config::from_text(text, &path, &flags.settings).map_err(|it| it.messages(Path::new("file"), text))
}

fn flag_keys() -> impl Iterator<Item = Key> {
    Key::all().filter(|key| key.scope() != Scope::Pool)
}

/// Every resulting setting, as text.
#[track_caller]
fn effect(text: &str, flags: &str) -> String {
    let Config { settings, host, .. } = load(text, flags).unwrap();
    // A room's setting counts by its effect on `host`, where a stated default equals an absent one.
    let settings = ServerSettings { room: toml::Table::new().try_into().unwrap(), ..settings };
    format!("{settings:?} {:?} {host:?}", settings.limits.limits())
}

/// A value other than the default, and the flags without which it has no effect.
fn sample(key: Key) -> (String, &'static str) {
    let other_flags = match key.name() {
        "input_delay_ms" | "hash_interval_ms" => "--netcode=lockstep",
        "rollback_window_ms" | "guess_decay" | "easing" => "--netcode=rollback",
        "record_max_mb" => "--record=replays",
        _ => "",
    };
    let candidates = match key.name() {
        "map" | "rotation" => vec!["spire".into()],
        "moderators" | "reserved" => vec!["ab".repeat(16)],
        _ if key.holds::<PathBuf>() => vec![std::env::temp_dir().join("elsewhere").display().to_string()],
        _ => [key.choices(), ["33", "3", "127.0.0.1:9", "::1"].map(String::from).into()].concat(),
    };
    let is_new =
        |text: &String| key.check(&key.typed(text)).is_ok() && Some(&**text) != default(key).as_deref();
    (
        candidates.into_iter().find(is_new).unwrap_or_else(|| panic!("no sample for {}", key.name())),
        other_flags,
    )
}

/// The default that `--help` shows, if it is a single value.
fn default(key: Key) -> Option<String> {
    let help = key.flag.get_help().unwrap().to_string();
    let stated = help.split_once("[default: ").and_then(|(_, it)| it.strip_suffix(']'));
    let declared = key.flag.get_default_values().first().and_then(|it| it.to_str());
    declared.or(stated.filter(|it| !it.contains(' '))).map(String::from)
}

#[test]
fn every_flag_is_a_key_with_the_same_effect_and_overrides_it() {
    for key in flag_keys().filter(|key| LAG_COMPENSATION || key.name() != "max_rewind_ms") {
        let (value, other_flags) = sample(key);
        let line = format!("{} = {}", key.name(), key.typed(&value));
        let flags = |value| format!("{other_flags} --{}={value}", key.flag.get_long().unwrap());
        let (unchanged, changed) = (effect("", other_flags), effect(&line, other_flags));
        assert_ne!(changed, unchanged, "{line} does nothing");
        assert_eq!(changed, effect("", &flags(value)), "{line}");
        if let Some(default) = default(key) {
            assert_eq!(effect(&line, &flags(default)), unchanged, "{line}");
        }
    }
}

#[test]
fn the_default_file_has_every_key_and_gives_the_defaults_commented_or_not() {
    let uncommented = template().replace("\n# ", "\n");
    let table: toml::Table = uncommented.parse().unwrap();
    assert!(Key::all().all(|key| table.contains_key(key.name()) != (key.scope() == Scope::Pool)));
    for &netcode in Netcode::ALL {
        let flags = format!("--netcode {netcode}");
        assert_eq!(effect(&template(), &flags), effect("", &flags));
        assert_eq!(effect(&uncommented, &flags), effect("", &flags));
        let edited = uncommented.replace("netcode = \"\"", &format!("netcode = \"{netcode}\""));
        assert_eq!(effect(&edited, ""), effect("", &flags));
    }
}

#[test]
fn any_one_line_of_the_default_file_can_be_uncommented_alone() {
    let (template, unchanged) = (template(), effect("", ""));
    let top_level = template.lines().filter_map(|line| line.strip_prefix("# "));
    let lines: Vec<_> = top_level.take_while(|line| !line.starts_with('[')).collect();
    assert_eq!(lines.len(), flag_keys().count());
    for line in lines {
        assert_eq!(effect(line, ""), unchanged, "{line}");
    }
}

#[test]
fn a_file_may_state_the_defaults_of_another_netcodes_options() {
    let text = "input_delay_ms = 150\nrollback_window_ms = 250\nguess_decay = 3\neasing = 15\n\
        hash_interval_ms = 250\nmax_kbps = 248";
    for flags in Netcode::ALL.iter().map(|netcode| format!("--netcode {netcode}")) {
        assert_eq!(effect(text, &flags), effect("", &flags));
    }
}

#[test]
fn a_file_of_version_1_has_the_same_effect_as_one_of_version_2() {
    let text = include_str!("../../tests/fixtures/config-1.toml");
    assert_eq!(effect(text, ""), effect(&text.replace("version = 1", "version = 2"), ""));
    let rooms = load(text, "").unwrap().host.rooms;
    let seats = Vec::from_iter(rooms.iter().map(|(_, it)| (it.server.max_players, it.bots)));
    assert_eq!(seats, [(12, 4), (2, 4)]);
}

#[test]
fn kilobits_become_the_engines_bytes() {
    assert_eq!(load("", "--max-kbps 64").unwrap().host.rooms[0].1.server.max_bytes_per_second, Some(8_000));
}

#[test]
fn rooms_and_pools_inherit_from_the_flags_and_the_top_level() {
    let text = "bots = 2\nmode = 'teams'\nmax_kbps = 64\npassword = 'x'\n\
        [rooms.zoo]\n\
        [rooms.duel]\nbots = 0\nnetcode = 'lockstep'\ninput_delay_ms = 50\npassword = ''\n\
        [pools.big]\nleast = 4\nmost = 8\n";
    let host = load(text, "--bots 5").unwrap().host;
    let [(first, zoo), (_, duel)] = &host.rooms[..] else { panic!("{host:?}") };
    assert_eq!((&**first, zoo.bots, zoo.server.max_bytes_per_second), ("zoo", 5, Some(8_000)));
    assert_eq!((zoo.server.password.as_deref(), duel.server.password.as_deref()), (Some("x"), None));
    assert_eq!((duel.bots, duel.rules.mode, duel.server.max_bytes_per_second), (0, Mode::Teams, None));
    assert_eq!(duel.server.netcode(), Netcode::lockstep(Duration::from_millis(50)));
    let [big] = &host.pools[..] else { panic!("{host:?}") };
    assert_eq!((big.least, big.most, big.settings.bots, big.settings.rules.mode), (4, 8, 5, Mode::Teams));
    assert!(load("[pools]", "").unwrap().host.pools.is_empty());
}

#[test]
fn a_room_can_opt_out_of_a_capped_recording() {
    let host = load("record = 'replays'\nrecord_max_mb = 5\n[rooms.a]\nrecord = ''", "").unwrap().host;
    assert_eq!(host.rooms[0].1.record, None);
}

#[test]
fn no_pool_or_room_that_was_not_asked_for_gets_round_a_password() {
    for (text, expected) in [
        ("", "main goals"),
        ("password = 'x'", "main goals"),
        ("[rooms.a]", "a"),
        ("[rooms.a]\npassword = 'x'", "a"),
        ("[rooms.a]\n[pools.b]", "a b"),
        ("[pools]", "main"),
        ("[pools.b]", "main b"),
        ("[pools.b]\npassword = 'x'", "b"),
        ("password = 'x'\n[pools.b]", "main b"),
    ] {
        let host = load(text, "").unwrap().host;
        let names = host.rooms.iter().map(|it| &*it.0).chain(host.pools.iter().map(|it| &*it.name));
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected, "{text}");
    }
}

#[test]
fn those_who_need_no_password_are_counted_over_rooms_and_pools() {
    let rooms = "max_rooms = 5\nmax_spectators = 1\n[rooms.a]\npassword = 'x'\n[rooms.b]\nmax_players = 7\n";
    let pools = format!("{rooms}[pools.c]\nmost = 2\n[pools.d]\nmost = 3\n[pools.e]\npassword = 'x'");
    for (text, flags, expected) in [
        ("", "--password x", "nobody"),
        ("[rooms.main]\npassword = 'x'", "", "nobody"),
        ("max_rooms = 1\n[rooms.a]\npassword = 'x'\n[pools.b]", "", "nobody"),
        (rooms, "", "up to 8 people (7 players, 1 watching)"),
        (&pools, "", "up to 20 people (16 players, 4 watching)"),
        (&pools, "--connections 10", "up to 10 people (10 players, 4 watching)"),
    ] {
        assert_eq!(load(text, flags).unwrap().access(), format!("{expected} can get in without a password"));
    }
}

#[test]
fn more_bots_than_seats_give_a_warning_for_each_room_and_pool() {
    let warnings = |text, flags| load(text, flags).unwrap().warnings();
    let of_main = "room main: only 16 of the 254 bots can play, since there are no more seats: \
        lower bots, or raise max_players";
    assert_eq!([warnings("bots = 254", ""), warnings("", "--bots 254")], [[of_main]; 2]);
    assert_eq!(warnings("bots = 16", ""), [""; 0]);
    assert_eq!(
        warnings("bots = 5\n[rooms.a]\n[pools.b]\nmost = 4", ""),
        ["pool b: only 4 of the 5 bots can play, since there are no more seats: lower bots, or raise most"]
    );
}

#[test]
fn a_rule_that_the_mode_ignores_gives_a_warning() {
    let warnings = |text| load(text, "").unwrap().warnings();
    assert_eq!(
        warnings("people_against_bots = true\n[rooms.a]\n[pools.b]\nmode = 'teams'\nsides = 3"),
        [
            "room a: people_against_bots has no effect in the mode deathmatch",
            "pool b: sides has no effect in the mode teams"
        ]
    );
    assert_eq!(warnings("mode = 'survival'\nsides = 3\npeople_against_bots = true"), [""; 0]);
}

#[test]
fn paths_start_at_the_file_and_those_of_flags_do_not() {
    let config = load(r#"data_dir = "a\\b""#, "--record replays").unwrap();
    assert_eq!(config.settings.data_dir, Some(std::env::temp_dir().join(r"a\b")));
    assert_eq!(config.host.rooms[0].1.record.as_ref().unwrap().dir, Path::new("replays"));
    assert_eq!(
        load("data_dir = '~/x'", "").unwrap().settings.data_dir,
        std::env::home_dir().map(|it| it.join("x"))
    );
}

#[test]
fn other_spellings_of_a_value_mean_the_same() {
    let plain = effect("bots = 16\nmode = 'teams'\nrotation = ['keep', 'spire']", "");
    assert_eq!(effect("version = '1'\nbots = '16'\nmode = 'Teams'\nrotation = 'keep, spire'", ""), plain);
    assert_eq!(
        effect("bots = 0x10\n\"mode\" = '''teams'''\nrotation = [\n'keep',\n\"spire\",\n]", ""),
        plain
    );
}

#[test]
fn an_error_names_its_line_and_the_fix() {
    for (text, line, hint) in [
        ("max_player = 4", 1, r#"unknown key "max_player"; did you mean "max_players"?"#),
        ("max-players = 4", 1, r#"did you mean "max_players"?"#),
        ("MaxPlayers = 4", 1, r#"did you mean "max_players"?"#),
        ("port = 4", 1, r#"did you mean "bind"?"#),
        ("zzz = 4", 1, "`default-config` lists the keys"),
        ("least = 4", 1, "belongs in a [pools.NAME] table"),
        ("[rooms.a]\nbind = '::1'", 2, "move it above the first [table]"),
        ("[rooms.a]\nbnid = '::1'", 2, r#"did you mean "bind"?"#),
        ("[pools.a]\nmax_players = 4", 2, "is called most"),
        ("[room.a]", 1, "did you mean [rooms.NAME]?"),
        ("[[rooms]]\nname = 'a'", 1, "such as [rooms.NAME]"),
        ("[limits]\nidle_seconds = 4", 1, "shows where each goes"),
        ("[rooms.'a b']", 1, "letters, digits"),
        ("mode = 'team'", 1, r#"did you mean "teams"?"#),
        ("netcode = 'rolback'", 1, r#"did you mean "rollback"?"#),
        ("log_level = 'warning'", 1, r#"did you mean "warn"?"#),
        ("rotation = [\n'keep',\n'fundry']", 3, r#"did you mean "foundry"?"#),
        ("map = 'gone.tmx'", 1, "gone.tmx"),
        ("max_players = 1025", 1, "max_players = 1025: write a whole number from 1 to 1024"),
        ("max_players = 2.5", 1, "from 1 to 1024"),
        ("max_players = [2]", 1, "write one value"),
        ("easing = 'fast'", 1, "write a number"),
        ("max_rewind_ms = -1", 1, "write a whole number, 0 or more"),
        ("bots = 99999999999999999999", 1, "from 0 to 4294967295"),
        ("reported_hits = 'yes'", 1, "true, false"),
        ("metrics = 9777", 1, "IP:PORT"),
        ("name = 1_000", 1, "in quotes"),
        ("bots = 1\nbots = 2", 2, "delete one"),
        ("mode = teams", 1, "key = \"text\""),
        ("mode = “teams”", 1, "curled the quotes"),
        ("```toml", 1, "delete this line"),
        ("bots\u{a0}= 1", 1, "no-break"),
        (r#"record = "C:\new\table""#, 1, "use single quotes"),
        (r#"record = "D:\x64""#, 1, "use single quotes"),
        (r#"record = "C:\Users\ada""#, 1, "use single quotes"),
        (r#"record = "replays\""#, 1, "use single quotes"),
        ("version = 3\nnews = 1", 1, "update the program"),
        ("record_max_mb = 5", 1, "record_max_mb needs record"),
        ("snapshot_rate = 31\ntick_rate = 60\n[rooms.a]\ntick_rate = 30", 4, "to the tick rate"),
        ("input_delay_ms = 1001\nnetcode = 'lockstep'", 1, "1 to 1000 ms"),
        ("reported_hits = true\nnetcode = 'paced'", 1, "does not go with the netcode paced"),
        ("input_delay_ms = 100\nnetcode = 'paced'", 1, "does not go with the netcode paced"),
        (
            "map = 'keep'\n[pools.a]\nmode = 'goals'",
            2,
            "a inherits map: the map \"keep\" lacks goals for two sides",
        ),
        ("[pools.a]\nmost = 4\nleast = 5", 3, "from 1 to most"),
        ("max_rooms = 1\n[rooms.a]\n[rooms.b]", 3, "more rooms than max_rooms"),
    ] {
        let found = load(&format!("# A comment.\n{text}\n"), "").unwrap_err();
        let is_right = found[0].starts_with(&format!("file, line {}: ", line + 1)) && found[0].contains(hint);
        assert!(is_right && found.len() == 1, "{text:?} gave {found:?}");
    }
}

#[test]
fn all_wrong_keys_and_values_are_listed_at_once_in_order() {
    let found = load("skil = 1\nmode = 'x'\n[rooms.a]\nbots = -1", "").unwrap_err();
    assert_eq!(found.iter().map(|it| &it[6..12]).collect::<Vec<_>>(), ["line 1", "line 2", "line 4"]);
    let endless: String = (0..1_000).map(|number| format!("key{number} = 1\n")).collect();
    assert_eq!(load(&endless, "").unwrap_err().len(), problems::MAX_SHOWN + 1);
}

#[test]
fn no_error_quotes_the_password() {
    let too_long = format!("password = '{}'", SECRET.repeat(40));
    for line in [
        "password = hunter2",
        "password = \"hunter2",
        "password = “hunter2”",
        "password: hunter2",
        "password = \"hunter2\\q\"",
        "password = \"hunter2\\t\"",
        "password = ['hunter2']",
        "password = 'a' hunter2",
        "pasword = 'hunter2'",
        "[rooms]\npassword = 'hunter2'",
        "password = 'hunter2'\npassword = 'hunter2'",
        "bots = { password = 'hunter2' }",
        "name = '''a\npassword = 'hunter2'\n'''",
        &too_long,
    ] {
        let found = load(line, "").unwrap_err().concat();
        assert!(!found.contains(SECRET), "{found}");
    }
}

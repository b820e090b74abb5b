use super::keys::{Key, Kind};
use super::*;
use crate::flags::Flags;
use cinderkeep_engine::{LAG_COMPENSATION, Netcode};
use cinderkeep_sim::Mode;
use std::{ffi::OsString, time::Duration};

const SECRET: &str = "hunter2";

fn load(text: &str, flags: &str) -> Result<Config, ConfigError> {
    let words: Vec<_> = ["server"].into_iter().chain(flags.split_whitespace()).map(OsString::from).collect();
    Config::from_text(text, &std::env::temp_dir().join("server.toml"), &Flags::read(&words).unwrap().settings)
}

/// All that the server would be told.
#[track_caller]
fn effect(text: &str, flags: &str) -> String {
    let Config { settings, plan, .. } = load(text, flags).unwrap();
    format!("{settings:?} {:?} {plan:?}", settings.limits.limits())
}

#[track_caller]
fn problems(text: &str, flags: &str) -> Vec<String> {
    match load(text, flags) {
        Err(ConfigError::Problems(_, all)) => {
            all.iter().map(|it| format!("{}: {}", it.line.unwrap_or(0), it.text)).collect()
        }
        other => panic!("{text:?} gave {other:?}"),
    }
}

/// A value other than the default, and the flags without which it has no effect.
fn sample(key: &Key) -> (String, &'static str) {
    let company = match &*key.name {
        "input_delay_ms" | "hash_interval_ms" => "--netcode=lockstep",
        "rollback_window_ms" | "guess_decay" | "easing" => "--netcode=rollback",
        "record_max_mb" => "--record=replays",
        _ => "",
    };
    let is_new = |value: &String| key.check(value).is_ok() && key.default().as_ref() != Some(value);
    let candidates = match key.kind {
        Kind::Switch if key.default().is_none() => vec!["true".into()],
        Kind::Number => vec!["33".into(), "3".into()],
        Kind::Map => vec!["spire".into()],
        Kind::Path => vec![std::env::temp_dir().join("elsewhere").display().to_string()],
        _ => [key.choices(), vec!["127.0.0.1:9".into()]].concat(),
    };
    (candidates.into_iter().find(is_new).unwrap_or_else(|| panic!("no sample for {}", key.name)), company)
}

#[test]
fn every_flag_is_a_key_with_the_same_effect_and_overrides_it() {
    let keys = KEYS.iter().filter(|key| key.scope != Scope::Pool);
    for key in keys.filter(|key| LAG_COMPENSATION || key.name != "max_rewind_ms") {
        let (value, company) = sample(key);
        let quote = if matches!(key.kind, Kind::Switch | Kind::Number) { "" } else { "'" };
        let line = format!("{} = {quote}{value}{quote}", key.name);
        let (usual, changed) = (effect("", company), effect(&line, company));
        assert_ne!(changed, usual, "{line} does nothing");
        assert_eq!(changed, effect("", &format!("{company} {}={value}", key.long())), "{line}");
        if let Some(default) = key.default() {
            assert_eq!(effect(&line, &format!("{company} {}={default}", key.long())), usual, "{line}");
        }
    }
}

#[test]
fn the_default_file_has_every_key_and_gives_the_defaults_commented_or_not() {
    let uncommented = template().replace("\n# ", "\n");
    let table: toml::Table = uncommented.parse().unwrap();
    assert!(KEYS.iter().all(|key| table.contains_key(&key.name) != (key.scope == Scope::Pool)));
    for &netcode in Netcode::ALL {
        let flags = format!("--netcode {netcode}");
        assert_eq!(effect(&template(), &flags), effect("", &flags));
        assert_eq!(effect(&uncommented, &flags), effect("", &flags));
        let edited = uncommented.replace("netcode = \"snapshots\"", &format!("netcode = \"{netcode}\""));
        assert_eq!(effect(&edited, ""), effect("", &flags));
    }
}

#[test]
fn any_one_line_of_the_default_file_can_be_uncommented_alone() {
    let (template, usual) = (template(), effect("", ""));
    let top_level = template.lines().filter_map(|line| line.strip_prefix("# "));
    let lines: Vec<_> = top_level.take_while(|line| !line.starts_with('[')).collect();
    assert_eq!(lines.len(), KEYS.iter().filter(|key| key.scope != Scope::Pool).count());
    for line in lines {
        assert_eq!(effect(line, ""), usual, "{line}");
    }
}

#[test]
fn kilobits_become_the_engines_bytes() {
    assert_eq!(load("", "--max-kbps 64").unwrap().plan.rooms[0].1.server.max_bytes_per_second, Some(8_000));
}

#[test]
fn rooms_and_pools_inherit_from_the_flags_and_the_top_level() {
    let text = "bots = 2\nmode = 'teams'\nmax_kbps = 64\npassword = 'x'\n\
        [rooms.zoo]\n\
        [rooms.duel]\nbots = 0\nnetcode = 'lockstep'\ninput_delay_ms = 50\npassword = ''\n\
        [pools.big]\nleast = 4\nmost = 8\n";
    let plan = load(text, "--bots 5").unwrap().plan;
    let [(first, zoo), (_, duel)] = &plan.rooms[..] else { panic!("{plan:?}") };
    assert_eq!((&**first, zoo.bots, zoo.server.max_bytes_per_second), ("zoo", 5, Some(8_000)));
    assert_eq!((zoo.server.password.as_deref(), duel.server.password.as_deref()), (Some("x"), None));
    assert_eq!((duel.bots, duel.terms.mode, duel.server.max_bytes_per_second), (0, Mode::Teams, None));
    assert_eq!(duel.server.netcode(), Netcode::lockstep(Duration::from_millis(50)));
    let [big] = &plan.pools[..] else { panic!("{plan:?}") };
    assert_eq!((big.least, big.most, big.settings.bots, big.settings.terms.mode), (4, 8, 5, Mode::Teams));
    assert!(load("[pools]", "").unwrap().plan.pools.is_empty());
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
        let plan = load(text, "").unwrap().plan;
        let names = plan.rooms.iter().map(|it| &*it.0).chain(plan.pools.iter().map(|it| &*it.name));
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
fn paths_start_at_the_file_and_those_of_flags_do_not() {
    let config = load(r#"data_dir = "a\\b""#, "--record replays").unwrap();
    assert_eq!(config.settings.data_dir, Some(std::env::temp_dir().join(r"a\b")));
    assert_eq!(config.plan.rooms[0].1.record.as_ref().unwrap().dir, Path::new("replays"));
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
fn a_fault_is_named_with_its_line_and_its_cure() {
    for (text, line, cure) in [
        ("max_player = 4", 1, r#"unknown key "max_player"; did you mean "max_players"?"#),
        ("max-players = 4", 1, r#"did you mean "max_players"?"#),
        ("MaxPlayers = 4", 1, r#"did you mean "max_players"?"#),
        ("port = 4", 1, r#"did you mean "bind"?"#),
        ("zzz = 4", 1, "`default-config` lists them all"),
        ("least = 4", 1, "belongs in a [pools.NAME] table"),
        ("[rooms.a]\nbind = '::1'", 2, "move it above the first [table]"),
        ("[rooms.a]\nbnid = '::1'", 2, r#"did you mean "bind"? It is for the whole server"#),
        ("[pools.a]\nmax_players = 4", 2, "is called most"),
        ("[room.a]", 1, "did you mean [rooms.NAME]?"),
        ("[[rooms]]\nname = 'a'", 1, "such as [rooms.NAME]"),
        ("[limits]\nidle_seconds = 4", 1, "settings stand at the top"),
        ("[rooms.'a b']", 1, "letters, digits"),
        ("mode = 'team'", 1, r#"did you mean "teams"?"#),
        ("netcode = 'rolback'", 1, r#"did you mean "rollback"?"#),
        ("log_level = 'warning'", 1, r#"did you mean "warn"?"#),
        ("rotation = [\n'keep',\n'fundry']", 3, r#"did you mean "foundry"?"#),
        ("map = 'gone.tmx'", 1, "gone.tmx"),
        ("max_players = 257", 1, "max_players = 257: write a whole number from 1 to 256"),
        ("max_players = 2.5", 1, "from 1 to 256"),
        ("max_players = [2]", 1, "write one value"),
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
        ("version = 2\nnews = 1", 1, "update the program"),
        ("record_max_mb = 5", 1, "needs record"),
        ("snapshot_rate = 31\ntick_rate = 60\n[rooms.a]\ntick_rate = 30", 4, "to the tick rate"),
        ("input_delay_ms = 1001\nnetcode = 'lockstep'", 1, "1 to 1000 ms"),
        ("input_delay_ms = 100\nnetcode = 'paced'", 1, "does not go with the netcode paced"),
        (
            "map = 'keep'\n[pools.a]\nmode = 'goals'",
            2,
            "[pools.a] inherits map: the map \"keep\" has no two goals",
        ),
        ("[pools.a]\nmost = 4\nleast = 5", 3, "from 1 to most"),
        ("max_rooms = 1\n[rooms.a]\n[rooms.b]", 3, "more rooms than max_rooms"),
    ] {
        let found = problems(&format!("# A comment.\n{text}\n"), "");
        let is_right = found[0].starts_with(&format!("{}: ", line + 1)) && found[0].contains(cure);
        assert!(is_right && found.len() == 1, "{text:?} gave {found:?}");
    }
}

#[test]
fn all_wrong_keys_and_values_are_listed_at_once_in_order() {
    let found = problems("skil = 1\nmode = 'x'\n[rooms.a]\nbots = -1", "");
    assert_eq!(found.iter().map(|it| &it[..1]).collect::<Vec<_>>(), ["1", "2", "4"]);
    let endless: String = (0..1_000).map(|number| format!("key{number} = 1\n")).collect();
    assert_eq!(problems(&endless, "").len(), problem::MAX_SHOWN + 1);
}

#[test]
fn no_fault_quotes_the_password() {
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
        "password = 'hunter2'\npassword = 'hunter2'",
        "bots = { password = 'hunter2' }",
        "name = '''a\npassword = 'hunter2'\n'''",
        &too_long,
    ] {
        let found = problems(line, "").concat();
        assert!(!found.contains(SECRET), "{found}");
    }
}

use super::*;
use crate::input::{Action, InputCode};
use crate::platform::devices::{KeyCode, MouseButton};
use cinderkeep_sim::WeaponKind;
use std::time::{Duration, Instant};
use std::{fs, path::Path};
use tempfile::{TempDir, tempdir};

const VERSION_1: &str = include_str!("../../tests/fixtures/settings-1.toml");

fn folder_with(contents: impl AsRef<[u8]>) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), contents).unwrap();
    folder
}

fn open(folder: &Path) -> AutosavedSettings {
    AutosavedSettings::open(Some(folder.into()), |_| {})
}

/// Lets enough time pass for a save, and returns the messages.
fn settle(autosave: &mut AutosavedSettings) -> Vec<String> {
    let frame = |minutes| {
        autosave.finish_saving();
        autosave.update(Instant::now() + Duration::from_mins(minutes))
    };
    [0, 1, 2].map(frame).concat()
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn as_in_version_1() -> Settings {
    let mut keys = Bindings::default();
    keys.bind(Action::Jump, 1, InputCode::Mouse(MouseButton::Right));
    keys.bind(Action::SelectWeapon(WeaponKind::Lance), 1, InputCode::Key(KeyCode::LeftShift));
    keys.bind(Action::NextWeapon, 0, InputCode::WheelUp);
    keys.bind(Action::Grab, 1, InputCode::Mouse(MouseButton::Middle));
    keys.clear(Action::ShotTrace, 0);
    Settings {
        version: VERSION,
        name: "Zoë Ω".into(),
        has_chosen_name: false,
        colour: Some(5),
        screen_shake: false,
        full_screen: true,
        frame_cap: Some(144),
        has_played: true,
        has_played_goals: true,
        instagib: false,
        explained_modes: Vec::new(),
        kill_cam: true,
        recent_servers: vec!["keep.example".into(), "[::1]:9000".into()],
        favourite_servers: vec!["foundry.example:7000".into()],
        directory: String::new(),
        listed: false,
        offered_directory: String::new(),
        record: true,
        record_max_mb: 200,
        mode: Mode::Teams,
        sides: Some(3),
        map: "depths".into(),
        bots: 7,
        bots_when_hosting: 2,
        skill: Skill::Hard,
        score_limit: Some(15),
        time_limit: Some(180),
        port: 9000,
        upnp: true,
        max_players: 8,
        netcode: "rollback".into(),
        volumes: Volumes { master: 0.5, effects: 0.85, ambience: 0.25 },
        keys,
        pad: Default::default(),
    }
}

#[test]
fn a_version_1_file_opens_whole_also_from_a_windows_editor() {
    for contents in [VERSION_1.into(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let folder = folder_with(&contents);
        let mut autosave = open(folder.path());
        assert_eq!(autosave.settings, as_in_version_1());
        assert_eq!(settle(&mut autosave), [""; 0]);
        assert_eq!(text(&folder, "settings.toml"), contents, "nothing changed, so nothing is written");
    }
}

#[test]
fn the_cap_on_replays_that_version_1_wrote_unasked_is_lifted_and_a_chosen_one_stays() {
    assert_eq!(Settings::default().record_max_mb, 0);
    let folder = folder_with(VERSION_1.replace("record_max_mb = 200", "record_max_mb = 500"));
    let mut autosave = open(folder.path());
    assert_eq!(autosave.settings, Settings { record_max_mb: 0, ..as_in_version_1() });
    autosave.settings.bots = 1;
    drop(autosave);
    assert_eq!(open(folder.path()).settings, Settings { record_max_mb: 0, bots: 1, ..as_in_version_1() });

    let edited = text(&folder, "settings.toml").replace("record_max_mb = 0", "record_max_mb = 500");
    let chosen = folder_with(edited);
    open(chosen.path()).settings.bots = 2;
    assert_eq!(open(chosen.path()).settings.record_max_mb, 500);
}

#[test]
fn every_setting_is_there_again_after_quitting_at_once() {
    let folder = tempdir().unwrap();
    let inside = folder.path().join("not yet there");
    open(&inside).settings = as_in_version_1();
    assert_eq!(open(&inside).settings, as_in_version_1());
    open(&inside).settings = Settings::default();
    assert_eq!(open(&inside).settings, Settings::default());
}

#[test]
fn a_map_whose_file_is_gone_is_kept() {
    let folder = folder_with(VERSION_1);
    let changed = Settings { map: "maps/gone.tmx".into(), ..as_in_version_1() };
    open(folder.path()).settings = changed.clone();
    assert_eq!(open(folder.path()).settings, changed);
}

#[test]
fn missing_keys_have_their_defaults() {
    let folder = folder_with("name = 'Ada'\n[volumes]\nmaster = 1\n[keys]\n");
    let volumes = Volumes { master: 1.0, ..Volumes::default() };
    assert_eq!(open(folder.path()).settings, Settings { name: "Ada".into(), volumes, ..Settings::default() });
}

#[test]
fn a_damaged_file_is_set_aside_with_its_cause_and_never_over_an_earlier_one() {
    let folder = tempdir().unwrap();
    let cases: [(&[u8], &str); 11] = [
        (b"version = 1\nname = \"Ad", "line 2"),
        (b"nmae = 'Ada'", "unknown field `nmae`"),
        (b"colour = 8", "colour"),
        (b"frame_cap = 0", "frame_cap"),
        (b"map = 'atlantis'", "atlantis"),
        (b"[volumes]\nmaster = nan", "volumes.master"),
        (b"[volumes]\nmsater = 0.5", "msater"),
        (b"[keys]\nspear = ['5']", "\"spear\" is no action"),
        (b"[keys]\njump = ['Hyper']", "\"Hyper\" is no key"),
        (b"[keys]\njump = ['E']\nfire = ['e']", "E is bound to both"),
        (b"[keys]\njump = ['1', '2', '3', '4']", "more than 3"),
    ];
    let name = |case: usize| format!("settings.damaged-{}.toml", case + 1);
    for (case, (contents, cause)) in cases.into_iter().enumerate() {
        fs::write(folder.path().join("settings.toml"), contents).unwrap();
        let mut autosave = open(folder.path());
        assert_eq!(autosave.settings, Settings::default());
        autosave.settings.bots += 1;
        let messages = settle(&mut autosave);
        assert!(
            matches!(&messages[..], [it] if it.contains(cause) && it.contains(&name(case))),
            "{messages:?}"
        );
        assert_eq!(open(folder.path()).settings, autosave.settings);
    }
    for (case, (contents, _)) in cases.into_iter().enumerate() {
        assert!(fs::read(folder.path().join(name(case))).unwrap() == contents, "{}", name(case));
    }
}

#[test]
fn a_file_damaged_during_play_is_set_aside_and_the_new_one_holds_all_that_was_loaded() {
    let folder = folder_with(VERSION_1);
    let mut autosave =
        AutosavedSettings::open(Some(folder.path().into()), |settings| settings.name = "Flag".into());
    fs::write(folder.path().join("settings.toml"), "name =").unwrap();
    autosave.settings.bots = 1;
    assert_eq!(settle(&mut autosave).len(), 1);
    assert_eq!(text(&folder, "settings.damaged-1.toml"), "name =");
    assert_eq!(open(folder.path()).settings, Settings { bots: 1, ..as_in_version_1() });
}

#[test]
fn a_file_of_a_newer_version_another_encoding_or_too_many_bytes_is_left_as_it_is() {
    let huge = format!("# {}", "x".repeat(8 << 20));
    let cases: [(&[u8], &str); 4] = [
        (b"version = 3\nname = { first = 'Ada' }\n", "version 3"),
        (b"version = 1\nname = '\xc0\xe4\xe0'\n", "line 2: this is not UTF-8 text: save the file as UTF-8"),
        (b"\xff\xfen", "save the file as UTF-8"),
        (huge.as_bytes(), "larger than 8 MiB"),
    ];
    for (contents, cause) in cases {
        let folder = folder_with(contents);
        let mut autosave = open(folder.path());
        autosave.settings.bots += 1;
        let messages = settle(&mut autosave);
        assert!(matches!(&messages[..], [it] if it.contains(cause)), "{messages:?}");
        drop(autosave);
        assert!(fs::read(folder.path().join("settings.toml")).unwrap() == contents, "{cause}");
    }
}

#[test]
fn a_save_keeps_every_comment() {
    let commented = VERSION_1
        .replace("bots = 7\n", "# Enough for depths.\nbots = 7 # or 9\n")
        .replace("colour = 5\n", "colour = 5 # teal\n")
        .replace("[\"foundry.example:7000\"]", "[\n    \"foundry.example:7000\", # Bo's\n]")
        .replace("[keys]\n", "[keys] # left-handed\n");
    let folder = folder_with(&commented);
    let mut changed = Settings { bots: 1, colour: None, ..as_in_version_1() };
    changed.favourite_servers.push("new".into());
    open(folder.path()).settings = changed.clone();
    let expected = commented
        .replace("version = 1", "version = 2")
        .replace("bots = 7", "bots = 1")
        .replace("colour = 5 # teal\n", "\n# teal\n\n")
        .replace("# Bo's\n", "# Bo's\n    \"new\",\n");
    // Version 2's keys are added.
    let saved = text(&folder, "settings.toml")
        .replace("has_chosen_name = false\n", "")
        .replace("kill_cam = true\n", "")
        .replace("instagib = false\n", "")
        .replace("hook = []\nsword = [\"F\"]\n", "")
        .replace("explained_modes = []\n", "")
        .replace("emote_wheel = [\"Q\"]\ngive_up = [\"K\"]\n", "")
        .replace("directory = \"\"\nlisted = false\noffered_directory = \"\"\n", "");
    assert_eq!(saved.split_once("\n[pad]\n").unwrap().0, expected);
    assert_eq!(open(folder.path()).settings, changed);
}

#[test]
fn an_unwritable_folder_is_mentioned_once_and_the_changes_are_saved_once_it_is_writable() {
    let folder = tempdir().unwrap();
    // Permissions would not stop a test that runs as root.
    let obstacle = folder.path().join("settings.lock");
    fs::create_dir(&obstacle).unwrap();
    let mut autosave = open(folder.path());
    autosave.settings.name = "Ada".into();
    let messages = settle(&mut autosave);
    assert!(matches!(&messages[..], [it] if it.contains("cannot write")), "{messages:?}");
    autosave.settings.bots = 9;
    assert_eq!(settle(&mut autosave), [""; 0]);
    fs::remove_dir(obstacle).unwrap();
    drop(autosave);
    assert_eq!(open(folder.path()).settings, Settings { name: "Ada".into(), bots: 9, ..Settings::default() });
}

#[test]
fn what_a_flag_set_is_not_saved_and_two_windows_keep_each_others_changes() {
    let folder = folder_with(VERSION_1);
    let mut flagged =
        AutosavedSettings::open(Some(folder.path().into()), |settings| settings.name = "Flag".into());
    let mut other = open(folder.path());
    (flagged.settings.bots, other.settings.max_players) = (1, 2);
    assert_eq!(flagged.settings.name, "Flag");
    drop((other, flagged));
    assert_eq!(open(folder.path()).settings, Settings { bots: 1, max_players: 2, ..as_in_version_1() });
}

#[test]
fn two_windows_keep_each_others_favourites_and_removals() {
    let folder = folder_with(VERSION_1);
    let [mut first, mut second] = [(); 2].map(|()| open(folder.path()));
    first.settings.favourite_servers = vec!["one".into(), "both".into()];
    second.settings.favourite_servers.extend(["both".into(), "two".into()]);
    drop((first, second));
    assert_eq!(open(folder.path()).settings.favourite_servers, ["one", "both", "two"]);
}

#[test]
fn recent_servers_are_few_distinct_and_newest_first() {
    let mut settings = Settings::default();
    ["a", "b", "c", "d", "e", "f", "D.:7777"]
        .into_iter()
        .for_each(|server| settings.remember_server(server, cinderkeep_quic::address::is_same_server));
    assert_eq!(settings.recent_servers, ["D.:7777", "f", "e", "c", "b"]);
}

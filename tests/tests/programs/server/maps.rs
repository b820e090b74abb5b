//! Maps from files, from the command line to a player who has never seen them.

use super::operator::{folder_with, json, options, outcome, reply};
use cinderkeep_engine::transport::Download;
use cinderkeep_sim::Map;
use cinderkeep_tests::{Player, ServerProcess, YARD, bulky_map, own_character, program, wait_for};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::{fs, net::UdpSocket};

/// Both of its spawns are in the floor.
fn yard_with_two_errors() -> String {
    YARD.replace(r#"y="96""#, r#"y="124""#)
}

/// The map that a player gets, and the progress that they see on the way.
fn join(server: &ServerProcess, cache: &Path) -> (Map, Vec<Download>) {
    let mut options = options(server.address(), "Ada");
    options.cache_dir = Some(cache.into());
    let (mut player, mut progress) = (Player::connect(options), Vec::new());
    player.idle_until("a character", |client| {
        progress.extend(client.download());
        client.scene().and_then(own_character).is_some()
    });
    (player.remote().client().game().unwrap().map().clone(), progress)
}

fn cached_copy(cache: &Path, map: &Map) -> PathBuf {
    wait_for("the map to be cached", || {
        let mut files = fs::read_dir(cache).ok()?.map(|entry| entry.unwrap().path());
        files.find(|file| fs::read(file).is_ok_and(|bytes| bytes == map.package()[..]))
    })
}

#[test]
fn a_player_receives_a_map_once_and_again_only_if_the_cached_copy_is_damaged() {
    let (folder, file) = folder_with("cellar.tmx", bulky_map(1));
    let (served, cache) = (Map::open(Path::new(&file)).unwrap(), folder.path().join("cache"));
    let server = ServerProcess::start(&["--map", &file]);
    fs::remove_file(file).unwrap();

    let (map, progress) = join(&server, &cache);
    assert!(map == served && !map.is_built_in());
    assert!(!progress.is_empty() && progress.is_sorted_by_key(|it| it.received), "{progress:?}");
    assert!(progress.iter().all(|it| it.total as usize == served.package().len() && it.received <= it.total));
    let copy = cached_copy(&cache, &served);

    let (map, progress) = join(&server, &cache);
    assert!(map == served && progress.iter().all(|it| it.received == 0), "{progress:?}");
    wait_for("the second join in the log", || (server.log().matches("joined").count() == 2).then_some(()));
    assert_eq!(server.log().matches("downloading").count(), 1);

    fs::write(&copy, vec![0; served.package().len()]).unwrap();
    assert!(join(&server, &cache).0 == served);
    assert_eq!(cached_copy(&cache, &served), copy);
}

#[test]
#[cfg(target_os = "linux")]
fn a_player_follows_a_rotation_onto_a_file_whose_path_is_not_utf_8() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let folder = tempfile::tempdir().unwrap();
    let odd = folder.path().join(OsStr::from_bytes(b"my m\xe4ps"));
    fs::create_dir(&odd).unwrap();
    let file = odd.join("back yard.tmx");
    fs::write(&file, YARD).unwrap();
    let flags = ["--bots", "1", "--warm-up", "0", "--time-limit", "1", "--rotation"].map(OsStr::new);
    let server =
        ServerProcess::start_as(program("cinderkeep-server"), &[&flags[..], &[file.as_os_str()]].concat());
    Player::join(server.address(), "Ada").idle_until("a character on the file's map", |client| {
        client.game().is_some_and(|game| game.map().name() == "back yard" && game.map().width() == 20)
            && client.scene().and_then(own_character).is_some()
    });
}

#[test]
fn status_shows_a_player_who_is_receiving_the_map_as_downloading() {
    let (_folder, file) = folder_with("cellar.tmx", bulky_map(1));
    let server = ServerProcess::start(&["--map", &file]);
    let state = || json(&server, "status")["people"][0]["state"].take();
    let mut player = Player::connect(options(server.address(), "Ada"));
    // It draws no frame meanwhile, so the download stands still.
    player.idle_until("a first part", |client| client.download().is_some_and(|it| it.received > 0));
    assert_eq!(state(), "downloading");
    player.idle_until("a character", |client| client.scene().and_then(own_character).is_some());
    assert_eq!(state(), "playing");
}

#[test]
fn admin_map_takes_the_name_of_a_map_from_a_file() {
    let (folder, file) = folder_with("arena.tmx", YARD);
    let server = ServerProcess::start(&["--rotation", &file]);
    reply(&mut server.admin(&["map", "arena"]));
    assert_eq!(join(&server, &folder.path().join("cache")).0.name(), "arena");
}

#[test]
fn an_unplayable_file_has_a_line_for_each_problem_and_nothing_is_bound_or_written() {
    let (folder, file) = folder_with("pit.tmx", yard_with_two_errors());
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    for flag in ["--map", "--rotation"] {
        let mut server = program("cinderkeep-server");
        server.args(["--bind", &address.to_string(), "--data-dir", "data", "--record", "replays", flag]);
        let (status, _, errors) = outcome(server.arg(&file).current_dir(folder.path()));
        assert_eq!((status, errors.lines().count()), (1, 2), "{errors}");
        assert!(errors.lines().all(|line| line.contains("pit.tmx") && line.contains("spawn")), "{errors}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_server_logs_the_warnings_of_a_map_that_it_plays() {
    let typo = r#"<properties><property name="look" value="foundary"/></properties></map>"#;
    let (_folder, file) = folder_with("yard.tmx", YARD.replace("</map>", typo));
    let server = ServerProcess::start(&["--map", &file]);
    assert!(server.wait_for_log("foundary").contains("yard.tmx"));
}

#[test]
fn check_map_counts_what_a_file_holds_and_exits_0_only_if_it_is_playable() {
    let check = |contents: &str, flags: &[&str]| {
        let (_folder, file) = folder_with("a map.tmx", contents);
        outcome(program("cinderkeep-server").args(["check-map", &file]).args(flags))
    };
    for (contents, status, problems) in [(YARD.to_owned(), 0, 0), (yard_with_two_errors(), 1, 2)] {
        let (code, out, errors) = check(&contents, &["--json"]);
        let report: Value = serde_json::from_str(&out).expect(&errors);
        let counts = ["width", "height", "tiles", "solid_tiles", "spawns"].map(|field| &report[field]);
        assert_eq!((code, json!(counts)), (status, json!([20, 8, 54, 54, 2])), "{out}");
        assert_eq!(report["problems"].as_array().unwrap().len(), problems, "{out}");
        assert_eq!(check(&contents, &[]).0, status);
    }
    let (code, out, errors) = check("a shopping list", &[]);
    assert!(code == 1 && (out + &errors).contains("a map.tmx"));
    assert_eq!(outcome(program("cinderkeep-server").arg("check-map")).0, 2);
}

#[test]
fn check_map_says_how_it_read_the_collision_and_draws_what_cannot_be_reached() {
    let sealed = r#"<objectgroup name="collision">
        <object x="128" width="16" height="128"/><object x="224" width="16" height="128"/>
        <object x="16" y="96"><polygon points="0,0 16,-16 0,-16"/></object></objectgroup></map>"#;
    let only_spawn = YARD.replacen(r#"type="spawn""#, r#"type="pickup" name="lance""#, 1);
    let (folder, file) = folder_with("yard.tmx", only_spawn.replace("</map>", sealed));
    let check = |picture: &str| {
        let picture = folder.path().join(picture);
        outcome(program("cinderkeep-server").args(["check-map", &file, "--json", "--picture"]).arg(picture))
    };
    let (code, out, errors) = check("yard.png");
    let report: Value = serde_json::from_str(&out).expect(&errors);
    assert_eq!((code, &report["ramps"]), (0, &json!(1)));
    assert_eq!(
        report["collision"],
        json!([r#"layer "solid" is solid"#, r#"layer "collision" is solid (also read: 3 objects)"#])
    );
    assert!(
        report["warnings"][0]
            .as_str()
            .is_some_and(|it| it.contains("cannot be reached") && errors.contains(it)),
        "{out}"
    );
    let picture = image::open(folder.path().join("yard.png")).unwrap().into_rgb8();
    let colours = [(8, 3), (11, 3), (17, 3)].map(|(x, y)| picture[(x * 16 + 8, y * 16 + 8)].0);
    assert_eq!(
        (picture.dimensions(), colours),
        ((320, 128), [[0x8c, 0x8c, 0x98], [0x3c, 0x1f, 0x52], [0x14, 0x13, 0x1c]])
    );
    assert_eq!(check("yard.tmx").0, 1);
    assert!(Map::open(&file).is_ok());
}

#[test]
fn the_lab_plays_a_file_too() {
    let (_folder, file) = folder_with("yard.tmx", YARD);
    let flags = ["match", "--json", "--players", "2", "--seconds", "20", "--map", &file];
    let report: Value = serde_json::from_str(&reply(program("cinderkeep-lab").args(flags))).unwrap();
    assert!(report["kills"].as_u64() > Some(0), "{report}");
}

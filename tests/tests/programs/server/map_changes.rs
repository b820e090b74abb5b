//! An operator edits a map's file and loads it into a running server.

use super::operator::options;
use cinderkeep_engine::Server;
use cinderkeep_host::{HostSettings, MatchSettings, PoolSettings};
use cinderkeep_native::Host;
use cinderkeep_quic::{Hosted, Identity, Listener};
use cinderkeep_session::Destination;
use cinderkeep_sim::{Cinderkeep, MatchState, Mode, Phase};
use cinderkeep_tests::{Player, YARD, own_character, wait_for};
use std::fs;
use std::path::{Path, PathBuf};

/// Writes `arena.tmx`. Its versions differ in how many spawns they have.
fn write_arena(folder: &Path, spawns: usize, more_objects: &str) -> PathBuf {
    let spawn =
        |n| format!(r#"<object id="{}" type="spawn" x="{}" y="96"><point/></object>"#, n + 1, 40 + 20 * n);
    let objects: String = (2..spawns).map(spawn).collect();
    let file = folder.join("arena.tmx");
    fs::write(&file, YARD.replace("</objectgroup>", &format!("{objects}{more_objects}</objectgroup>")))
        .unwrap();
    file
}

fn playing(map: &Path, rotation: &[&Path]) -> MatchSettings {
    let rotation = rotation.iter().map(PathBuf::from).collect();
    MatchSettings { map: map.into(), rotation, always_on: true, ..MatchSettings::default() }
}

fn serve(rooms: &[(&str, MatchSettings)], pools: &[PoolSettings]) -> (Hosted, Host) {
    let rooms = rooms.iter().map(|(name, settings)| ((*name).into(), settings.clone())).collect();
    let (rooms, host) =
        Host::start(&HostSettings { rooms, pools: pools.into(), ..HostSettings::default() }).unwrap();
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
    (listener.spawn_rooms(rooms).unwrap(), host)
}

/// The name of the room's map, and its number of spawns.
fn map_in(host: &Host, room: &str) -> (String, usize) {
    let read = |server: &mut Server<Cinderkeep>| {
        (server.game().map().name().into(), server.game().map().spawns().len())
    };
    host.control().with_server(room, read).unwrap()
}

fn phase_in(host: &Host, room: &str) -> Option<Phase> {
    host.control().with_server(room, |server| MatchState::of(server.world()).map(|it| it.phase)).unwrap()
}

/// Ends the room's match, and gives the next one's map.
fn next_map_in(host: &Host, room: &str) -> (String, usize) {
    let end_match = |server: &mut Server<Cinderkeep>| {
        server.edit(|context| {
            let (id, _) = context.world().iter::<MatchState>().next().unwrap();
            let result = MatchState {
                phase: Phase::Result,
                ends_at: Some(context.after(0.1)),
                ..MatchState::default()
            };
            *context.get_mut(id).unwrap() = result;
        })
    };
    wait_for("a match", || phase_in(host, room));
    host.control().with_server(room, end_match).unwrap();
    wait_for("the next match", || phase_in(host, room).filter(|phase| *phase != Phase::Result));
    map_in(host, room)
}

fn arena(spawns: usize) -> (String, usize) {
    ("arena".into(), spawns)
}

#[test]
fn a_files_new_version_stays_in_every_rotation_however_its_path_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_arena(folder.path(), 2, "");
    fs::create_dir(folder.path().join("old")).unwrap();
    let (indirect, namesake) =
        (folder.path().join("old/../arena.tmx"), write_arena(&folder.path().join("old"), 2, ""));
    let rooms = [
        ("a", playing(&file, &["keep".as_ref(), &file])),
        ("b", playing(&indirect, &[])),
        ("c", playing(&namesake, &[])),
    ];
    let (_hosted, host) = serve(&rooms, &[]);
    for spawns in [3, 4, 3] {
        let before = next_map_in(&host, "b");
        write_arena(folder.path(), spawns, "");
        host.change_map("a", &file).unwrap();
        assert_eq!(map_in(&host, "a"), arena(spawns));
        assert_eq!(next_map_in(&host, "a").0, "keep");
        assert_eq!(next_map_in(&host, "a"), arena(spawns));
        assert_eq!(map_in(&host, "b"), before, "another room's match goes on");
        assert_eq!([next_map_in(&host, "b"), next_map_in(&host, "c")], [arena(spawns), arena(2)]);
    }
    let refusal = host.change_map("a", "arena".as_ref()).unwrap_err().to_string();
    assert!(refusal.contains("several maps") && refusal.contains(&format!("{namesake:?}")), "{refusal}");
}

#[test]
fn rooms_whose_match_has_not_begun_and_those_opened_later_play_the_new_version() {
    let folder = tempfile::tempdir().unwrap();
    let file = write_arena(folder.path(), 2, "");
    let (mut waiting, unused) =
        (playing(&file, &[]), MatchSettings { always_on: false, ..playing(&file, &[]) });
    waiting.rules.warm_up_s = Some(6);
    let pool = PoolSettings { name: "solo".into(), least: 1, most: 1, settings: playing(&file, &[]) };
    let (hosted, host) =
        serve(&[("a", playing(&file, &[])), ("waiting", waiting), ("unused", unused)], &[pool]);
    wait_for("the warm-up", || phase_in(&host, "waiting"));
    write_arena(folder.path(), 3, "");
    host.change_map("a", &file).unwrap();

    let [waiting, unused] = ["waiting", "unused"].map(|room| Destination::Room(room.into()));
    let _players =
        [waiting, unused, Destination::QuickMatch(None), Destination::QuickMatch(None)].map(|place| {
            let mut options = options(hosted.local_addr(), "Ada");
            options.destination = place;
            let mut player = Player::connect(options);
            player.idle_until("a character on the new version", |client| {
                client.game().is_some_and(|it| it.map().spawns().len() == 3)
                    && client.scene().and_then(own_character).is_some()
            });
            player
        });
}

#[test]
fn a_map_from_a_file_is_found_by_its_name_and_read_again_if_the_file_is_still_there() {
    let folder = tempfile::tempdir().unwrap();
    let (file, outsider) = (write_arena(folder.path(), 2, ""), folder.path().join("yard.v2.tmx"));
    let (_hosted, host) = serve(&[("a", playing("keep".as_ref(), &[&file]))], &[]);
    let change = |map: &str| host.change_map("a", map.as_ref()).map(|()| map_in(&host, "a"));
    assert_eq!(change("arena"), Ok(arena(2)));
    write_arena(folder.path(), 3, "");
    assert_eq!(change("arena"), Ok(arena(3)));
    fs::write(&file, "half saved").unwrap();
    assert!(change("arena").unwrap_err().to_string().contains("arena.tmx"));
    fs::remove_file(&file).unwrap();
    assert_eq!(change("arena"), Ok(arena(3)));

    fs::write(&outsider, YARD).unwrap();
    host.change_map("a", &outsider).unwrap();
    assert_eq!(next_map_in(&host, "a"), arena(3), "a file from outside the rotation is played once");
    assert_eq!(change("yard.v2"), Ok(("yard.v2".into(), 2)));
    assert!(change("arean").unwrap_err().to_string().ends_with("those from files are: arena, yard.v2"));
}

#[test]
fn a_new_version_that_another_rooms_mode_cannot_play_changes_nothing() {
    const GOALS: &str = r#"<object id="8" type="goal" name="red" x="16" y="16" width="32" height="48"/>
        <object id="9" type="goal" name="blue" x="272" y="16" width="32" height="48"/>"#;
    let folder = tempfile::tempdir().unwrap();
    let file = write_arena(folder.path(), 2, GOALS);
    let mut goals = playing(&file, &[]);
    goals.rules.mode = Mode::Goals;
    let (_hosted, host) = serve(&[("a", playing(&file, &[])), ("goals", goals)], &[]);
    write_arena(folder.path(), 3, "");
    assert!(host.change_map("a", &file).unwrap_err().to_string().contains("another room"));
    assert_eq!([map_in(&host, "a"), next_map_in(&host, "a"), next_map_in(&host, "goals")], [2; 3].map(arena));
}

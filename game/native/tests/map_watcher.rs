//! A solo match follows its map's files.

use cinderkeep_engine::{Axis, JoinRequest, Netcode, Sandbox, ServerConfig, Vec2};
use cinderkeep_host::{HostError, MatchSettings};
use cinderkeep_native::{MapWatcher, start_match};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter, Tile};
use std::time::{Duration, Instant};
use std::{fs, path::PathBuf};

/// An infinite map with a floor from column `left` to 30, and one spawn point.
fn floor_from(left: i32) -> String {
    let cells = vec!["1"; (30 - left) as usize].join(",");
    format!(
        r#"<map orientation="orthogonal" infinite="1" tilewidth="16" tileheight="16"><tileset firstgid="1" source="set.tsx"/>
        <layer name="solid"><data encoding="csv"><chunk x="{left}" y="5" width="{}" height="1">{cells}</chunk></data></layer>
        <objectgroup><object type="spawn" x="40" y="80"/></objectgroup></map>"#,
        30 - left
    )
}

struct Designer {
    folder: tempfile::TempDir,
    sandbox: Sandbox<Cinderkeep>,
    watcher: MapWatcher,
}

impl Designer {
    /// They have run some way from the spawn point.
    fn new(netcode: Netcode) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let map: PathBuf = folder.path().join("draft.tmx");
        fs::write(&map, floor_from(0)).unwrap();
        fs::write(folder.path().join("set.tsx"), r#"<tileset tilewidth="16" tileheight="16"/>"#).unwrap();
        let settings = MatchSettings { map, server: ServerConfig::new(netcode), ..MatchSettings::default() };
        let mut sandbox = Sandbox::new(start_match(&settings).unwrap(), 1);
        sandbox.join(JoinRequest::new("Ada"), Default::default());
        sandbox.run(Duration::from_secs(2), |_, _| Input { run: Axis::new(1.0), ..Input::default() });
        let mut designer = Self { folder, sandbox, watcher: MapWatcher::default() };
        assert!(designer.watcher.poll(designer.sandbox.server_mut()).is_none());
        designer.idle(1);
        designer
    }

    fn idle(&mut self, seconds: u64) {
        self.sandbox.run(Duration::from_secs(seconds), |_, _| Input::default());
    }

    fn save(&mut self, file: &str, text: &str) -> Result<(), HostError> {
        fs::write(self.folder.path().join(file), text).unwrap();
        let start = Instant::now();
        loop {
            if let Some(outcome) = self.watcher.poll(self.sandbox.server_mut()) {
                self.idle(1);
                return outcome;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "the save went unnoticed");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// In Tiled's coordinates, as their client shows it.
    fn place(&self) -> Vec2 {
        let client = self.sandbox.client(0);
        let (_, me) =
            client.scene().unwrap().world().owned_by::<PlayerCharacter>(client.player().unwrap()).unwrap();
        me.feet() + self.sandbox.server().game().map().source().corner.as_vec2()
    }
}

#[test]
fn saving_the_map_reloads_it_with_the_player_where_they_were() {
    for netcode in Netcode::ALL {
        let mut designer = Designer::new(*netcode);
        let before = designer.place();
        assert!(before.x > 10.0);
        designer.save("draft.tmx", &floor_from(-7)).unwrap();
        assert_eq!(
            (designer.sandbox.client(0).game().unwrap().map().width(), designer.place()),
            (37, before),
            "{netcode}"
        );
    }
}

#[test]
fn a_broken_save_is_named_and_the_match_goes_on_until_the_next() {
    let mut designer = Designer::new(Netcode::default());
    let before = designer.place();
    let error = designer.save("draft.tmx", &floor_from(0).replace("spawn", "span")).unwrap_err();
    assert!(error.to_string().contains("no spawn point"), "{error}");
    assert_eq!(designer.place(), before);
    designer.save("draft.tmx", &floor_from(1)).unwrap();
    assert_eq!((designer.sandbox.server().game().map().width(), designer.place()), (29, before));
}

#[test]
fn saving_a_tileset_reloads_the_map_too() {
    let mut designer = Designer::new(Netcode::default());
    designer
        .save("set.tsx", r#"<tileset tilewidth="16" tileheight="16"><tile id="0" type="one-way"/></tileset>"#)
        .unwrap();
    assert_eq!(designer.sandbox.server().game().map().tile(3, 2), Tile::Platform);
}

#[test]
fn a_tileset_that_was_missing_is_read_once_it_is_there() {
    let mut designer = Designer::new(Netcode::default());
    designer.save("draft.tmx", &floor_from(1).replace("set.tsx", "new.tsx")).unwrap_err();
    designer.save("new.tsx", "<tileset/>").unwrap();
    assert_eq!(designer.sandbox.server().game().map().width(), 29);
}

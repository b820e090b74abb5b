//! The form in which maps are sent and kept.

use crate::helpers::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Map, MapError, Team, Tile};

const HEADER_BYTES: usize = 8;

pub fn body_of(map: &Map) -> Vec<u8> {
    zstd::decode_all(&map.package()[HEADER_BYTES..]).unwrap()
}

pub fn package_of(body: &[u8]) -> Vec<u8> {
    [&b"CKMAP\n\x02\0"[..], &zstd::bulk::compress(body, 1).unwrap()].concat()
}

/// This fixture stays as it is for good.
#[test]
fn a_package_of_version_1_opens() {
    let old = Map::from_package(&std::fs::read(fixture("garden-1.ckmap")).unwrap()).unwrap();
    let new = Map::open(fixture("garden.tmx")).unwrap();
    assert_eq!((old.name(), old.content_hash(), old.art()), ("garden", new.content_hash(), new.art()));
    assert_eq!(old.property("author"), Some("Ünïcode"));
}

/// So does this one.
#[test]
fn a_package_of_version_2_opens() {
    let map = Map::from_package(&std::fs::read(fixture("template-2.ckmap")).unwrap()).unwrap();
    assert_eq!([map.spawns().len(), map.flag_stands().len(), map.jump_pads().len()], [4, 2, 2]);
    assert!(map.art().unwrap().is_added && map.is_unhookable(20, 1) && map.spawn_teams()[1] == Team::Blue);
    assert!(
        matches!(map.tile(14, 18), Tile::Partial(it) if it.face() == [Vec2::new(-0.5, 0.5), Vec2::new(0.5, 0.0)])
    );
}

#[test]
fn a_built_in_maps_package_is_recognised_and_another_of_the_same_name_is_not() {
    for name in Map::built_in_names() {
        let map = Map::built_in(name).unwrap();
        let again = Map::from_package(map.package()).unwrap();
        assert!(
            again.is_built_in() && !again.is_open() && again.content_hash() == map.content_hash(),
            "{name}"
        );
    }
    let namesake = Map::open(MapFolder::new().save("keep.tmx", room())).unwrap();
    assert!(!Map::from_package(namesake.package()).unwrap().is_built_in());
}

#[test]
fn a_package_names_no_file() {
    let body = body_of(&Map::open(fixture("garden.tmx")).unwrap());
    let text = String::from_utf8_lossy(&body);
    assert!(
        text.contains("garden") && !["stones", "notes.txt", "fixtures"].iter().any(|it| text.contains(it))
    );
}

#[test]
fn a_newer_cut_padded_or_unplayable_package_is_refused() {
    let map = MapFolder::new().open(room());
    let (package, body) = (map.package(), body_of(&map));
    assert_eq!(
        Map::from_package(&[b"CKMAP\n\x03\0", &package[8..]].concat()),
        Err(MapError::Newer { version: 3 })
    );
    assert!((0..package.len()).all(|length| Map::from_package(&package[..length]).is_err()));
    assert!(Map::from_package(&package_of(&body)).is_ok());
    // After the name: the size, a flag and the tiles.
    let size = 4 + "garden".len();
    let with = |at: usize, bytes: &[u8]| [&body[..at], bytes, &body[at + bytes.len()..]].concat();
    for (body, words) in [
        (with(size, &[0xff; 8]), "more than a map may"),
        (with(size + 9, &[1; 48]), "misplaced"),
        ([&body[..], &vec![0; 1 << 24]].concat(), "its end is garbled"),
    ] {
        let error = Map::from_package(&package_of(&body)).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    // A spawn that today's characters do not fit is no reason to refuse a replay.
    assert!(Map::from_recorded_package(&package_of(&with(size + 9, &[1; 48]))).is_ok());
    assert_eq!(Map::from_package(&package_of(&with(4, b"../\n\\a"))).unwrap().name(), "..a");
}

//! A temporary map folder, and small maps to vary.

use crate::test_maps::SHAPES;
use base64::{Engine, engine::general_purpose::STANDARD};
use cinderkeep_sim::{Map, MapReport, Tile, TileShape};
use flate2::{Compression, read};
use std::io::Read;
use std::path::{Path, PathBuf};

pub const TILESET: &str = r#"<tileset firstgid="1" source="stones.tsx"/>"#;
/// On the floor of [`room`].
pub const SPAWN: &str = r#"<object id="1" type="spawn" x="40" y="80"><point/></object>"#;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/maps/fixtures").join(name)
}

pub fn text_of(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// A copy of the fixtures.
pub struct MapFolder(tempfile::TempDir);

impl MapFolder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for entry in std::fs::read_dir(fixture("")).unwrap().flatten() {
            std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn save(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn open(&self, content: impl AsRef<[u8]>) -> Map {
        Map::open(self.save("garden.map", content)).unwrap()
    }

    pub fn report(&self, content: &str) -> MapReport {
        MapReport::of(self.save("garden.map", content)).unwrap()
    }

    #[track_caller]
    pub fn assert_refuses(&self, content: &str, words: &str) {
        let message = Map::open(self.save("garden.map", content)).expect_err(words).to_string();
        assert!(message.contains(words) && message.contains("garden.map"), "no {words:?} in: {message}");
    }
}

/// A replacement that must find something.
#[track_caller]
pub fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?}");
    text.replace(from, to)
}

/// 8 × 6: a border, and a block at (5, 4).
pub fn walls() -> Vec<u32> {
    (0..48)
        .map(|at| u32::from([0, 7].contains(&(at % 8)) || [0, 5].contains(&(at / 8)) || at == 37))
        .collect()
}

pub fn csv(cells: &[u32]) -> String {
    cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

pub fn base64(cells: &[u32], compression: &str) -> String {
    let (bytes, mut packed): (Vec<u8>, _) =
        (cells.iter().flat_map(|it| it.to_le_bytes()).collect(), Vec::new());
    match compression {
        "zlib" => drop(read::ZlibEncoder::new(&*bytes, Compression::fast()).read_to_end(&mut packed)),
        "gzip" => drop(read::GzEncoder::new(&*bytes, Compression::fast()).read_to_end(&mut packed)),
        "zstd" => packed = zstd::encode_all(&*bytes, 1).unwrap(),
        _ => packed = bytes,
    }
    STANDARD.encode(packed)
}

pub fn csv_data(cells: &[u32]) -> String {
    format!(r#"<data encoding="csv">{}</data>"#, csv(cells))
}

pub fn packed_data(cells: &[u32], compression: &str) -> String {
    format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n  {}\n </data>",
        base64(cells, compression)
    )
}

pub fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="8" height="6">{data}</layer>"#)
}

pub fn objects(objects: &str) -> String {
    format!(r#"<objectgroup name="things">{objects}</objectgroup>"#)
}

pub fn map_of(layers: &str) -> String {
    let header =
        r#"orientation="orthogonal" width="8" height="6" tilewidth="16" tileheight="16" infinite="0""#;
    format!("<map {header}>\n{TILESET}\n{layers}\n</map>\n")
}

pub fn room_with(more: &str) -> String {
    map_of(&(layer("solid", &csv_data(&walls())) + &objects(SPAWN) + more))
}

pub fn room() -> String {
    room_with("")
}

/// Tile 1 is plain, and each of `tiles` is the attributes and content of one more, from 2 on.
pub fn tileset_of(tiles: &[&str]) -> String {
    let tiles =
        String::from_iter((1..).zip(tiles).map(|(id, rest)| format!(r#"<tile id="{id}" {rest}</tile>"#)));
    format!(r#"<tileset firstgid="1" name="marked" tilewidth="16" tileheight="16">{tiles}</tileset>"#)
}

pub fn with_property(name: &str, value: &str) -> String {
    format!(r#"><properties><property name="{name}" value="{value}"/></properties>"#)
}

pub fn with_shapes(objects: &str) -> String {
    format!("><objectgroup>{objects}</objectgroup>")
}

/// A layer whose fifth row begins with `cells`, over a row of `floor`.
pub fn row_layer(name: &str, cells: &[u32], floor: u32) -> String {
    let cell = |at: usize| {
        if at >= 40 { floor } else { at.checked_sub(32).and_then(|x| cells.get(x)).copied().unwrap_or(0) }
    };
    layer(name, &csv_data(&Vec::from_iter((0..48).map(cell))))
}

/// The report on a map of 8 × 6 tiles with a spawn point high up on the right, and a tileset of its own.
pub fn report_on(tileset: &str, layers: &str) -> MapReport {
    let spawn = objects(r#"<object id="99" type="spawn" x="120" y="32"><point/></object>"#);
    MapFolder::new().report(&edit(&map_of(&(layers.to_owned() + &spawn)), TILESET, tileset))
}

/// The map's rows from `top` on, in the symbols of `test_maps`, with `^` for spikes, `%` for lava and `u` for unhookable.
pub fn rows_of(report: &MapReport, top: i32) -> Vec<String> {
    let map = report.map.as_ref().unwrap_or_else(|| panic!("{:?}", report.problems));
    let symbol = |x, y| match map.tile(x, y) {
        _ if map.is_unhookable(x, y) => 'u',
        Tile::Empty => '.',
        Tile::Solid => '#',
        Tile::Platform => '=',
        Tile::Spikes => '^',
        Tile::Lava => '%',
        Tile::Partial(shape) => SHAPES.chars().zip(TileShape::ALL).find(|it| it.1 == shape).unwrap().0,
    };
    (top..map.height()).map(|y| (0..map.width()).map(|x| symbol(x, y)).collect()).collect()
}

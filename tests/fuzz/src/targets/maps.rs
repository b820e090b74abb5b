//! Tiled's files and map packages, and then a moment of play on the map.

use super::Target;
use crate::parts::{self, Part, PartKind};
use crate::peers::{Scenario, add_bots, small_map};
use crate::view::assert_printable;
use base64::{Engine, engine::general_purpose::STANDARD};
use cinderkeep_engine::Server;
use cinderkeep_sim::art::Content;
use cinderkeep_sim::{Cinderkeep, Map, MapError, MatchRules, Mode};
use flate2::{Compression, read};
use std::fs;
use std::io::Read;

pub(super) const MAPS: Target = Target {
    name: "maps",
    focus: &[
        PartKind::Document,
        PartKind::Tileset,
        PartKind::Template,
        PartKind::Cells,
        PartKind::Package,
        PartKind::PackageBody,
    ],
    run,
    seeds,
};

/// Every way to give collision a shape.
const SHAPES: &str = r#"<map orientation="orthogonal" width="8" height="6" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="32" tileheight="16"><tileoffset x="2" y="1"/><tile id="0" type="solid"/>
<tile id="1"><objectgroup><object x="1" rotation="5"><polygon points="0,16 32,0 32,16"/></object></objectgroup></tile></tileset>
<layer name="main" width="8" height="2"><data encoding="csv">0,0,0,0,0,0,0,0,1,0,0,0,0,2147483650,0,0</data></layer>
<objectgroup name="ground"><object y="80" width="128" height="16"/><object x="90" y="60" width="9" height="20"><ellipse/></object>
<object type="platform" y="50"><polyline points="0,0 20,3"/></object><object gid="2" x="100" y="80" rotation="30"/>
<object type="spawn" name="red" x="56" y="80"/><object type="flag" name="red" x="56" y="80"/><object type="jump_pad" x="24" y="80"/>
</objectgroup></map>"#;
const PACKAGE_HEADER: &[u8] = b"CKMAP\n\x02\0";
/// In a document, each of these after a `$` stands for the [`PartKind::Cells`], packed in that way.
const COMPRESSIONS: [&str; 4] = ["zlib", "gzip", "zstd", "none"];
const TICKS: u32 = 8;
/// Larger images are valid, and only slow.
const MAX_DECODED_PIXELS: u32 = 1 << 16;

/// Read, not embedded, since a package cannot be built from files outside its folder.
fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../game/sim/tests/maps/fixtures");
    fs::read(format!("{folder}/{name}")).expect("the fuzzer runs in its checkout")
}

fn run(parts: Vec<Part>) -> bool {
    let part = |kind| parts::first(&parts, kind);
    let opened = match (part(PartKind::Document), part(PartKind::PackageBody)) {
        (Some(document), _) => open(&with_cells(document, part(PartKind::Cells)), &parts),
        (_, Some(body)) => Map::from_package(&[PACKAGE_HEADER, &pack(body, "zstd")].concat()),
        _ => Map::from_package(part(PartKind::Package).unwrap_or_default()),
    };
    match &opened {
        Ok(map) => {
            check_art(map);
            play_on(map);
        }
        Err(MapError::Unplayable { problems, .. }) => {
            assert!(!problems.is_empty(), "it is refused for no reason");
            problems.iter().for_each(|problem| assert_printable(problem));
        }
        Err(error) => assert_printable(&error.to_string()),
    }
    opened.is_ok()
}

fn pack(bytes: &[u8], compression: &str) -> Vec<u8> {
    let mut packed = Vec::new();
    match compression {
        "zlib" => drop(read::ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed)),
        "gzip" => drop(read::GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed)),
        "zstd" => packed = zstd::bulk::compress(bytes, 1).expect("it is in memory"),
        _ => packed = bytes.to_vec(),
    }
    packed
}

fn with_cells(document: &[u8], cells: Option<&[u8]>) -> Vec<u8> {
    let (Ok(text), Some(cells)) = (str::from_utf8(document), cells) else { return document.to_vec() };
    let used = COMPRESSIONS.into_iter().filter(|it| text.contains(&format!("${it}")));
    used.fold(text.to_owned(), |text, it| text.replace(&format!("${it}"), &STANDARD.encode(pack(cells, it))))
        .into()
}

/// Opens it from a temporary folder if it comes with files and cannot name any outside. Otherwise parses it
/// as text alone.
fn open(document: &[u8], parts: &[Part]) -> Result<Map, MapError> {
    let [tileset, template] =
        [PartKind::Tileset, PartKind::Template].map(|it| parts::first(parts, it).unwrap_or_default());
    if tileset.is_empty() || [document, tileset, template].into_iter().any(may_name_another_folder) {
        return Map::from_tmx("garden", &String::from_utf8_lossy(document));
    }
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let save = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).expect("it is writable");
    save("sky.png", &fixture("sky.png"));
    save("stones.png", &fixture("stones.png"));
    save("tree.png", &fixture("tree.png"));
    save("garden.tmx", document);
    save("stones.tsx", tileset);
    save("start.tx", template);
    Map::open(folder.path().join("garden.tmx"))
}

/// Looks for a slash outside a tag, `..`, an escape, or an encoding that could hide those.
fn may_name_another_folder(text: &[u8]) -> bool {
    text.windows(3).any(|it| match it {
        [before, b'/', after] => *before != b'<' && *after != b'>',
        [b'.', b'.', _] | [b'&', b'#', _] | [b'\\' | 0, ..] => true,
        _ => false,
    })
}

/// Uses its art as the client would.
fn check_art(map: &Map) {
    let Some(art) = map.art() else { return };
    let small = art.images.iter().filter(|it| it.size_pixels.element_product() <= MAX_DECODED_PIXELS);
    small.for_each(|image| drop(image.decode()));
    for sprite in &art.sprites {
        assert!(
            (sprite.source_pixels + sprite.size_pixels).cmple(art.images[sprite.image].size_pixels).all()
        );
        assert!(sprite.frames.iter().all(|frame| frame.sprite < art.sprites.len()));
    }
    for layer in &art.layers {
        assert!(layer.offset.is_finite() && layer.parallax.is_finite());
        if let Content::Tiles { cells, .. } = &layer.content {
            assert!(cells.iter().all(|cell| cell.sprite() < Some(art.sprites.len())));
        }
    }
}

fn play_on(map: &Map) {
    assert!(!map.spawns().is_empty());
    let mode = if Mode::Goals.is_playable_on(map) { Mode::Goals } else { Mode::Deathmatch };
    let game = Cinderkeep::on(map.clone()).with_rules(MatchRules { mode, ..MatchRules::default() });
    let mut server = Server::new(game, Scenario::default().config()).expect("a map that opens can be served");
    add_bots(&mut server, 2);
    (0..=TICKS).for_each(|_| server.advance(server.deadline()));
}

fn seeds() -> Vec<Vec<u8>> {
    let files =
        || [PartKind::Tileset.with(fixture("stones.tsx")), PartKind::Template.with(fixture("start.tx"))];
    let mut seeds = Vec::new();
    for file in [fixture("garden.tmx"), fixture("garden.tmj")] {
        // With an escape it would not be given its folder.
        let document = String::from_utf8_lossy(&file).replace("\\u", "");
        seeds.push([&[PartKind::Document.with(document)][..], &files()].concat());
    }
    seeds.push(vec![PartKind::Package.with(fixture("garden-1.ckmap"))]);
    seeds.push(vec![PartKind::Document.with(SHAPES)]);
    let template = Map::from_package(&fixture("template-2.ckmap")).expect("it is playable");
    for map in [template, Scenario::default().game().map().clone()] {
        let body = zstd::decode_all(&map.package()[PACKAGE_HEADER.len()..]).expect("it is a package");
        seeds
            .extend([vec![PartKind::PackageBody.with(body)], vec![PartKind::Package.with(&**map.package())]]);
    }
    seeds.extend(layer_forms());
    seeds.iter().map(|parts| parts::join(parts)).collect()
}

/// One more layer for [`small_map`], in each form that Tiled stores cells in, and an infinite map.
fn layer_forms() -> Vec<Vec<Part>> {
    let cells = PartKind::Cells.with([[0; 4 * 127].as_slice(), &[1, 0, 0, 0]].concat());
    let packed = COMPRESSIONS.map(|it| {
        format!(r#"<data encoding="base64" compression="{}">${it}</data>"#, it.replace("none", ""))
    });
    let tiles = format!(r#"<data>{}<tile gid="1"/></data>"#, "<tile/>".repeat(127));
    let with_layer = |data: String| {
        small_map(true)
            .replace("</map>", &format!(r#"<layer name="spikes" width="16" height="8">{data}</layer></map>"#))
    };
    let infinite = small_map(false)
        .replace("<map ", r#"<map infinite="1" "#)
        .replace(r#""csv">"#, r#""csv"><chunk x="0" y="0" width="16" height="8">"#)
        .replace("</data>", "</chunk></data>");
    let documents = packed.into_iter().chain([tiles]).map(with_layer).chain([infinite]);
    documents.map(|document| vec![PartKind::Document.with(document), cells.clone()]).collect()
}

//! However a map is saved, its package is the same to the byte.

use crate::helpers::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Map, Team, Tile};
use serde_json::{Value, json};

fn json_room(mut solid: Value, infinite: bool, spawn: [i32; 2]) -> String {
    for (key, value) in
        [("type", json!("tilelayer")), ("name", json!("solid")), ("width", json!(8)), ("height", json!(6))]
    {
        solid[key] = value;
    }
    let object = json!({"id": 1, "name": "", "type": "spawn", "point": true, "x": spawn[0], "y": spawn[1]});
    json!({
        "orientation": "orthogonal", "width": 8, "height": 6, "tilewidth": 16, "tileheight": 16, "infinite": infinite,
        "tilesets": [{"firstgid": 1, "source": "stones.tsx"}],
        "layers": [solid, {"type": "objectgroup", "objects": [object]}],
    })
    .to_string()
}

#[test]
fn the_plain_room_is_read_as_drawn() {
    let report = MapFolder::new().report(&room());
    assert_eq!(
        (report.width, report.height, report.tiles, report.solid_tiles, report.spawns),
        (8, 6, 25, 25, 1)
    );
    let map = report.map.unwrap();
    assert_eq!([map.tile(5, 4), map.tile(4, 4)], [Tile::Solid, Tile::Empty]);
    assert_eq!(map.spawns(), [Vec2::new(2.5, 4.25)]);
    assert!(map.name() == "garden" && !map.is_open() && !map.is_built_in() && report.warnings.is_empty());
}

#[test]
fn every_encoding_gives_the_same_map_in_xml_and_json() {
    let (folder, cells) = (MapFolder::new(), walls());
    let clean = folder.open(room());
    let with = |data: &str| folder.open(edit(&room(), &csv_data(&cells), data));
    for compression in ["", "zlib", "gzip", "zstd"] {
        assert_eq!(with(&packed_data(&cells, compression)), clean, "{compression}");
        let solid =
            json!({"encoding": "base64", "compression": compression, "data": base64(&cells, compression)});
        assert_eq!(folder.open(json_room(solid, false, [40, 80])), clean, "{compression}");
    }
    let tiles: String = cells.iter().map(|it| ["<tile/>\n", "<tile gid=\"1\"/>\n"][*it as usize]).collect();
    assert_eq!(with(&format!("<data>{tiles}</data>")), clean);
    assert_eq!(folder.open(json_room(json!({"data": cells}), false, [40, 80])), clean);
    let flipped: Vec<_> = (0..).zip(&cells).map(|(at, cell): (u32, _)| cell | ((at % 16) << 28)).collect();
    assert_eq!(with(&csv_data(&flipped)), clean);
}

#[test]
fn an_infinite_map_with_negative_chunks_is_what_is_painted_in_it() {
    let folder = MapFolder::new();
    // The room begins at (-3, -18), across two chunks.
    let cell = |x: i32, y: i32| {
        if (-3..5).contains(&x) && (-18..-12).contains(&y) {
            walls()[((y + 18) * 8 + x + 3) as usize]
        } else {
            0
        }
    };
    let chunks = [(0, -16), (-16, -32), (0, -32), (-16, -16), (64, 64)]
        .map(|(x, y)| (x, y, (0..256).map(|at| cell(x + at % 16, y + at / 16)).collect::<Vec<_>>()));
    let xml = chunks.each_ref().map(|(x, y, cells)| {
        format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#, base64(cells, "zlib"))
    });
    let solid =
        layer("solid", &format!(r#"<data encoding="base64" compression="zlib">{}</data>"#, xml.concat()));
    let spawn = objects(&edit(SPAWN, r#"x="40" y="80""#, r#"x="-8" y="-208""#));
    let text = map_of(&(solid + &layer("unused", r#"<data encoding="csv"/>"#) + &spawn));
    assert_eq!(folder.open(edit(&text, r#"infinite="0""#, r#"infinite="1""#)), folder.open(room()));
    let chunks = chunks.map(|(x, y, data)| json!({"x": x, "y": y, "width": 16, "height": 16, "data": data}));
    assert_eq!(folder.open(json_room(json!({"chunks": chunks}), true, [-8, -208])), folder.open(room()));
}

#[test]
fn groups_offsets_tile_sizes_and_spellings_change_nothing() {
    let (folder, solid) = (MapFolder::new(), layer("solid", &csv_data(&walls())));
    let half =
        |parity| (0..).zip(walls()).map(|(at, it)| it * u32::from(at % 2 == parity)).collect::<Vec<_>>();
    let moved_spawn = objects(&edit(SPAWN, r#"x="40" y="80""#, r#"x="35" y="87""#));
    let variants = [
        map_of(&format!(
            r#"<group offsetx="32"><group offsety="-48">{solid}{}</group></group>"#,
            objects(SPAWN)
        )),
        map_of(&format!(r#"{solid}<group offsetx="5" offsety="-7" visible="0">{moved_spawn}</group>"#)),
        map_of(
            &(layer("solid", &csv_data(&half(0))) + &layer("Solid 2", &csv_data(&half(1))) + &objects(SPAWN)),
        ),
        edit(&room(), r#"tilewidth="16" tileheight="16""#, r#"tilewidth="70" tileheight="19""#)
            .replace(r#"x="40" y="80""#, r#"x="175" y="95""#),
        edit(&room(), r#"name="solid""#, "name=\" SOLID\u{a0}\" visible=\"0\""),
        edit(&room(), r#"name="solid""#, r#"name="Стены" class="Solid""#),
        edit(&room(), r#"type="spawn""#, r#"class=" Spawn ""#),
        edit(&room(), r#"type="spawn""#, r#"name="Spawn""#),
        format!("\u{feff}<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{}", room())
            .replace('\n', "\r\n"),
        format!("\u{feff}\r\n{}", json_room(json!({"data": walls()}), false, [40, 80])),
    ];
    let clean = folder.open(room());
    variants.iter().for_each(|text| assert_eq!(folder.open(text), clean, "{text}"));
    let utf16: Vec<u8> = format!("\u{feff}{}", room()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(folder.open(utf16), clean);
}

#[test]
fn a_map_or_tileset_in_another_encoding_is_refused_with_the_line_and_advice() {
    let folder = MapFolder::new();
    let refusal = |map: &[u8]| Map::open(folder.save("garden.map", map)).unwrap_err().to_string();
    let advice = |line| format!("line {line}: this is not UTF-8 text: save the file as UTF-8");
    let windows_1251 = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let unmarked: Vec<u8> = room().encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, line) in [
        (windows_1251(&edit(&room(), "things", "Крепость")), 3),
        (windows_1251("{\n\"class\": \"Крепость\"}"), 2),
        (unmarked, 1),
    ] {
        assert!(refusal(&bytes).contains(&advice(line)), "{}", refusal(&bytes));
    }
    folder.save("stones.tsx", windows_1251("\n<tileset name=\"Камни\"/>"));
    let message = refusal(room().as_bytes());
    assert!(message.contains("stones.tsx") && message.contains(&advice(2)), "{message}");
}

#[test]
fn tileds_own_xml_and_json_agree_and_may_be_mixed() {
    let (folder, garden) = (MapFolder::new(), Map::open(fixture("garden.tmx")).unwrap());
    assert_eq!(Map::open(fixture("garden.tmj")).unwrap(), garden);
    let template = json!({
        "type": "template", "tileset": {"firstgid": 5, "source": "stones.tsj"},
        "object": {"class": "spawn", "gid": 12, "width": 16, "height": 24, "name": "", "visible": true},
    });
    folder.save("start.tj", template.to_string());
    for name in ["garden.tmx", "garden.tmj"] {
        assert_eq!(folder.open(edit(&edit(&text_of(name), ".tsx", ".tsj"), "start.tx", "start.tj")), garden);
    }
}

#[test]
fn the_json_of_tiled_1_0_keys_its_tiles_and_properties() {
    let folder = MapFolder::new();
    let mut map: Value = serde_json::from_str(&text_of("garden.tmj")).unwrap();
    map["properties"] = json!({"author": "Ünïcode", "notes": "notes.txt"});
    map["propertytypes"] = json!({"author": "string", "notes": "file"});
    map["tilesets"][0] = json!({
        "firstgid": 1, "image": "stones.png", "margin": 2, "spacing": 1, "tilewidth": 16, "tileheight": 12,
        "transparentcolor": "#ff00ff", "tileproperties": {"7": {"kind": "health"}},
        "tiles": {
            "2": {"type": "spikes"}, "7": {"type": "pickup"},
            "5": {"animation": [{"tileid": 5, "duration": 100}, {"tileid": 6, "duration": 250}]},
        },
    });
    map.as_object_mut().unwrap().remove("type");
    assert_eq!(folder.open(map.to_string()), Map::open(fixture("garden.tmx")).unwrap());
}

#[test]
fn files_are_found_despite_backslashes_letter_case_accents_and_another_machines_folders() {
    let (folder, garden) = (MapFolder::new(), Map::open(fixture("garden.tmx")).unwrap());
    folder.save("Sets/pave\u{301}s.TSX", edit(&text_of("stones.tsx"), "stones.png", r"..\STONES.png"));
    for source in [r"sets\Pavés.tsx", "C:/Users/someone/stones.tsx"] {
        assert_eq!(folder.open(edit(&text_of("garden.tmx"), "stones.tsx", source)), garden);
    }
    assert_eq!(Map::find(folder.save("крепость 1.tmx", room())).unwrap().name(), "крепость 1");
}

#[test]
fn the_template_is_playable_as_it_is_and_shows_every_class() {
    let folder = MapFolder::new();
    let [path, ..] = cinderkeep_sim::MAP_TEMPLATE.map(|(name, bytes)| folder.save(name, bytes));
    let report = cinderkeep_sim::MapReport::of(path).unwrap();
    assert_eq!([report.problems, report.warnings], [[""; 0]; 2]);
    let map = report.map.unwrap();
    assert_eq!([map.spawns().len(), map.pickups().len(), map.props().len(), map.goals().len()], [4, 7, 4, 2]);
    assert_eq!([map.flag_stands().len(), map.jump_pads().len(), report.ramps], [2, 2, 18]);
    assert_eq!(map.spawn_teams(), [Team::Red, Team::Blue, Team::None, Team::None]);
    assert!(map.art().unwrap().is_added && !map.is_open() && map.is_unhookable(20, 1));
}

//! The error messages for faulty maps.

use crate::helpers::*;
use cinderkeep_sim::{Map, MapError, MapReport};

#[test]
fn each_error_names_its_location_and_how_to_fix_it() {
    let (folder, cells) = (MapFolder::new(), csv_data(&walls()));
    let truncated = r#"layer "solid": it is truncated at tile (3, 4), after 35 of its 48 cells: restore"#;
    let zlib = packed_data(&walls(), "zlib");
    for (from, to, words) in [
        ("orthogonal", "isometric", r#"the map is "isometric", not orthogonal: set Orientation"#),
        ("\"solid\"", "\"Stones\"", r#"no solid layer (it has layer "Stones"): name the layer"#),
        (
            "<data",
            r#"<properties><property name="collides" type="bool" value="false"/></properties><data"#,
            "remove any custom property that turns its collision off",
        ),
        (&cells, &csv_data(&[0; 48]), r#"layer "solid": it is empty: paint"#),
        ("\"spawn\"", "\"lamp\"", "no spawn point: put a point"),
        (
            r#"x="40" y="80""#,
            r#"x="88" y="72""#,
            r#"layer "things", object 1: the spawn near tile (5, 4) is in a wall"#,
        ),
        ("x=\"40\"", "x=\"-24\"", "near tile (-2, 4) is outside the map: move it"),
        ("x=\"40\"", "x=\"NaN\"", r#"object 1: its x is "NaN""#),
        ("stones.tsx", "gone.tsx", r#"tileset "gone.tsx": the file is missing: put it at"#),
        ("stones.tsx", "start.tx", r#"it holds a "template", not a tileset"#),
        ("id=\"1\"", "template=\"gone.tx\"", r#"template "gone.tx": the file is missing"#),
        (&cells, &csv_data(&walls()[..35]), truncated),
        (&cells, &packed_data(&walls()[..35], "zstd"), truncated),
        (&cells, &format!("{}\n</data>", &zlib[..64]), "truncated"),
        (&cells, &csv_data(&[1; 49]), "more than its 48 cells"),
        (">1,1,1", ">1,1,x", r#"tile (2, 0) is "x""#),
        ("csv", "rot13", "set the map's Tile Layer Format to CSV"),
        ("</map>", "", "line 5: the file is cut short"),
        ("</layer>", "</lair>", "line 3: the XML is broken"),
    ] {
        folder.assert_refuses(&edit(&room(), from, to), words);
    }
    folder.assert_refuses(&text_of("garden.tmj")[..900], "the file is cut short");
    folder.assert_refuses("", "it is empty");
}

#[test]
fn all_problems_come_at_once_with_the_counts() {
    let more = r#"<object id="2" type="spawn" x="8" y="8"/><object id="3" type="pickup" name="sword" x="40" y="40"/>"#;
    let text =
        room_with(&(layer("moss", &csv_data(&[1; 5])) + &layer("ivy", &csv_data(&[2; 48])) + &objects(more)));
    let report = MapFolder::new().report(&edit(&text, "stones.tsx", "gone.tsx"));
    let places: Vec<_> = report.problems.iter().map(|it| it.split(':').next().unwrap()).collect();
    let expected = [
        r#"tileset "gone.tsx""#,
        r#"layer "moss""#,
        r#"layer "things", object 2"#,
        r#"layer "things", object 3"#,
    ];
    assert_eq!(places, expected);
    assert_eq!((report.tiles, report.solid_tiles, report.spawns, report.map), (25 + 48, 25, 2, None));
}

#[test]
fn a_misplaced_jump_pads_warning_names_that_pad_and_not_the_next() {
    let outside =
        r#"<object id="2" type="jump_pad" x="-40" y="80""#.to_owned() + &with_property("height", "300");
    let pads = outside + r#"</object><object id="3" type="jump_pad" x="104" y="78"/>"#;
    let warnings = MapFolder::new().report(&room_with(&objects(&pads))).warnings;
    assert!(matches!(&warnings[..], [it] if it.contains("object 2") && it.contains("300")), "{warnings:?}");
}

#[test]
fn what_is_odd_but_playable_is_a_warning() {
    let mut holed = walls();
    holed[42] = 0;
    let solid = edit(&layer("solid", &csv_data(&holed)), "name=", "offsetx=\"3\" name=");
    let report = MapFolder::new()
        .report(&map_of(&(solid + &objects(&(SPAWN.to_owned() + r#"<object type="spwan"/>"#)))));
    assert!(report.map.is_some());
    assert_eq!(report.warnings.len(), 3, "{:?}", report.warnings);
    for (warning, words) in
        report.warnings.iter().zip(["offset is rounded", "nothing under it", "is ignored"])
    {
        assert!(warning.contains(words), "{warning}");
    }
}

#[test]
fn a_mistyped_name_and_a_missing_file_give_different_errors() {
    assert!(Map::find("keep").unwrap().is_built_in());
    assert!(matches!(Map::find("kepe"), Err(MapError::Unknown { .. })));
    assert!(Map::find("kepe.tmx").unwrap_err().to_string().contains("no such file"));
    assert!(MapReport::of(fixture("")).unwrap_err().to_string().contains("a folder"));
}

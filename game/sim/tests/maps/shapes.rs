//! Collision shapes, of tiles and on object layers.

use crate::helpers::*;
use crate::test_maps::{drawn, rubble, tmx_of};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Map, MapReport, Tile};
use serde_json::json;

const FLOOR: &str = "########";
const INEXACT: &str = "does not fit the grid, and is played as the nearest that does";

fn polygon(points: &str) -> String {
    format!(r#"<object><polygon points="{points}"/></object>"#)
}

/// `objects` on a layer named `collision`, over a floor of tiles.
fn with_objects(objects: &str) -> MapReport {
    report_on(
        &tileset_of(&[]),
        &format!(r#"{}<objectgroup name="Collision">{objects}</objectgroup>"#, row_layer("solid", &[], 1)),
    )
}

#[test]
fn a_tiles_shape_is_played_as_it_is_or_as_the_nearest_with_a_warning_that_has_its_place() {
    for (shapes, symbol, is_exact) in [
        (r#"<object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object>"#.to_owned(), '/', true),
        (r#"<object y="8" width="16" height="8"/>"#.to_owned(), '_', true),
        (r#"<object x="16" y="16" width="16" height="8" rotation="180"/>"#.to_owned(), '_', true),
        (r#"<object y="8" width="16" height="8"/>"#.to_owned() + &polygon("0,8 16,0 16,8"), 'A', true),
        (polygon("0.05,16 15.95,0.02 16,16"), '/', true),
        (
            r#"<object y="8" width="16" height="8"/><object type="sensor" width="16" height="2"/>"#
                .to_owned(),
            '_',
            true,
        ),
        (r#"<object name="oneway" width="16" height="3"/>"#.to_owned(), '=', true),
        (
            r#"<object y="8" width="16" height="8"/><object type="damage" width="16" height="8"/>"#
                .to_owned(),
            '_',
            false,
        ),
        (polygon("0,16 16,3 16,16"), '/', false),
        (r#"<object width="16" height="3"/>"#.to_owned(), '~', false),
        (r#"<object y="4" width="16" height="0.2"/>"#.to_owned(), '~', false),
        (r#"<object x="1" y="1" width="14" height="15"/>"#.to_owned(), '#', false),
        (r#"<object x="7" width="2" height="16"/>"#.to_owned(), ']', false),
        (r#"<object width="16" height="16"><ellipse/></object>"#.to_owned(), '#', false),
    ] {
        let report = report_on(&tileset_of(&[&with_shapes(&shapes)]), &row_layer("solid", &[0, 2], 1));
        assert_eq!(rows_of(&report, 3), ["........", &format!(".{symbol}......"), FLOOR], "{shapes}");
        let is_warning = |it: &String| it.starts_with(r#"layer "solid": the shape at tile (1, 4) "#);
        assert!(
            report.warnings.iter().all(is_warning) && report.warnings.is_empty() == is_exact,
            "{shapes}: {:?}",
            report.warnings
        );
        assert_eq!(
            (report.solid_tiles, report.ramps),
            (8 + usize::from(symbol != '='), usize::from("/A".contains(symbol)))
        );
    }
}

#[test]
fn with_no_solid_layer_tiles_collide_by_their_shapes() {
    let tileset = tileset_of(&[
        &with_shapes(r#"<object width="16" height="16"/>"#),
        &with_shapes(&polygon("0,16 16,0 16,16")),
    ]);
    for (name, floor, plain) in [("stuff", 2, '.'), ("Ground", 2, '.'), ("Ground", 1, '#')] {
        assert_eq!(
            rows_of(&report_on(&tileset, &row_layer(name, &[3, 1], floor)), 4),
            [&format!("/{plain}......"), FLOOR]
        );
    }
}

#[test]
fn rectangles_polygons_and_tile_objects_on_a_collision_layer_collide_exactly() {
    let report = with_objects(&format!(
        r#"<object x="32" y="48" width="16" height="32"/>{}<object gid="1" x="0" y="16" width="32" height="8"/>
        <object type="one-way" x="64" y="16" width="32" height="5"/><object name="lava" x="96" y="64" width="16" height="16"/>"#,
        polygon("0,80 32,48 32,80") + &polygon("48,64 80,80 48,80")
    ));
    assert_eq!(rows_of(&report, 0), ["__......", "....==..", "........", "./#.....", "/##Bb.%.", FLOOR]);
    assert_eq!(report.warnings, [""; 0]);
    assert!(report.collision[1].ends_with("is solid (also read: 6 objects)"));
}

#[test]
fn a_floor_that_is_off_the_grid_stays_level_and_gets_one_warning() {
    for (top, rows) in [(78, "........"), (75, "______.."), (70, "______.."), (66, "######..")] {
        let report = with_objects(&format!(r#"<object y="{top}" width="96" height="20"/>"#));
        assert_eq!(rows_of(&report, 4), [rows, FLOOR]);
        let more = "The same goes for 5 more, at (1, 4), (2, 4), (3, 4), (4, 4) and elsewhere";
        assert!(
            matches!(&report.warnings[..], [it] if it.contains(INEXACT) && it.ends_with(more)),
            "{:?}",
            report.warnings
        );
    }
}

#[test]
fn a_polyline_is_the_top_of_the_ground_whichever_way_it_is_drawn() {
    for points in ["0,48 16,48 48,16 64,16 96,32", "96,32 64,16 48,16 16,48 0,48"] {
        let report = with_objects(&format!(r#"<object><polyline points="{points}"/></object>"#));
        assert_eq!(rows_of(&report, 1), ["../#Bb..", "./9.cC..", "#9......", "........", FLOOR], "{points}");
        assert!(matches!(&report.warnings[..], [it] if it.contains("is a line")));
    }
}

#[test]
fn a_closed_polyline_is_a_room_round_a_spawn_point_and_else_a_block() {
    let room = r#"<object x="16" y="16"><polyline points="0,0 96,0 96,64 0,64 0,0"/></object>"#;
    let block = r#"<object x="64" y="48"><polyline points="0,0 0,32 32,32 32,0 0,0"/></object>"#;
    let report = MapFolder::new()
        .report(&map_of(&format!(r#"<objectgroup name="collision">{room}{block}{SPAWN}</objectgroup>"#)));
    assert_eq!(rows_of(&report, 0), [".######.", "#......#", "#......#", "#...##.#", "#...##.#", ".######."]);
}

#[test]
fn a_hazard_that_is_sunk_in_the_floor_or_drawn_along_it_lies_on_it() {
    for shape in [r#"y="74" width="32" height="16">"#, r#"y="80"><polyline points="32,0 0,0"/>"#] {
        assert_eq!(
            rows_of(&with_objects(&format!(r#"<object type="spikes" {shape}</object>"#)), 4),
            ["^^......", FLOOR]
        );
    }
}

#[test]
fn every_top_of_a_one_way_shape_is_a_platform() {
    let report =
        with_objects(r#"<object type="platform"><polyline points="0,16 48,16 48,64 16,64"/></object>"#);
    assert_eq!(rows_of(&report, 1), ["===.....", "........", "........", ".=......", FLOOR]);
}

#[test]
fn a_floor_just_outside_the_map_is_kept_and_one_far_outside_is_named() {
    let shapes = r#"<object y="96" width="128" height="50"/><object x="800" width="16" height="16"/>"#;
    let report =
        report_on(&tileset_of(&[]), &format!(r#"<objectgroup name="collision">{shapes}</objectgroup>"#));
    assert_eq!(rows_of(&report, 5), ["........", FLOOR]);
    assert!(matches!(&report.warnings[..], [it] if it.contains("tile (50, 0) covers nothing in the map")));
}

#[test]
fn json_holds_the_same_shapes_as_xml() {
    let ramp = json!([{"x": 0, "y": 16}, {"x": 16, "y": 0}, {"x": 16, "y": 16}]);
    let objects = json!([
        {"y": 80, "width": 128, "height": 16}, {"x": 16, "y": 64, "polygon": ramp}, {"gid": 1, "x": 64, "y": 80},
        {"x": 96, "y": 64, "width": 16, "height": 16, "ellipse": true}, {"type": "spawn", "x": 56, "y": 80, "point": true},
    ]);
    let map = json!({
        "orientation": "orthogonal", "width": 8, "height": 6, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0, "objectgroup": {"objects": [{"polygon": ramp}]}}]}],
        "layers": [{"type": "objectgroup", "name": "collision", "objects": objects}],
    });
    assert_eq!(rows_of(&MapFolder::new().report(&map.to_string()), 4), ["./../.#.", FLOOR]);
}

#[test]
fn objects_that_are_marked_on_a_ramp_stand_on_it() {
    let text = tmx_of([8, 8], true, &[(2.5, 7.5), (5.75, 6.5)], drawn(&["     e", "  /  E"], 0, 7));
    assert_eq!(
        Map::from_tmx("ramps", &text).unwrap().spawns(),
        [Vec2::new(2.5, 6.375), Vec2::new(5.75, 5.25)]
    );
}

#[test]
fn every_shape_survives_the_package() {
    let map = Map::from_tmx("rubble", &tmx_of([40, 40], true, &[(1.5, 3.0)], rubble(1, 0.5))).unwrap();
    let tiles = |map: &Map| Vec::from_iter((0..1600).map(|at| map.tile(at % 40, at / 40)));
    assert!(cinderkeep_sim::TileShape::ALL.iter().all(|it| tiles(&map).contains(&Tile::Partial(*it))));
    assert_eq!(tiles(&Map::from_package(map.package()).unwrap()), tiles(&map));
}

#[test]
fn shapes_that_would_take_too_long_are_refused_by_name() {
    let folder = MapFolder::new();
    let large = |layers: &str| {
        edit(
            &room_with(layers),
            r#"width="8" height="6" tilewidth"#,
            r#"width="2048" height="2048" tilewidth"#,
        )
    };
    let on_layer =
        |objects: String| large(&format!(r#"<objectgroup name="collision">{objects}</objectgroup>"#));
    folder.assert_refuses(&on_layer(polygon(&"0,0 9,1e9 ".repeat(30_000))), "too many collision shapes");
    folder.assert_refuses(&on_layer(polygon(&"0,0 ".repeat(70_000))), "more than 65536 points");
    folder.assert_refuses(&on_layer(polygon("0,0 1,x")), "has a broken point");
    folder.assert_refuses(
        &on_layer(r#"<object x="99" width="1e9" height="1e9"/>"#.repeat(9)),
        "too many collision shapes",
    );
}

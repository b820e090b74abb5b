//! What collides, by the ways in which designers mark it.

use crate::helpers::*;

const FLOOR: &str = "########";

#[test]
fn a_layer_with_any_usual_name_is_the_solid_layer() {
    for name in [
        "collision",
        "Collisions",
        "Collision Layer",
        "CollisionsLayer",
        "colliders_2",
        "Solid tiles",
        "Ground",
        "Walls",
        "Platforms",
    ] {
        let report = report_on(&tileset_of(&[]), &(row_layer("art", &[0, 1], 0) + &row_layer(name, &[1], 1)));
        assert_eq!(rows_of(&report, 4), ["#.......", FLOOR], "{name}");
        assert!(matches!(&report.collision[..], [it] if it.starts_with(&format!("layer {name:?} is "))));
    }
    let by_property = edit(
        &row_layer("stones", &[], 1),
        "<data",
        &(with_property("collides", "true")[1..].to_owned() + "<data"),
    );
    assert_eq!(rows_of(&report_on(&tileset_of(&[]), &by_property), 5), [FLOOR]);
}

#[test]
fn beside_a_solid_layer_other_usual_names_and_mere_collision_shapes_stay_decoration() {
    let tileset = tileset_of(&[&with_shapes(r#"<object width="16" height="16"/>"#)]);
    let layers =
        [("solid", &[][..], 1), ("walls", &[1], 0), ("art", &[0, 2], 0), ("platforms", &[0, 0, 1], 0)];
    let report = report_on(
        &tileset,
        &String::from_iter(layers.map(|(name, cells, floor)| row_layer(name, cells, floor))),
    );
    assert_eq!(rows_of(&report, 4), ["..=.....", FLOOR]);
}

#[test]
fn tiles_properties_and_classes_decide_on_a_layer_of_any_name() {
    let marks = [
        (with_property("collides", "true"), '#'),
        (with_property("Solid", "1"), '#'),
        (with_property("isSolid", "true"), '#'),
        (with_property("blocked", ""), '#'),
        (r#"type="Wall">"#.to_owned(), '#'),
        (r#"class="one-way">"#.to_owned(), '='),
        (with_property("oneWay", "true"), '='),
        (with_property("collision", "platform"), '='),
        (r#"type="spikes">"#.to_owned(), '^'),
        (with_property("damage", "10"), '%'),
        (with_property("unhookable", "true"), 'u'),
        (r#"type="ladder">"#.to_owned(), '.'),
        (r#"type="wall""#.to_owned() + &with_property("damage", "1"), '#'),
        (r#"type="wall""#.to_owned() + &with_property("damage", ""), '#'),
        (with_property("collides", "false"), '.'),
        (r#"type="solid""#.to_owned() + &with_property("collides", "false"), '.'),
    ];
    for ((mark, symbol), name) in
        marks.iter().flat_map(|mark| ["Tile Layer 1", "Ground", "Foreground", "solid"].map(|it| (mark, it)))
    {
        let report =
            report_on(&tileset_of(&[&with_property("collides", "true"), mark]), &row_layer(name, &[3, 1], 2));
        let unmarked = if name == "solid" { '#' } else { '.' };
        assert_eq!(rows_of(&report, 4), [&format!("{symbol}{unmarked}......"), FLOOR], "{mark} on {name}");
        assert!(
            name == "solid" || report.collision[0].ends_with("collides by tiles' properties and classes")
        );
    }
}

#[test]
fn marked_tiles_that_are_reused_as_scenery_do_not_collide() {
    let tileset = tileset_of(&[&with_property("collides", "true")]);
    let scenery = [
        row_layer("Background 2", &[2], 0),
        edit(&row_layer("far", &[2], 0), "name=", r#"parallaxx="0.5" name="#),
        edit(
            &row_layer("collision", &[2], 0),
            "<data",
            &(with_property("collides", "false")[1..].to_owned() + "<data"),
        ),
        format!(r#"<group name="Decor">{}</group>"#, row_layer("rocks", &[2], 0)),
    ];
    for (main, scenery) in
        ["solid", "main"].into_iter().flat_map(|main| scenery.iter().map(move |it| (main, it)))
    {
        let layers = row_layer(main, &[], 2) + &row_layer("more", &[0, 2], 0) + scenery;
        let report = report_on(&tileset, &layers);
        assert_eq!(rows_of(&report, 4), [".#......", FLOOR], "{scenery}");
        let is_named =
            report.warnings.iter().any(|it| it.contains("the marked tile at (0, 4) does not collide"));
        assert_eq!(is_named, scenery.contains("Background") || scenery.contains("Decor"));
    }
}

#[test]
fn a_tile_that_is_larger_than_the_grid_collides_where_it_is_drawn() {
    let sheet = r#"<tileset firstgid="1" tilewidth="32" tileheight="32"/>"#;
    let floor =
        layer("solid", &csv_data(&Vec::from_iter((0..48).map(|at| u32::from(at >= 40 && at % 2 == 0)))));
    let report = report_on(sheet, &floor);
    assert_eq!(
        (rows_of(&report, 3), report.warnings),
        (["........", FLOOR, FLOOR].map(String::from).into(), vec![])
    );
    assert!(report.collision[0].ends_with("tiles larger than the grid)"));

    let collection = r#"<tileset firstgid="1" tilewidth="48" tileheight="48"><tileoffset x="16" y="0"/>
        <tile id="0"><image source="unneeded.png" width="48" height="16"/></tile></tileset>"#;
    let turned = 1 | 1 << 29;
    let report = report_on(collection, &(row_layer("solid", &[turned, 0, 0, 0, 1], 0)));
    assert_eq!(rows_of(&report, 2), [".#......", ".#......", ".#...###", "........"]);
    let fitted = edit(sheet, "/>", r#" tilerendersize="grid"/>"#);
    assert_eq!(rows_of(&report_on(&fitted, &floor), 4), ["........", "#.#.#.#."]);
}

#[test]
fn with_no_solid_layer_the_likely_ones_are_named_first_and_the_rest_are_counted() {
    let names = ["sky", "Background", "b", "c", "d", "e", "f", "g", "h", "colision"];
    let report = report_on(&tileset_of(&[]), &String::from_iter(names.map(|it| row_layer(it, &[], 1))));
    let listed = r#"(it has layer "colision", layer "sky", layer "b", layer "c", layer "d" and 5 more)"#;
    assert!(matches!(&report.problems[..], [it] if it.contains(listed)), "{:?}", report.problems);
}

#[test]
fn other_games_objects_do_not_collide_by_their_names_or_properties() {
    let object = |class: &str, more: &str| {
        format!(r#"<object type="{class}" y="64" width="16" height="16" {more}</object>"#)
    };
    let things =
        object("camera_zone", r#"name="Block 1">"#) + &object("enemy", &with_property("damage", "2"));
    let path = format!(r#"<objectgroup name="Platforms">{}</objectgroup>"#, object("path", ">"));
    let report = report_on(&tileset_of(&[]), &(row_layer("solid", &[], 1) + &objects(&things) + &path));
    assert_eq!((rows_of(&report, 4)[0].as_str(), report.warnings.len()), ("........", 3));
}

#[test]
fn a_collision_layer_of_objects_adds_to_the_shapes_of_tiles() {
    let tileset = tileset_of(&[&with_shapes(r#"<object width="16" height="16"/>"#)]);
    for (wall, row) in [("", "........"), (r#"<object y="64" width="16" height="16"/>"#, "#.......")] {
        let layers = format!(
            r#"{}<objectgroup name="Collisions">{wall}</objectgroup>"#,
            row_layer("ground", &[0, 1], 2)
        );
        assert_eq!(rows_of(&report_on(&tileset, &layers), 4), [row, FLOOR]);
    }
}

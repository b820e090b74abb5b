//! The warnings for what can be played, but was probably not meant.

use crate::helpers::*;
use cinderkeep_sim::{MAP_TEMPLATE, Map};

#[track_caller]
fn assert_warns(text: &str, words: Option<&str>) {
    let map = MapFolder::new().open(text);
    match (map.warnings(), words) {
        ([], None) => {}
        ([warning], Some(words)) if warning.contains(words) => {}
        (warnings, _) => panic!("expected {words:?}, and got {warnings:?}"),
    }
}

#[test]
fn a_mistyped_look_or_edges_is_named_with_the_choices() {
    for (name, value, words) in [
        (
            "look",
            "foundary",
            Some(r#"look is "foundary", which is ignored: remove it, or write one of: keep"#),
        ),
        ("Edges", "true", Some(r#"edges is "true""#)),
        ("look", " Foundry", None),
        ("look", "", None),
        ("edges", "Solid", None),
    ] {
        assert_warns(
            &room_with(&format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)),
            words,
        );
    }
}

#[test]
fn a_hidden_wall_is_named_unless_other_tiles_or_the_built_in_look_show_it() {
    let hidden = |more: &str| edit(&room_with(more), r#"name="solid""#, r#"name="solid" visible="0""#);
    let painted = |cells: &[u32]| layer("art", &csv_data(cells));
    let over_backdrop: Vec<_> = walls().iter().map(|it| it + 1).collect();
    let mut block_forgotten = walls();
    block_forgotten[37] = 0;
    assert_warns(&hidden(""), None);
    assert_warns(&hidden(&painted(&walls())), None);
    assert_warns(&hidden(&painted(&over_backdrop)), None);
    assert_warns(&hidden(&painted(&[2; 48])), Some(r#"layer "solid": it is hidden but collides"#));
    assert_warns(&hidden(&painted(&block_forgotten)), Some("its edge at tile (5, 4)"));
    let sliding = edit(&painted(&walls()), "name=", r#"parallaxx="0.5" name="#);
    assert_warns(&hidden(&sliding), Some("it is hidden but collides"));
}

#[test]
fn objects_with_no_class_get_one_warning_a_layer_and_notes_get_none() {
    let walls = objects(r#"<object id="7" width="32" height="16"/><object id="8" name="health"/>"#);
    assert_warns(&room_with(&walls), Some("object 7 and 1 more have no Class"));
    assert_warns(&room_with(&objects(r#"<object id="7"><text>To do</text></object>"#)), None);
}

#[test]
fn a_spawn_over_a_hazard_is_named_unless_a_platform_is_between() {
    let only =
        |name, cell: usize| layer(name, &csv_data(&Vec::from_iter((0..48).map(|at| u32::from(at == cell)))));
    let raised = |more: &str| edit(&room_with(more), r#"y="80""#, r#"y="48""#);
    assert_warns(&raised(&only("lava", 34)), Some("the spawn near tile (2, 2) drops into spikes or lava"));
    assert_warns(&raised(&(only("lava", 34) + &only("platforms", 26))), None);
}

#[test]
fn shipped_maps_have_no_warning_until_a_layer_of_blocks_is_misnamed() {
    for name in Map::built_in_names() {
        assert_eq!(Map::built_in(name).unwrap().warnings(), [""; 0], "{name}");
    }
    let folder = MapFolder::new();
    let [template, ..] = MAP_TEMPLATE.map(|(name, bytes)| folder.save(name, bytes));
    assert_eq!(Map::open(&template).unwrap().warnings(), [""; 0]);
    let misnamed = edit(&std::fs::read_to_string(template).unwrap(), "\"platforms\"", "\"platfroms\"");
    let map = folder.open(misnamed);
    assert!(matches!(map.warnings(), [it] if it.starts_with(r#"layer "platfroms": it is decoration"#)));
}

#[test]
fn a_hidden_wall_under_tile_objects_or_a_picture_of_the_level_gets_no_warning() {
    let hidden = |more: &str| edit(&room_with(more), r#"name="solid""#, r#"name="solid" visible="0""#);
    let stamp = |[x, y, width, height]: [u32; 4]| {
        format!(
            r#"<object gid="1" x="{}" y="{}" width="{}" height="{}"/>"#,
            x * 16,
            (y + height) * 16,
            width * 16,
            height * 16
        )
    };
    let walls = [[0, 0, 8, 1], [0, 5, 8, 1], [0, 0, 1, 6], [7, 0, 1, 6], [5, 4, 1, 1]].map(stamp);
    assert_warns(&hidden(&objects(&walls.concat())), None);
    assert_warns(&hidden(&objects(&walls[..4].concat())), Some("its edge at tile (5, 4)"));
    assert_warns(&hidden(r#"<imagelayer><image source="sky.png"/></imagelayer>"#), None);
}

#[test]
fn objects_of_other_games_classes_get_one_line_a_class() {
    let others = |class: &str, count: u32| {
        String::from_iter((0..count).map(|x| format!(r#"<object type="{class}" x="{}" y="16"/>"#, x * 16)))
    };
    let map = MapFolder::new().open(room_with(
        &(objects(&others("coin", 60)) + &objects(&(others("Coin", 20) + &others("flag", 3)))),
    ));
    let [coins, flags] = map.warnings() else { panic!("{:?}", map.warnings()) };
    assert!(
        coins.contains("the coin near tile (0, 0) is ignored") && coins.contains("79 more, at (1, 0)"),
        "{coins}"
    );
    assert!(
        flags.contains("name it after a side") && flags.ends_with("2 more, at (1, 0), (2, 0)"),
        "{flags}"
    );
}

//! Where objects end up, and what they are.

use crate::helpers::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{FlagStand, JumpPad, Map, PropKind, Team, Tile};

#[test]
fn objects_inherit_from_templates_and_tiles_and_their_own_class_wins() {
    let map = Map::open(fixture("garden.tmx")).unwrap();
    assert_eq!(map.spawns(), [Vec2::new(2.5, 6.25)]);
    let props: Vec<_> = map.props().iter().map(|it| (it.kind, it.home.x)).collect();
    assert_eq!(props, [(PropKind::Orb, 3.5)]);
    let pickups: Vec<_> = map.pickups().iter().map(|it| (it.kind.name(), it.position.x)).collect();
    assert_eq!(pickups, [("health", 8.5), ("lance", 4.5)]);
    assert_eq!([map.goals()[0].min, map.goals()[0].max], [Vec2::new(8.0, 1.0), Vec2::new(11.0, 3.0)]);
    assert_eq!([map.tile(5, 6), map.tile(6, 6)], [Tile::Spikes, Tile::Lava]);
}

#[test]
fn every_object_shape_gives_the_same_spawn_point() {
    let folder = MapFolder::new();
    for shape in [
        r#"x="32" y="48" width="16" height="32">"#,
        r#"x="32" y="64" width="16" height="16"><ellipse/>"#,
        r#"x="48" y="80" width="16" height="32" rotation="180">"#,
        r#"gid="1" x="32" y="80">"#,
        r#"gid="2147483649" x="24" y="80" width="32" height="32">"#,
        r#"gid="1" x="32" y="64" width="16" height="16" rotation="90">"#,
        // Placed by eye, a little into the floor.
        r#"x="40" y="82.5"><point/>"#,
    ] {
        let map = folder.open(edit(&room(), r#"x="40" y="80"><point/>"#, shape));
        assert_eq!(map.spawns(), [Vec2::new(2.5, 4.25)], "{shape}");
    }
}

#[test]
fn a_spawn_point_against_a_wall_or_a_ceiling_is_moved_clear() {
    let folder = MapFolder::new();
    for (mark, spawn) in [
        (r#"x="16" y="80""#, [1.5, 4.25]),
        (r#"x="40" y="24""#, [2.5, 1.75]),
        (r#"x="16" y="16""#, [1.5, 1.75]),
    ] {
        assert_eq!(
            folder.open(edit(&room(), r#"x="40" y="80""#, mark)).spawns(),
            [Vec2::from(spawn)],
            "{mark}"
        );
    }
}

#[test]
fn an_infinite_map_has_room_for_those_who_stand_on_its_top() {
    let floor = r#"<data encoding="csv"><chunk x="0" y="5" width="4" height="1">1,1,1,1</chunk></data>"#;
    let text =
        edit(&map_of(&(layer("solid", floor) + &objects(SPAWN))), r#"infinite="0""#, r#"infinite="1""#);
    let map = MapFolder::new().open(text);
    assert_eq!((map.width(), map.height(), map.spawns()), (4, 3, &[Vec2::new(2.5, 1.25)][..]));
    assert!(map.is_open() && map.tile(4, 2) == Tile::Empty);
}

#[test]
fn spawn_points_flags_and_jump_pads_keep_their_sides_and_heights_in_the_package() {
    let more = r#"<object type="spawn" name="Red" x="24" y="80"/><object type="flag" name="blue" x="56" y="80"/>
        <object type="spawn" name="p2" x="56" y="80"><properties><property name="team" value="blue"/></properties></object>
        <object type="jump_pad" x="104" y="78"><properties><property name="height" value="12.5"/></properties></object>"#;
    let (folder, text) = (MapFolder::new(), room_with(&objects(more)));
    let map = Map::from_package(folder.open(&text).package()).unwrap();
    assert_eq!(map.spawn_teams(), [Team::None, Team::Red, Team::Blue]);
    assert_eq!(map.flag_stands(), [FlagStand { position: Vec2::new(3.5, 4.25), team: Team::Blue }]);
    assert_eq!(map.jump_pads(), [JumpPad { position: Vec2::new(6.5, 5.0), height_tiles: 12.5 }]);
    for (from, to) in [("Red", "gold"), ("12.5", "9"), (r#"name="blue""#, r#"name="red""#)] {
        assert_ne!(folder.open(edit(&text, from, to)).content_hash(), map.content_hash());
    }
    assert!(
        folder.open(edit(&text, "12.5", "300")).warnings()[0]
            .contains("which is ignored: make it from 1 to 24 tiles")
    );
    assert!(
        folder.open(room_with(&objects(&more.repeat(2)))).warnings()[0]
            .contains("is the second for the blue side")
    );
}

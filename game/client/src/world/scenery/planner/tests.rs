use super::*;
use crate::world::render::Projection;
use crate::world::scenery::{chunks::ChunkCache, look::LOOKS, size_of};
use cinderkeep_engine::Vec2;

/// Blocks, ledges and hazards thrown together, as no map maker would.
fn random_map(size: IVec2, properties: &str) -> Map {
    let gid = |cell: IVec2| match (cell_hash(cell / ivec2(4, 3), 20), cell_hash(cell, 21)) {
        _ if cell.max_element() < 5 => "0",
        (..0.22, _) | (_, ..0.01) => "1",
        (..0.34, _) if cell.y % 3 == 0 => "2",
        (..0.38, _) if cell.y % 3 == 2 => ["3", "4"][cell.x as usize / 4 % 2],
        _ => "0",
    };
    let extent = format!(r#"width="{}" height="{}""#, size.x, size.y);
    let layers = [("solid", "1"), ("platforms", "2"), ("hazards", "34")]
        .map(|(name, gids)| {
            let tiles: Vec<_> = cells(IVec2::ZERO, size - 1)
                .map(gid)
                .map(|it| if gids.contains(it) { it } else { "0" })
                .collect();
            format!(
                r#"<layer name="{name}" {extent}><data encoding="csv">{}</data></layer>"#,
                tiles.join(",")
            )
        })
        .concat();
    let tmx = format!(
        r#"<map version="1.10" orientation="orthogonal" {extent} tilewidth="16" tileheight="16">
        <properties><property name="edges" value="solid"/>{properties}</properties>
        <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="4" columns="4">
        <tile id="2" type="spikes"/><tile id="3" type="lava"/></tileset>
        {layers}
        <objectgroup id="2" name="spawns"><object id="1" type="spawn" x="40" y="48"><point/></object></objectgroup>
        </map>"#
    );
    Map::from_tmx("jumble", &tmx).unwrap()
}

fn built_in() -> impl Iterator<Item = Map> {
    Map::built_in_names().map(|name| Map::built_in(name).unwrap())
}

fn whole(planner: DecorPlanner) -> Vec<Decor> {
    planner.decor(IVec2::ZERO, size_of(planner.map) - 1)
}

fn is_torch(decor: &Decor) -> bool {
    matches!(decor.kind, DecorKind::Sconce | DecorKind::Brazier)
}

fn in_every_map_and_look(check: impl Fn(DecorPlanner, &[Decor])) {
    for map in built_in().chain([random_map(ivec2(131, 90), ""), random_map(ivec2(5, 5), "")]) {
        for planner in LOOKS.iter().map(|look| DecorPlanner { map: &map, look }) {
            check(planner, &whole(planner));
        }
    }
}

#[test]
fn a_map_has_the_look_that_it_names_or_else_that_of_the_keep() {
    built_in().for_each(|map| assert_eq!(Some(Look::of(&map).name), map.property("look")));
    for properties in ["", r#"<property name="look" value="meadow"/>"#] {
        assert_eq!(Look::of(&random_map(ivec2(5, 5), properties)).name, "keep");
    }
}

#[test]
fn nothing_stands_in_a_goal() {
    in_every_map_and_look(|planner, decor| {
        let is_in =
            |goal: &cinderkeep_sim::Goal| decor.iter().any(|it| goal.contains(it.cell.as_vec2() + 0.5));
        assert!(!planner.map.goals().iter().any(is_in));
    });
}

#[test]
fn nothing_floats_or_reaches_into_the_ground() {
    in_every_map_and_look(|planner, decor| {
        for &Decor { kind, cell } in decor {
            let solid = |x, y| planner.is(cell + ivec2(x, y), Tile::Solid);
            let open = |top, bottom| planner.is_open(cell + ivec2(0, top), cell + ivec2(0, bottom));
            let is_sound = match kind {
                DecorKind::Fixture { .. } | DecorKind::Banner => cells(cell - ivec2(1, 3), cell + IVec2::X)
                    .all(|it| planner.has_wall(it) && planner.is(it, Tile::Empty)),
                DecorKind::Post { length } => {
                    open(1, length - 1) && planner.has_floor(cell + ivec2(0, length - 1))
                }
                DecorKind::Pillar { length } => solid(0, 1) && open(1 - length, 0) && solid(0, -length),
                DecorKind::Cobweb { on_the_right } => {
                    solid(0, -1) && solid(if on_the_right { 1 } else { -1 }, 0)
                }
                DecorKind::CeilingProp { .. } => (-1..=1).all(|x| solid(x, -1) && !solid(x, 0)),
                DecorKind::FloorProp { .. } => (-1..=1).all(|x| solid(x, 1) && !solid(x, 0)),
                // With room to walk below.
                DecorKind::Chain { length } => solid(0, -1) && open(0, length + 1),
                DecorKind::Sconce => {
                    let on_pillar =
                        |it: &Decor| it.cell == cell && matches!(it.kind, DecorKind::Pillar { .. });
                    open(-3, 0) && (planner.has_wall(cell - ivec2(0, 2)) || decor.iter().any(on_pillar))
                }
                DecorKind::Brazier => open(-3, 0) && solid(0, 1),
                DecorKind::Heat => planner.is(cell, Tile::Lava),
            };
            assert!(is_sound, "{kind:?} at {cell} of {} as {}", planner.map.name(), planner.look.name);
        }
    });
}

#[test]
fn torches_are_spaced_apart_and_so_are_fixtures() {
    let is_fixture = |decor: &Decor| matches!(decor.kind, DecorKind::Fixture { .. } | DecorKind::Banner);
    in_every_map_and_look(|planner, decor| {
        for of_a_kind in [is_torch, is_fixture] {
            let places: Vec<_> = decor.iter().filter(|it| of_a_kind(it)).map(|it| it.cell).collect();
            for (index, one) in places.iter().enumerate() {
                let crowded = places[..index].iter().find(|&other| (one - other).abs().max_element() < 6);
                assert_eq!(crowded, None, "beside {one} of {}", planner.map.name());
            }
        }
    });
}

#[test]
fn nothing_stands_where_a_pickup_does() {
    in_every_map_and_look(|planner, decor| {
        for standing in
            decor.iter().filter(|it| matches!(it.kind, DecorKind::Brazier | DecorKind::FloorProp { .. }))
        {
            let mut pickups = planner.map.pickups().iter().map(|pickup| pickup.position.as_ivec2());
            assert!(pickups.all(|cell| (cell - standing.cell).abs().max_element() > 1), "{standing:?}");
        }
    });
}

#[test]
fn a_torch_is_in_view_from_every_spawn_of_the_built_in_maps() {
    for map in built_in() {
        let decor = whole(DecorPlanner { map: &map, look: Look::of(&map) });
        for &spawn in map.spawns() {
            let view = Projection::new(Vec2::new(1280.0, 720.0), spawn);
            let lit = decor.iter().any(|it| is_torch(it) && view.shows(it.cell.as_vec2(), 0.0));
            assert!(lit, "{spawn} of {}", map.name());
        }
    }
}

#[test]
fn a_place_looks_the_same_however_the_view_came_to_it() {
    let map = Map::built_in("depths").unwrap();
    let planner = DecorPlanner { map: &map, look: Look::of(&map) };
    let (everything, mut chunks) = (whole(planner), ChunkCache::default());
    for step in 0..60 {
        let leap = Vec2::new(cell_hash(IVec2::splat(step / 6), 0), cell_hash(IVec2::splat(step / 6), 1));
        let centre = leap * size_of(&map).as_vec2() + Vec2::new(5.0, -3.0) * (step % 6) as f32;
        let view = Projection::new(Vec2::new(1408.0, 832.0), centre);
        chunks.cover(view, planner);
        let (min, max) = view.bounds();
        let mut shown = cells(min.floor().as_ivec2() - 1, max.ceil().as_ivec2());
        assert!(shown.all(|cell| chunks.has_wall(cell) == planner.has_wall(cell)), "around {centre}");
        let mut near = everything.iter().filter(|it| view.shows(it.cell.as_vec2(), LONGEST_TILES as f32));
        assert!(near.all(|it| chunks.decor().contains(it)), "around {centre}");
    }
}

#[test]
fn of_a_huge_map_only_the_part_near_the_view_is_planned() {
    let map = random_map(ivec2(1024, 1024), "");
    let mut chunks = ChunkCache::default();
    for centre in [Vec2::splat(100.0), Vec2::splat(900.0)] {
        let view = Projection::new(Vec2::new(1280.0, 720.0), centre);
        chunks.cover(view, DecorPlanner { map: &map, look: &LOOKS[0] });
        assert!(chunks.decor().iter().any(is_torch));
        assert!(chunks.decor().iter().all(|it| view.shows(it.cell.as_vec2(), 30.0)));
    }
}

use super::layout::{self, LayerLayout};
use crate::world::render::{ImageRect, Projection, ScreenQuad};
use cinderkeep_engine::glam::{Vec2, uvec2, vec2};
use cinderkeep_sim::{Map, Tile};

const WINDOW: Vec2 = vec2(1280.0, 720.0);
/// Shows the map's corner in the window's, at 32 pixels a tile.
const CORNER: Vec2 = vec2(20.0, 11.25);
const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];

/// Tiles 1 to 4 are 16 × 16, of which 4 is animated. Tile 5 is 16 × 48, and moved by (4, -8).
const TILESETS: &str = r#"
    <tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" margin="1" spacing="2" tilecount="4" columns="2">
    <image source="sheet.png" width="36" height="36"/>
    <tile id="3"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation></tile>
    </tileset>
    <tileset firstgid="5" name="things" tilewidth="16" tileheight="48" tilecount="1" columns="0">
    <tileoffset x="4" y="-8"/><tile id="0"><image source="tall.png" width="16" height="48"/></tile></tileset>"#;

/// A layer of 8 × 8 cells, with `gid` in the third of the fourth row.
fn layer(attributes: &str, gid: u32) -> String {
    let cells: Vec<_> = (0..64).map(|at| if at == 26 { gid } else { 0 }.to_string()).collect();
    format!(
        r#"<layer {attributes} width="8" height="8"><data encoding="csv">{}</data></layer>"#,
        cells.join(",")
    )
}

fn map(layers: &str) -> Map {
    let folder = tempfile::tempdir().unwrap();
    for (name, width, height) in [("sheet.png", 36, 36), ("tall.png", 16, 48)] {
        image::RgbaImage::new(width, height).save(folder.path().join(name)).unwrap();
    }
    let text = format!(
        r#"<map version="1.10" orientation="orthogonal" width="8" height="8" tilewidth="16" tileheight="16">
        <properties><property name="look" value="own"/></properties>{TILESETS}{layers}
        <objectgroup><object id="1" type="spawn" x="40" y="48"><point/></object></objectgroup></map>"#
    );
    std::fs::write(folder.path().join("test.tmx"), text).unwrap();
    Map::open(folder.path().join("test.tmx")).unwrap()
}

fn decorated(decoration: &str) -> Map {
    map(&(layer(r#"name="solid" visible="0""#, 1) + decoration))
}

fn shown(map: &Map, centre: Vec2, time_ms: u64) -> Vec<(ImageRect, ScreenQuad, f32)> {
    let (art, view, mut shown) = (map.art().unwrap(), Projection::new(WINDOW, centre), Vec::new());
    let mut layout = LayerLayout { art, view, overhang: layout::overhang(art), time_ms, steps_left: 10_000 };
    for layer in &art.layers {
        let show = |rect, frame, opacity| {
            shown.push((rect, frame, opacity));
            Some(())
        };
        layout.lay_out(layer, show).unwrap();
    }
    shown
}

/// Where the picture's top left, top right and bottom left corners are.
fn corners(map: &Map, centre: Vec2) -> [Vec2; 3] {
    let [(_, frame, _)] = shown(map, centre, 0)[..] else { panic!("not one picture") };
    [Vec2::ZERO, Vec2::X, Vec2::Y].map(|share| frame.at(share).round())
}

#[test]
fn tiles_in_all_eight_flips_and_turns_are_drawn_right_and_are_solid() {
    let [a, b, c, d] = [vec2(64.0, 96.0), vec2(96.0, 96.0), vec2(96.0, 128.0), vec2(64.0, 128.0)];
    let [horizontal, vertical, diagonal] = FLIPS;
    for (flips, expected) in [
        (0, [a, b, d]),
        (horizontal, [b, a, c]),
        (vertical, [d, c, a]),
        (horizontal | vertical, [c, d, b]),
        (diagonal, [a, d, b]),
        // A quarter turn clockwise, and one the other way.
        (diagonal | horizontal, [b, c, a]),
        (diagonal | vertical, [d, a, c]),
        (diagonal | horizontal | vertical, [c, b, d]),
    ] {
        let map = map(&layer(r#"name="solid""#, 1 | flips));
        assert_eq!((corners(&map, CORNER), map.tile(2, 3)), (expected, Tile::Solid), "{flips:x}");
    }
}

#[test]
fn a_tall_tile_stands_on_its_cell_upright_or_turned_and_shows_while_its_cell_does_not() {
    let [upright, turned] = [0, FLIPS[2]].map(|flips| decorated(&layer(r#"name="trees""#, 5 | flips)));
    assert_eq!(corners(&upright, CORNER), [vec2(72.0, 16.0), vec2(104.0, 16.0), vec2(72.0, 112.0)]);
    assert_eq!(corners(&turned, CORNER), [vec2(72.0, 80.0), vec2(72.0, 112.0), vec2(168.0, 80.0)]);
    assert_eq!(corners(&upright, CORNER - Vec2::Y * 21.5)[0], vec2(72.0, 704.0));
    assert_eq!(shown(&upright, CORNER - Vec2::Y * 22.5, 0), []);
}

#[test]
fn an_animated_tile_loops_through_frames_cut_with_margin_and_spacing() {
    let map = decorated(&layer(r#"name="water""#, 4));
    let sources = [0, 99, 100, 399, 400].map(|time_ms| shown(&map, CORNER, time_ms)[0].0.corner);
    let (second, third) = (uvec2(19, 1), uvec2(1, 19));
    assert_eq!(sources, [second, second, third, third, second]);
}

#[test]
fn a_layer_is_moved_by_its_offset_and_slides_at_its_own_pace() {
    let moved = decorated(&layer(r#"name="a" offsetx="5" offsety="-3""#, 1));
    assert_eq!(corners(&moved, CORNER)[0], vec2(74.0, 90.0));
    let far = decorated(&layer(r#"name="a" parallaxx="0.25" parallaxy="0""#, 1));
    assert_eq!(corners(&far, Vec2::splat(4.0))[0] - corners(&far, Vec2::ZERO)[0], vec2(-32.0, 0.0));
}

#[test]
fn a_repeated_image_spans_the_window_wherever_the_view_is() {
    let map = decorated(r#"<imagelayer name="sky" repeatx="1"><image source="tall.png"/></imagelayer>"#);
    for x in [-77.7, 0.0, 2000.3] {
        let edges: Vec<_> = shown(&map, CORNER.with_x(x), 0).iter().map(|it| it.1.corner.x).collect();
        assert!(edges[0] <= 0.0 && edges[edges.len() - 1] + 32.0 >= WINDOW.x && edges.len() <= 42);
        assert!(edges.windows(2).all(|pair| pair[1] - pair[0] == 32.0));
    }
}

#[test]
fn a_tile_object_is_stretched_and_turned_about_its_foot() {
    let object = r#"<object id="2" gid="1" x="32" y="32" width="48" height="16" rotation="90"/>"#;
    let map = decorated(&format!("<objectgroup>{object}</objectgroup>"));
    assert_eq!(corners(&map, CORNER), [vec2(96.0, 64.0), vec2(96.0, 160.0), vec2(64.0, 64.0)]);
}

#[test]
fn a_tile_object_has_its_own_opacity() {
    let map = decorated(
        r#"<objectgroup><object gid="1" x="32" y="32" opacity="0.2"/><object gid="1" y="64"/></objectgroup>"#,
    );
    assert_eq!(Vec::from_iter(shown(&map, CORNER, 0).iter().map(|it| it.2)), [0.2, 1.0]);
}

#[test]
fn an_animation_stops_at_a_frame_of_no_length() {
    let tileset = r#"<tileset firstgid="9" tilewidth="16" tileheight="16"><image source="tall.png"/><tile id="0"><animation>
        <frame tileid="0" duration="100"/><frame tileid="1" duration="0"/><frame tileid="2" duration="100"/></animation></tile></tileset>"#;
    let map = decorated(&(tileset.to_owned() + &layer(r#"name="door""#, 9)));
    assert_eq!(
        [0, 99, 100, 200, 9_000].map(|time_ms| shown(&map, CORNER, time_ms)[0].0.corner.y),
        [0, 0, 16, 16, 16]
    );
}

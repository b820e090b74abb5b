//! Which look a map gets, and what its art holds.

use crate::helpers::*;
use crate::packages::{body_of, package_of};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::{BVec2, IVec2, UVec2};
use cinderkeep_sim::art::{Content, Depth};
use cinderkeep_sim::{Map, Tile};

fn decoration(gid: u32) -> String {
    layer("moss", &csv_data(&[gid; 48]))
}

#[test]
fn a_map_has_its_own_look_once_it_shows_decoration_or_asks_for_it() {
    let folder = MapFolder::new();
    let hidden = format!(r#"<group visible="0">{}</group>"#, decoration(2));
    for plain in [room(), room_with(&decoration(0)), room_with(&hidden)] {
        assert!(folder.open(plain).art().is_none());
    }
    let asked = room_with(r#"<properties><property name="Look" value="Own "/></properties>"#);
    let unseen = edit(&room_with(&decoration(2)), r#"name="solid""#, r#"name="solid" visible="0""#);
    for (text, layers) in [(room_with(&decoration(2)), 2), (asked, 1), (unseen, 1)] {
        let map = folder.open(text);
        assert_eq!((map.art().unwrap().layers.len(), &*map.art().unwrap().built_in), (layers, &[][..]));
        assert_eq!(map.tile(5, 4), Tile::Solid);
    }
}

#[test]
fn decoration_round_placeholder_blocks_is_added_to_the_built_in_look() {
    let folder = MapFolder::new();
    let blocks = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="unneeded.png"/>
        <properties><property name="placeholder" value="true"/></properties></tileset>
        <tileset firstgid="5" source="stones.tsx"/>"#;
    let map = folder.open(edit(&room_with(&decoration(5)), TILESET, &(blocks.to_owned() + &decoration(6))));
    let art = map.art().unwrap();
    assert_eq!(art.built_in, [Tile::Solid]);
    assert_eq!(Vec::from_iter(art.layers.iter().map(|it| it.depth)), [Depth::Back, Depth::Middle]);
    assert_eq!((art.images.len(), art.is_added), (1, true));
    let own = r#"<properties><property name="look" value="own"/></properties>"#;
    let replaced = folder.open(edit(&room_with(&(decoration(5) + own)), TILESET, blocks));
    assert!(!replaced.art().unwrap().is_added);
}

#[test]
fn the_gardens_art_is_where_tiled_draws_it() {
    let map = Map::open(fixture("garden.tmx")).unwrap();
    let art = map.art().unwrap();
    assert_eq!((art.tile_pixels, art.background), (UVec2::new(16, 12), Some([0x10, 0x20, 0x30, 0xff])));
    let [sky, _solid, _hazards, vines, things, front] = &art.layers[..] else { panic!("{:?}", art.layers) };

    assert_eq!((sky.offset, sky.parallax), (Vec2::splat(2.0), Vec2::new(0.5, 1.0)));
    assert!(matches!(sky.content, Content::Image { repeat: BVec2 { x: true, y: false }, .. }));

    assert_eq!((vines.offset, vines.tint), (Vec2::splat(0.5), [255, 128, 0, 128]));
    let Content::Tiles { corner: IVec2 { x: 2, y: 2 }, width: 8, cells } = &vines.content else { panic!() };
    for (flips, cell) in cells.iter().enumerate() {
        let found = [cell.flips_horizontally(), cell.flips_vertically(), cell.flips_diagonally()];
        assert_eq!(found, [4, 2, 1].map(|bit| flips & bit != 0));
    }
    let frames = &art.sprites[cells[0].sprite().unwrap()].frames;
    let frames = frames.iter().map(|it| (art.sprites[it.sprite].source_pixels.to_array(), it.duration_ms));
    assert_eq!(Vec::from_iter(frames), [([19, 15], 100), ([36, 15], 250)]);
    let stones = art.images[art.sprites[0].image].decode().unwrap();
    assert_eq!(
        (stones[3], stones[(2 * 71 + 2) * 4 + 3]),
        (0, 255),
        "only the margin is the transparent colour"
    );

    let Content::Stamps(stamps) = &things.content else { panic!() };
    let [tree] = stamps[..] else { panic!("the marks are no decoration") };
    assert!(
        tree.centre.abs_diff_eq(Vec2::new(147.0 / 16.0, 52.0 / 12.0), 1e-5) && tree.cell.flips_horizontally()
    );
    assert_eq!((tree.size, tree.rotation), (Vec2::splat(2.5), std::f32::consts::FRAC_PI_2));
    let sprite = &art.sprites[tree.cell.sprite().unwrap()];
    assert_eq!((sprite.size, sprite.offset), (Vec2::new(1.25, 2.5), Vec2::new(0.125, -0.25)));
    assert_eq!((things.depth, front.depth), (Depth::Back, Depth::Front));
}

#[test]
fn only_whole_images_are_packed() {
    let (folder, sky) = (MapFolder::new(), std::fs::read(fixture("stones.png")).unwrap());
    let text = room_with(r#"<imagelayer name="sky"><image source="it.png"/></imagelayer>"#);
    folder.assert_refuses(&text, r#"layer "sky", image "it.png": the file is missing"#);
    folder.save("it.png", "a private note");
    folder.assert_refuses(&text, "is no PNG, JPEG, GIF or BMP image");
    folder.save("it.png", &sky[..sky.len() - 60]);
    folder.assert_refuses(&text, "truncated or damaged");
    let error =
        Map::from_tmx("text", &edit(&text, "it.png", fixture("sky.png").to_str().unwrap())).unwrap_err();
    assert!(error.to_string().contains("sky.png\": this map has no folder"), "{error}");
}

#[test]
fn a_package_whose_image_is_damaged_past_its_header_can_be_played_but_not_drawn() {
    let map = MapFolder::new().open(room_with(&decoration(2)));
    let mut body = body_of(&map);
    let pixels = body.windows(4).position(|it| it == b"IDAT").unwrap() + 4;
    body[pixels..][..8].fill(0xff);
    let received = Map::from_package(&package_of(&body)).unwrap();
    assert_eq!(received.content_hash(), map.content_hash());
    assert_eq!([map, received].map(|it| it.art().unwrap().images[0].decode().is_some()), [true, false]);
}

#[test]
fn an_image_may_be_embedded_and_tiles_may_be_fitted_to_the_grid() {
    use base64::{Engine, engine::general_purpose::STANDARD};
    let tree = STANDARD.encode(std::fs::read(fixture("tree.png")).unwrap());
    let tileset = format!(
        r#"<tileset firstgid="1" tilerendersize="grid" fillmode="preserve-aspect-fit">
        <tile id="1" x="5" y="10" width="10" height="20"><image><data encoding="base64">{tree}</data></image></tile>
        </tileset>"#
    );
    let map = Map::from_tmx("text", &edit(&room_with(&decoration(2)), TILESET, &tileset)).unwrap();
    let art = map.art().unwrap();
    let [sprite] = &art.sprites[..] else { panic!() };
    assert_eq!((sprite.source_pixels, sprite.size_pixels), (UVec2::new(5, 10), UVec2::new(10, 20)));
    assert_eq!((sprite.size, sprite.offset), (Vec2::new(0.5, 1.0), Vec2::new(0.25, 0.0)));
    assert_eq!(art.built_in, [Tile::Solid], "walls of a tile with no picture are still seen");
}

#[test]
fn a_parallax_origin_moves_a_layer_as_the_version_of_tiled_that_saved_it_shows() {
    for (version, offset) in [("1.12.1", 5.0), ("", 5.0), ("1.8.2", -5.0)] {
        let header = format!(r#"<map tiledversion="{version}" parallaxoriginx="160" "#);
        let far = edit(&decoration(2), "name=", r#"parallaxx="0.5" name="#);
        let map = MapFolder::new().open(edit(&room_with(&far), "<map ", &header));
        assert_eq!(map.art().unwrap().layers[1].offset, Vec2::X * offset, "{version}");
    }
}

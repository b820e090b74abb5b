//! A map with its own art, sent by a server and checked pixel by pixel.

use crate::desktop::{Desktop, DesktopConfig, WINDOW};
use crate::{ENDLESS, screenshot::Screenshot, until};
use cinderkeep_engine::Vec2;
use cinderkeep_tests::ServerProcess;
use image::{Rgb, RgbImage};
use std::fs;
use tempfile::TempDir;

/// Smaller than the view, and so in its middle.
const SIZE: [usize; 2] = [24, 14];
const FLOOR: usize = 10;
/// In windows that are 720 high.
const TILE_PIXELS: usize = 32;
const BACKGROUND: [u8; 3] = [0x20, 0x60, 0x40];
/// A tile's quarters, in reading order.
const QUARTERS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
/// Which quarter shows where, for each value of Tiled's three bits.
const FLIPPED: [[usize; 4]; 8] = [
    [0, 1, 2, 3],
    [0, 2, 1, 3],
    [2, 3, 0, 1],
    [1, 3, 0, 2],
    [1, 0, 3, 2],
    [2, 0, 3, 1],
    [3, 2, 1, 0],
    [3, 1, 2, 0],
];

/// A room whose floor goes through all the flips. Its tile has a white margin, which must never show.
fn serve(tile_pixels: u32, more_layers: &str) -> (ServerProcess, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let half = |at: u32| (1..=tile_pixels).contains(&at).then(|| usize::from(at > tile_pixels / 2));
    let colour = |x, y| Rgb(half(x).zip(half(y)).map_or([255; 3], |(x, y)| QUARTERS[2 * y + x]));
    let side = tile_pixels + 2;
    RgbImage::from_fn(side, side, colour).save(folder.path().join("tile.png")).unwrap();
    RgbImage::new(2, 2).save(folder.path().join("speck.png")).unwrap();

    let [width, height] = SIZE;
    let gid = |at: usize| if at / width == FLOOR { 1 | (at as u32 % 8) << 29 } else { 0 };
    let cells = (0..width * height).map(|at| gid(at).to_string()).collect::<Vec<_>>().join(",");
    let (extent, tile) = (
        format!(r#"width="{width}" height="{height}""#),
        format!(r#"tilewidth="{tile_pixels}" tileheight="{tile_pixels}""#),
    );
    let (spawn_x, spawn_y) = (20 * tile_pixels, FLOOR as u32 * tile_pixels);
    let text = format!(
        r##"<map version="1.10" orientation="orthogonal" {extent} {tile} backgroundcolor="#206040">
        <properties><property name="look" value="own"/><property name="edges" value="solid"/></properties>
        <tileset firstgid="1" name="tile" {tile} margin="1" tilecount="1" columns="1">
        <image source="tile.png" width="{side}" height="{side}"/></tileset>{more_layers}
        <layer name="solid" {extent}><data encoding="csv">{cells}</data></layer>
        <objectgroup><object id="1" type="spawn" x="{spawn_x}" y="{spawn_y}"><point/></object></objectgroup></map>"##
    );
    let path = folder.path().join("flips.tmx");
    fs::write(&path, text).unwrap();
    (ServerProcess::start(&[ENDLESS, &["--map", path.to_str().unwrap()]].concat()), folder)
}

/// Whether eight tiles of the floor, and the row of pixels under them, are just as they should be.
fn shows_the_flips(screenshot: &Screenshot, window: Vec2) -> bool {
    let [left, top] =
        [0, 1].map(|axis| ((window[axis] - (SIZE[axis] * TILE_PIXELS) as f32) / 2.0).round() as usize);
    (0..8 * TILE_PIXELS).flat_map(|x| (0..=TILE_PIXELS).map(move |y| (x, y))).all(|(x, y)| {
        let quarter = 2 * (2 * y / TILE_PIXELS) + 2 * x / TILE_PIXELS % 2;
        let expected = FLIPPED[x / TILE_PIXELS].get(quarter).map_or(BACKGROUND, |&it| QUARTERS[it]);
        screenshot.at(left + 8 * TILE_PIXELS + x, top + FLOOR * TILE_PIXELS + y) == expected
    })
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn tiles_in_all_eight_flips_and_turns_are_drawn_right_at_any_tile_size_and_in_an_odd_window() {
    for tile_pixels in [18, 70] {
        let (server, _folder) = serve(tile_pixels, "");
        let config = DesktopConfig { screen: Vec2::new(1367.0, 720.0), ..DesktopConfig::default() };
        let desktop = Desktop::start_on(&config, &["--connect", &server.address().to_string()]);
        desktop.point_at(Vec2::splat(10.0));
        until("the tiles", || shows_the_flips(&desktop.screenshot(), WINDOW));
        desktop.xdotool("search --name Cinderkeep windowsize 1367 720");
        until("the tiles in a wider window", || shows_the_flips(&desktop.screenshot(), config.screen));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn art_that_would_freeze_the_window_falls_back_to_the_built_in_look_with_one_warning() {
    let specks =
        r#"<imagelayer name="specks" repeatx="1" repeaty="1"><image source="speck.png"/></imagelayer>"#;
    let (server, _folder) = serve(64, specks);
    let desktop = Desktop::start(&["--connect", &server.address().to_string()]);
    until("the warning", || desktop.log().contains("built-in look"));
    until("stone where the floor is", || {
        let screenshot = desktop.screenshot();
        let mut floor: Vec<_> = (520..760).map(|x| screenshot.at(x, 470)).collect();
        floor.dedup();
        floor.len() > 20 && floor.iter().all(|it| !QUARTERS.contains(it) && *it != BACKGROUND)
    });
    assert_eq!(desktop.log().matches("built-in look").count(), 1);
}

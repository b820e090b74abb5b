//! Draws a map as the game reads it.

use anyhow::{Context, ensure};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use cinderkeep_sim::{Map, PlayerCharacter, Reachability, Team, Tile};
use image::{ImageFormat, Rgb, RgbImage};
use std::path::Path;

pub const LEGEND: &str = "In the picture, grey is solid, brass unhookable, brown a platform, red spikes and orange lava. \
    Purple is out of reach. White boxes are spawn points, green dots pickups, tan squares props and cyan bars jump pads. \
    Team spawns, flags and goals have their side's colour. A pink frame marks a warning about reach. Lines are 10 tiles apart.";

const MAX_TILE_PIXELS: i32 = 16;
const MAX_SIDE_PIXELS: i32 = 4096;
const GRID_TILES: i32 = 10;

const AIR: u32 = 0x14131c;
const OUT_OF_REACH: u32 = 0x3c1f52;
const WARNING: u32 = 0xff3cc8;

struct Picture {
    image: RgbImage,
    tile_pixels: f32,
}

/// `corner` is where the map begins in Tiled's coordinates.
pub fn save(map: &Map, corner: IVec2, path: &Path) -> anyhow::Result<()> {
    // A slip of the hand must not replace the map.
    let is_png = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
    ensure!(is_png, "the picture is a PNG file, so end {} in .png", path.display());
    let image = draw(map, corner);
    image.save_with_format(path, ImageFormat::Png).with_context(|| format!("cannot write {}", path.display()))
}

fn draw(map: &Map, corner: IVec2) -> RgbImage {
    let reach = Reachability::of(map);
    let scale = (MAX_SIDE_PIXELS / map.width().max(map.height())).min(MAX_TILE_PIXELS);
    let image = RgbImage::from_fn((map.width() * scale) as u32, (map.height() * scale) as u32, |x, y| {
        let pixel = IVec2::new(x as i32, y as i32);
        let is_on_line =
            (pixel + corner % GRID_TILES * scale).rem_euclid(IVec2::splat(GRID_TILES * scale)).min_element()
                == 0;
        let Rgb(colour) = rgb(terrain_colour(map, &reach, (pixel.as_vec2() + 0.5) / scale as f32));
        Rgb(colour.map(|it| it.saturating_add(if is_on_line { 20 } else { 0 })))
    });
    let mut picture = Picture { image, tile_pixels: scale as f32 };
    for goal in map.goals() {
        picture.frame(goal.min.midpoint(goal.max), (goal.max - goal.min) / 2.0, colour_of(goal.team));
    }
    for (spawn, team) in map.spawns().iter().zip(map.spawn_teams()) {
        picture.frame(*spawn, PlayerCharacter::HALF_SIZE, colour_of(*team));
    }
    for stand in map.flag_stands() {
        picture.fill(stand.position, Vec2::new(0.06, 0.75), colour_of(stand.team));
        picture.fill(stand.position + Vec2::new(0.35, -0.5), Vec2::new(0.35, 0.25), colour_of(stand.team));
    }
    map.jump_pads()
        .iter()
        .for_each(|it| picture.fill(it.position - Vec2::Y * 0.125, Vec2::new(0.5, 0.125), 0x40e0f0));
    map.props().iter().for_each(|it| picture.fill(it.home, Vec2::splat(it.kind.half_size()), 0xd8b480));
    map.pickups().iter().for_each(|it| picture.fill(it.position, Vec2::splat(0.25), 0x50e060));
    let wanted =
        map.pickups().iter().map(|it| it.position).chain(map.flag_stands().iter().map(|it| it.position));
    for place in wanted.filter(|it| !reach.touches(*it)).chain(reach.sealed_spawns()) {
        picture.frame(place, Vec2::ONE, WARNING);
    }
    picture.image
}

fn terrain_colour(map: &Map, reach: &Reachability<'_>, point: Vec2) -> u32 {
    let (IVec2 { x, y }, depth) = (point.as_ivec2(), point.y.fract());
    match map.tile(x, y) {
        _ if map.is_solid_at(point) && map.is_unhookable(x, y) => 0xb08a30,
        _ if map.is_solid_at(point) => 0x8c8c98,
        Tile::Platform if depth < 0.3 => 0x9a6234,
        Tile::Spikes if depth > 0.4 => 0xd02838,
        Tile::Lava => 0xff7a1e,
        // Reach is known by half tiles, and those that a ramp cuts count as solid.
        Tile::Partial(shape) if reach.includes(point + shape.normal().normalize() * 0.6) => AIR,
        _ if map.spawns().is_empty() || reach.includes(point) => AIR,
        _ => OUT_OF_REACH,
    }
}

fn colour_of(team: Team) -> u32 {
    match team {
        Team::None => 0xffffff,
        Team::Red => 0xff5050,
        Team::Blue => 0x5090ff,
        Team::Green => 0x30b050,
        Team::Gold => 0xffd040,
    }
}

fn rgb(colour: u32) -> Rgb<u8> {
    let [_, channels @ ..] = colour.to_be_bytes();
    Rgb(channels)
}

impl Picture {
    /// It covers at least one pixel.
    fn fill(&mut self, centre: Vec2, half_size: Vec2, colour: u32) {
        let [min, max] =
            [centre - half_size, centre + half_size].map(|it| (it * self.tile_pixels).round().as_uvec2());
        let max = max.max(min + 1).min(self.image.dimensions().into());
        (min.y..max.y).for_each(|y| (min.x..max.x).for_each(|x| self.image.put_pixel(x, y, rgb(colour))));
    }

    fn frame(&mut self, centre: Vec2, half_size: Vec2, colour: u32) {
        const HALF_WIDTH: f32 = 1.0 / 16.0;
        for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let half_length = half_size * side.perp().abs();
            self.fill(
                centre + side * (half_size - HALF_WIDTH),
                half_length.max(Vec2::splat(HALF_WIDTH)),
                colour,
            );
        }
    }
}

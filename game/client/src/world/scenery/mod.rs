//! Draws the map. Without its own art, everything near the view is generated from its tiles and its `look` property.

mod atlas;
mod autotile;
mod backdrop;
mod chunks;
mod custom;
mod decor;
mod look;
mod motes;
mod planner;
mod rising_lava;
mod shapes;
mod tiles;

use crate::world::render::Canvas;
use chunks::ChunkCache;
use cinderkeep_engine::{Random, Vec2, glam::IVec2, glam::Vec3};
use cinderkeep_sim::art::{Art, Depth};
use cinderkeep_sim::{Map, Tile};
use custom::CustomArt;
use look::Look;
use planner::DecorPlanner;
use std::cell::{Cell, OnceCell, RefCell};

pub struct Scenery {
    /// In tiles.
    pub size: Vec2,
    look: &'static Look,
    /// Whether there is sky beyond its edges.
    pub is_open: bool,
    /// The y of the surface of lava that is rising over the map.
    pub lava_level: Option<f32>,
    chunks: RefCell<ChunkCache>,
    custom: OnceCell<Option<CustomArt>>,
    /// Whether this frame is in the map's own look.
    shows_custom: Cell<bool>,
}

impl Scenery {
    pub fn new(map: &Map) -> Self {
        Self {
            size: size_of(map).as_vec2(),
            look: Look::of(map),
            is_open: map.is_open(),
            lava_level: None,
            chunks: RefCell::default(),
            custom: OnceCell::new(),
            shows_custom: Cell::new(false),
        }
    }

    /// Covers the whole viewport with what is behind the characters.
    pub fn draw(&self, canvas: &mut Canvas, map: &Map, seconds: f32) {
        let custom = self.custom.get_or_init(|| CustomArt::of(map)).as_ref();
        if custom.is_none() {
            canvas.free_map_images();
        }
        self.shows_custom.set(custom.is_some_and(|it| it.begin_frame(canvas, map)));
        match self.shown_custom(map) {
            Some((custom, art)) if !art.is_added => self.draw_custom(canvas, map, custom, art, seconds),
            added => self.draw_built_in(canvas, map, added, seconds),
        }
    }

    /// What is in front of the characters.
    pub fn draw_foreground(&self, canvas: &mut Canvas, map: &Map, seconds: f32) {
        if let Some((custom, art)) = self.shown_custom(map) {
            custom.draw(canvas, art, Depth::Front, seconds);
        }
        self.lava_level.into_iter().for_each(|level| rising_lava::draw_glow(canvas, level));
    }

    fn shown_custom<'a>(&'a self, map: &'a Map) -> Option<(&'a CustomArt, &'a Art)> {
        self.custom.get()?.as_ref().zip(map.art()).filter(|_| self.shows_custom.get())
    }

    fn draw_built_in(&self, canvas: &mut Canvas, map: &Map, added: Option<(&CustomArt, &Art)>, seconds: f32) {
        let (view, look, mut chunks) = (canvas.projection(), self.look, self.chunks.borrow_mut());
        chunks.cover(view, DecorPlanner { map, look });
        let lights = chunks.decor().iter().filter_map(|it| it.light(look, seconds));
        canvas.illuminate(look.ambient, lights, |cell| tile_at(map, cell) == Tile::Solid);
        let all = [Tile::Solid, Tile::Platform, Tile::Spikes, Tile::Lava];
        let kinds = added.map_or(&all[..], |(_, art)| &art.built_in);
        // The designer's art is not drawn in the scenery's pass, so what lies between wall and ground needs a second.
        let behind = added.filter(|(_, art)| art.layers.iter().any(|it| it.depth == Depth::Back));
        canvas.scenery(Some(backdrop::behind(view, look, self.size)), |canvas| {
            autotile::draw(canvas, look.sheet(), atlas::WALL, |cell| chunks.has_wall(cell));
            chunks.decor().iter().for_each(|decor| decor.draw(canvas, look, seconds));
            motes::draw(canvas, look, seconds);
            if behind.is_none() {
                self.draw_ground(canvas, map, kinds, seconds);
            }
        });
        if let Some((custom, art)) = behind {
            custom.draw(canvas, art, Depth::Back, seconds);
            canvas.scenery(None, |canvas| self.draw_ground(canvas, map, kinds, seconds));
        }
        added.into_iter().for_each(|(custom, art)| custom.draw(canvas, art, Depth::Middle, seconds));
    }

    /// The built-in walls and decoration are not drawn, since they would hide the designer's.
    fn draw_custom(&self, canvas: &mut Canvas, map: &Map, custom: &CustomArt, art: &Art, seconds: f32) {
        let view = canvas.projection();
        let is_built_in = |cell| art.built_in.contains(&tile_at(map, cell).whole());
        canvas.illuminate(Vec3::ONE, std::iter::empty(), |it| {
            tile_at(map, it) == Tile::Solid && is_built_in(it)
        });
        if art.background.is_none_or(|rgba| rgba[3] < u8::MAX) {
            canvas.scenery(Some(backdrop::behind(view, self.look, self.size)), |_| {});
        }
        if let Some(rgba) = art.background {
            canvas.fill(custom::premultiplied(rgba));
        }
        custom.draw(canvas, art, Depth::Back, seconds);
        let (min, max) = view.bounds();
        if self.lava_level.is_some()
            || cells(min.floor().as_ivec2() - 1, max.ceil().as_ivec2()).any(is_built_in)
        {
            canvas.scenery(None, |canvas| self.draw_ground(canvas, map, &art.built_in, seconds));
        }
        custom.draw(canvas, art, Depth::Middle, seconds);
    }

    fn draw_ground(&self, canvas: &mut Canvas, map: &Map, kinds: &[Tile], seconds: f32) {
        self.lava_level
            .into_iter()
            .for_each(|level| rising_lava::draw(canvas, self.look.sheet(), level, seconds));
        if kinds.contains(&Tile::Solid) {
            autotile::draw(canvas, self.look.sheet(), atlas::GROUND, |cell| {
                tile_at(map, cell) == Tile::Solid
            });
            shapes::draw(canvas, self.look.sheet(), map);
        }
        tiles::draw(canvas, self.look.sheet(), map, kinds, seconds);
    }
}

fn size_of(map: &Map) -> IVec2 {
    IVec2::new(map.width(), map.height())
}

pub fn tile_under(map: &Map, point: Vec2) -> Tile {
    tile_at(map, point.floor().as_ivec2())
}

fn tile_at(map: &Map, cell: IVec2) -> Tile {
    map.tile(cell.x, cell.y)
}

/// Every cell from `min` to `max`, both included, row by row.
fn cells(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// A pseudo-random number from 0 to 1, which is always the same for one cell and one `purpose`.
fn cell_hash(cell: IVec2, purpose: u64) -> f32 {
    Random::new(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)).fork(purpose).range(0.0..1.0)
}

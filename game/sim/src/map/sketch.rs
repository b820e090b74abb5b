//! A map's terrain at a low resolution.

use super::{Map, Tile};
use serde::{Deserialize, Serialize};

/// Enough of a map to draw a small picture of it, for a client that does not have the map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapSketch {
    width: u8,
    /// The tiles' codes, row by row.
    cells: Vec<u8>,
}

impl MapSketch {
    /// Three sketches of this size fit one RPC.
    const MAX_CELLS: (i32, i32) = (80, 45);

    pub fn of(map: &Map) -> Self {
        let step = ((map.width() - 1) / Self::MAX_CELLS.0).max((map.height() - 1) / Self::MAX_CELLS.1) + 1;
        let [width, height] = [map.width(), map.height()].map(|tiles| (tiles - 1) / step + 1);
        let cell = |(x, y): (i32, i32)| {
            // The diagonal meets every floor and wall that crosses the cell.
            let mut tiles = (0..step).map(|along| map.tile(x * step + along, y * step + along));
            tiles.find(|tile| *tile != Tile::Empty).unwrap_or(Tile::Empty).code()
        };
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(cell).collect();
        Self { width: width as u8, cells }
    }

    /// Its width and height in cells. Each is at least 1, whatever a server has sent.
    pub fn size(&self) -> [i32; 2] {
        let width = i32::from(self.width).max(1);
        [width, (self.cells.len() as i32 / width).clamp(1, Self::MAX_CELLS.1)]
    }

    /// All around it is solid.
    pub fn tile(&self, x: i32, y: i32) -> Tile {
        let [width, _] = self.size();
        let index = usize::try_from(y * width + x).ok().filter(|_| (0..width).contains(&x));
        index.and_then(|it| Tile::ALL.get(usize::from(*self.cells.get(it)?)).copied()).unwrap_or(Tile::Solid)
    }
}

//! The cells of a tile layer, in each of Tiled's encodings.

use super::diagnostics::quoted;
use super::document::Element;
use crate::map::limits::{self, CELLS, add_cells};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use cinderkeep_engine::glam::IVec2;
use flate2::read::{GzDecoder, ZlibDecoder};
use std::borrow::Cow;
use std::io::Read;

/// Masks out a cell's three flip bits and the rotation bit of hexagonal maps.
pub(super) const GID: u32 = u32::MAX >> 4;
/// How far from the origin a chunk or a layer may lie, in tiles.
pub(super) const FARTHEST: i64 = 1 << 24;
const SAVE_AGAIN: &str = "restore the file, or save it again from Tiled";

/// A rectangle of cells. `max` is just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bounds {
    pub min: IVec2,
    pub max: IVec2,
}

impl Bounds {
    pub fn of_cell(cell: IVec2) -> Self {
        Self { min: cell, max: cell + 1 }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        Some(Self { min: self.min.max(other.min), max: self.max.min(other.max) })
            .filter(|it| it.min.cmplt(it.max).all())
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn index(self, cell: IVec2) -> usize {
        ((cell.y - self.min.y) * self.size().x + cell.x - self.min.x) as usize
    }

    /// How many cells it has, if a map may be so large.
    pub fn area(self) -> Result<usize, String> {
        let (min, last, most) = (self.min, self.max - 1, limits::SIDE_TILES);
        if self.size().max_element() as u32 > most {
            return Err(format!(
                "it reaches from tile ({}, {}) to ({}, {}), and the limit is {most}×{most} tiles: erase what lies far out",
                min.x, min.y, last.x, last.y
            ));
        }
        Ok(self.size().element_product() as usize)
    }
}

/// The least rectangle around what is painted on a layer.
#[derive(Default)]
pub(super) struct Patch {
    pub bounds: Bounds,
    pub cells: Vec<u32>,
}

impl Patch {
    /// Zero where nothing is painted.
    pub fn cell(&self, at: IVec2) -> u32 {
        if self.bounds.contains(at) { self.cells[self.bounds.index(at)] } else { 0 }
    }

    pub fn painted(&self) -> impl Iterator<Item = (IVec2, u32)> {
        painted(self.bounds, &self.cells)
    }
}

fn painted(bounds: Bounds, cells: &[u32]) -> impl Iterator<Item = (IVec2, u32)> {
    let rows = (bounds.min.y..).zip(cells.chunks(bounds.size().x.max(1) as usize));
    rows.flat_map(move |(y, row)| (bounds.min.x..).zip(row).map(move |(x, cell)| (IVec2::new(x, y), *cell)))
        .filter(|(_, cell)| cell & GID != 0)
}

/// Reads the layers of one map, and checks the limits on cells before it allocates them.
#[derive(Default)]
pub(super) struct CellReader {
    stored: usize,
    kept: usize,
}

impl CellReader {
    pub fn read(&mut self, layer: &Element, is_infinite: bool) -> Result<Patch, String> {
        let data = layer.child("data").ok_or_else(|| format!("it has no data: {SAVE_AGAIN}"))?;
        let mut pieces = Vec::new();
        for chunk in data.all("chunk") {
            let [x, y] = ["x", "y"].map(|name| chunk.required(name, -FARTHEST..=FARTHEST));
            let corner = IVec2::new(x? as i32, y? as i32);
            let piece = self.read_chunk(corner, chunk, chunk, data);
            pieces.push(
                piece.map_err(|fault| format!("the chunk at tile ({}, {}): {fault}", corner.x, corner.y))?,
            );
        }
        if pieces.is_empty() && !(is_infinite && data.cells.is_empty() && data.text.trim().is_empty()) {
            pieces.push(self.read_chunk(IVec2::ZERO, layer, data, data)?);
        }
        let all = || pieces.iter().flat_map(|(bounds, cells)| painted(*bounds, cells));
        let bounds = all().map(|(at, _)| Bounds::of_cell(at)).reduce(Bounds::union).unwrap_or_default();
        add_cells(&mut self.kept, bounds.area()?, CELLS)?;
        let mut cells = vec![0; bounds.area()?];
        all().for_each(|(at, cell)| cells[bounds.index(at)] = cell);
        Ok(Patch { bounds, cells })
    }

    fn read_chunk<'a>(
        &mut self,
        corner: IVec2,
        sized: &Element,
        holder: &'a Element,
        format: &Element,
    ) -> Result<(Bounds, Cow<'a, [u32]>), String> {
        let [width, height] = ["width", "height"].map(|it| sized.required(it, 1..=limits::SIDE_TILES.into()));
        let size = IVec2::new(width? as i32, height? as i32);
        let count = size.element_product() as usize;
        add_cells(&mut self.stored, count, limits::STORED_CELLS)?;
        let cells = match format.get("encoding").map(str::trim) {
            _ if !holder.cells.is_empty() => Cow::Borrowed(&*holder.cells),
            None | Some("csv") => csv(&holder.text, count, corner, size.x)?.into(),
            Some("base64") => unpack(base64(&holder.text)?, format.get("compression"), count)?.into(),
            Some(other) => return Err(unknown_format(other)),
        };
        let (found, IVec2 { x, y }) =
            (cells.len(), corner + IVec2::new(cells.len() as i32 % size.x, cells.len() as i32 / size.x));
        if found < count {
            Err(format!(
                "it is truncated at tile ({x}, {y}), after {found} of its {count} cells: {SAVE_AGAIN}"
            ))
        } else if found > count {
            Err(format!("its data holds more than its {count} cells: {SAVE_AGAIN}"))
        } else {
            Ok((Bounds { min: corner, max: corner + size }, cells))
        }
    }
}

fn unknown_format(name: &str) -> String {
    format!("its format {} is unknown: set the map's Tile Layer Format to CSV", quoted(name))
}

/// Stops one cell past `count`.
fn csv(text: &str, count: usize, corner: IVec2, width: i32) -> Result<Vec<u32>, String> {
    let words = text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty());
    let cell = |(at, word): (i32, &str)| {
        word.parse().map_err(|_| {
            let IVec2 { x, y } = corner + IVec2::new(at % width, at / width);
            format!("tile ({x}, {y}) is {}, which is no tile's number: {SAVE_AGAIN}", quoted(word))
        })
    };
    (0..).zip(words).take(count + 1).map(cell).collect()
}

pub(super) fn base64(text: &str) -> Result<Vec<u8>, String> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(letters);
    bytes.map_err(|_| format!("its base64 is truncated or damaged: {SAVE_AGAIN}"))
}

/// Stops one cell past `count`, however far the data would expand.
fn unpack(packed: Vec<u8>, compression: Option<&str>, count: usize) -> Result<Vec<u32>, String> {
    let most = 4 * (count + 1);
    let inflate = |stream: &mut dyn Read| {
        let mut bytes = Vec::new();
        stream.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = match compression.map(str::trim) {
        None => Ok(packed),
        Some("zlib") => inflate(&mut ZlibDecoder::new(&*packed)),
        Some("gzip") => inflate(&mut GzDecoder::new(&*packed)),
        Some("zstd") => crate::map::compression::decompress(&packed, most),
        Some(other) => return Err(unknown_format(other)),
    };
    let bytes = bytes.map_err(|_| {
        format!("its compressed data is truncated, damaged or more than its {count} cells: {SAVE_AGAIN}")
    })?;
    Ok(bytes.as_chunks().0.iter().take(count + 1).copied().map(u32::from_le_bytes).collect())
}

//! A map's custom art. None of it affects play.
//!
//! Positions and sizes are in the map's tiles unless their names say pixels. In a [`Map`](crate::Map)'s art
//! every index is in range, every number is finite and every source lies within its image.

use super::Tile;
pub use super::image::Image;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::{BVec2, IVec2, UVec2};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Art {
    /// The size of a cell of the map.
    pub tile_pixels: UVec2,
    /// What lies behind all layers, as RGBA.
    pub background: Option<[u8; 4]>,
    /// The axes along which cells are drawn from last to first, which shows where sprites overlap.
    pub reversed: BVec2,
    /// Only those that are used.
    pub images: Vec<Image>,
    /// Only those that are used.
    pub sprites: Vec<Sprite>,
    /// The visible ones, from back to front within each [`Depth`].
    pub layers: Vec<Layer>,
    /// The [whole](Tile::whole) tiles to draw in the built-in look. The rest are in `layers`, or meant to be unseen.
    pub built_in: Vec<Tile>,
    /// Whether it is drawn with the built-in look's backdrop, walls and lights, and not in their place.
    pub is_added: bool,
}

/// A tile of a tileset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// An index into [`Art::images`].
    pub image: usize,
    /// Its top left corner in the image.
    pub source_pixels: UVec2,
    /// Its size in the image, never zero.
    pub size_pixels: UVec2,
    /// Its size in a tile layer, where its bottom left corner is on the cell's. It may overhang.
    pub size: Vec2,
    /// How far it is moved from there. A [`Stamp`] has this applied already.
    pub offset: Vec2,
    /// Its looping animation, if any. The frames' own animations are ignored.
    pub frames: Vec<AnimationFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationFrame {
    /// An index into [`Art::sprites`].
    pub sprite: usize,
    /// At zero the animation stops on this frame.
    pub duration_ms: u32,
}

/// Where a layer is drawn among the rest of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Behind the tiles that have the built-in look.
    Back,
    /// Over those, and behind the characters.
    Middle,
    /// In front of the characters.
    Front,
}

/// A layer, with all that it inherits from its groups.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    pub depth: Depth,
    /// Its content is moved by `offset + (1 - parallax) * the view's centre`.
    pub offset: Vec2,
    /// 1 moves with the map, and 0 with the camera.
    pub parallax: Vec2,
    /// RGBA that multiplies its colours. The alpha includes the layer's opacity.
    pub tint: [u8; 4],
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A rectangle of cells, which may reach beyond the map.
    Tiles {
        /// Where the first cell is.
        corner: IVec2,
        /// How many cells make a row, never zero.
        width: u32,
        /// Whole rows.
        cells: Vec<Cell>,
    },
    /// One image at its own size, with its top left corner at zero.
    Image {
        /// An index into [`Art::images`].
        image: usize,
        /// The axes along which it repeats without end.
        repeat: BVec2,
    },
    /// Sprites placed freely, from back to front.
    Stamps(Vec<Stamp>),
}

/// A sprite or nothing, and how it is flipped: first diagonally, then the other two ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell(pub(super) u32);

impl Cell {
    /// Tiled's own three bits.
    pub(super) const FLIPS: u32 = 0b111 << 29;

    /// An index into [`Art::sprites`].
    pub fn sprite(self) -> Option<usize> {
        ((self.0 & !Self::FLIPS) as usize).checked_sub(1)
    }

    pub fn flips_horizontally(self) -> bool {
        self.0 & 1 << 31 != 0
    }

    pub fn flips_vertically(self) -> bool {
        self.0 & 1 << 30 != 0
    }

    pub fn flips_diagonally(self) -> bool {
        self.0 & 1 << 29 != 0
    }
}

/// A tile object that is only decoration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stamp {
    /// Never empty.
    pub cell: Cell,
    pub centre: Vec2,
    /// What the sprite is stretched to.
    pub size: Vec2,
    /// Clockwise about its centre, in radians.
    pub rotation: f32,
    /// From 0 to 255. It multiplies its layer's.
    pub opacity: u8,
}

//! Tiles, backgrounds and decoration.

/// The pictures of one look of a map, as PNGs.
#[derive(Clone, Copy, Debug)]
pub struct Pictures {
    /// Tiles and decoration, laid out alike in every look.
    pub pieces: &'static [u8],
    /// The backdrop's layers, one below the other, the farthest first.
    pub layers: &'static [u8],
}

macro_rules! pictures {
    ($look:literal) => {
        Pictures {
            pieces: include_bytes!(concat!("../art/scenery/", $look, ".png")),
            layers: include_bytes!(concat!("../art/scenery/", $look, "-layers.png")),
        }
    };
}

/// A castle's hall.
pub static KEEP: Pictures = pictures!("keep");
/// Catacombs and caves.
pub static DEPTHS: Pictures = pictures!("depths");
/// An ironworks.
pub static FOUNDRY: Pictures = pictures!("foundry");
/// A tower at night.
pub static SPIRE: Pictures = pictures!("spire");

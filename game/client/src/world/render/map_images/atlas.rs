//! A texture atlas of the pieces that have been in view.

use super::piece::{Bitmap, Piece};
use cinderkeep_engine::glam::{UVec2, Vec2, uvec2};
use macroquad::prelude::{FilterMode, Image, Texture2D};
use std::collections::HashMap;

/// The built-in backdrops need a texture of this size too, so every supported GPU has it.
pub const PAGE_TEXELS: u32 = 2048;
/// Each page takes 16 MiB. A map's images fill at most half of them.
const MAX_PAGES: usize = 16;
/// The atlas is emptied once it uses this many more pages than one view needs.
const SPARE_PAGES: usize = 4;
/// Empty and tiny pieces take no room to speak of, so their number has its own limit.
const MAX_SLOTS: usize = 200_000;

pub struct Full;

#[derive(Default)]
pub struct Atlas {
    textures: Vec<Texture2D>,
    packer: ShelfPacker,
    /// Each piece's page and corner, or `None` if it is fully transparent.
    slots: HashMap<Piece, Option<(usize, UVec2)>>,
    /// How many pages the first frame used after the atlas was emptied.
    needed: Option<usize>,
}

impl Atlas {
    /// Only between frames can pages be emptied, since drawing is put off until a frame's end.
    pub fn begin_frame(&mut self) {
        let used = self.packer.pages;
        if used > 0 && used >= *self.needed.get_or_insert(used) + SPARE_PAGES || self.slots.len() > MAX_SLOTS
        {
            *self = Self { textures: std::mem::take(&mut self.textures), ..Self::default() };
        }
    }

    /// The texture that holds `piece` and its corner there, unless it has nothing to show.
    pub fn place(&mut self, piece: Piece, bitmaps: &[Bitmap]) -> Result<Option<(Texture2D, Vec2)>, Full> {
        let slot = match self.slots.get(&piece) {
            Some(slot) => *slot,
            None => {
                let bytes = piece.render(&bitmaps[piece.rect.image]);
                let (page, corner) = self.packer.reserve(piece.size())?;
                let shows = bytes.iter().any(|byte| *byte > 0);
                self.upload(page, corner, piece.size(), bytes);
                *self.slots.entry(piece).or_insert(shows.then_some((page, corner)))
            }
        };
        Ok(slot.map(|(page, corner)| (self.textures[page].weak_clone(), corner.as_vec2())))
    }

    fn upload(&mut self, page: usize, corner: UVec2, size: UVec2, bytes: Vec<u8>) {
        if page == self.textures.len() {
            let side = PAGE_TEXELS as u16;
            let texture = Texture2D::from_rgba8(side, side, &vec![0; 4 * usize::from(side).pow(2)]);
            texture.set_filter(FilterMode::Nearest);
            self.textures.push(texture);
        }
        let image = Image { bytes, width: size.x as u16, height: size.y as u16 };
        self.textures[page].update_part(
            &image,
            corner.x as i32,
            corner.y as i32,
            size.x as i32,
            size.y as i32,
        );
    }
}

/// A shelf packer: allocates in rows, each for pieces of about one height.
#[derive(Default)]
struct ShelfPacker {
    pages: usize,
    /// How much of the last page is taken.
    bottom: u32,
    /// By height, the page and the corner at which the next piece goes.
    open: HashMap<u32, (usize, UVec2)>,
}

impl ShelfPacker {
    fn reserve(&mut self, size: UVec2) -> Result<(usize, UVec2), Full> {
        let height = size.y.next_multiple_of(8);
        let open = self.open.get(&height).filter(|(_, corner)| corner.x + size.x <= PAGE_TEXELS);
        let (page, corner) = match open {
            Some(place) => *place,
            None => self.add_shelf(height)?,
        };
        self.open.insert(height, (page, corner + UVec2::X * size.x));
        Ok((page, corner))
    }

    fn add_shelf(&mut self, height: u32) -> Result<(usize, UVec2), Full> {
        if self.pages == 0 || self.bottom + height > PAGE_TEXELS {
            if self.pages == MAX_PAGES {
                return Err(Full);
            }
            (self.pages, self.bottom) = (self.pages + 1, 0);
        }
        self.bottom += height;
        Ok((self.pages - 1, uvec2(0, self.bottom - height)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::Random;

    #[test]
    fn pieces_never_overlap_or_leave_their_page_and_the_pages_run_out() {
        let (mut packer, mut random) = (ShelfPacker::default(), Random::new(1));
        let mut taken: Vec<(usize, UVec2, UVec2)> = Vec::new();
        loop {
            let size = uvec2(random.below(256), random.below(256)) + 1;
            let Ok((page, min)) = packer.reserve(size) else { break };
            let end = min + size;
            assert!(page < MAX_PAGES && end.max_element() <= PAGE_TEXELS);
            assert!(!taken.iter().any(|it| it.0 == page && min.cmplt(it.2).all() && it.1.cmplt(end).all()));
            taken.push((page, min, end));
        }
        let filled: u32 = taken.iter().map(|(_, min, end)| (end - min).element_product()).sum();
        assert!(filled > MAX_PAGES as u32 * PAGE_TEXELS.pow(2) * 2 / 3, "{filled}");
    }
}

//! The art in a package.

use super::bytes::{PackageError, PackageReader, PackageWriter, require};
use super::code;
use crate::map::art::{AnimationFrame, Art, Cell, Content, Depth, Image, Layer, Sprite, Stamp};
use crate::map::{Tile, limits};

const DEPTHS: [Depth; 3] = [Depth::Back, Depth::Middle, Depth::Front];

pub(super) fn write(out: &mut PackageWriter, art: &Art) {
    out.uvec2(art.tile_pixels);
    out.colour(art.background);
    out.bvec2(art.reversed);
    out.list(&art.built_in, |out, tile| out.u8(tile.code()));
    out.u8(art.is_added.into());
    out.list(&art.images, |out, image| {
        out.bytes(&image.bytes);
        out.colour(image.transparent);
    });
    out.list(&art.sprites, |out, sprite| {
        out.count(sprite.image);
        out.uvec2(sprite.source_pixels);
        out.uvec2(sprite.size_pixels);
        out.vec2(sprite.size);
        out.vec2(sprite.offset);
        out.list(&sprite.frames, |out, frame| {
            out.count(frame.sprite);
            out.u32(frame.duration_ms);
        });
    });
    out.list(&art.layers, write_layer);
}

fn write_layer(out: &mut PackageWriter, layer: &Layer) {
    out.u8(code(&DEPTHS, &layer.depth));
    out.vec2(layer.offset);
    out.vec2(layer.parallax);
    out.0.extend(layer.tint);
    match &layer.content {
        Content::Tiles { corner, width, cells } => {
            out.u8(0);
            out.vec2(corner.as_vec2());
            out.u32(*width);
            out.count(cells.len() / *width as usize);
            cells.iter().for_each(|cell| out.u32(cell.0));
        }
        Content::Image { image, repeat } => {
            out.u8(1);
            out.count(*image);
            out.bvec2(*repeat);
        }
        Content::Stamps(stamps) => {
            out.u8(2);
            out.list(stamps, |out, stamp| {
                out.u32(stamp.cell.0);
                out.vec2(stamp.centre);
                out.vec2(stamp.size);
                out.f32(stamp.rotation);
                out.u8(stamp.opacity);
            });
        }
    }
}

pub(super) fn read(from: &mut PackageReader<'_>) -> Result<Art, PackageError> {
    let (tile_pixels, background, reversed) = (from.uvec2()?, from.colour()?, from.bvec2()?);
    require(tile_pixels.min_element() > 0, "its tiles have no size")?;
    let built_in = from.list(Tile::ALL.len(), |from| from.one_of(&Tile::ALL))?;
    let is_added = from.since(2, PackageReader::flag)?.unwrap_or(false);
    let (mut bytes_left, mut pixels_left) = (limits::IMAGE_BYTES, limits::PIXELS);
    let images = from.list(limits::IMAGES, |from| {
        let bytes = from.bytes(bytes_left)?;
        bytes_left -= bytes.len();
        Image::new(bytes, from.colour()?, &mut pixels_left).map_err(|fault| format!("an image {fault}"))
    })?;
    let sprites = read_sprites(from, &images)?;
    let (mut cells_left, mut stamps_left) = (limits::CELLS, limits::OBJECTS);
    let cell = |bits: u32| {
        let is_known = Cell(bits).sprite().is_none_or(|it| it < sprites.len());
        require(is_known, "it refers to a tile that it lacks").map(|()| Cell(bits))
    };
    let layers = from.list(limits::LAYERS, |from| {
        let (depth, offset, parallax, tint) =
            (from.one_of(&DEPTHS)?, from.vec2()?, from.vec2()?, from.array()?);
        let content = match from.one_of(&[0, 1, 2])? {
            0 => {
                let (corner, side) = (from.vec2()?.as_ivec2(), limits::SIDE_TILES as usize);
                let (width, height) = (from.count(side)?, from.count(side)?);
                require((1..=cells_left).contains(&(width * height)), "a layer has no cells or too many")?;
                cells_left -= width * height;
                let mut cells = Vec::with_capacity(width * height);
                for _ in 0..height {
                    for bits in from.exactly(width * 4)?.as_chunks().0 {
                        cells.push(cell(u32::from_le_bytes(*bits))?);
                    }
                }
                Content::Tiles { corner, width: width as u32, cells }
            }
            1 => Content::Image { image: from.index(images.len())?, repeat: from.bvec2()? },
            _ => {
                let stamps = from.list(stamps_left, |from| {
                    let cell = cell(from.u32()?)?;
                    require(cell.sprite().is_some(), "an object has no tile")?;
                    let (centre, size, rotation) = (from.vec2()?, from.vec2()?, from.f32()?);
                    let [opacity] = from.since(2, PackageReader::array)?.unwrap_or([u8::MAX]);
                    Ok(Stamp { cell, centre, size, rotation, opacity })
                })?;
                stamps_left -= stamps.len();
                Content::Stamps(stamps)
            }
        };
        Ok(Layer { depth, offset, parallax, tint, content })
    })?;
    Ok(Art { tile_pixels, background, reversed, images, sprites, layers, built_in, is_added })
}

fn read_sprites(from: &mut PackageReader<'_>, images: &[Image]) -> Result<Vec<Sprite>, PackageError> {
    let (count, mut frames_left) = (from.count(limits::SPRITES)?, limits::SPRITES);
    let sprite = |_| {
        let (image, source_pixels, size_pixels) = (from.index(images.len())?, from.uvec2()?, from.uvec2()?);
        let fits = source_pixels.saturating_add(size_pixels).cmple(images[image].size_pixels).all();
        require(fits && size_pixels.min_element() > 0, "a tile lies outside its image")?;
        let (size, offset) = (from.vec2()?, from.vec2()?);
        require(size.min_element() > 0.0, "a tile has no size")?;
        let frames = from.list(frames_left, |from| {
            Ok(AnimationFrame { sprite: from.index(count)?, duration_ms: from.u32()? })
        })?;
        frames_left -= frames.len();
        Ok(Sprite { image, source_pixels, size_pixels, size, offset, frames })
    };
    (0..count).map(sprite).collect()
}

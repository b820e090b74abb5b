//! The images that a map carries.

use super::limits;
use cinderkeep_engine::glam::UVec2;
use image::io::{Limits, Reader};
use std::{fmt, io::Cursor};

/// A PNG, JPEG, GIF or BMP file.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The file, as it was saved.
    pub bytes: Vec<u8>,
    /// From 1 to 8,192 each way.
    pub size_pixels: UVec2,
    /// The colour key.
    pub transparent: Option<[u8; 3]>,
}

impl Image {
    /// Reads no more than the header. `pixels_left` is what the map's images may still take.
    pub(super) fn new(
        bytes: Vec<u8>,
        transparent: Option<[u8; 3]>,
        pixels_left: &mut u64,
    ) -> Result<Self, String> {
        let size = reader(&bytes).and_then(|it| it.into_dimensions().ok());
        let (width, height) = size.ok_or("is no PNG, JPEG, GIF or BMP image: save it as PNG")?;
        let most = limits::IMAGE_SIDE_PIXELS;
        if ![width, height].iter().all(|side| (1..=most).contains(side)) {
            return Err(format!("is {width}×{height} pixels: make it at most {most} each way"));
        }
        *pixels_left = pixels_left.checked_sub(u64::from(width * height)).ok_or_else(|| {
            format!("takes the map's images past {} pixels in all: use fewer or smaller ones", limits::PIXELS)
        })?;
        Ok(Self { bytes, size_pixels: UVec2::new(width, height), transparent })
    }

    /// Its rows in RGBA, with the transparent colour cleared. `None` if it is damaged past its header, which
    /// can only happen in a received package.
    pub fn decode(&self) -> Option<Vec<u8>> {
        let mut pixels = reader(&self.bytes)?.decode().ok()?.into_rgba8();
        if let Some(colour) = self.transparent {
            pixels.pixels_mut().filter(|it| it.0[..3] == colour).for_each(|it| it.0 = [0; 4]);
        }
        (UVec2::from(pixels.dimensions()) == self.size_pixels).then(|| pixels.into_raw())
    }
}

fn reader(bytes: &[u8]) -> Option<Reader<Cursor<&[u8]>>> {
    let mut reader = Reader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    let mut most = Limits::default();
    // Four channels of 16 bits.
    most.max_alloc = Some(limits::PIXELS * 8);
    reader.limits(most);
    Some(reader)
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Image({} pixels in {} bytes)", self.size_pixels, self.bytes.len())
    }
}

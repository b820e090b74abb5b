//! Gathers the images that are drawn. Nothing else that a map names is ever sent to anyone.

use super::diagnostics::Diagnostics;
use super::document::Element;
use super::files::{self, FileReference, Files};
use crate::map::art::Image;
use crate::map::limits::{IMAGE_BYTES, IMAGES, PIXELS};
use std::collections::BTreeMap;
use std::path::Path;

pub(super) struct ImageSource {
    origin: Origin,
    transparent: Option<[u8; 3]>,
}

enum Origin {
    File(FileReference),
    Embedded(Vec<u8>),
}

impl ImageSource {
    /// The image of a tileset, a tile or an image layer.
    pub fn of(holder: &Element, folder: Option<&Path>) -> Result<Option<Self>, String> {
        let Some(image) = holder.child("image") else { return Ok(None) };
        let origin = match (image.get("source"), image.child("data")) {
            (Some(source), _) => Origin::File(FileReference::new(folder, source)),
            (None, Some(data)) => Origin::Embedded(super::cells::base64(&data.text)?),
            (None, None) => return Ok(None),
        };
        let transparent = image.colour("trans")?.map(|[red, green, blue, _]| [red, green, blue]);
        Ok(Some(Self { origin, transparent }))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ImageKey {
    File(FileReference, Option<[u8; 3]>),
    /// The address of its bytes, since comparing the bytes for every tile would be slow.
    Embedded(*const u8),
}

pub(super) struct Images {
    pub all: Vec<Image>,
    known: BTreeMap<ImageKey, Option<usize>>,
    bytes_left: usize,
    pixels_left: u64,
}

impl Images {
    pub fn new() -> Self {
        Self { all: Vec::new(), known: BTreeMap::new(), bytes_left: IMAGE_BYTES, pixels_left: PIXELS }
    }

    pub fn index(
        &mut self,
        source: &ImageSource,
        place: &str,
        files: &mut Files,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let key = match &source.origin {
            Origin::File(reference) => ImageKey::File(reference.clone(), source.transparent),
            Origin::Embedded(bytes) => ImageKey::Embedded(bytes.as_ptr()),
        };
        if let Some(index) = self.known.get(&key) {
            return *index;
        }
        let name = match &source.origin {
            Origin::File(reference) => reference.quoted(),
            Origin::Embedded(_) => "in the file".to_owned(),
        };
        let index = diagnostics.at(format_args!("{place}, image {name}"), self.load(source, files));
        self.known.insert(key, index);
        index
    }

    fn load(&mut self, source: &ImageSource, files: &mut Files) -> Result<usize, String> {
        if self.all.len() == IMAGES {
            return Err(format!("the map draws more than {IMAGES} images: join them into tilesets"));
        }
        let too_large = "a map may take 16 MiB to send: use smaller images";
        let bytes = match &source.origin {
            Origin::Embedded(bytes) => bytes.clone(),
            Origin::File(reference) => {
                let path = files.locate(reference)?;
                files.note_opened(&path);
                files::read(&path, &mut self.bytes_left, too_large)?
            }
        };
        let image =
            Image::new(bytes, source.transparent, &mut self.pixels_left).map_err(|it| format!("it {it}"))?;
        image.decode().ok_or("it is truncated or damaged: save it again as PNG")?;
        self.all.push(image);
        Ok(self.all.len() - 1)
    }
}

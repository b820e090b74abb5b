//! Gathers the images that are drawn. Nothing else that a map names is ever sent to anyone.

use super::document::Element;
use super::files::{self, Files, Reference};
use super::findings::Findings;
use crate::map::{art::Image, limits};
use std::collections::BTreeMap;
use std::{io, path::Path};

pub(super) struct ImageSource {
    origin: Origin,
    transparent: Option<[u8; 3]>,
}

enum Origin {
    File(Reference),
    Embedded(Vec<u8>),
}

impl ImageSource {
    /// The image of a tileset, a tile or an image layer.
    pub fn of(holder: &Element, folder: Option<&Path>) -> Result<Option<Self>, String> {
        let Some(image) = holder.child("image") else { return Ok(None) };
        let origin = match (image.get("source"), image.child("data")) {
            (Some(source), _) => Origin::File(Reference::new(folder, source)),
            (None, Some(data)) => Origin::Embedded(super::cells::base64(&data.text)?),
            (None, None) => return Ok(None),
        };
        Ok(Some(Self {
            origin,
            transparent: image.colour("trans")?.map(|[red, green, blue, _]| [red, green, blue]),
        }))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    File(Reference, Option<[u8; 3]>),
    /// Where its bytes are, since comparing them for every tile would be slow.
    Embedded(*const u8),
}

pub(super) struct Images {
    pub all: Vec<Image>,
    known: BTreeMap<Identity, Option<usize>>,
    bytes_left: usize,
    pixels_left: u64,
}

impl Images {
    pub fn new() -> Self {
        Self {
            all: Vec::new(),
            known: BTreeMap::new(),
            bytes_left: limits::IMAGE_BYTES,
            pixels_left: limits::PIXELS,
        }
    }

    pub fn index(
        &mut self,
        source: &ImageSource,
        place: &str,
        files: &mut Files,
        findings: &mut Findings,
    ) -> Option<usize> {
        let identity = match &source.origin {
            Origin::File(reference) => Identity::File(reference.clone(), source.transparent),
            Origin::Embedded(bytes) => Identity::Embedded(bytes.as_ptr()),
        };
        if let Some(index) = self.known.get(&identity) {
            return *index;
        }
        let name = match &source.origin {
            Origin::File(reference) => reference.quoted(),
            Origin::Embedded(_) => "in the file".to_owned(),
        };
        let index = findings.at(format_args!("{place}, image {name}"), self.load(source, files));
        self.known.insert(identity, index);
        index
    }

    fn load(&mut self, source: &ImageSource, files: &mut Files) -> Result<usize, String> {
        if self.all.len() == limits::IMAGES {
            return Err(format!(
                "the map draws more than {} images: join them into tilesets",
                limits::IMAGES
            ));
        }
        let bytes =
            match &source.origin {
                Origin::Embedded(bytes) => bytes.clone(),
                Origin::File(reference) => files::read(&files.locate(reference)?, &mut self.bytes_left)
                    .map_err(|error| match error.kind() {
                        io::ErrorKind::FileTooLarge => {
                            "a map may take 16 MiB to send: use smaller images".to_owned()
                        }
                        _ => files::unreadable(&error),
                    })?,
            };
        let image =
            Image::new(bytes, source.transparent, &mut self.pixels_left).map_err(|it| format!("it {it}"))?;
        image.decode().ok_or("it is truncated or damaged: save it again as PNG")?;
        self.all.push(image);
        Ok(self.all.len() - 1)
    }
}

//! Refuses the files on which the `tiled` crate would panic, recurse or allocate without bound.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const MAX_DEPTH: usize = 32;
/// Over all tilesets. `tiled` allocates for every tile that one claims to have.
const MAX_TILESET_TILES: u64 = 1 << 16;

/// The tile layer being read. `tiled` loads one that is short of cells, and panics on use.
struct OpenLayer {
    name: String,
    cells: u64,
    commas: u64,
}

#[derive(Default)]
struct Preflight {
    depth: usize,
    tileset_tiles: u64,
    layer: Option<OpenLayer>,
}

/// The first problem in `tmx`, if it has one.
pub(super) fn check(tmx: &str) -> Result<(), String> {
    let mut reader = Reader::from_str(tmx);
    reader.expand_empty_elements(true);
    let mut preflight = Preflight::default();
    loop {
        match reader.read_event().map_err(|error| format!("it is not XML: {error}"))? {
            Event::Start(element) if element.local_name().as_ref() == b"data" => {
                let text =
                    reader.read_text(element.name()).map_err(|error| format!("it is not XML: {error}"))?;
                preflight.data(&element, text.as_bytes())?;
            }
            Event::Start(element) => preflight.open(&element)?,
            Event::End(element) => preflight.close(element.local_name().as_ref())?,
            Event::Eof if preflight.depth > 0 => return Err("the file is cut short".to_owned()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

impl Preflight {
    fn open(&mut self, element: &BytesStart<'_>) -> Result<(), String> {
        self.depth += 1;
        require(self.depth <= MAX_DEPTH, "its elements are nested too deeply")?;
        let has = |name| attribute(element, name).is_some();
        match element.local_name().as_ref() {
            b"map" => require(attribute(element, "infinite").as_deref() != Some("1"), "it is infinite"),
            b"object" => require(!has("template"), "it uses an object template: detach it"),
            b"tileset" => {
                require(!has("source"), "it uses a tileset in another file: embed it")?;
                self.tileset_tiles += number(element, "tilecount")?;
                number(element, "columns")?;
                require(self.tileset_tiles <= MAX_TILESET_TILES, "its tilesets have too many tiles")
            }
            b"layer" => {
                let name = attribute(element, "name").unwrap_or_default();
                let cells = number(element, "width")? * number(element, "height")?;
                let outer = self.layer.replace(OpenLayer { name, cells, commas: 0 });
                require(outer.is_none(), "it has a tile layer inside another")
            }
            _ => Ok(()),
        }
    }

    fn data(&mut self, element: &BytesStart<'_>, text: &[u8]) -> Result<(), String> {
        let Some(layer) = &mut self.layer else { return Ok(()) };
        let is_csv = attribute(element, "encoding").as_deref() == Some("csv");
        require(is_csv, "set its tile layer format to CSV")?;
        let is_plain =
            text.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || *byte == b',');
        require(is_plain, "a tile layer holds more than numbers")?;
        layer.commas = text.iter().filter(|byte| **byte == b',').count() as u64;
        Ok(())
    }

    fn close(&mut self, element: &[u8]) -> Result<(), String> {
        self.depth = self.depth.saturating_sub(1);
        match self.layer.take_if(|_| element == b"layer") {
            Some(OpenLayer { name, cells, commas }) if commas + 1 != cells => {
                Err(format!("the layer {name:?} does not have its {cells} cells"))
            }
            _ => Ok(()),
        }
    }
}

fn require(condition: bool, problem: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(problem.to_owned()) }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = element.try_get_attribute(name).ok()??;
    Some(String::from_utf8_lossy(&found.value).into_owned())
}

fn number(element: &BytesStart<'_>, name: &str) -> Result<u64, String> {
    let parsed = attribute(element, name).and_then(|text| text.parse::<u32>().ok());
    parsed.map(u64::from).ok_or_else(|| format!("a tileset or layer has no valid {name:?}"))
}

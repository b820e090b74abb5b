//! Parses TMX, TSX and TX as a stream. Entities that a document defines are not expanded.

use super::{Element, MAX_DEPTH, ParseBudget};
use crate::map::tiled::diagnostics::shortened;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// Attributes are searched linearly.
const MAX_ATTRIBUTES: usize = 64;

pub(super) fn parse(text: &str, budget: &mut ParseBudget) -> Result<Element, String> {
    let mut reader = Reader::from_str(text);
    read(&mut reader, budget).map_err(|fault| {
        let line = 1 + text.bytes().take(reader.buffer_position()).filter(|byte| *byte == b'\n').count();
        format!("line {line}: {fault}")
    })
}

fn broken(error: impl ToString) -> String {
    format!("the XML is broken ({}): mend it, or save it again from Tiled", shortened(&error.to_string()))
}

fn read(reader: &mut Reader<&[u8]>, budget: &mut ParseBudget) -> Result<Element, String> {
    reader.expand_empty_elements(true);
    let mut open: Vec<Element> = Vec::new();
    loop {
        let holder = open.last_mut();
        match (reader.read_event().map_err(broken)?, holder) {
            (Event::Start(start), Some(holder))
                if start.name().as_ref() == b"tile" && matches!(&*holder.tag, "data" | "chunk") =>
            {
                budget.take_cell()?;
                holder.cells.push(gid(&start)?);
                reader.read_to_end(start.name()).map_err(broken)?;
            }
            (Event::Start(start), _) => {
                if open.len() == MAX_DEPTH {
                    return Err("it is nested too deeply: use fewer groups within groups".to_owned());
                }
                open.push(element(&start, budget)?);
            }
            (Event::Text(text), Some(holder)) if !text.iter().all(u8::is_ascii_whitespace) => {
                holder.text += &text.unescape().map_err(broken)?;
            }
            (Event::CData(text), Some(holder)) => holder.text += &String::from_utf8_lossy(&text),
            (Event::End(_), _) => {
                let closed = open.pop().ok_or_else(|| broken("it ends what never began"))?;
                match open.last_mut() {
                    Some(holder) => holder.children.push(closed),
                    None => return Ok(closed),
                }
            }
            (Event::Eof, _) => {
                return Err("the file is cut short: copy it again, or save it again from Tiled".to_owned());
            }
            _ => {}
        }
    }
}

fn element(start: &BytesStart<'_>, budget: &mut ParseBudget) -> Result<Element, String> {
    budget.take_node()?;
    let mut element = Element::named(&String::from_utf8_lossy(start.local_name().as_ref()));
    // The check for duplicates takes quadratic time.
    for attribute in start.attributes().with_checks(false) {
        budget.take_node()?;
        if element.attributes.len() == MAX_ATTRIBUTES {
            return Err(broken("an element has too many attributes"));
        }
        let attribute = attribute.map_err(broken)?;
        let name = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
        element.attributes.push((name, attribute.unescape_value().map_err(broken)?.into_owned()));
    }
    Ok(element)
}

fn gid(tile: &BytesStart<'_>) -> Result<u32, String> {
    let Some(gid) = tile.try_get_attribute("gid").map_err(broken)? else { return Ok(0) };
    String::from_utf8_lossy(&gid.value).trim().parse().map_err(|_| broken("a tile's gid is no number"))
}

//! A Tiled file as a tree. JSON is converted to the XML's shape, so that one reader handles both.

mod json;
mod xml;

use super::diagnostics::quoted;
use crate::map::limits;
use cinderkeep_engine::glam::DVec2;
use std::ops::RangeInclusive;

const MAX_DEPTH: usize = 64;
/// Elements and attributes, over a map and its tilesets and templates.
const MAX_NODES: usize = 2_000_000;
/// Past this a number is a mistake, and sums of them could overflow.
const MAX_NUMBER: f64 = 1e10;
/// Names are compared by this much of their beginning.
const KEY_CHARACTERS: usize = 64;

#[derive(Default)]
pub(super) struct Element {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The tiles that were listed one by one, which would be too many as children.
    pub cells: Vec<u32>,
}

/// Counts the nodes and cells in the files of one map against their limits.
#[derive(Default)]
pub(super) struct ParseBudget {
    nodes: usize,
    cells: usize,
}

impl ParseBudget {
    fn take_node(&mut self) -> Result<(), String> {
        self.nodes += 1;
        let excess =
            || format!("it has more than {MAX_NODES} elements and attributes: remove objects or layers");
        (self.nodes <= MAX_NODES).then_some(()).ok_or_else(excess)
    }

    fn take_cell(&mut self) -> Result<(), String> {
        limits::add_cells(&mut self.cells, 1, limits::STORED_CELLS)
    }
}

/// Detects the format from the content, since a file may have any extension.
pub(super) fn parse(bytes: &[u8], budget: &mut ParseBudget) -> Result<Element, String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let parse = match text.trim_start().chars().next() {
        Some('<') => xml::parse,
        Some('{') => json::parse,
        Some(_) => return Err("it is neither XML nor JSON: save it from Tiled as TMX or JSON".to_owned()),
        None => return Err("it is empty: save it again from Tiled".to_owned()),
    };
    // Valid text has no NUL, but UTF-16 without a byte order mark is full of them.
    if let Some(at) = text.find(if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(format!("line {line}: this is not UTF-8 text: save the file as UTF-8"));
    }
    parse(&text, budget)
}

/// A name as it is compared: without case or the spaces around it.
pub(super) fn key(name: &str) -> String {
    let name = name.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{200b}' | '\u{feff}'));
    name.chars().take(KEY_CHARACTERS).flat_map(char::to_lowercase).collect()
}

impl Element {
    fn named(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    /// An attribute that is there and not blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(it, _)| it == name);
        found.map(|(_, value)| value.as_str()).filter(|value| !value.trim().is_empty())
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn all(&self, tag: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Tiled 1.9 alone writes `class` for an object's or a tile's `type`.
    pub fn class(&self) -> Option<String> {
        self.get("class").or(self.get("type")).map(key)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(is_true)
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, String> {
        let Some(text) = self.get(name) else { return Ok(None) };
        number(text)
            .map(Some)
            .ok_or_else(|| format!("its {name} is {}: make it an ordinary number", quoted(text)))
    }

    pub fn integer(&self, name: &str, range: RangeInclusive<i64>) -> Result<Option<i64>, String> {
        match self.number(name)? {
            Some(it) if it.fract() != 0.0 || !range.contains(&(it as i64)) => Err(format!(
                "its {name} is {it}: make it a whole number from {} to {}",
                range.start(),
                range.end()
            )),
            number => Ok(number.map(|it| it as i64)),
        }
    }

    pub fn unsigned(&self, name: &str) -> Result<Option<u32>, String> {
        Ok(self.integer(name, 0..=u32::MAX.into())?.map(|it| it as u32))
    }

    pub fn required(&self, name: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
        self.integer(name, range)?.ok_or_else(|| format!("it has no {name}: save it again from Tiled"))
    }

    pub fn pair(&self, x: &str, y: &str, default: f64) -> Result<DVec2, String> {
        Ok(DVec2::new(self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    /// RGBA, from `#RRGGBB` or `#AARRGGBB`.
    pub fn colour(&self, name: &str) -> Result<Option<[u8; 4]>, String> {
        let Some(text) = self.get(name) else { return Ok(None) };
        let digits = text.trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
            (6, Ok([_, red, green, blue])) => Ok(Some([red, green, blue, u8::MAX])),
            (8, Ok([alpha, red, green, blue])) => Ok(Some([red, green, blue, alpha])),
            _ => Err(format!("its {name} is {}: write a colour such as #ff8000", quoted(text))),
        }
    }

    /// Its custom properties by [`key`], but for those that name a file.
    pub fn properties(&self) -> impl Iterator<Item = (String, &str)> {
        let all = self.all("properties").flat_map(|it| it.all("property"));
        all.filter(|it| !matches!(it.get("type"), Some("file" | "class")))
            .filter_map(|it| Some((key(it.get("name")?), it.get("value").unwrap_or(&it.text))))
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties().find(|(it, _)| it == name).map(|(_, value)| value)
    }
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.abs() <= MAX_NUMBER)
}

pub(super) fn is_true(text: &str) -> bool {
    matches!(&*key(text), "1" | "true" | "yes")
}

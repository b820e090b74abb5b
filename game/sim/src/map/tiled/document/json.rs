//! Parses TMJ, TSJ and TJ straight into elements. As `serde_json::Value`s, cells would take many times the memory.

use super::{Element, ParseBudget};
use crate::map::tiled::diagnostics::shortened;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use std::{collections::BTreeMap, fmt, mem};

pub(super) fn parse(text: &str, budget: &mut ParseBudget) -> Result<Element, String> {
    let mut top = Element::default();
    let member = JsonValue { holder: &mut top, name: "", is_listed: false, budget };
    // The parser limits the depth itself.
    member.deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let (line, whole) = (error.line(), error.to_string());
        let cause = whole.split(" at line ").next().unwrap_or_default();
        match error.classify() {
            Category::Eof => {
                format!("line {line}: the file is cut short: copy it again, or save it again from Tiled")
            }
            Category::Data => format!("line {line}: {cause}"),
            _ => format!(
                "line {line}: the JSON is broken ({}): mend it, or save it again from Tiled",
                shortened(cause)
            ),
        }
    })?;
    let mut root = top.children.pop().unwrap_or_default();
    // Before Tiled 1.2 not every file says what it is.
    let guess = match (root.get("orientation"), root.child("object")) {
        (Some(_), _) => "map",
        (None, Some(_)) => "template",
        (None, None) => "tileset",
    };
    root.tag = root.get("type").unwrap_or(guess).to_owned();
    Ok(reshape(root))
}

/// Adds a value to its holder: a plain one as an attribute, an object as a child, and a list item by item.
struct JsonValue<'a> {
    holder: &'a mut Element,
    name: &'a str,
    is_listed: bool,
    budget: &'a mut ParseBudget,
}

impl JsonValue<'_> {
    fn is_cell(&self) -> bool {
        self.is_listed && self.name == "data"
    }

    fn plain<E: Error>(self, value: impl ToString) -> Result<(), E> {
        if self.is_cell() {
            let value = shortened(&value.to_string());
            return Err(E::custom(format!(
                "a layer's data holds {value}, which is no tile: save it again from Tiled"
            )));
        }
        if !self.is_listed {
            self.budget.take_node().map_err(E::custom)?;
            self.holder.attributes.push((self.name.to_owned(), value.to_string()));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for JsonValue<'_> {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for JsonValue<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.is_cell() { self.plain("null") } else { Ok(()) }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.plain(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.plain(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        let Some(cell) = u32::try_from(value).ok().filter(|_| self.is_cell()) else {
            return self.plain(value);
        };
        self.budget.take_cell().map_err(E::custom)?;
        self.holder.cells.push(cell);
        Ok(())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        if value == value as u64 as f64 { self.visit_u64(value as u64) } else { self.plain(value) }
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.plain(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { holder, name, budget, .. } = self;
        while items.next_element_seed(JsonValue { holder, name, is_listed: true, budget })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        self.budget.take_node().map_err(A::Error::custom)?;
        let mut element = Element::named(if self.is_listed { item_of(self.name) } else { self.name });
        while let Some(name) = members.next_key::<String>()? {
            let (holder, budget) = (&mut element, &mut *self.budget);
            members.next_value_seed(JsonValue { holder, name: &name, is_listed: false, budget })?;
        }
        if self.is_listed && self.name == "layers" {
            element.tag = element.take("type").filter(|it| it != "tilelayer").unwrap_or("layer".to_owned());
        }
        self.holder.children.push(element);
        Ok(())
    }
}

fn item_of(list: &str) -> &'static str {
    match list {
        "tilesets" => "tileset",
        "tiles" => "tile",
        "objects" => "object",
        "chunks" => "chunk",
        "properties" => "property",
        "animation" => "frame",
        "polygon" => "polygon",
        "polyline" => "polyline",
        _ => "item",
    }
}

/// Converts Tiled's JSON structure to that of its XML.
fn reshape(mut element: Element) -> Element {
    let (mut properties, mut animation) = (Element::named("properties"), Element::named("animation"));
    list_keyed_tiles(&mut element);
    let types = BTreeMap::from_iter(element.take_child("propertytypes").attributes);
    for child in mem::take(&mut element.children) {
        match &*child.tag {
            "property" => properties.children.push(child),
            "frame" => animation.children.push(child),
            // Before Tiled 1.2 they are keyed by name.
            "properties" => properties.children.extend(child.attributes.into_iter().map(|(name, value)| {
                let kind = types.get(&name).cloned().unwrap_or_default();
                Element::named("property").with("name", name).with("value", value).with("type", kind)
            })),
            _ => element.children.push(reshape(child)),
        }
    }
    element.children.extend([properties, animation].into_iter().filter(|it| !it.children.is_empty()));
    if let Some(source) = element.take("image") {
        let transparent = element.take("transparentcolor").unwrap_or_default();
        let [width, height] = ["imagewidth", "imageheight"].map(|it| element.take(it).unwrap_or_default());
        let image = Element::named("image").with("source", source).with("trans", transparent);
        element.children.push(image.with("width", width).with("height", height));
    }
    element.text = element.take("data").unwrap_or_default();
    if element.tag == "layer" {
        let [encoding, compression] =
            ["encoding", "compression"].map(|it| element.take(it).unwrap_or_default());
        let mut data = Element::named("data").with("encoding", encoding).with("compression", compression);
        (data.text, data.cells) = (mem::take(&mut element.text), mem::take(&mut element.cells));
        data.children = element.children.extract_if(.., |it| it.tag == "chunk").collect();
        element.children.push(data);
    }
    element
}

/// Before Tiled 1.2 a tileset keys its tiles by id, and apart from them their properties.
fn list_keyed_tiles(tileset: &mut Element) {
    let keyed = tileset.take_child("tiles").children.into_iter();
    let mut tiles: BTreeMap<_, _> = keyed.map(|mut tile| (mem::take(&mut tile.tag), tile)).collect();
    for mut properties in tileset.take_child("tileproperties").children {
        let id = mem::replace(&mut properties.tag, "properties".to_owned());
        tiles.entry(id).or_default().children.push(properties);
    }
    let listed =
        tiles.into_iter().map(|(id, tile)| Element { tag: "tile".to_owned(), ..tile }.with("id", id));
    tileset.children.extend(listed);
}

impl Element {
    /// An empty one if there is none.
    fn take_child(&mut self, tag: &str) -> Self {
        let at = self.children.iter().position(|it| it.tag == tag);
        at.map(|at| self.children.remove(at)).unwrap_or_default()
    }

    fn take(&mut self, name: &str) -> Option<String> {
        let at = self.attributes.iter().position(|(it, _)| it == name)?;
        Some(self.attributes.swap_remove(at).1)
    }

    fn with(mut self, name: &str, value: String) -> Self {
        self.attributes.push((name.to_owned(), value));
        self
    }
}

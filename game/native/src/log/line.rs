//! An event's fields, and the two ways to write them.

use crate::program::text::{is_unprintable, printable, unquote};
use serde_json::{Map, Value};
use std::fmt::{Debug, Write};
use tracing::Level;
use tracing::field::{Field, Visit};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};

/// Bounds the queue of unread lines.
const MAX_VALUE_BYTES: usize = 1_024;

#[derive(Clone)]
struct Entry {
    name: &'static str,
    value: Value,
    /// Whether text needs no quotes, as with a number or an address.
    is_bare: bool,
}

#[derive(Default)]
pub struct Fields {
    message: String,
    entries: Vec<Entry>,
}

impl Fields {
    /// A line that no event made, with one number.
    pub fn counting(message: &str, name: &'static str, count: u64) -> Self {
        Self { message: message.into(), entries: vec![Entry { name, value: count.into(), is_bare: true }] }
    }

    /// Adds those of a span that are not here yet.
    pub fn inherit(&mut self, outer: &Self) {
        for entry in &outer.entries {
            if self.entries.iter().all(|own| own.name != entry.name) {
                self.entries.push(entry.clone());
            }
        }
    }

    pub fn to_text(&self, level: Level) -> String {
        let mut line = format!("{} {level:>5} {}", now(), self.message);
        for Entry { name, value, is_bare } in &self.entries {
            let _ = match value.as_str() {
                Some(text) if *is_bare => write!(line, " {name}={text}"),
                Some(text) => write!(line, " {name}=\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")),
                None => write!(line, " {name}={value}"),
            };
        }
        printable(&line)
    }

    pub fn to_json(&self, level: Level) -> String {
        let mut object = Map::new();
        object.insert("time".into(), now().into());
        object.insert("level".into(), level.as_str().to_ascii_lowercase().into());
        object.insert("message".into(), self.message.as_str().into());
        for Entry { name, value, .. } in &self.entries {
            let name = if object.contains_key(*name) { format!("{name}_") } else { (*name).into() };
            object.insert(name, value.clone());
        }
        // JSON itself escapes only what is below the space.
        let mut line = String::new();
        for character in Value::Object(object).to_string().chars() {
            if is_unprintable(character) {
                let _ = write!(line, "\\u{:04x}", u32::from(character));
            } else {
                line.push(character);
            }
        }
        line
    }

    fn add(&mut self, field: &Field, value: impl Into<Value>) {
        self.entries.push(Entry { name: field.name(), value: value.into(), is_bare: true });
    }

    fn add_text(&mut self, field: &Field, text: &str, is_bare: bool) {
        let kept = &text[..text.floor_char_boundary(MAX_VALUE_BYTES)];
        let text = if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() };
        match field.name() {
            "message" => self.message = text,
            name => self.entries.push(Entry { name, value: text.into(), is_bare }),
        }
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let text = format!("{value:?}");
        let is_plain = |it: char| it.is_ascii_graphic() && !matches!(it, '"' | '=' | '\\');
        match unquote(&text) {
            Some(text) => self.add_text(field, &text, false),
            None => self.add_text(field, &text, !text.is_empty() && text.chars().all(is_plain)),
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.add_text(field, value, false);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.add(field, value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.add(field, value);
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        self.add(field, value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.add(field, value);
    }
}

fn now() -> String {
    let mut time = String::new();
    let _ = SystemTime.format_time(&mut Writer::new(&mut time));
    time
}

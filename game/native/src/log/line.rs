//! Formats an event's fields as a line of text or JSON.
//!
//! Pass a string as itself, as in `name = name.as_str()`. `?name` is just as safe, but gets a second pair of quotes.

use cinderkeep_engine::diagnostics::is_unprintable;
use serde_json::{Map, Value};
use std::fmt::{Debug, Write};
use tracing::Level;
use tracing::field::{Field, Visit};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};

/// Limits the memory that the queue of unread lines can take.
const MAX_VALUE_BYTES: usize = 1_024;

#[derive(Clone)]
struct FieldValue {
    name: &'static str,
    value: Value,
    /// Whether the text format leaves out the quotes, as with a number or an address.
    is_bare: bool,
}

#[derive(Default)]
pub struct Fields {
    message: String,
    entries: Vec<FieldValue>,
}

impl Fields {
    /// The fields of a line that the log itself writes.
    pub fn with_count(message: &str, name: &'static str, count: u64) -> Self {
        Self {
            message: message.into(),
            entries: vec![FieldValue { name, value: count.into(), is_bare: true }],
        }
    }

    /// Adds the fields of an enclosing span, unless the event has one of that name.
    pub fn inherit(&mut self, outer: &Self) {
        for entry in &outer.entries {
            if self.entries.iter().all(|own| own.name != entry.name) {
                self.entries.push(entry.clone());
            }
        }
    }

    pub fn to_text(&self, level: Level) -> String {
        let mut line = format!("{} {level:>5} {}", now(), self.message);
        for FieldValue { name, value, is_bare } in &self.entries {
            let _ = match value.as_str() {
                Some(text) if *is_bare => write!(line, " {name}={text}"),
                Some(text) => write!(line, " {name}=\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")),
                None => write!(line, " {name}={value}"),
            };
        }
        escape_unprintable(&line, |character| character.escape_default().to_string())
    }

    pub fn to_json(&self, level: Level) -> String {
        let mut object = Map::new();
        object.insert("time".into(), now().into());
        object.insert("level".into(), level.as_str().to_ascii_lowercase().into());
        object.insert("message".into(), self.message.as_str().into());
        for FieldValue { name, value, .. } in &self.entries {
            let name = if object.contains_key(*name) { format!("{name}_") } else { (*name).into() };
            object.insert(name, value.clone());
        }
        // serde_json escapes only the control characters below U+0020.
        escape_unprintable(&Value::Object(object).to_string(), |character| {
            format!("\\u{:04x}", u32::from(character))
        })
    }

    fn add(&mut self, field: &Field, value: impl Into<Value>) {
        self.entries.push(FieldValue { name: field.name(), value: value.into(), is_bare: true });
    }

    fn add_text(&mut self, field: &Field, text: &str, is_bare: bool) {
        let kept = &text[..text.floor_char_boundary(MAX_VALUE_BYTES)];
        let text = if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() };
        match field.name() {
            "message" => self.message = text,
            name => self.entries.push(FieldValue { name, value: text.into(), is_bare }),
        }
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let text = format!("{value:?}");
        let is_plain = |it: char| it.is_ascii_graphic() && !matches!(it, '"' | '=' | '\\');
        self.add_text(field, &text, !text.is_empty() && text.chars().all(is_plain));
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

/// Keeps untrusted text from ending the line or steering a terminal.
fn escape_unprintable(line: &str, escape: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(line.len());
    for character in line.chars() {
        if is_unprintable(character) { escaped += &escape(character) } else { escaped.push(character) }
    }
    escaped
}

fn now() -> String {
    let mut time = String::new();
    let _ = SystemTime.format_time(&mut Writer::new(&mut time));
    time
}

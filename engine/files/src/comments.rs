//! Moves the comments of a removed part of a TOML document to a part that stays.

use toml_edit::{Decor, Item, RawString, Table, Value};

/// In the file's order, each with its `#`.
#[derive(Default)]
pub(super) struct Comments(Vec<String>);

/// The white space and comments on one side of a key, a value or a header.
pub(super) fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

impl Comments {
    pub fn lines(&self) -> &[String] {
        &self.0
    }

    pub fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// `text` holds nothing but white space and comments.
    pub fn collect(&mut self, text: &str) {
        self.0.extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from));
    }

    pub fn collect_entry(&mut self, key_decor: &Decor, item: &Item) {
        self.collect(text(key_decor.prefix()));
        self.collect_item(item);
    }

    pub fn collect_item(&mut self, item: &Item) {
        match item {
            Item::None => {}
            Item::Value(value) => self.collect_value(value),
            Item::Table(table) => self.collect_table(table),
            Item::ArrayOfTables(tables) => tables.iter().for_each(|table| self.collect_table(table)),
        }
    }

    pub fn collect_table(&mut self, table: &Table) {
        self.collect(text(table.decor().prefix()));
        self.collect(text(table.decor().suffix()));
        for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
            self.collect_entry(key.leaf_decor(), item);
        }
    }

    fn collect_value(&mut self, value: &Value) {
        self.collect(text(value.decor().prefix()));
        self.collect_inside(value);
        self.collect(text(value.decor().suffix()));
    }

    /// Those between the value's brackets or braces.
    pub fn collect_inside(&mut self, value: &Value) {
        match value {
            Value::Array(array) => {
                array.iter().for_each(|value| self.collect_value(value));
                self.collect(text(Some(array.trailing())));
            }
            Value::InlineTable(table) => {
                for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
                    self.collect_entry(key.leaf_decor(), item);
                }
                self.collect(text(Some(table.trailing())));
            }
            _ => {}
        }
    }

    /// These as a paragraph of their own, and then `below`.
    pub fn above(&self, below: &str) -> String {
        match (self.0.join("\n"), below.trim_start_matches('\n')) {
            (lines, _) if lines.is_empty() => below.into(),
            (lines, "") => format!("\n{lines}\n"),
            (lines, below) => format!("\n{lines}\n\n{below}"),
        }
    }

    /// Puts them above the key or header that has `decor`.
    pub fn move_above(&mut self, decor: &mut Decor) {
        if !self.0.is_empty() {
            let lines = std::mem::take(&mut self.0).join("\n");
            decor.set_prefix(format!("\n{lines}\n\n{}", text(decor.prefix()).trim_start_matches('\n')));
        }
    }
}

//! Changes a TOML file's values and keeps its comments and order.
//!
//! No comment is ever dropped. Those of a removed entry stay where it stood, with a blank line below them
//! so that they are not taken for the next entry's.

use super::arrays::{self, NewElement};
use super::comments::{self, Comments};
use serde::Serialize;
use std::{fmt, io};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

/// A file's text, to be changed and written again.
#[derive(Debug)]
pub struct Document(DocumentMut);

/// What becomes of one table in a list.
#[derive(Debug)]
pub enum ListEdit<T> {
    /// It stays as it was written.
    Keep,
    /// It gets these values.
    Replace(T),
    /// Only its comments stay.
    Remove,
}

impl Document {
    /// # Errors
    /// If the text is not TOML.
    pub fn parse(text: &str) -> io::Result<Self> {
        // The error's own Display quotes the file, which may hold a key.
        text.parse().map(Self).map_err(|error| io::Error::other(error.message().to_owned()))
    }

    /// Gives the document exactly the keys and values of `contents`.
    ///
    /// # Errors
    /// If TOML cannot hold `contents`.
    pub fn assign(&mut self, contents: &impl Serialize) -> io::Result<()> {
        let new = table_of(contents)?;
        if self.0.is_empty() {
            // Comments alone would otherwise end up below the new keys.
            let text = self.to_string();
            let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            *self = Self::parse(&format!("{text}{line_end}{}", DocumentMut::from(new)))?;
        } else {
            let left = assign_table(self.0.as_table_mut(), &new);
            self.0.set_trailing(left.above(comments::text(Some(self.0.trailing()))));
        }
        Ok(())
    }

    /// Sets the top-level key `version`, and keeps the comments around it.
    pub fn set_version(&mut self, version: u32) {
        if let Some(value) = self.0.get_mut("version").and_then(Item::as_value_mut) {
            let decor = value.decor().clone();
            *value = i64::from(version).into();
            *value.decor_mut() = decor;
        }
    }

    /// Applies `changes` in order to the tables of the list `key`, and appends `added`. The list must be the
    /// last thing in the file.
    ///
    /// # Errors
    /// If TOML cannot hold one of the values.
    pub fn edit_list<T: Serialize>(
        &mut self,
        key: &str,
        changes: impl IntoIterator<Item = ListEdit<T>>,
        added: impl IntoIterator<Item = T>,
    ) -> io::Result<()> {
        let changes = changes.into_iter().map(|change| match change {
            ListEdit::Keep => Ok(ListEdit::Keep),
            ListEdit::Replace(entry) => table_of(&entry).map(ListEdit::Replace),
            ListEdit::Remove => Ok(ListEdit::Remove),
        });
        let changes = changes.collect::<io::Result<_>>()?;
        let added = added.into_iter().map(|entry| table_of(&entry)).collect::<io::Result<_>>()?;
        let trailing = comments::text(Some(self.0.trailing())).to_owned();
        let trailing = match self.0.entry(key).or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tables) => edit_tables(tables, changes, added, &trailing),
            Item::Value(Value::Array(array)) => edit_inline_tables(array, changes, added).above(&trailing),
            _ => return Err(io::Error::other(format!("{key} is not a list"))),
        };
        self.0.set_trailing(trailing);
        Ok(())
    }
}

impl fmt::Display for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

fn table_of(contents: &impl Serialize) -> io::Result<Table> {
    let text = toml::to_string(contents).map_err(io::Error::other)?;
    Ok(Document::parse(&text)?.0.into_table())
}

/// Gives the comments of removed keys that no later key could take.
fn assign_table(table: &mut dyn TableLike, new: &dyn TableLike) -> Comments {
    let (mut pending, mut removed) = (Comments::default(), Vec::new());
    for (mut key, item) in table.iter_mut() {
        let Some(new) = new.get(key.get()) else {
            pending.collect_entry(key.leaf_decor(), item);
            removed.push(key.get().to_owned());
            continue;
        };
        match item {
            Item::Value(_) => pending.move_above(key.leaf_decor_mut()),
            Item::Table(table) if !table.is_implicit() => pending.move_above(table.decor_mut()),
            _ => {}
        }
        pending.append(assign_item(item, new));
    }
    removed.iter().for_each(|key| drop(table.remove(key)));
    for (key, item) in new.iter() {
        if !table.contains_key(key) {
            table.insert(key, without_position(item.clone()));
        }
    }
    pending
}

/// A table's place in the text that it came from means nothing in another.
fn without_position(item: Item) -> Item {
    match item {
        Item::Table(table) => Item::Table(table.into_iter().collect()),
        other => other,
    }
}

fn assign_item(item: &mut Item, new: &Item) -> Comments {
    if let (Some(table), Some(new)) = (item.as_table_like_mut(), new.as_table_like()) {
        let displaced = assign_table(table, new);
        if new.is_empty() {
            // An empty table shows only by a header or braces of its own.
            table.set_dotted(false);
            item.as_table_mut().into_iter().for_each(|table| table.set_implicit(false));
        }
        return displaced;
    }
    let mut displaced = Comments::default();
    match (item, new.clone().into_value()) {
        (Item::Value(old), Ok(new)) if is_same(old, &new) => {}
        (Item::Value(Value::Array(old)), Ok(Value::Array(new))) => {
            let mut unused: Vec<_> = old.iter().enumerate().collect();
            let elements = new.into_iter().map(|value| {
                let found = unused.iter().position(|(_, it)| is_same(it, &value));
                NewElement { old_index: found.map(|at| unused.remove(at).0), value }
            });
            let elements = elements.collect();
            arrays::rewrite(old, elements);
        }
        (Item::Value(old), Ok(mut new)) => {
            displaced.collect_inside(old);
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (old, _) => {
            displaced.collect_item(old);
            *old = without_position(new.clone());
        }
    }
    displaced
}

/// However each is spelled.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::String(one), Value::String(other)) => one.value() == other.value(),
        (Value::Integer(one), Value::Integer(other)) => one.value() == other.value(),
        (Value::Float(one), Value::Float(other)) => one.value() == other.value(),
        (Value::Boolean(one), Value::Boolean(other)) => one.value() == other.value(),
        (Value::Datetime(one), Value::Datetime(other)) => one.value() == other.value(),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same(one, other))
        }
        _ => false,
    }
}

/// For `[[key]]` tables. Takes and gives the text at the file's end.
fn edit_tables(
    tables: &mut ArrayOfTables,
    changes: Vec<ListEdit<Table>>,
    added: Vec<Table>,
    end: &str,
) -> String {
    let (mut pending, mut changes) = (Comments::default(), changes.into_iter());
    for mut table in std::mem::take(tables) {
        let change = changes.next().unwrap_or(ListEdit::Keep);
        if let ListEdit::Remove = change {
            pending.collect_table(&table);
            continue;
        }
        pending.move_above(table.decor_mut());
        if let ListEdit::Replace(new) = change {
            pending = assign_table(&mut table, &new);
        }
        tables.push(table);
    }
    if added.is_empty() {
        return pending.above(end);
    }
    pending.collect(end);
    for table in added {
        let mut table: Table = table.into_iter().collect();
        table.decor_mut().set_prefix("\n");
        pending.move_above(table.decor_mut());
        tables.push(table);
    }
    String::new()
}

/// For `key = [{ … }, …]`. Gives the comments that have no place left in it.
fn edit_inline_tables(
    array: &mut toml_edit::Array,
    changes: Vec<ListEdit<Table>>,
    added: Vec<Table>,
) -> Comments {
    let (mut displaced, mut changes, mut elements) = (Comments::default(), changes.into_iter(), Vec::new());
    for (index, old) in array.iter().enumerate() {
        let value = match changes.next().unwrap_or(ListEdit::Keep) {
            ListEdit::Keep => old.clone(),
            ListEdit::Replace(new) => {
                displaced.collect_inside(old);
                new.into_inline_table().into()
            }
            ListEdit::Remove => continue,
        };
        elements.push(NewElement { old_index: Some(index), value });
    }
    let new = |table: Table| NewElement { old_index: None, value: table.into_inline_table().into() };
    elements.extend(added.into_iter().map(new));
    arrays::rewrite(array, elements);
    displaced
}

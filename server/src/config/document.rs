//! The file's text, sorted into the top level, rooms and pools.

use super::keys::{KEYS, Key, Scope};
use super::layers::Given;
use super::problem::{MAX_SHOWN, Problem, excerpt};
use super::value::{BACKSLASH_CURE, Reader};
use crate::spelling::{nearest, suggestion};
use cinderkeep_quic::internal::files::pasting_hint;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

pub const VERSION: u32 = 1;
/// What other servers call a setting.
const SYNONYMS: [(&str, &str); 7] = [
    ("port", "bind"),
    ("address", "bind"),
    ("listen", "bind"),
    ("seats", "max_players"),
    ("maps", "rotation"),
    ("map_rotation", "rotation"),
    ("hostname", "name"),
];

#[derive(Default)]
pub struct Document {
    pub top: Vec<Given>,
    pub rooms: Vec<Table>,
    /// `None` if the file says nothing of pools.
    pub pools: Option<Vec<Table>>,
}

/// A room or a pool.
pub struct Table {
    pub name: String,
    /// As in `[rooms.main]`.
    pub title: String,
    pub line: usize,
    pub given: Vec<Given>,
}

impl Document {
    /// Checks every key and value by itself. Paths start at `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, Vec<Problem>> {
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut parser = Parser { values: Reader { text, folder }, line_ends, problems: Vec::new() };
        let document = parser.document();
        if parser.problems.is_empty() { Ok(document) } else { Err(parser.problems) }
    }
}

struct Parser<'a> {
    values: Reader<'a>,
    line_ends: Vec<usize>,
    problems: Vec<Problem>,
}

impl Parser<'_> {
    fn document(&mut self) -> Document {
        let mut document = Document::default();
        let root = DeTable::parse(self.values.text).map_err(|error| self.fault_syntax(&error));
        let Some(root) = root.ok().filter(|root| self.knows_version(root.get_ref())) else { return document };
        for (name, value) in in_order(root.get_ref()) {
            match name.get_ref().as_ref() {
                "version" => {}
                "rooms" => document.rooms = self.tables(name, value, Scope::Room),
                "pools" => document.pools = Some(self.tables(name, value, Scope::Pool)),
                _ => document.top.extend(self.setting(name, value, Scope::Server)),
            }
        }
        document
    }

    /// The keys of another version would only give misleading faults.
    fn knows_version(&mut self, root: &DeTable) -> bool {
        let Some(version) = root.get("version") else { return true };
        let written = version.get_ref().as_integer().map(|it| it.as_str()).or(version.get_ref().as_str());
        let text = match written.and_then(|it| it.parse::<u64>().ok()) {
            Some(found) if found == u64::from(VERSION) => return true,
            Some(found) if found > u64::from(VERSION) => {
                format!("the file has version {found}, and this program reads {VERSION}: update the program")
            }
            _ => format!("write version = {VERSION}, which is the version of the file's format"),
        };
        self.fault(version.span().start, text);
        false
    }

    fn tables(&mut self, group: &Spanned<DeString>, value: &Spanned<DeValue>, scope: Scope) -> Vec<Table> {
        let cure = format!("start each of the {0} with a line such as [{0}.NAME]", group.get_ref());
        let Some(entries) = value.get_ref().as_table() else {
            self.fault(group.span().start, cure);
            return Vec::new();
        };
        let mut tables = Vec::new();
        for (name, value) in in_order(entries) {
            let Some(entries) = value.get_ref().as_table() else {
                self.fault(name.span().start, cure.clone());
                continue;
            };
            let given =
                in_order(entries).filter_map(|(key, value)| self.setting(key, value, scope)).collect();
            let title = format!("[{}.{}]", group.get_ref(), excerpt(name.get_ref()));
            tables.push(Table {
                name: name.get_ref().to_string(),
                title,
                line: self.line(name.span().start),
                given,
            });
        }
        tables
    }

    fn setting(&mut self, name: &Spanned<DeString>, value: &Spanned<DeValue>, place: Scope) -> Option<Given> {
        // Suggestions are slow, and this may be some other program's huge file.
        if self.problems.len() > MAX_SHOWN {
            return None;
        }
        let at = name.span().start;
        let read = match Key::named(name.get_ref()) {
            None => Err((at, unknown(name.get_ref(), value.get_ref(), place))),
            Some(key) => match misplaced(key, place) {
                Some(cure) => Err((at, format!("{} {cure}", key.name))),
                None => self.values.read(key, value).map(|values| Given {
                    key,
                    values,
                    line: Some(self.line(at)),
                }),
            },
        };
        read.map_err(|(at, text)| self.fault(at, text)).ok()
    }

    /// The error's own Display quotes the line, which may hold the password.
    fn fault_syntax(&mut self, error: &toml::de::Error) {
        let at = error.span().unwrap_or_default().start;
        let line = self.values.text.lines().nth(self.line(at) - 1).unwrap_or_default();
        let value = line.split_once('=').map_or("", |(_, value)| value.trim());
        let cure = if let Some(hint) = pasting_hint(line) {
            hint
        } else if value.contains('\\') && value.contains('"') {
            BACKSLASH_CURE
        } else if error.message().contains("duplicate") {
            "delete one of the two"
        } else {
            "write key = \"text\", key = 12 or key = true, and start a comment with #"
        };
        self.fault(at, format!("{}; {cure}", error.message()));
    }

    fn fault(&mut self, at: usize, text: String) {
        self.problems.push(Problem { line: Some(self.line(at)), text });
    }

    fn line(&self, at: usize) -> usize {
        self.line_ends.partition_point(|end| *end < at) + 1
    }
}

fn in_order<'a, 'i>(
    table: &'a DeTable<'i>,
) -> impl Iterator<Item = (&'a Spanned<DeString<'i>>, &'a Spanned<DeValue<'i>>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter()
}

/// Where `key` belongs, if not at `place`.
fn misplaced(key: &Key, place: Scope) -> Option<&'static str> {
    match (key.scope, place) {
        (Scope::Server, Scope::Room | Scope::Pool) => {
            Some("is for the whole server: move it above the first [table]")
        }
        (Scope::Pool, Scope::Server | Scope::Room) => Some("belongs in a [pools.NAME] table"),
        (_, Scope::Pool) if key.name == "max_players" => Some("is called most in a pool"),
        _ => None,
    }
}

fn unknown(name: &str, value: &DeValue, place: Scope) -> String {
    let shown = excerpt(name);
    let is_table =
        value.is_table() || value.as_array().is_some_and(|it| it.iter().any(|it| it.get_ref().is_table()));
    if is_table {
        return match nearest(name, ["rooms", "pools"]) {
            Some(group) => format!("unknown table \"{shown}\"; did you mean [{group}.NAME]?"),
            None => format!(
                "unknown table \"{shown}\": settings stand at the top, or in [rooms.NAME] or [pools.NAME]"
            ),
        };
    }
    let synonym = SYNONYMS.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, ours)| *ours);
    let near = synonym.or_else(|| nearest(name, KEYS.iter().map(|key| &*key.name))).and_then(Key::named);
    let hint = match (near, near.and_then(|key| misplaced(key, place))) {
        (Some(key), Some(cure)) => format!("; did you mean \"{}\"? It {cure}", key.name),
        (Some(key), None) => format!("; did you mean \"{}\"?", key.name),
        _ if name == "version" => ": move it above the first [table]".into(),
        _ => Some(suggestion(name, ["version"]))
            .filter(|it| !it.is_empty())
            .unwrap_or("; `default-config` lists them all".into()),
    };
    format!("unknown key \"{shown}\"{hint}")
}

//! Parses the file into the entries of its top level, rooms and pools.

use super::keys::{Key, Scope};
use super::layers::ConfigEntry;
use super::problems::{MAX_SHOWN, Problems, excerpt, line_at};
use super::value::{self, BACKSLASH_HINT};
use crate::spelling::nearest;
use cinderkeep_files::pasting_hint;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Each version has only added keys, so an older file needs no migration.
pub const VERSION: u64 = 2;

pub struct ConfigFile {
    pub top: Vec<ConfigEntry>,
    pub rooms: Vec<Section>,
    /// `None` if the file says nothing of pools.
    pub pools: Option<Vec<Section>>,
}

/// The TOML table of a room or a pool.
pub struct Section {
    pub name: String,
    /// Its offset in the file.
    pub at: usize,
    pub entries: Vec<ConfigEntry>,
}

impl ConfigFile {
    /// Checks every key and value by itself. Paths start at `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, Problems> {
        let mut parser = Parser { text, folder, problems: Problems::default() };
        let root = DeTable::parse(text).map_err(|error| parser.report_syntax_error(&error));
        let mut root = root.map(Spanned::into_inner).unwrap_or_default();
        root.remove("version").inspect(|version| parser.check_version(version));
        // The keys of another version would only give misleading errors.
        parser.problems.check()?;
        let rooms = root.remove("rooms").map(|it| parser.sections("rooms", &it, Scope::Room));
        let pools = root.remove("pools").map(|it| parser.sections("pools", &it, Scope::Pool));
        let top = parser.entries(&root, Scope::Server);
        parser.problems.check().map(|()| Self { top, rooms: rooms.unwrap_or_default(), pools })
    }
}

struct Parser<'a> {
    text: &'a str,
    folder: &'a Path,
    problems: Problems,
}

impl Parser<'_> {
    fn check_version(&mut self, version: &Spanned<DeValue>) {
        let written = version.get_ref().as_integer().map(|it| it.as_str()).or(version.get_ref().as_str());
        if !written.and_then(|it| it.parse().ok()).is_some_and(|it| (1..=VERSION).contains(&it)) {
            let text =
                format!("this program reads versions 1 to {VERSION}: write one, or update the program");
            self.problems.add(version.span().start, text);
        }
    }

    /// In the order of the file.
    fn sections(&mut self, group: &str, value: &Spanned<DeValue>, scope: Scope) -> Vec<Section> {
        let hint = format!("start each of the {group} with a line such as [{group}.NAME]");
        if !value.get_ref().is_table() {
            self.problems.add(value.span().start, &hint);
        }
        let mut sections = Vec::new();
        for (name, value) in value.get_ref().as_table().into_iter().flatten() {
            let (at, name) = (name.span().start, name.get_ref().to_string());
            match value.get_ref().as_table() {
                Some(table) => sections.push(Section { name, at, entries: self.entries(table, scope) }),
                None => self.problems.add(at, &hint),
            }
        }
        sections.sort_by_key(|section| section.at);
        sections
    }

    fn entries(&mut self, table: &DeTable, section: Scope) -> Vec<ConfigEntry> {
        let mut entries = Vec::new();
        for (name, value) in table {
            // Stop early: suggestions are slow, and this may be some other program's huge file.
            if self.problems.all.len() > MAX_SHOWN {
                break;
            }
            let at = name.span().start;
            let entry = find_key(name.get_ref(), section).map_err(|text| (at, text)).and_then(|key| {
                Ok(ConfigEntry { key, value: value::read(key, value, self.text, self.folder)?, at: Some(at) })
            });
            entries.extend(entry.map_err(|(at, text)| self.problems.add(at, text)));
        }
        entries
    }

    /// The error's `Display` is not used, because it quotes the line, which may hold the password.
    fn report_syntax_error(&mut self, error: &toml::de::Error) {
        let at = error.span().unwrap_or_default().start;
        let (_, line) = line_at(self.text, at);
        let hint = match pasting_hint(line) {
            Some(hint) => hint,
            None if line.contains('\\') && line.contains('"') => BACKSLASH_HINT,
            None if error.message().contains("duplicate") => "delete one of the two",
            None => "write key = \"text\", key = 12 or key = true, and start a comment with #",
        };
        self.problems.add(at, format!("{}; {hint}", error.message()));
    }
}

/// The key of that name, if it may be in `section`.
fn find_key(name: &str, section: Scope) -> Result<Key, String> {
    let key = Key::named(name).ok_or_else(|| unknown_key(name))?;
    let hint = match (key.scope(), section) {
        (Scope::Server, Scope::Room | Scope::Pool) => {
            "is for the whole server: move it above the first [table]"
        }
        (Scope::Pool, Scope::Server | Scope::Room) => "belongs in a [pools.NAME] table",
        (_, Scope::Pool) if name == "max_players" => "is called most in a pool",
        _ => return Ok(key),
    };
    Err(format!("{name} {hint}"))
}

fn unknown_key(name: &str) -> String {
    let meant = match &*name.to_lowercase() {
        // What other servers call these settings.
        "port" | "address" | "listen" => Some("bind"),
        "seats" => Some("max_players"),
        "maps" | "map_rotation" => Some("rotation"),
        "hostname" => Some("name"),
        _ => nearest(name, Key::all().map(Key::name).chain(["version", "rooms", "pools"])),
    };
    let hint = match meant {
        Some(group @ ("rooms" | "pools")) => format!("did you mean [{group}.NAME]?"),
        Some(key) if key != name => format!("did you mean \"{key}\"?"),
        _ => "`default-config` lists the keys, and shows where each goes".into(),
    };
    format!("unknown key \"{}\"; {hint}", excerpt(name))
}

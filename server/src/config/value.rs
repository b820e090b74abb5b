//! From a value in the file to what its flag would be given.

use super::keys::{Key, Kind};
use super::problem::excerpt;
use crate::spelling::suggestion;
use cinderkeep_sim::{Map, MapError};
use std::ffi::OsString;
use std::path::Path;
use toml::{Spanned, de::DeValue};

/// In place of a number or a switch, it asks for the default, as `""` does in place of anything.
pub const AUTO: &str = "auto";
pub const BACKSLASH_CURE: &str =
    r"between double quotes a backslash starts an escape: use single quotes, as in 'C:\new\maps'";

/// Reads the values of one file.
pub struct Reader<'a> {
    pub text: &'a str,
    /// Where relative paths start.
    pub folder: &'a Path,
}

impl Reader<'_> {
    /// No values mean the default. A fault comes with its offset in the text.
    pub fn read(&self, key: &Key, value: &Spanned<DeValue>) -> Result<Vec<OsString>, (usize, String)> {
        let items = match value.get_ref() {
            DeValue::Array(items) if key.is_list() => items.iter().collect(),
            _ => vec![value],
        };
        let mut values = Vec::new();
        for item in items {
            let written = self.text.get(item.span()).unwrap_or_default();
            let fault = |cause: String| {
                let is_shown =
                    !key.is_secret() && !matches!(item.get_ref(), DeValue::Table(_) | DeValue::Array(_));
                let shown = if is_shown { format!(" = {}", excerpt(written)) } else { String::new() };
                (item.span().start, format!("{}{shown}: {cause}", key.name))
            };
            let word = word(key, item.get_ref(), written).map_err(fault)?;
            let is_auto = matches!(key.kind, Kind::Number | Kind::Switch) && word.eq_ignore_ascii_case(AUTO);
            if word.is_empty() || is_auto {
                continue;
            }
            // One string for a list is read as the flag reads it.
            let is_joined = key.is_list() && value.get_ref().is_str();
            for word in if is_joined { word.split(',').map(str::trim).collect() } else { vec![&*word] } {
                values.push(self.resolve(key, word).map_err(fault)?);
            }
        }
        Ok(values)
    }

    fn resolve(&self, key: &Key, word: &str) -> Result<OsString, String> {
        key.check(word)
            .map_err(|cause| cause + &suggestion(word, key.choices().iter().map(String::as_str)))?;
        let is_built_in = key.kind == Kind::Map && Map::built_in_names().any(|name| name == word);
        if is_built_in || !matches!(key.kind, Kind::Path | Kind::Map) {
            return Ok(word.into());
        }
        let path = match (Path::new(word).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(word),
        };
        if key.kind == Kind::Map && !word.contains(['.', '/', '\\']) && !path.is_file() {
            let unknown = MapError::Unknown { name: excerpt(word) };
            return Err(format!("{unknown}{}", suggestion(word, Map::built_in_names())));
        }
        Ok(path.into())
    }
}

fn word(key: &Key, value: &DeValue, written: &str) -> Result<String, String> {
    let is_text = !matches!(key.kind, Kind::Number | Kind::Switch);
    match value {
        DeValue::String(_) if has_doubtful_escape(key, written) => Err(BACKSLASH_CURE.into()),
        DeValue::String(text) if text.contains(char::is_control) => {
            Err("write it on one line, without tabs or other control characters".into())
        }
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Array(_) | DeValue::Table(_) => Err("write one value, without brackets or braces".into()),
        // Taking 1_000 or 0x10 for text would change it.
        _ if is_text => key.check(written).and(Err("write it in quotes".into())),
        DeValue::Integer(number) => Ok(match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => number.to_string(),
            Err(_) => written.into(),
        }),
        DeValue::Float(number) => Ok(number.as_str().into()),
        _ => Ok(written.into()),
    }
}

/// `"C:\new\table"` and `"D:\x64"` are valid TOML, and not what their writer meant.
fn has_doubtful_escape(key: &Key, written: &str) -> bool {
    let meant: &[char] = if matches!(key.kind, Kind::Path | Kind::Map) { &[] } else { &['"', 'u', 'U'] };
    written.starts_with('"')
        && written.replace(r"\\", "").split('\\').skip(1).any(|escape| !escape.starts_with(meant))
}

//! Checks one value of the file, and converts its other spellings to the TOML type of its setting.

use super::{keys::Key, problems::excerpt};
use crate::spelling::suggestion;
use cinderkeep_sim::{Map, MapError};
use serde::{Deserialize, de::IntoDeserializer};
use std::path::{Path, PathBuf};
use toml::{Spanned, Value, de::DeValue};

pub const BACKSLASH_HINT: &str =
    r"between double quotes a backslash starts an escape: use single quotes, as in 'C:\new\maps'";

/// `None` means the default. An error comes with its offset in `text`, which is the whole file.
pub fn read(
    key: Key,
    value: &Spanned<DeValue>,
    text: &str,
    folder: &Path,
) -> Result<Option<Value>, (usize, String)> {
    let array = value.get_ref().as_array().filter(|_| key.is_list());
    let mut values = Vec::new();
    for item in array.map_or(std::slice::from_ref(value), |items| items) {
        let written = text.get(item.span()).unwrap_or_default();
        let error = |cause: String| {
            let is_shown =
                key.name() != "password" && !item.get_ref().is_table() && !item.get_ref().is_array();
            let shown = if is_shown { format!(" = {}", excerpt(written)) } else { String::new() };
            (item.span().start, format!("{}{shown}: {cause}", key.name()))
        };
        let parts = match scalar(key, item, written).map_err(error)? {
            // A list may be one string with commas, as in its flag.
            Some(Value::String(list)) if key.is_list() && array.is_none() => {
                list.split(',').map(|part| part.trim().into()).collect()
            }
            None if array.is_none() => return Ok(None),
            single => Vec::from_iter(single),
        };
        parts.iter().try_for_each(|part| check(key, part, folder)).map_err(error)?;
        values.extend(parts);
    }
    Ok(if key.is_list() { Some(values.into()) } else { values.pop() })
}

fn scalar(key: Key, value: &Spanned<DeValue>, written: &str) -> Result<Option<Value>, String> {
    match value.get_ref() {
        DeValue::String(_) if has_doubtful_escape(key, written) => Err(BACKSLASH_HINT.into()),
        DeValue::String(text) if text.contains(char::is_control) => {
            Err("write it on one line, without tabs or other control characters".into())
        }
        DeValue::String(text) if text.is_empty() || (!key.is_text() && text.eq_ignore_ascii_case("auto")) => {
            Ok(None)
        }
        DeValue::String(text) => Ok(Some(key.typed(text))),
        DeValue::Array(_) | DeValue::Table(_) => Err("write one value, without brackets or braces".into()),
        // Converting 1_000 or 0x10 to text would change it.
        _ if key.is_text() => key.check(&written.into()).and(Err("write it in quotes".into())),
        // A number that is too large for TOML becomes text, for which the setting's own error gives its range.
        _ => Ok(Some(Value::deserialize(value.clone().into_deserializer()).unwrap_or(written.into()))),
    }
}

/// `"C:\new\table"` and `"D:\x64"` are valid TOML, but not what their writer meant.
fn has_doubtful_escape(key: Key, written: &str) -> bool {
    let meant: &[char] = if key.holds::<PathBuf>() { &[] } else { &['"', 'u', 'U'] };
    written.starts_with('"')
        && written.replace(r"\\", "").split('\\').skip(1).any(|escape| !escape.starts_with(meant))
}

fn check(key: Key, value: &Value, folder: &Path) -> Result<(), String> {
    let text = value.as_str().unwrap_or_default();
    key.check(value).map_err(|cause| cause + &suggestion(text, key.choices().iter().map(String::as_str)))?;
    let is_map_name = matches!(key.name(), "map" | "rotation") && !text.contains(['.', '/', '\\']);
    if is_map_name && !is_built_in(text.as_ref()) && !resolve_path(folder, text.as_ref()).is_file() {
        let unknown = MapError::Unknown { name: excerpt(text) };
        return Err(format!("{unknown}{}", suggestion(text, Map::built_in_names())));
    }
    Ok(())
}

/// A path in the file starts at the file's `folder`, or with `~` at the home folder.
pub fn resolve_path(folder: &Path, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

pub fn is_built_in(map: &Path) -> bool {
    Map::built_in_names().any(|name| map.as_os_str() == name)
}

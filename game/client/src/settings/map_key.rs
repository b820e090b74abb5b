//! How the settings name a map: by a built-in name, or by a path from the data folder.

use crate::common::text::capitalised;
use std::path::Path;

pub fn is_file(key: &str) -> bool {
    key.contains(['/', '\\'])
}

pub fn title(key: &str) -> String {
    capitalised(&Path::new(key).file_stem().unwrap_or_default().to_string_lossy())
}

//! Why a map cannot be played.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// No built-in map has the name.
    #[error("there is no map called {name:?}; the built-in maps are: {}", built_in_names())]
    Unknown { name: String },
    /// The file is broken, or describes no playable map.
    #[error("the map \"{}\" cannot be played:{}", name.replace(char::is_control, " "), listed(problems))]
    Unplayable {
        /// The map's file, or its name if it has none.
        name: String,
        /// Each is one line, which says where the problem is and how to fix it.
        problems: Vec<String>,
    },
    /// The bytes are not a valid [`Map::package`](super::Map::package).
    #[error("the map is damaged: {problem}")]
    Damaged { problem: String },
    /// The package is from a later release.
    #[error("the map is in format {version}, which is newer than this program: update Cinderkeep")]
    Newer { version: u16 },
}

/// One follows on the same line, and several get a line each.
fn listed(problems: &[String]) -> String {
    let lead = if problems.len() == 1 { " " } else { "\n- " };
    problems.iter().flat_map(|problem| [lead, problem]).collect()
}

fn built_in_names() -> String {
    super::Map::built_in_names().collect::<Vec<_>>().join(", ")
}

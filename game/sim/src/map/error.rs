//! Why a map cannot be played.

/// A map that is missing or faulty.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// No built-in map has the name.
    #[error("there is no map called {name:?}; the built-in maps are: {}", built_in_names())]
    Unknown {
        /// The name asked for.
        name: String,
    },
    /// The file is broken, or describes no playable map.
    #[error("the map \"{}\" cannot be played:{}", name.replace(char::is_control, " "), listed(problems))]
    Unplayable {
        /// The map's file, or its name if it has none.
        name: String,
        /// Each is one line, with the place and the cure.
        problems: Vec<String>,
    },
    /// The bytes are no [`Map::package`](super::Map::package), or a faulty one.
    #[error("the map is damaged: {problem}")]
    Damaged {
        /// What is wrong, in one line.
        problem: String,
    },
    /// The package is from a later release.
    #[error("the map is in format {version}, which is newer than this program: update Cinderkeep")]
    Newer {
        /// The package's version.
        version: u16,
    },
}

/// One follows on the same line, and several get a line each.
fn listed(problems: &[String]) -> String {
    let lead = if problems.len() == 1 { " " } else { "\n- " };
    problems.iter().flat_map(|problem| [lead, problem]).collect()
}

fn built_in_names() -> String {
    super::Map::built_in_names().collect::<Vec<_>>().join(", ")
}

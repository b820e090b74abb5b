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
    #[error("the map {name:?} cannot be played: {}", problems.join("; "))]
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

fn built_in_names() -> String {
    super::Map::built_in_names().collect::<Vec<_>>().join(", ")
}

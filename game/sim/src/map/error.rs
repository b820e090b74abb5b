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
    #[error("the map {name:?} cannot be played: {problem}")]
    Unplayable {
        /// The map's name.
        name: String,
        /// What is wrong, in one line.
        problem: String,
    },
}

fn built_in_names() -> String {
    super::Map::built_in_names().collect::<Vec<_>>().join(", ")
}

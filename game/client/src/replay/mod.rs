//! Watching a saved match.

//! Matches saved as states and events.

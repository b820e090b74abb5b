//! Saves matches as they run, and opens them again.

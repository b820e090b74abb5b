//! Characters, weapons, pickups and effects.

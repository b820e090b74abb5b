//! Sound effects.

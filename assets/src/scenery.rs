//! Tiles, backgrounds and decoration.

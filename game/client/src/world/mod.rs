//! Draws the game world: the map, characters, props and effects.

pub mod menu_background;
pub mod prop_tracker;
pub mod render;
pub mod scenery;
pub mod view;
pub mod weapon_visuals;

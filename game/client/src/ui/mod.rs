//! The interface that is drawn over the world with egui: the HUD, menus and network overlays.

pub mod font;
pub mod hud;
mod map_picture;
pub mod menu;
pub mod net_debug;
pub mod touch_overlay;

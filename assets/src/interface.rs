//! The font, and the pictures of the menus and the HUD.

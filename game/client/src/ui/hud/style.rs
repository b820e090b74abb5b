//! The interface's colours, and spans of coloured text.

use crate::world::render::colour;
use cinderkeep_assets::interface::Icon;
use cinderkeep_engine::PlayerId;
use cinderkeep_sim::PlayerSession;
use egui::Color32;

pub const TEXT: Color32 = Color32::from_rgb(0xf2, 0xec, 0xe4);
pub const DIM: Color32 = Color32::from_rgb(0xa6, 0x9f, 0xb0);
pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb0, 0x42);
pub const DANGER: Color32 = Color32::from_rgb(0xff, 0x5a, 0x4f);
pub const HEALTHY: Color32 = Color32::from_rgb(0x8c, 0xd8, 0x5a);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(0x12, 0x10, 0x1c, 0xfb);
pub const INK: Color32 = Color32::from_rgb(0x0b, 0x0a, 0x12);
/// Edges, and the empty part of bars.
pub const IRON: Color32 = Color32::from_rgb(0x3c, 0x42, 0x58);
/// A translucent background, for panels that stay up during play.
pub const SHADE: Color32 = Color32::from_rgba_premultiplied(0x0b, 0x0a, 0x12, 0xcc);

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Words(String, Color32),
    Name(String, PlayerId, Color32),
    /// Only in lines that do not wrap.
    Icon(Icon),
}

impl Span {
    pub fn new(text: &str, colour: Color32) -> Self {
        Self::Words(text.into(), colour)
    }

    pub fn player(session: &PlayerSession) -> Self {
        Self::Name(session.nickname.to_string(), session.player, readable(colour::of_session(session)))
    }
}

/// A colour of the world, lightened to be read as text.
pub fn readable(colour: colour::Colour) -> Color32 {
    opaque(colour.lerp(colour::WHITE, 0.2))
}

/// A colour of the world, for egui.
pub fn opaque(colour: colour::Colour) -> Color32 {
    let [red, green, blue, _] = colour::to_bytes(colour);
    Color32::from_rgb(red, green, blue)
}

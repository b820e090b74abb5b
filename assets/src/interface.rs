//! The font, and the pictures of the menus and the HUD.

/// The pixel font, as TrueType: Latin, Greek and Cyrillic.
pub const FONT: &[u8] = include_bytes!("../font/cinder.ttf");
/// The same glyphs and widths, a dot thicker all round, to be drawn behind [`FONT`].
pub const FONT_OUTLINE: &[u8] = include_bytes!("../font/cinder-outline.ttf");
/// The fonts' em, which is also the height of a row.
pub const FONT_EM_DOTS: f32 = 12.0;

/// The game's name, as a PNG.
pub const LOGO: &[u8] = include_bytes!("../art/interface/logo.png");
/// A panel, as a square PNG. Its two middle rows and columns are for stretching.
pub const FRAME: &[u8] = include_bytes!("../art/interface/frame.png");
/// A PNG with each [`Icon`] in the top left corner of its own row.
pub const ICONS: &[u8] = include_bytes!("../art/interface/icons.png");
/// The height of a row of [`ICONS`].
pub const ICON_ROW_PIXELS: usize = 12;

/// The rows of [`ICONS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Rifle,
    Scattergun,
    Lance,
    /// The firebomb launcher.
    Firebomb,
    /// Health.
    Heart,
    /// Heat.
    Flame,
    /// Death.
    Skull,
    Spikes,
    Lava,
    /// A poor link.
    Link,
    /// A weapon locked by heat.
    Lock,
    /// The winner.
    Crown,
    /// A goal that was scored, or a thrown prop.
    Orb,
    /// A fall out of the map.
    Fall,
    Sword,
    Keg,
    Armour,
    Fury,
    Flag,
}

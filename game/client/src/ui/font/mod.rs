//! The pixel font, and the scale that keeps it crisp.
//!
//! egui puts glyphs on whole pixels, so text is crisp whenever a dot of the font is whole pixels too.

mod fallback;
#[cfg(test)]
mod fallback_tests;

pub use fallback::{is_private_use, request_letters};

use ab_glyph::{Font, FontRef, GlyphId};
use cinderkeep_assets::interface::{FONT, FONT_EM_DOTS, FONT_OUTLINE};
use cinderkeep_engine::Vec2;
use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, Galley, Painter, Pos2, vec2};
use std::sync::{Arc, LazyLock};

/// One pixel of the font and of the interface's art, in points.
pub const DOT: f32 = 2.0;
/// The sizes of text that are crisp, in points. Each is also the height of its rows.
pub const BODY: f32 = FONT_EM_DOTS * DOT;
pub const HEADING: f32 = 2.0 * BODY;
pub const TITLE: f32 = 3.0 * BODY;
/// The stand-in for a character that no font has. egui reports it as missing too.
pub const MISSING: char = '◻';

/// Menus and the HUD are laid out for at least this many points.
const SMALLEST_SCREEN: Vec2 = Vec2::new(800.0, 600.0);
const USUAL_HEIGHT: f32 = 720.0;
/// The scale rounds up only from 0.6, because an interface that is too large covers the game.
const ROUNDING: f32 = 0.4;
const OUTLINE: &str = "outline";

/// Makes the pixel font the default. Letters that it lacks come from egui's fonts, and then from the system's.
pub fn install(context: &egui::Context) {
    install_pixel_font(context);
    fallback::install(context, crate::platform::search_system_fonts());
}

fn families() -> [FontFamily; 3] {
    [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(OUTLINE.into())]
}

fn install_pixel_font(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    let files = [("plain", FONT), ("plain", FONT), (OUTLINE, FONT_OUTLINE)];
    for (family, (name, file)) in families().into_iter().zip(files) {
        fonts.font_data.insert(name.into(), FontData::from_static(file).into());
        fonts.families.insert(family, [&[name.into()], &fallbacks[..]].concat());
    }
    context.set_fonts(fonts);
    context.tessellation_options_mut(|options| options.feathering = false);
}

/// The font that outlines text of `size`, when drawn behind it.
pub fn outline(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(OUTLINE.into()))
}

/// Outlines `line` with eight offset copies if it has letters from fallback fonts, which the [`outline`] font lacks.
pub fn outline_other_fonts(painter: &Painter, at: Pos2, line: &Arc<Galley>, colour: Color32) {
    static PIXEL_FONT: LazyLock<FontRef> =
        LazyLock::new(|| FontRef::try_from_slice(FONT).expect("the pixel font is built in"));
    if line.text().chars().any(|it| !it.is_ascii() && PIXEL_FONT.glyph_id(it) == GlyphId(0)) {
        for (x, y) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            painter.galley_with_override_text_color(
                at + DOT * vec2(x as f32, y as f32),
                line.clone(),
                colour,
            );
        }
    }
}

/// Sizes the interface by the window, leaving it at least `min_size` points if the window allows.
pub fn fit(context: &egui::Context, window: Vec2, min_size: Vec2) {
    context.set_pixels_per_point(pixels_per_dot(window, min_size) / DOT);
}

fn pixels_per_dot(window: Vec2, min_size: Vec2) -> f32 {
    let most = (DOT * window / SMALLEST_SCREEN.max(min_size)).min_element().floor();
    (DOT * window.y / USUAL_HEIGHT + ROUNDING).floor().min(most).max(1.0)
}

/// Runs one frame of egui in a window of `pixels`, with the pixel font and none of the system's.
#[cfg(test)]
pub fn in_test_frame(pixels: Vec2, mut frame: impl FnMut(&egui::Context)) -> egui::FullOutput {
    let context = egui::Context::default();
    install_pixel_font(&context);
    fit(&context, pixels, Vec2::ZERO);
    context.run(egui::RawInput::default(), &mut frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOWS: [Vec2; 5] = [
        Vec2::new(640.0, 480.0),
        Vec2::new(1280.0, 720.0),
        Vec2::new(1367.0, 769.0),
        Vec2::new(1920.0, 1080.0),
        Vec2::new(3840.0, 2160.0),
    ];

    fn alphabets() -> String {
        let ranges = [' '..='~', '¡'..='¬', '®'..='ſ', 'Α'..='Ρ', 'Σ'..='ώ', 'Ѐ'..='џ', '←'..='↔'];
        ranges.into_iter().flatten().chain("ΆΈΉΊΌΎΏΐҐґȘșȚț–—‘’“”„…•€№".chars()).collect()
    }

    #[test]
    fn latin_greek_and_cyrillic_are_in_the_pixel_font_itself() {
        in_test_frame(WINDOWS[1], |context| {
            for (font, name) in [(FontId::proportional(BODY), "plain"), (outline(BODY), OUTLINE)] {
                let sources = context.fonts(|fonts| fonts.lock().fonts.font(&font).characters().clone());
                for character in alphabets().chars() {
                    assert_eq!(sources[&character][0], name, "{character}");
                }
            }
        });
    }

    #[test]
    fn every_pixel_of_every_glyph_is_full_or_empty_in_any_window() {
        for window in WINDOWS {
            in_test_frame(window, |context| {
                for font in [BODY, HEADING].map(FontId::proportional).into_iter().chain([outline(BODY)]) {
                    let line = context.fonts(|it| it.layout_no_wrap(alphabets(), font, egui::Color32::WHITE));
                    let atlas = context.fonts(|fonts| fonts.image());
                    for glyph in &line.rows[0].glyphs {
                        let ([left, top], [right, bottom]) = (glyph.uv_rect.min, glyph.uv_rect.max);
                        let pixels =
                            (top..bottom).flat_map(|y| (left..right).map(move |x| (x.into(), y.into())));
                        let blurred = pixels.filter(|&pixel| (0.01..0.99).contains(&atlas[pixel]));
                        assert_eq!(blurred.count(), 0, "{} in {window}", glyph.chr);
                    }
                }
            });
        }
    }

    #[test]
    fn a_dot_grows_with_the_window_but_leaves_the_room_that_is_needed() {
        assert_eq!(WINDOWS.map(|window| pixels_per_dot(window, Vec2::ZERO)), [1.0, 2.0, 2.0, 3.0, 6.0]);
        assert_eq!(pixels_per_dot(WINDOWS[3], Vec2::new(1700.0, 960.0)), 2.0);
        assert_eq!(pixels_per_dot(Vec2::new(1600.0, 900.0), Vec2::ZERO), 2.0);
        assert_eq!(pixels_per_dot(Vec2::ONE, Vec2::ZERO), 1.0);
    }
}

//! Keeps player names visible, distinct and narrow, whichever fonts are available.

use super::style::{DIM, Span};
use crate::common::players::session_of;
use crate::ui::font::{self, BODY, MISSING};
use cinderkeep_engine::{PlayerId, Scene};
use egui::{Context, FontId};
use unicode_normalization::is_nfkc;

/// The widest that a name is drawn in body text, in points.
pub const NAME_WIDTH: f32 = 200.0;
const CUT: char = '…';

pub fn name_of(player: PlayerId, scene: &Scene) -> Span {
    session_of(player, scene).map_or_else(|| Span::new("Someone", DIM), Span::player)
}

/// `nickname` as it is drawn. The player's number is appended if letters are missing or cut off, so that such names
/// stay distinct. It is also appended if the name imitates that (with `◻` or `…`), or could be a look-alike that the
/// server missed: one with zero-width marks or forms such as full-width letters.
pub fn shown(context: &Context, nickname: &str, player: PlayerId) -> String {
    font::request_letters(context, nickname);
    context.fonts(|fonts| {
        let mut fonts = fonts.lock();
        let font = fonts.fonts.font(&FontId::proportional(BODY));
        let mut is_drawn = |it: char| {
            it == ' ' || !font::is_private_use(it) && font.has_glyph(it) && !font.uv_rect(it).is_nothing()
        };
        let mut name: String = nickname.chars().map(|it| if is_drawn(it) { it } else { MISSING }).collect();
        let is_distinct = is_nfkc(&name) && name.chars().all(|it| font.glyph_width(it) > 0.0);
        let mut fits =
            |text: &str| text.chars().map(|it| font.glyph_width(it).ceil()).sum::<f32>() <= NAME_WIDTH;
        if is_distinct && fits(&name) && !name.contains([MISSING, CUT]) && !name.trim().is_empty() {
            return name;
        }
        let mut ending = format!("#{player}");
        while !fits(&format!("{name}{ending}")) && name.pop().is_some() {
            ending = format!("{CUT}#{player}");
        }
        name + &ending
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::font::in_test_frame;
    use cinderkeep_engine::Vec2;
    use egui::Color32;
    use std::collections::BTreeSet;

    const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

    #[test]
    fn names_that_the_fonts_can_draw_are_left_alone() {
        in_test_frame(WINDOW, |context| {
            for name in ["Ada 2", "Łucja", "Ψυχή", "Ђорђе", "Ada ☺"] {
                assert_eq!(shown(context, name, PlayerId(7)), name);
            }
        });
    }

    #[test]
    fn names_that_the_fonts_lack_or_that_are_too_wide_stay_visible_distinct_and_narrow() {
        let (wide, cut) = ("W".repeat(27), format!("{}…#5", "W".repeat(10)));
        let (second, long) = (format!("{wide} 2"), "火".repeat(10));
        let names = ["火", "水", "علي", "عمر", "◻#0", &wide, &second, &cut, &long, "", "\n", "﷽﷽"];
        in_test_frame(WINDOW, |context| {
            let mut seen = BTreeSet::new();
            for (player, name) in (0..).zip(names) {
                let text = shown(context, name, PlayerId(player));
                assert!(text.ends_with(&format!("#{player}")) && seen.insert(text.clone()), "{text}");
                let font = FontId::proportional(BODY);
                let line = context.fonts(|fonts| fonts.layout_no_wrap(text, font, Color32::WHITE));
                assert!(line.size().x <= NAME_WIDTH && line.rows.len() == 1, "{name}");
            }
        });
    }

    #[test]
    #[ignore = "needs fonts-dejavu-core and fonts-wqy-microhei"]
    fn names_are_drawn_whole_from_the_systems_fonts_and_look_alikes_keep_their_number() {
        let (context, start) = (Context::default(), std::time::Instant::now());
        font::install(&context);
        let names = ["太郎", "Việt", "Ａｄａ", "Ada\u{323}", "\u{f000}"];
        let mut drawn = [const { String::new() }; 5];
        while drawn != ["太郎", "Việt", "Ａｄａ#7", "Ada\u{323}#7", "◻#7"] {
            assert!(start.elapsed().as_secs() < 120, "{drawn:?}");
            let _ =
                context.run(Default::default(), |it| drawn = names.map(|name| shown(it, name, PlayerId(7))));
        }
    }
}

//! These tests use Debian's fonts-dejavu-core and fonts-wqy-microhei, which CI installs.

use super::*;
use crate::platform::desktop::system_fonts::{FontBudget, SystemFonts, search_in};
use cinderkeep_engine::Random;
use egui::{Color32, Context, LayerId, Pos2, RawInput};
use fontdb::Database;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

const LATIN: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
const CHINESE: &str = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";

fn database(files: impl IntoIterator<Item = Vec<u8>>) -> Database {
    let mut database = Database::new();
    files.into_iter().for_each(|file| database.load_font_data(file));
    database
}

fn read(path: &str) -> Vec<u8> {
    fs::read(path).expect(path)
}

fn both_fonts() -> Database {
    database([LATIN, CHINESE].map(read))
}

fn context_with(list_fonts: impl FnOnce() -> Database + Send + 'static) -> Context {
    let context = Context::default();
    install_pixel_font(&context);
    fallback::install(&context, search_in(list_fonts));
    context
}

/// Draws `text` in one frame. Whether it had every letter.
fn draw(context: &Context, text: &str) -> bool {
    let mut is_whole = false;
    let _ = context.run(RawInput::default(), |context| {
        let font = FontId::proportional(TITLE);
        is_whole = context.fonts(|fonts| fonts.has_glyphs(&font, text));
        let painter = context.layer_painter(LayerId::background());
        painter.text(Pos2::ZERO, egui::Align2::LEFT_TOP, text, font, Color32::WHITE);
    });
    is_whole
}

fn draw_until_whole(context: &Context, text: &str) {
    let start = Instant::now();
    while !draw(context, text) {
        assert!(start.elapsed() < Duration::from_secs(120), "no font came for {text}");
        thread::sleep(Duration::from_millis(2));
    }
}

fn load(fonts: &mut SystemFonts, letters: &str) -> Vec<FontData> {
    let mut loaded = Vec::new();
    fonts.load_for(letters.chars().collect(), |font| loaded.push(font));
    loaded
}

/// The offsets in a TrueType file of a table's directory entry, and of the table itself.
fn table(file: &[u8], tag: &[u8; 4]) -> (usize, usize) {
    let entry = file.windows(4).position(|it| it == tag).unwrap();
    (entry, u32::from_be_bytes(file[entry + 8..][..4].try_into().unwrap()) as usize)
}

#[test]
fn frames_go_on_while_fonts_are_listed_and_they_are_listed_only_once_a_letter_is_missing() {
    let ((begin, began), (_disk, answer)) = (mpsc::channel(), mpsc::channel::<()>());
    let context = context_with(move || {
        begin.send(()).unwrap();
        let _ = answer.recv();
        Database::new()
    });
    assert!((0..20).all(|_| draw(&context, "Zoë Ψυχή Ґанок…")) && began.try_recv().is_err());
    assert!((0..20).all(|_| !draw(&context, "太郎")));
    began.recv().unwrap();
    assert!(!draw(&context, "太郎"));
}

#[test]
#[ignore = "needs fonts-dejavu-core and fonts-wqy-microhei"]
fn japanese_and_vietnamese_letters_come_from_the_systems_fonts_and_stand_on_the_baseline() {
    let context = context_with(both_fonts);
    draw_until_whole(&context, "太郎 Việt Ễ");
    let line =
        context.fonts(|it| it.layout_no_wrap("EỄ太".into(), FontId::proportional(BODY), Color32::WHITE));
    let bottom = |index: usize| {
        let glyph = line.rows[0].glyphs[index];
        glyph.pos.y + glyph.uv_rect.offset.y + glyph.uv_rect.size.y
    };
    assert!((bottom(1) - bottom(0)).abs() <= 1.0, "{} and {}", bottom(0), bottom(1));
    assert!((bottom(0)..=BODY).contains(&bottom(2)) && line.size().y == BODY, "{}", bottom(2));
}

#[test]
#[ignore = "needs fonts-dejavu-core and fonts-wqy-microhei"]
fn a_font_is_loaded_once_when_a_letter_needs_it_and_only_within_the_budget() {
    let mut fonts = SystemFonts::new(both_fonts(), FontBudget::default());
    assert_eq!(["\u{10ffd}", "ệ", "ễ", "太", "郎ộ"].map(|it| load(&mut fonts, it).len()), [0, 1, 0, 1, 0]);
    for budget in [
        FontBudget { fonts: 1, ..FontBudget::default() },
        FontBudget { bytes: 1 << 20, ..FontBudget::default() },
    ] {
        let mut fonts = SystemFonts::new(both_fonts(), budget);
        assert_eq!(["ệ", "太"].map(|it| load(&mut fonts, it).len()), [1, 0]);
    }
}

#[test]
#[ignore = "needs fonts-dejavu-core"]
fn a_font_with_no_outlines_or_absurd_sizes_is_passed_over_for_a_good_one() {
    let good = read(LATIN);
    let changed = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let (em, heights) = (table(&good, b"head").1 + 18, table(&good, b"hhea").1 + 4);
    let bad = [
        // No outlines, as in a colour emoji font.
        changed(table(&good, b"glyf").0, b"glyg"),
        changed(em, &[0, 0]),
        changed(em, &[0, 16]),
        changed(heights, &[0, 1, 0, 1]),
        good[..good.len() / 20].to_vec(),
    ];
    let mut fonts = SystemFonts::new(database(bad.into_iter().chain([good.clone()])), FontBudget::default());
    assert!(matches!(&load(&mut fonts, "ệ")[..], [only] if *only.font == *good));
}

#[test]
#[ignore = "needs fonts-dejavu-core"]
fn a_randomly_damaged_font_is_refused_or_drawn_without_a_panic() {
    let (good, mut random, mut drawn) = (read(LATIN), Random::new(1), 0);
    let letters: String = ('Ḁ'..='ỹ').collect();
    for damages in [1, 3, 10, 30, 100, 300, 1_000].repeat(4) {
        let mut file = good.clone();
        (0..damages).for_each(|_| file[random.bits() as usize % good.len()] = random.bits() as u8);
        for font in load(&mut SystemFonts::new(database([file]), FontBudget::default()), "ệ") {
            let (context, mut fonts) = (Context::default(), FontDefinitions::empty());
            fonts.font_data.insert("damaged".into(), font.into());
            fonts.families.insert(FontFamily::Proportional, vec!["damaged".into()]);
            context.set_fonts(fonts);
            draw(&context, &letters);
            drawn += 1;
        }
    }
    assert!(drawn > 0);
}

#[test]
#[ignore = "needs fonts-dejavu-core and fonts-wqy-microhei"]
fn letters_that_the_outline_font_lacks_are_outlined_by_copies_on_every_side() {
    let context = context_with(both_fonts);
    draw_until_whole(&context, "太");
    let shapes = ["Zoë", "太"].map(|text| {
        let output = context.run(RawInput::default(), |context| {
            let painter = context.layer_painter(LayerId::background());
            let line = painter.layout_no_wrap(text.into(), FontId::proportional(BODY), Color32::WHITE);
            outline_other_fonts(&painter, Pos2::ZERO, &line, Color32::BLACK);
        });
        output.shapes.len()
    });
    assert_eq!(shapes, [0, 8]);
}

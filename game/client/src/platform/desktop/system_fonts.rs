//! Finds and loads system fonts for given letters.

use crate::platform::FontSearch;
use ab_glyph::{Font, FontRef, GlyphId};
use cinderkeep_assets::interface::FONT;
use egui::{FontData, FontTweak};
use fontdb::{Database, FaceInfo, Stretch, Style, Weight};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

/// Brings capitals to about the height of the pixel font's, and leaves ideographs room in a row.
const SCALE: f32 = 0.8;
/// In ems. egui panics on a glyph that is wider than its atlas.
const LARGEST_GLYPH: f32 = 11.0;

pub fn search_system_fonts() -> FontSearch {
    search_in(|| {
        let mut database = Database::new();
        database.load_system_fonts();
        database
    })
}

/// Searches on a thread of its own. `list_fonts` is called when the first letter is missing, if ever.
pub fn search_in(list_fonts: impl FnOnce() -> Database + Send + 'static) -> FontSearch {
    let ((requests, wanted), (deliveries, arrivals)) = (mpsc::channel::<Vec<char>>(), mpsc::channel());
    super::spawn(move || {
        let Ok(first) = wanted.recv() else { return };
        let mut fonts = SystemFonts::new(list_fonts(), FontBudget::default());
        for mut letters in [first].into_iter().chain(&wanted) {
            letters.extend(wanted.try_iter().flatten());
            fonts.load_for(letters, |font| _ = deliveries.send(font));
        }
    });
    FontSearch { requests, arrivals }
}

/// How much more may be loaded. A font is never unloaded, and other players choose the letters.
#[derive(Clone, Copy)]
pub struct FontBudget {
    pub fonts: usize,
    pub bytes: usize,
}

impl Default for FontBudget {
    fn default() -> Self {
        Self { fonts: 24, bytes: 128 << 20 }
    }
}

pub struct SystemFonts {
    database: Database,
    /// Fonts not yet loaded or rejected, the most suitable first.
    candidates: Vec<fontdb::ID>,
    loaded: Vec<FontRef<'static>>,
    budget: FontBudget,
}

impl SystemFonts {
    pub fn new(database: Database, budget: FontBudget) -> Self {
        // macOS's LastResort font draws a box for every letter.
        let mut faces: Vec<_> =
            database.faces().filter(|it| !it.post_script_name.contains("LastResort")).collect();
        faces.sort_by_key(|face| rank(face));
        let candidates = faces.iter().map(|face| face.id).collect();
        Self { database, candidates, loaded: Vec::new(), budget }
    }

    /// Loads the fonts that it takes to draw `letters`, as far as there are any and the budget allows.
    pub fn load_for(&mut self, mut letters: Vec<char>, mut deliver: impl FnMut(FontData)) {
        for id in self.candidates.clone() {
            letters.retain(|&letter| !self.loaded.iter().any(|font| draws(font, letter)));
            if letters.is_empty() || self.budget.fonts == 0 {
                return;
            }
            // A parser's panic on one damaged file must not cost the other fonts.
            match catch_unwind(AssertUnwindSafe(|| self.read_if_useful(id, &letters))) {
                Ok(None) => continue,
                Ok(Some((bytes, index))) => self.accept(bytes, index).into_iter().for_each(&mut deliver),
                Err(_) => {}
            }
            self.candidates.retain(|&it| it != id);
        }
    }

    fn read_if_useful(&self, id: fontdb::ID, letters: &[char]) -> Option<(Vec<u8>, u32)> {
        self.database.with_face_data(id, |bytes, index| {
            let font = FontRef::try_from_slice_and_index(bytes, index).ok()?;
            let is_useful = bytes.len() <= self.budget.bytes && letters.iter().any(|&it| draws(&font, it));
            is_useful.then(|| (bytes.to_vec(), index))
        })?
    }

    fn accept(&mut self, bytes: Vec<u8>, index: u32) -> Option<FontData> {
        let check = || FontRef::try_from_slice_and_index(&bytes, index).is_ok_and(|font| is_drawable(&font));
        if !catch_unwind(check).unwrap_or(false) {
            return None;
        }
        self.budget = FontBudget { fonts: self.budget.fonts - 1, bytes: self.budget.bytes - bytes.len() };
        // Leaked, because egui would copy owned bytes during a frame whenever it rebuilds its atlas.
        let bytes: &'static [u8] = bytes.leak();
        let font = FontRef::try_from_slice_and_index(bytes, index).ok()?;
        let tweak = tweak_for(&font)?;
        self.loaded.push(font);
        Some(FontData { font: bytes.into(), index, tweak })
    }
}

/// Upright, regular and sans-serif reads best at a small size.
fn rank(face: &FaceInfo) -> impl Ord + use<> {
    let name = face.post_script_name.clone();
    let is_sans = ["Sans", "Gothic", "Hei", "UI", "PingFang"].iter().any(|word| name.contains(word));
    let is_narrow = face.monospaced || face.stretch != Stretch::Normal;
    (face.style != Style::Normal, face.weight.0.abs_diff(Weight::NORMAL.0), !is_sans, is_narrow, name)
}

/// egui draws only outlines, which colour emoji fonts lack.
fn draws(font: &FontRef, letter: char) -> bool {
    let glyph = font.glyph_id(letter);
    glyph != GlyphId(0) && font.outline(glyph).is_some()
}

/// Whether egui can draw every glyph of the font. It panics on absurd sizes.
fn is_drawable(font: &FontRef) -> bool {
    let Some(em) = font.units_per_em() else { return false };
    let mut outlines = (0..font.glyph_count()).filter_map(|id| font.outline(GlyphId(id as u16)));
    (0.5..4.0).contains(&(font.height_unscaled() / em))
        && outlines.all(|it| it.bounds.width().abs().max(it.bounds.height().abs()) <= LARGEST_GLYPH * em)
}

/// Puts `font` on the pixel font's baseline. egui centres a fallback font in the row, and moves it when it scales it.
fn tweak_for(font: &FontRef) -> Option<FontTweak> {
    let in_ems = |font: &FontRef| {
        let em = font.units_per_em()?;
        Some([font.ascent_unscaled(), font.descent_unscaled(), font.line_gap_unscaled()].map(|it| it / em))
    };
    let [ascent, descent, gap] = in_ems(font)?;
    let [baseline, pixel_descent, pixel_gap] = in_ems(&FontRef::try_from_slice(FONT).ok()?)?;
    let spare_height = (baseline - pixel_descent + pixel_gap) - (ascent - descent + gap);
    let unmoved = ascent + 0.5 * spare_height - 0.5 * (1.0 - SCALE) * (ascent + descent);
    let y_offset_factor = (baseline - unmoved) / (SCALE * (ascent - descent));
    Some(FontTweak { scale: SCALE, y_offset_factor, y_offset: 0.0, baseline_offset_factor: 0.0 })
}

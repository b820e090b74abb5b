//! Notices letters that no loaded font has, and adds the system's fonts for them as those arrive.

use super::{BODY, MISSING, families};
use crate::platform::FontSearch;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontId, Id, Shape, mutex::Mutex};
use std::sync::Arc;

/// How often the text on screen is scanned. Not every frame, because a scan copies the list of shapes.
const SCAN_SECONDS: f64 = 0.1;

struct FallbackFonts {
    /// A bit for each character that has been looked at.
    seen: Vec<u64>,
    search: FontSearch,
    font_count: usize,
    next_scan: f64,
}

type Shared = Arc<Mutex<FallbackFonts>>;

pub fn install(context: &Context, search: FontSearch) {
    let seen = vec![0; char::MAX as usize / 64 + 1];
    let shared = Shared::new(Mutex::new(FallbackFonts { seen, search, font_count: 0, next_scan: 0.0 }));
    context.data_mut(|data| data.insert_temp(Id::NULL, shared.clone()));
    context.on_end_pass("fallback fonts", Arc::new(move |context| shared.lock().end_frame(context)));
}

/// Starts a search for fonts that can draw `text`. Text that is on screen is found without this call.
pub fn request_letters(context: &Context, text: &str) {
    if let Some(shared) = context.data(|data| data.get_temp::<Shared>(Id::NULL)) {
        shared.lock().request(context, text);
    }
}

/// Private-use characters look different in every font.
pub fn is_private_use(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

impl FallbackFonts {
    fn end_frame(&mut self, context: &Context) {
        for data in self.search.arrivals.try_iter() {
            self.font_count += 1;
            let families =
                families().map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            context.add_font(FontInsert::new(&format!("system {}", self.font_count), data, families.into()));
        }
        let now = context.input(|input| input.time);
        if now >= self.next_scan {
            self.next_scan = now + SCAN_SECONDS;
            // egui exposes its layers' shapes only by draining them, so drain a copy.
            let shapes = context.graphics(Clone::clone).drain(&[], &Default::default());
            shapes.iter().for_each(|clipped| self.scan(context, &clipped.shape));
        }
    }

    fn scan(&mut self, context: &Context, shape: &Shape) {
        match shape {
            Shape::Text(text) => self.request(context, text.galley.text()),
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.scan(context, shape)),
            _ => {}
        }
    }

    fn request(&mut self, context: &Context, text: &str) {
        let is_letter = |&it: &char| !it.is_ascii() && it != MISSING && !is_private_use(it);
        let is_missing =
            |&it: &char| !context.fonts(|fonts| fonts.has_glyph(&FontId::proportional(BODY), it));
        let letters: Vec<_> =
            text.chars().filter(is_letter).filter(|&it| self.mark_seen(it)).filter(is_missing).collect();
        if !letters.is_empty() {
            let _ = self.search.requests.send(letters);
        }
    }

    /// Returns whether the character is new.
    fn mark_seen(&mut self, character: char) -> bool {
        let (word, bit) = (&mut self.seen[character as usize / 64], 1 << (character as usize % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

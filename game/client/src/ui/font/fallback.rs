//! Notices letters that no loaded font has, and adds the system's fonts for them as those arrive.

use super::system_fonts::{FontBudget, SystemFonts};
use super::{BODY, MISSING, families};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontId, Id, Shape, mutex::Mutex};
use fontdb::Database;
use std::sync::{Arc, mpsc};
use std::thread;

/// How often the text on the screen is looked through, since that copies the frame's list of shapes.
const SCAN_SECONDS: f64 = 0.1;

struct FallbackFonts {
    /// A bit for each character that has been looked at.
    seen: Vec<u64>,
    requests: mpsc::Sender<Vec<char>>,
    arrivals: mpsc::Receiver<FontData>,
    font_count: usize,
    next_scan: f64,
}

type Shared = Arc<Mutex<FallbackFonts>>;

/// `list_fonts` is called when the first letter is missing, if ever.
pub fn install(
    context: &Context,
    list_fonts: impl FnOnce() -> Database + Send + 'static,
    budget: FontBudget,
) {
    let ((requests, wanted), (deliveries, arrivals)) = (mpsc::channel::<Vec<char>>(), mpsc::channel());
    thread::spawn(move || {
        let Ok(first) = wanted.recv() else { return };
        let mut fonts = SystemFonts::new(list_fonts(), budget);
        for mut letters in [first].into_iter().chain(&wanted) {
            letters.extend(wanted.try_iter().flatten());
            fonts.load_for(letters, |font| _ = deliveries.send(font));
        }
    });
    let seen = vec![0; char::MAX as usize / 64 + 1];
    let shared =
        Shared::new(Mutex::new(FallbackFonts { seen, requests, arrivals, font_count: 0, next_scan: 0.0 }));
    context.data_mut(|data| data.insert_temp(Id::NULL, shared.clone()));
    context.on_end_pass("fallback fonts", Arc::new(move |context| shared.lock().end_frame(context)));
}

/// Has fonts looked for that draw `text`. Text that is on the screen needs no call.
pub fn request_letters(context: &Context, text: &str) {
    if let Some(shared) = context.data(|data| data.get_temp::<Shared>(Id::NULL)) {
        shared.lock().request(context, text);
    }
}

/// Whether what it looks like is up to each font.
pub fn is_private_use(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

impl FallbackFonts {
    fn end_frame(&mut self, context: &Context) {
        for data in self.arrivals.try_iter() {
            self.font_count += 1;
            let families =
                families().map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            context.add_font(FontInsert::new(&format!("system {}", self.font_count), data, families.into()));
        }
        let now = context.input(|input| input.time);
        if now >= self.next_scan {
            self.next_scan = now + SCAN_SECONDS;
            // egui lists its layers' shapes only by giving them up.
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
            let _ = self.requests.send(letters);
        }
    }

    /// Whether it is new.
    fn mark_seen(&mut self, character: char) -> bool {
        let (word, bit) = (&mut self.seen[character as usize / 64], 1 << (character as usize % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

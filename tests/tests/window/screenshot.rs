//! Screenshots, read from Xvfb's framebuffer file.

use cinderkeep_engine::Vec2;
use std::ops::Range;

type Colour = [u8; 3];

const ACCENT: Colour = [0xff, 0xb0, 0x42];
const TEXT: Colour = [0xf2, 0xec, 0xe4];
const DIM: Colour = [0xa6, 0x9f, 0xb0];
/// The top edge of a panel's frame.
const FRAME: Colour = [0x73, 0x7e, 0x94];
/// The fill of a panel, through which a little of the world shows.
const FILL: Colour = [0x12, 0x10, 0x1c];
/// Capitals are 14 pixels high in plain text, and 28 in a heading.
const HEADING_PIXELS: usize = 24;

pub struct Screenshot {
    rows: Vec<Vec<Colour>>,
}

/// What is written on a framed panel.
#[derive(Debug)]
pub struct Panel {
    pub has_heading: bool,
    pub lines: usize,
}

impl Screenshot {
    /// `file` is in the XWD format, with 32 bits a pixel.
    pub fn from_xwd(file: &[u8]) -> Self {
        let field = |index: usize| u32::from_be_bytes(file[4 * index..][..4].try_into().unwrap()) as usize;
        let (header_bytes, is_big_endian, row_bytes, palette_entries) =
            (field(0), field(7) == 1, field(12), field(19));
        let colour = |it: &[u8]| if is_big_endian { [it[1], it[2], it[3]] } else { [it[2], it[1], it[0]] };
        let rows = file[header_bytes + 12 * palette_entries..].chunks_exact(row_bytes);
        Self { rows: rows.map(|row| row.chunks_exact(4).map(colour).collect()).collect() }
    }

    pub fn at(&self, x: usize, y: usize) -> Colour {
        self.rows[y][x]
    }

    /// Whether the button around `centre` has the focus.
    pub fn is_highlighted(&self, centre: Vec2) -> bool {
        let row = &self.rows[centre.y as usize][centre.x as usize - 100..][..200];
        row.iter().filter(|&&pixel| is_near(pixel, ACCENT, 2)).count() > 100
    }

    /// Whether anything is written around `centre`.
    pub fn has_text(&self, centre: Vec2) -> bool {
        let row = &self.rows[centre.y as usize][centre.x as usize - 50..][..100];
        row.iter().any(|&pixel| is_near(pixel, TEXT, 2) || is_near(pixel, DIM, 2))
    }

    /// Whether the chat's field is open, by the "All:" before it.
    pub fn has_chat_field(&self) -> bool {
        let label = self.rows[602..622].iter().flat_map(|row| &row[20..60]);
        let count = |colour, tolerance| label.clone().filter(|&&it| is_near(it, colour, tolerance)).count();
        count(ACCENT, 2) > 60 && count(FILL, 20) > 300
    }

    /// The fraction of the row from `start` to the column `end` that is in the accent colour, as a filled bar is.
    pub fn accent_share(&self, start: Vec2, end: f32) -> f32 {
        let row = &self.rows[start.y as usize][start.x as usize..end as usize];
        row.iter().filter(|&&pixel| is_near(pixel, ACCENT, 2)).count() as f32 / row.len() as f32
    }

    /// The panel in the middle of the screen, if there is one.
    pub fn panel(&self) -> Option<Panel> {
        self.panel_around(self.rows[0].len() / 2)
    }

    /// The panel whose middle is in that column, if there is one.
    pub fn panel_around(&self, middle: usize) -> Option<Panel> {
        let (top, across) = self.rows.iter().enumerate().find_map(|(y, row)| {
            let half = row[middle..].iter().take_while(|&&pixel| is_near(pixel, FRAME, 2)).count();
            (half > 150 && half <= middle).then(|| (y, middle - half..middle + half))
        })?;
        let inside = self.rows.get(top..self.rows.len() - top)?;
        let share_of =
            |row: &Vec<Colour>| row[across.clone()].iter().filter(|&&it| is_near(it, FILL, 10)).count();
        let is_filled = inside.iter().map(share_of).sum::<usize>() * 3 > inside.len() * across.len();
        let lines = lines_of_text(inside, &across);
        is_filled.then(|| Panel { has_heading: lines.first() >= Some(&HEADING_PIXELS), lines: lines.len() })
    }
}

/// The height of each line of text.
fn lines_of_text(rows: &[Vec<Colour>], across: &Range<usize>) -> Vec<usize> {
    let is_ink = |&pixel: &Colour| [TEXT, DIM, ACCENT].into_iter().any(|ink| is_near(pixel, ink, 2));
    let is_blank = |row: &Vec<Colour>| !row[across.start + 16..across.end - 16].iter().any(is_ink);
    rows.split(is_blank).map(<[_]>::len).filter(|&height| height >= 10).collect()
}

fn is_near(pixel: Colour, colour: Colour, tolerance: u8) -> bool {
    pixel.into_iter().zip(colour).all(|(one, other)| one.abs_diff(other) <= tolerance)
}

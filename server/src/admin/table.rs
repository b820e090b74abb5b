//! Columns for a terminal.

use cinderkeep_engine::diagnostics::printable;
use unicode_width::UnicodeWidthStr;

/// One line for each row, whatever its cells hold.
pub fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; COLUMNS]| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_keep_the_columns_and_no_cell_makes_a_line_or_an_escape() {
        assert_eq!(table([["火火", "1"], ["é", "2"]].map(|row| row.map(String::from))), "火火  1\né     2");
        let forged = table([["a\nb\r\u{1b}[2J\u{9b}\u{2028}\u{202e}c".to_owned()]]);
        assert!(forged.chars().all(|it| it == ' ' || it.is_ascii_graphic()), "{forged:?}");
    }
}

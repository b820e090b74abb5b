//! Makes untrusted text safe to show in a terminal or a log.

/// The longest name or password that a client may send.
pub(crate) const MAX_TEXT_BYTES: usize = 256;

/// Whether `character` could end a line, start an escape sequence, or reorder or hide the text around it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
        )
}

/// `text` on one line, with a space for each [unprintable](is_unprintable) character.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// The first 1,000 characters of a peer's `text`, made [`printable`].
pub(crate) fn excerpt(text: &str) -> String {
    printable(text.char_indices().nth(1_000).map_or(text, |(end, _)| &text[..end]))
}

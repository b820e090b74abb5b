//! Finds the address in pasted text.

use super::error::AddressError;
use unicode_normalization::UnicodeNormalization;

/// What our own programs print before an address.
const OWN_LABELS: [&str; 2] = ["listening on ", "join at "];
/// What `ip addr` and `ifconfig` print before one.
const INTERFACE_LABELS: [&str; 2] = ["inet", "inet6"];

/// With full-width forms as ASCII, and without invisible characters.
pub(super) fn normalize(text: &str) -> String {
    let visible = text.nfkc().filter(|&it| it.is_whitespace() || !is_invisible(it));
    visible.map(|it| if it == '。' { '.' } else { it }).collect()
}

/// The word that holds the address, and the port if that is a word of its own.
pub(super) fn address_and_port(text: &str) -> Result<(&str, Option<&str>), AddressError> {
    let text = without_remark(without_label(unquoted(text))?);
    let words: Vec<_> = text.split_whitespace().map(unquoted).filter(|it| !["", ":"].contains(it)).collect();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let (address, port) = match words[..] {
        [] => return Err(AddressError::NoHost),
        [address] => return Ok((address, None)),
        [address, port] => (address, port.strip_prefix(':').unwrap_or(port)),
        [address, label, port] if label.eq_ignore_ascii_case("port") => (address, port),
        _ => return Err(AddressError::SeveralWords),
    };
    let address = address.strip_suffix(':').filter(|it| !it.ends_with(':')).unwrap_or(address);
    if is_number(port) { Ok((address, Some(port))) } else { Err(AddressError::SeveralWords) }
}

/// Also without the punctuation of a sentence around it.
pub(super) fn unquoted(text: &str) -> &str {
    let is_quote = |it: char| it.is_whitespace() || "\"'`‘’‚“”„«»‹›「」<>".contains(it);
    text.trim_start_matches(is_quote).trim_end_matches(|it| is_quote(it) || ".,;".contains(it))
}

fn without_label(text: &str) -> Result<&str, AddressError> {
    let lower = text.to_ascii_lowercase();
    let own = OWN_LABELS.iter().flat_map(|label| lower.match_indices(label));
    let own = own.filter_map(|(at, label)| text[at + label.len()..].split_whitespace().next());
    let words = || text.split_whitespace();
    let listed = words().zip(words().skip(1)).filter(|(label, _)| INTERFACE_LABELS.contains(label));
    match own.chain(listed.map(|(_, address)| address)).collect::<Vec<_>>()[..] {
        [] => {}
        [address] => return Ok(address),
        _ => return Err(AddressError::SeveralWords),
    }
    // `ipconfig` prints "IPv4 Address. . . : ADDR", in the system's language.
    let is_label = |it: &str| it.starts_with(char::is_alphabetic) && !it.contains(':');
    Ok(match text.split_once(": ") {
        Some((label, rest)) if is_label(label) && rest.contains(['.', ':']) => rest,
        _ => text,
    })
}

/// Without `ipconfig`'s "(Preferred)", in any language, or parentheses around the whole.
fn without_remark(text: &str) -> &str {
    match text.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
        Some(("", whole)) => whole,
        Some((before, remark)) if !remark.contains(|it: char| it.is_ascii_digit()) => before,
        _ => text,
    }
}

/// Controls, and the format characters that chat programs and web pages put into copied text.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

//! Splits a command line at spaces. Double quotes group, and there are no escapes.

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub value: &'a str,
    /// With its quotes, which free text keeps.
    typed: &'a str,
}

impl<'a> Token<'a> {
    /// An argument that a shell has already split off.
    pub fn whole(text: &'a str) -> Self {
        Self { value: text, typed: text }
    }
}

/// A quote that is never closed is an ordinary character.
pub fn split(line: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        let token = quoted(rest).or(rest.split_whitespace().next().map(Token::whole));
        rest = rest[token.map_or(rest.len(), |it| it.typed.len())..].trim_start();
        tokens.extend(token);
    }
    tokens
}

fn quoted(text: &str) -> Option<Token<'_>> {
    let inside = text.strip_prefix('"')?;
    let ends_token = |&at: &usize| inside[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let length = inside.match_indices('"').map(|(at, _)| at).find(ends_token)?;
    Some(Token { value: &inside[..length], typed: &text[..length + 2] })
}

/// The free text at the end of a command.
pub fn free_text(tokens: &[Token<'_>]) -> String {
    match tokens {
        [only] => only.value.trim().to_owned(),
        _ => tokens.iter().map(|token| token.typed).collect::<Vec<_>>().join(" "),
    }
}

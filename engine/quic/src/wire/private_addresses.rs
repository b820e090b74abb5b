//! The addresses and names that may be served over plain HTTP.

use cinderkeep_session::is_private;

const PRIVATE_DOMAINS: [&str; 7] =
    [".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal"];

pub(crate) fn is_private_host(host: &str) -> bool {
    let name = host.trim_end_matches('.').to_ascii_lowercase();
    match name.trim_matches(['[', ']']).parse() {
        Ok(ip) => is_private(ip),
        Err(_) => !name.contains('.') || PRIVATE_DOMAINS.iter().any(|it| name.ends_with(it)),
    }
}

//! The directory in the player's settings, and the codes that it resolves.

use crate::settings::Settings;
use cinderkeep_quic::address::{AddressError, DirectoryUrl, InviteLink, JoinTarget};

/// `None` if there is none, and an error for a `settings.toml` that names something else.
pub fn of(settings: &Settings) -> Result<Option<DirectoryUrl>, String> {
    parse(&settings.directory).map_err(|error| format!("the directory in the settings is wrong: {error}"))
}

/// Blank text is no directory.
pub fn parse(text: &str) -> Result<Option<DirectoryUrl>, AddressError> {
    Some(text.trim()).filter(|it| !it.is_empty()).map(str::parse).transpose()
}

/// Reads an address, a link, or a code of the player's own directory.
pub fn read_target(text: &str, settings: &Settings) -> Result<JoinTarget, String> {
    match (text.trim().parse(), of(settings)) {
        (Ok(code), Ok(Some(directory))) => Ok(JoinTarget::Link(directory.link(code, None))),
        (Ok(_), Ok(None)) => Err("a code needs its directory: set that, or use the whole link".into()),
        (Ok(_), Err(problem)) => Err(problem),
        (Err(_), _) => text.parse().map_err(|error: AddressError| error.to_string()),
    }
}

/// Short enough for a menu.
pub fn label(address: &str) -> String {
    address
        .parse()
        .map_or(address.into(), |link: InviteLink| format!("{} at {}", link.code, link.directory.server()))
}

/// Notes the directory of a link that has worked. It is not used until the player accepts it.
pub fn offer_from(address: &str, settings: &mut Settings) {
    if let Ok(InviteLink { directory, .. }) = address.parse() {
        settings.offered_directory = directory.to_string();
    }
}

/// For a page on which no directory is set. `benefit` follows "a directory".
pub fn offer_line(benefit: &str, settings: &Settings) -> String {
    match settings.offered_directory.parse::<DirectoryUrl>() {
        Ok(offered) => format!("{} {benefit}. Accept it under Directory", offered.server()),
        Err(_) => format!("A directory {benefit}. Set one under Directory"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_becomes_a_link_only_once_a_directory_is_set_and_an_offer_sets_none() {
        let (mut settings, link) = (Settings::default(), "https://keep.example/k7m2-9xqp-4tvw");
        offer_from(link, &mut settings);
        assert!(read_target("K7M2-9XQP-4TVW", &settings).unwrap_err().contains("needs its directory"));
        assert!(offer_line("lists servers", &settings).contains("keep.example:443"));
        settings.directory = settings.offered_directory.clone();
        assert_eq!(read_target("K7M2-9XQP-4TVW", &settings).unwrap().to_string(), link);
        assert_eq!(read_target("keep", &settings).unwrap().to_string(), "keep:7777");
    }
}

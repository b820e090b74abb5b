//! A directory's URL, and the links that invite to its hosts.

use super::{AddressError, MAX_ADDRESS_BYTES, ServerAddress, extract};
use crate::Fingerprint;
use crate::wire::is_private_host;
use cinderkeep_directory::Code;
use std::net::SocketAddr;
use std::{fmt, io, str::FromStr};
use url::Url;

/// The port of a directory that is named without a scheme or a port.
pub const DEFAULT_DIRECTORY_PORT: u16 = 7778;

/// Where a directory serves its pages. The UDP port of the same number is its other socket.
#[derive(Clone, Debug, PartialEq)]
pub struct DirectoryUrl {
    /// It ends in a slash.
    url: String,
    server: ServerAddress,
}

/// `URL/CODE#FINGERPRINT`. A browser that opens it plays, and any field that takes a server's address takes it too.
#[derive(Clone, Debug, PartialEq)]
pub struct InviteLink {
    /// The one that the host has registered with.
    pub directory: DirectoryUrl,
    /// Names the host there.
    pub code: Code,
    /// The code alone pins the host's certificate with 57 bits, and this with all 256.
    pub fingerprint: Option<Fingerprint>,
    /// The URL's parameter of that name.
    pub room: Option<String>,
}

/// What a player may type to join. Its text is the same however it was typed.
#[derive(Clone, Debug, PartialEq)]
pub enum JoinTarget {
    /// A server that the player can reach by its address.
    Address(ServerAddress),
    /// A host that a directory knows.
    Link(InviteLink),
}

/// Whether two texts lead to one server. One that is neither an address nor a link equals only itself.
pub fn is_same_server(one: &str, other: &str) -> bool {
    match (one.parse(), other.parse()) {
        (Ok(JoinTarget::Link(one)), Ok(JoinTarget::Link(other))) => one.code == other.code,
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}

impl DirectoryUrl {
    /// Its host and its port.
    pub fn server(&self) -> &ServerAddress {
        &self.server
    }

    /// A link to the host with `code`.
    pub fn link(&self, code: Code, fingerprint: Option<Fingerprint>) -> InviteLink {
        InviteLink { directory: self.clone(), code, fingerprint, room: None }
    }

    /// IPv4 first, since that is where the directory must see a NAT's mapping. A machine knows its own IPv6 addresses.
    pub(crate) async fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        let mut addresses = self.server.resolve().await?;
        addresses.sort_by_key(SocketAddr::is_ipv6);
        Ok(addresses)
    }

    /// Also gives the code that the URL's path ends in, if it does.
    fn of(url: &Url) -> Result<(Self, Option<Code>), AddressError> {
        let (host, port) = url.host_str().zip(url.port_or_known_default()).ok_or(AddressError::NoHost)?;
        let path = url.path().trim_end_matches('/');
        let with_code = path.rsplit_once('/').and_then(|(folder, last)| Some((folder, last.parse().ok()?)));
        let (folder, code) = with_code.map_or((path, None), |(folder, code)| (folder, Some(code)));
        let url = format!("{}{folder}/", url.origin().ascii_serialization());
        Ok((Self { url, server: format!("{host}:{port}").parse()? }, code))
    }
}

/// The URL in pasted text. Without a scheme it gets the one that a directory at that host would serve.
fn find_url(text: &str) -> Result<Url, AddressError> {
    if text.len() > MAX_ADDRESS_BYTES {
        return Err(AddressError::TooLong);
    }
    let text = extract::normalize(text);
    let words = Vec::from_iter(
        text.split_whitespace()
            .map(|it| extract::unquoted(extract::unquoted(it).trim_matches(['(', ')', '!']))),
    );
    let word = match (&Vec::from_iter(words.iter().filter(|it| it.contains("://")))[..], &words[..]) {
        ([word], _) => **word,
        (_, [word]) => word,
        (_, []) => return Err(AddressError::NoHost),
        _ => return Err(AddressError::SeveralWords),
    };
    let parsed = if word.contains("://") {
        Url::parse(word)
    } else {
        let (authority, rest) = word.split_once('/').unwrap_or((word, ""));
        let has_port = authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        let (host, port) = has_port
            .map_or((authority, DEFAULT_DIRECTORY_PORT.to_string()), |(host, port)| (host, port.into()));
        Url::parse(&format!(
            "{}://{host}:{port}/{rest}",
            if is_private_host(host) { "http" } else { "https" }
        ))
    };
    let url = parsed.map_err(|error| AddressError::Url(error.to_string()))?;
    match url.scheme() {
        "http" | "https" if url.username().is_empty() && url.password().is_none() => Ok(url),
        "http" | "https" => Err(AddressError::Character('@')),
        _ => Err(AddressError::Url("it must begin with https:// or http://".into())),
    }
}

/// A link gives the directory that it came from.
impl FromStr for DirectoryUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        Ok(Self::of(&find_url(text)?)?.0)
    }
}

impl FromStr for InviteLink {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let url = find_url(text)?;
        let (directory, code) = DirectoryUrl::of(&url)?;
        let code = code.ok_or(AddressError::LinkCode)?;
        let fingerprint =
            url.fragment().map(str::parse).transpose().or(Err(AddressError::LinkFingerprint))?;
        let room = url.query_pairs().find(|(key, _)| key == "room").map(|(_, room)| room.into());
        Ok(Self { directory, code, fingerprint, room })
    }
}

impl FromStr for JoinTarget {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        match (text.parse(), text.parse()) {
            (Ok(link), _) => Ok(Self::Link(link)),
            (_, Ok(address)) => Ok(Self::Address(address)),
            (Err(error @ AddressError::LinkFingerprint), _) => Err(error),
            (Err(error @ AddressError::LinkCode), Err(cause))
                if text.contains('#') || text.contains("://") && cause == AddressError::Path =>
            {
                Err(error)
            }
            (_, Err(error)) => Err(error),
        }
    }
}

impl fmt::Display for DirectoryUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.url)
    }
}

impl fmt::Display for InviteLink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.directory, self.code)?;
        if let Some(room) = &self.room {
            write!(
                formatter,
                "?room={}",
                String::from_iter(url::form_urlencoded::byte_serialize(room.as_bytes()))
            )?;
        }
        self.fingerprint.map_or(Ok(()), |fingerprint| write!(formatter, "#{fingerprint}"))
    }
}

impl fmt::Display for JoinTarget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(formatter),
            Self::Link(link) => link.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "k7m2-9xqp-4tvw";

    fn read(text: &str) -> Result<String, AddressError> {
        text.parse().map(|it: JoinTarget| it.to_string())
    }

    #[test]
    fn a_link_is_found_in_whatever_it_was_pasted_with() {
        let link = format!("https://keep.example:7778/{CODE}#{}", "ab".repeat(32));
        for text in [
            format!("invite {link}\n"),
            format!("<{link}>"),
            format!("join me ({link})!"),
            format!("“\u{200b}{link}”."),
            link.to_uppercase(),
            link.replace("https://", ""),
            link.replace('#', "/#"),
            link.replace('#', "?name=Ada&utm_source=chat#"),
        ] {
            assert_eq!(read(&text).as_ref(), Ok(&link), "{text}");
        }
    }

    #[test]
    fn a_link_keeps_its_folder_and_its_room_and_needs_no_fingerprint() {
        let link = format!("http://[fd00::1]:9/games/keep/{CODE}?room=caf%C3%A9");
        assert_eq!(read(&link).as_ref(), Ok(&link));
        assert_eq!(link.parse::<InviteLink>().unwrap().room.unwrap(), "café");
    }

    #[test]
    fn a_damaged_link_says_which_part_is_wrong_and_an_address_stays_one() {
        assert_eq!(read(&format!("https://keep.example/{CODE}#abab")), Err(AddressError::LinkFingerprint));
        assert_eq!(read("https://keep.example/k7m2-9x"), Err(AddressError::LinkCode));
        assert_eq!(read("https://keep.example/k7m2-9xqp-4tva#00"), Err(AddressError::LinkCode));
        assert_eq!(read("http://keep.example:9/").unwrap(), "keep.example:9");
        assert_eq!(read("192.168.1.5/24").unwrap(), "192.168.1.5:7777");
    }

    #[test]
    fn a_directory_is_read_from_a_url_a_host_or_a_link() {
        for (text, url, server) in [
            ("directory on http://10.0.0.1:9/", "http://10.0.0.1:9/", "10.0.0.1:9"),
            ("https://Keep.Example", "https://keep.example/", "keep.example:443"),
            ("keep.example", "https://keep.example:7778/", "keep.example:7778"),
            ("192.168.1.5:9", "http://192.168.1.5:9/", "192.168.1.5:9"),
            ("[::1]", "http://[::1]:7778/", "[::1]:7778"),
            ("https://keep.example/a/k7m2-9xqp-4tvw#00", "https://keep.example/a/", "keep.example:443"),
        ] {
            let directory: DirectoryUrl = text.parse().unwrap();
            assert_eq!([directory.to_string(), directory.server().to_string()], [url, server]);
        }
        for text in
            ["", "ftp://keep.example", "https://ada:secret@keep.example", "keep.example:0", "two words"]
        {
            assert!(text.parse::<DirectoryUrl>().is_err(), "{text}");
        }
    }
}

//! What can be wrong with an address, and the limits on its length.

/// Room for a whole line of a tool's output.
pub const MAX_ADDRESS_BYTES: usize = 1_000;
pub(super) const MAX_NAME_BYTES: usize = 253;

/// Why a text is not an address, or not one for its use.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum AddressError {
    #[error("it is longer than {MAX_ADDRESS_BYTES} bytes")]
    TooLong,
    #[error("the host is missing")]
    NoHost,
    #[error("the port is missing")]
    NoPort,
    #[error("the port must be a number from 1 to 65535")]
    Port,
    #[error("it has two ports")]
    TwoPorts,
    #[error("it holds more than one host and one port")]
    SeveralWords,
    #[error("a host cannot contain {0:?}")]
    Character(char),
    #[error("a name has at most {MAX_NAME_BYTES} characters, and no empty part between dots")]
    Name,
    #[error("an IPv4 address is four numbers from 0 to 255")]
    Ipv4,
    #[error("leave out the leading zeros, which some programs read as octal")]
    LeadingZero,
    #[error("it has brackets or several colons, but is no IPv6 address")]
    Ipv6,
    #[error("only a prefix length, such as /24, may follow a slash")]
    Path,
    #[error("it is a range of addresses, not one machine's")]
    Range,
    #[error("this machine has no network interface {0:?}")]
    Zone(String),
    #[error("it is a name, not an IP address")]
    NotIp,
    #[error("it is no URL such as https://keep.example:7778/: {0}")]
    Url(String),
    #[error("the link has no valid code, so copy all of it again")]
    LinkCode,
    #[error("the link's fingerprint, after the #, is cut off or damaged, so copy all of it again")]
    LinkFingerprint,
}

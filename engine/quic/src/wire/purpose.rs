//! What a connection is for, which the handshake settles by ALPN.

use quinn::crypto::{Session, rustls::HandshakeData};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Play,
    Query,
    Administer,
    /// A browser that wants to play.
    WebTransport,
    /// For a directory's list of servers.
    List,
}

impl Purpose {
    /// Those that every server takes.
    pub const NATIVE: [Self; 3] = [Self::Play, Self::Query, Self::Administer];
    pub const WITH_BROWSERS: [Self; 4] = [Self::Play, Self::Query, Self::Administer, Self::WebTransport];
    pub const OF_DIRECTORY: [Self; 2] = [Self::List, Self::WebTransport];
    const ALL: [Self; 5] = [Self::Play, Self::Query, Self::Administer, Self::WebTransport, Self::List];

    /// Names the use of streams and datagrams. The engine compares game and schema in its own hello.
    pub fn alpn(self) -> &'static [u8] {
        match self {
            Self::Play => b"cinderkeep/1",
            Self::Query => b"cinderkeep-query/1",
            Self::Administer => b"cinderkeep-admin/1",
            Self::WebTransport => b"h3",
            Self::List => b"cinderkeep-list/1",
        }
    }

    pub fn of(session: &dyn Session) -> Self {
        let data = session.handshake_data().and_then(|it| it.downcast::<HandshakeData>().ok());
        let protocol = data.and_then(|it| it.protocol);
        Self::ALL.into_iter().find(|it| Some(it.alpn()) == protocol.as_deref()).unwrap_or(Self::Play)
    }
}

//! What the derive and Cinderkeep's own crates need beyond the API. Any release may change it, and also
//! the methods that are hidden from the docs.

pub use crate::config::match_info::MatchInfo;
pub use crate::hits::trace::ShotTrace;
pub use crate::networked::item_changes::Collection;
pub use crate::primitives::rate_limit::{RateLimit, TokenBucket};
pub use crate::primitives::text::{is_unprintable, printable};
pub use crate::sandbox::link::Link;
pub use crate::server::{
    AddressGroup, ClientTraffic, Participant, PressCounts, RefusalCause, ServerEvent, fair_share,
};
pub use crate::simulation::attachment::{AttachmentId, Download, MAX_ATTACHMENT_BYTES};
pub use crate::state::inspection::ObjectState;
pub use crate::wire::handshake::build_name;

/// What the derive's output calls.
pub mod codec {
    pub use crate::networked::field_probe::{FieldProbe, Unsupported, require_value};
    pub use crate::networked::layout::{Layout, WordKind};
    pub use crate::networked::shape::Shape;
    pub use crate::networked::value::{MAX_WORDS, PrecisionRule, Reader, Value, Writer};
}

/// The encoding of reliable messages, which a directory's datagrams share.
pub mod message {
    pub use crate::primitives::message::{decode_start, encode};
}

/// Recording matches and playing them back.
pub mod replay {
    pub use crate::replay::{Encoder, Frame, Player, ReplayError, Summary};
}

//! What the derive, the lab and the engine's other crates need beyond the API. Any release may change it, and also
//! the methods that are hidden from the docs.

pub use crate::networked::item_changes::Collection;
pub use crate::primitives::parallel::{Workers, for_each_prefetched};
pub use crate::primitives::prefetch::prefetch;
pub use crate::primitives::rate_limit::{RateLimit, TokenBucket};
pub use crate::server::{AddressGroup, ClientTraffic, OverloadMeasures, PressCounts, fair_share};
pub use crate::state::inspection::ObjectState;
pub use crate::wire::handshake::Prover;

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

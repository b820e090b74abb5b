//! What the derive and Cinderkeep's own crates need beyond the API. Any release may change it, and
//! so it may the methods that are hidden from the docs.

pub use crate::attachment::{AttachmentId, Download, MAX_ATTACHMENT_BYTES};
pub use crate::hits::trace::ShotTrace;
pub use crate::sandbox::link::Link;
pub use crate::server::{
    AddressGroup, Attendee, ClientLoad, PressCounts, RefusalCause, ServerEvent, fair_share,
};
pub use crate::state::inspection::ObjectState;
pub use crate::state::items::Collection;
pub use crate::wire::handshake::{MatchInfo, build_name};

/// What the derive's output calls.
pub mod codec {
    pub use crate::state::layout::{Layout, WordKind};
    pub use crate::state::shape::Shape;
    pub use crate::state::value::{PrecisionRule, Reader, Value, Writer};
}

/// Recording matches and playing them back.
pub mod replay {
    pub use crate::replay::{Encoder, Frame, Player, ReplayError, Summary};
}

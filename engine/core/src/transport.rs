//! For code that carries a match's packets or caches its downloads. `cinderkeep-session` has the trait for connections.

pub use crate::sandbox::link::Link;
pub use crate::simulation::attachment::{AttachmentId, Download, MAX_ATTACHMENT_BYTES};
pub use crate::wire::handshake::build_name;

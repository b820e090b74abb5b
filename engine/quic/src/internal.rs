//! What Cinderkeep's own programs use besides the API: addresses, administration, the status query and directories.
//!
//! None of it is a promise, nor is a method or field that the documentation hides. Any release may change them.

pub use crate::address::{
    AddressError, AddressHost, DEFAULT_DIRECTORY_PORT, DirectoryUrl, InviteLink, JoinTarget,
    MAX_ADDRESS_BYTES, ParsedAddress, ServerAddress, is_same_server,
};
pub use crate::directory::{DirectoryOptions, DirectoryServer};
pub use crate::requests::{
    AdminChannel, AdminSecret, AdminSecretError, QueryAnswer, RequestError, administer, list_servers, query,
};
pub use crate::server::{Control, Invitation, RegistrationOptions};

//! What Cinderkeep's own programs use besides the API: addresses, administration and the status query.
//!
//! None of it is a promise, nor is a method or field that the documentation hides. Any release may change them.

pub use crate::address::{
    AddressError, AddressHost, MAX_ADDRESS_BYTES, ParsedAddress, ServerAddress, is_same_server,
};
pub use crate::requests::{
    AdminChannel, AdminSecret, AdminSecretError, QueryAnswer, RequestError, administer, query,
};
pub use crate::server::Control;

//! Joins games of [`cinderkeep_engine`] from a browser.
//!
//! A [`Remote`] joins the server that served the page, which is a `cinderkeep_quic::Listener` with `enable_web`. It
//! connects by WebTransport, or by WebSocket where that cannot be had.
//!
//! ```no_run
//! # use cinderkeep_engine::{Game, JoinRequest};
//! use cinderkeep_web::{ConnectOptions, Remote};
//!
//! # fn play<G: Game>(input: G::Input) {
//! let name = cinderkeep_web::url_parameter("name").unwrap_or("Player".into());
//! let mut remote = Remote::<G>::connect(ConnectOptions::new(JoinRequest::new(&name)));
//! if let Some(scene) = remote.frame(&input) {
//!     // Draw the scene.
//! }
//! # }
//! ```
//!
//! It needs no wasm-bindgen. The page adds the functions of `scripts/transport.js` to the module's imports, and the
//! script `bundle` beside this crate puts a module, a page and those scripts together. For other targets than
//! WebAssembly the crate is empty.

#![cfg(target_family = "wasm")]
#![warn(missing_docs, missing_debug_implementations)]

mod imports;
mod remote;
mod transport;

pub use imports::{now, url_parameter};
pub use remote::{ConnectOptions, Remote};

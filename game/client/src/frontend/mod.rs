//! How the game starts, and its main menu. A desktop has flags, hosts and searches for servers. A browser has a URL, and
//! joins the server that served it.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub use browser::main;
#[cfg(not(target_family = "wasm"))]
pub use desktop::main;

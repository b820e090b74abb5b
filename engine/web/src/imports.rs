//! The functions that `scripts/transport.js` gives the module.

#![allow(unsafe_code)]

use std::time::Duration;

/// What the worker is asked to do. `scripts/protocol.js` has the same numbers, and those of an [`Arrival`].
#[derive(Clone, Copy)]
pub(crate) enum Command {
    Datagram = 0,
    Message = 1,
    /// Close once the messages before this have gone.
    Close = 2,
    /// Forget the connection, and tell the server nothing.
    Abandon = 3,
}

pub(crate) enum Arrival {
    Datagram,
    Message,
    /// It has ended for good. The bytes are the reason.
    Closed,
    /// It has ended, and another attempt may succeed. The bytes are the reason.
    Lost,
    OpenedWebTransport,
    /// The bytes say why WebTransport failed, if it was tried.
    OpenedWebSocket,
    /// It comes before the opening if the server is a directory. The bytes are the host's key and 32 random ones.
    SealingKeys,
    /// It comes before the opening. The bytes tell this server from the others that share the page's origin.
    Identity,
}

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn cinderkeep_now_ms() -> f64;
    fn cinderkeep_connect(build: *const u8, length: usize) -> u32;
    fn cinderkeep_send(connection: u32, command: u32, bytes: *const u8, length: usize);
    /// Takes the next arrival and makes its bytes the result. Returns its kind, or -1 if there is none.
    safe fn cinderkeep_receive(connection: u32) -> i32;
    safe fn cinderkeep_arrival_ms() -> f64;
    /// Makes its value the result, and returns whether the URL has it.
    fn cinderkeep_url_parameter(name: *const u8, length: usize) -> bool;
    safe fn cinderkeep_result_length() -> usize;
    fn cinderkeep_read_result(into: *mut u8, length: usize);
}

/// The time since the page began to load. `std::time::Instant` panics in a browser.
pub fn now() -> Duration {
    from_ms(cinderkeep_now_ms())
}

/// The value of `name` in the query of the page's URL, as `Ada` in `/?name=Ada`.
pub fn url_parameter(name: &str) -> Option<String> {
    // SAFETY: the script reads only the bytes of `name`.
    let is_given = unsafe { cinderkeep_url_parameter(name.as_ptr(), name.len()) };
    is_given.then(|| String::from_utf8_lossy(&result()).into())
}

/// Starts a connection to a server of this `build`, and returns its number.
pub(crate) fn connect(build: &str) -> u32 {
    // SAFETY: the script reads only the bytes of `build`.
    unsafe { cinderkeep_connect(build.as_ptr(), build.len()) }
}

pub(crate) fn send(connection: u32, command: Command, bytes: &[u8]) {
    // SAFETY: the script copies `bytes`, and keeps no pointer.
    unsafe { cinderkeep_send(connection, command as u32, bytes.as_ptr(), bytes.len()) }
}

pub(crate) fn receive(connection: u32) -> Option<(Duration, Arrival, Vec<u8>)> {
    let arrival = match cinderkeep_receive(connection) {
        0 => Arrival::Datagram,
        1 => Arrival::Message,
        2 => Arrival::Closed,
        3 => Arrival::Lost,
        4 => Arrival::OpenedWebTransport,
        5 => Arrival::OpenedWebSocket,
        6 => Arrival::SealingKeys,
        7 => Arrival::Identity,
        _ => return None,
    };
    Some((from_ms(cinderkeep_arrival_ms()), arrival, result()))
}

fn result() -> Vec<u8> {
    let mut bytes = vec![0; cinderkeep_result_length()];
    // SAFETY: the script writes at most that many bytes.
    unsafe { cinderkeep_read_result(bytes.as_mut_ptr(), bytes.len()) };
    bytes
}

fn from_ms(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default()
}

//! Calls to the page's scripts. `game/web/page/calls.js` answers them.

#![allow(unsafe_code)]

use serde::{Serialize, de::DeserializeOwned};

#[derive(Serialize)]
#[serde(tag = "call", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request<'a> {
    /// The input since the last call.
    InputEvents,
    IsVisible,
    /// Whether the player has left full screen since the last call.
    HasLeftFullScreen,
    SetFullScreen {
        is_on: bool,
    },
    /// Whether a text field has the focus, for the input method and the on-screen keyboard.
    SetTextEntry {
        is_on: bool,
    },
    Copy {
        text: &'a str,
    },
    RandomWords,
    /// The milliseconds since 1970.
    Now,
    /// How many stereo frames the sound device has room for.
    AudioFramesWanted,
    ReadStored {
        key: &'a str,
    },
    WriteStored {
        key: &'a str,
        text: &'a str,
    },
    Log {
        line: &'a str,
    },
    Panic {
        message: &'a str,
    },
    /// The server that served the page, if it is the game's.
    Server,
    /// Whether a directory served the page.
    HasDirectory,
    /// Covers the game with that directory's list.
    ShowServerList {
        build: &'a str,
        modes: &'a [String],
    },
    AskToJoin {
        name: &'a str,
        needs_password: bool,
        problem: &'a str,
    },
    /// Covers the game until the player chooses one of `buttons`.
    ShowProblem {
        heading: &'a str,
        text: &'a str,
        buttons: &'a [&'a str],
    },
    ShowNotice {
        text: &'a str,
    },
    PickReplay {
        max_bytes: u64,
    },
    /// What the player has chosen on the page since the last call.
    Choice,
    /// The bytes of the replay that was chosen.
    TakeFile,
}

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Takes JSON, and returns the length of the reply.
    fn page_call(request: *const u8, length: usize) -> usize;
    fn page_read_reply(into: *mut u8, length: usize);
    fn page_save_file(name: *const u8, name_length: usize, bytes: *const u8, length: usize);
    fn page_play(samples: *const f32, count: usize);
}

pub fn tell(request: &Request) {
    ask_for_bytes(request);
}

pub fn ask<T: DeserializeOwned>(request: &Request) -> T {
    serde_json::from_slice(&ask_for_bytes(request)).expect("the page's scripts are of this build")
}

pub fn ask_for_bytes(request: &Request) -> Vec<u8> {
    let request = serde_json::to_vec(request).expect("a request is plain data");
    // SAFETY: the script reads only the request's bytes, and then writes at most as many as the reply has room for.
    unsafe {
        let mut reply = vec![0; page_call(request.as_ptr(), request.len())];
        page_read_reply(reply.as_mut_ptr(), reply.len());
        reply
    }
}

/// Offers `bytes` as a download.
pub fn save_file(name: &str, bytes: &[u8]) {
    // SAFETY: the script copies both, and keeps no pointer.
    unsafe { page_save_file(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len()) }
}

/// Queues interleaved stereo samples.
pub fn play(samples: &[f32]) {
    // SAFETY: the script copies the samples, and keeps no pointer.
    unsafe { page_play(samples.as_ptr(), samples.len()) }
}

//! Mixes a little ahead in each frame, since there is no other thread to do it.

use super::page::{self, Request};
use crate::platform::{AudioSource, AudioStream, packed_sound};
use cinderkeep_assets::sound::Sound;
use std::cell::RefCell;

struct Output {
    source: Box<dyn AudioSource>,
    /// `None` until the player's first click or key, before which a browser plays nothing.
    stream: Option<AudioStream>,
}

thread_local!(static OUTPUT: RefCell<Option<Output>> = const { RefCell::new(None) });

/// Its rate and its mono samples.
pub fn decode_sound(sound: Sound) -> (u32, Vec<i16>) {
    static PACKED: [&[u8]; Sound::ALL.len()] = include!(concat!(env!("OUT_DIR"), "/sounds.rs"));
    packed_sound::unpack(PACKED[sound as usize]).expect("the build script has packed it")
}

pub fn start_audio(source: impl AudioSource) {
    OUTPUT.set(Some(Output { source: Box::new(source), stream: None }));
}

pub(super) fn feed() {
    OUTPUT.with_borrow_mut(|output| {
        let Some(Output { source, stream }) = output else { return };
        match page::ask::<Option<usize>>(&Request::AudioFramesWanted) {
            Some(0) => {}
            Some(frames) => {
                page::play(&Vec::from_iter(stream.get_or_insert_with(|| source.connect()).take(2 * frames)))
            }
            None => _ = stream.take().map(|_| source.disconnect()),
        }
    });
}

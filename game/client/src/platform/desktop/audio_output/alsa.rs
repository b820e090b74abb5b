//! The few ALSA functions that playback needs, loaded at run time.

#![allow(unsafe_code)]

use anyhow::{Context, Result, bail};
use libloading::Library;
use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::time::Duration;

pub type StereoFrame = [i16; 2];

const STREAM_PLAYBACK: c_int = 0;
const BLOCKING: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
const MAY_RESAMPLE: c_int = 1;
const SILENTLY: c_int = 1;
/// How many writes in a row may accept no frames before the device counts as lost.
const MAX_EMPTY_WRITES: u32 = 8;

type Handle = *mut c_void;
/// Its last argument is a `va_list`, which every Linux ABI passes as one word.
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

/// The library's functions, with the signatures of `alsa/pcm.h`, `alsa/conf.h` and `alsa/error.h`.
#[derive(Clone, Copy)]
pub struct Alsa {
    set_error_handler: unsafe extern "C" fn(ErrorHandler) -> *const c_void,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
    forget_configuration: unsafe extern "C" fn() -> c_int,
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Handle, *const StereoFrame, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
}

impl Alsa {
    pub const LIBRARY: &str = "libasound.so.2";

    pub fn load(name: &str) -> Result<Self> {
        // SAFETY: ALSA's initialisers ask nothing of the program that loads it.
        let library = unsafe { Library::new(name) }?;
        // SAFETY: each field's type is that of its function, whose ABI the library's name fixes.
        let alsa = unsafe {
            Self {
                set_error_handler: *library.get(b"snd_lib_error_set_local")?,
                describe: *library.get(b"snd_strerror")?,
                forget_configuration: *library.get(b"snd_config_update_free_global")?,
                open: *library.get(b"snd_pcm_open")?,
                set_params: *library.get(b"snd_pcm_set_params")?,
                write: *library.get(b"snd_pcm_writei")?,
                recover: *library.get(b"snd_pcm_recover")?,
                close: *library.get(b"snd_pcm_close")?,
            }
        };
        // Never unloaded, so the functions stay valid.
        std::mem::forget(library);
        Ok(alsa)
    }

    pub fn open_default(self, rate: u32, latency: Duration) -> Result<Pcm> {
        extern "C" fn say_nothing(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: *mut c_void,
        ) {
        }
        // Otherwise ALSA floods standard error when there is no device.
        // SAFETY: the handler is a plain function that reads no argument, and is set for this thread alone.
        unsafe { (self.set_error_handler)(say_nothing) };

        // ALSA reads the definitions of the cards that are present once, and would miss one plugged in since.
        // SAFETY: it takes no argument, and nothing of ours points into the configuration.
        unsafe { (self.forget_configuration)() };

        let mut handle = std::ptr::null_mut();
        // SAFETY: `handle` is writable, and the name ends in a zero.
        let status = unsafe { (self.open)(&mut handle, c"default".as_ptr(), STREAM_PLAYBACK, BLOCKING) };
        self.check(status).context("cannot open ALSA's default device")?;
        let (pcm, microseconds) = (Pcm { alsa: self, handle }, latency.as_micros() as c_uint);
        // SAFETY: the handle is open.
        let status = unsafe {
            (self.set_params)(handle, FORMAT_S16, ACCESS_RW_INTERLEAVED, 2, rate, MAY_RESAMPLE, microseconds)
        };
        self.check(status).context("ALSA's default device does not take 16-bit stereo")?;
        Ok(pcm)
    }

    fn check(self, status: c_int) -> Result<()> {
        if status < 0 {
            // SAFETY: for any number, it returns a string that ends in a zero. That is copied at once.
            bail!("{}", unsafe { CStr::from_ptr((self.describe)(status)) }.to_string_lossy());
        }
        Ok(())
    }
}

/// An open device. Its raw handle keeps it on the thread that opened it.
pub struct Pcm {
    alsa: Alsa,
    handle: Handle,
}

impl Pcm {
    /// Blocks until the device has taken every frame. It carries on after an underrun or a suspend.
    pub fn write(&mut self, mut frames: &[StereoFrame]) -> Result<()> {
        let mut empty_writes = 0;
        while !frames.is_empty() {
            // SAFETY: the handle is open and set to frames of two `i16`, of which the slice holds this many.
            let taken = unsafe { (self.alsa.write)(self.handle, frames.as_ptr(), frames.len() as c_ulong) };
            if taken < 0 {
                // SAFETY: the handle is open.
                let status = unsafe { (self.alsa.recover)(self.handle, taken as c_int, SILENTLY) };
                self.alsa.check(status).context("the sound device was lost")?;
            }
            frames = frames.get(taken.max(0) as usize..).unwrap_or_default();
            empty_writes = if taken > 0 { 0 } else { empty_writes + 1 };
            if empty_writes > MAX_EMPTY_WRITES {
                bail!("the sound device has stopped taking sound");
            }
        }
        Ok(())
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.close)(self.handle) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    const UNDERRUN: c_long = -32;
    const UNPLUGGED: c_long = -19;

    thread_local! {
        /// The results of the next writes, last first, and the frames accepted so far.
        static CARD: RefCell<(Vec<c_long>, Vec<StereoFrame>)> = RefCell::default();
    }

    /// Writes four frames to a card that gives `answers`, and then underruns for ever.
    fn write_to_card(answers: &[c_long]) -> Result<Vec<StereoFrame>> {
        unsafe extern "C" fn write(_: Handle, frames: *const StereoFrame, count: c_ulong) -> c_long {
            // SAFETY: the caller promises so many frames.
            let frames = unsafe { std::slice::from_raw_parts(frames, count as usize) };
            CARD.with_borrow_mut(|(answers, taken)| {
                let answer = answers.pop().unwrap_or(UNDERRUN);
                taken.extend(&frames[..answer.max(0) as usize]);
                answer
            })
        }
        extern "C" fn recover(_: Handle, error: c_int, _: c_int) -> c_int {
            if c_long::from(error) == UNDERRUN { 0 } else { error }
        }
        extern "C" fn describe(_: c_int) -> *const c_char {
            c"No such device".as_ptr()
        }
        extern "C" fn set_error_handler(_: ErrorHandler) -> *const c_void {
            std::ptr::null()
        }
        extern "C" fn forget_configuration() -> c_int {
            0
        }
        extern "C" fn open(_: *mut Handle, _: *const c_char, _: c_int, _: c_int) -> c_int {
            0
        }
        extern "C" fn set_params(
            _: Handle,
            _: c_int,
            _: c_int,
            _: c_uint,
            _: c_uint,
            _: c_int,
            _: c_uint,
        ) -> c_int {
            0
        }
        extern "C" fn close(_: Handle) -> c_int {
            0
        }
        CARD.set((answers.iter().rev().copied().collect(), Vec::new()));
        let alsa = Alsa {
            set_error_handler,
            describe,
            forget_configuration,
            open,
            set_params,
            write,
            recover,
            close,
        };
        alsa.open_default(48_000, Duration::ZERO)?.write(&[[1, 2], [3, 4], [5, 6], [7, 8]])?;
        Ok(CARD.take().1)
    }

    #[test]
    fn underruns_and_short_writes_lose_and_repeat_no_frame() {
        let taken = write_to_card(&[UNDERRUN, 1, 0, UNDERRUN, UNDERRUN, 3]).unwrap();
        assert_eq!(taken, [[1, 2], [3, 4], [5, 6], [7, 8]]);
    }

    #[test]
    fn a_card_that_is_unplugged_or_never_recovers_is_an_error() {
        let error = |answers| format!("{:#}", write_to_card(answers).unwrap_err());
        assert_eq!(error(&[1, UNPLUGGED]), "the sound device was lost: No such device");
        assert_eq!(error(&[]), "the sound device has stopped taking sound");
    }

    #[test]
    fn a_missing_library_is_an_error_that_names_it() {
        let error = Alsa::load("libasound-missing.so.2").err().unwrap();
        assert!(error.to_string().contains("libasound-missing.so.2"), "{error}");
    }
}

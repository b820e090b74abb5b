//! Sound: a [`Soundscape`] turns a match into cues, which the [`Speakers`] mix and play.

mod cue;
mod device;
mod mixing;
mod soundscape;
mod speakers;
mod volumes;

pub use soundscape::Soundscape;
pub use speakers::Speakers;
pub use volumes::Volumes;

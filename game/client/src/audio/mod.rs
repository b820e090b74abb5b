//! Sound: [`MatchSounds`] turns scenes into cues, which the [`AudioPlayer`] mixes and plays.

mod cue;
mod match_sounds;
mod mixing;
mod player;
mod volumes;

pub use match_sounds::MatchSounds;
pub use player::AudioPlayer;
pub use volumes::Volumes;

//! The six targets.

mod directory;
mod maps;
mod packets;
mod replays;
mod session;

use crate::parts::{self, Part, PartKind};

/// Some decoders, with what uses their results.
#[derive(Clone, Copy)]
pub struct Target {
    /// As the script `run` takes it.
    pub name: &'static str,
    /// The parts that most mutations go to.
    pub(crate) focus: &'static [PartKind],
    run: fn(Vec<Part>) -> bool,
    seeds: fn() -> Vec<Vec<u8>>,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 6] = [
        packets::SNAPSHOTS,
        packets::INPUTS,
        packets::CONTROL,
        maps::MAPS,
        replays::REPLAYS,
        directory::DIRECTORY,
    ];

    /// Takes any bytes, and returns whether they were decoded and played. Refusing them is no failure: only a
    /// panic, a hang, or too much memory is.
    pub fn run(&self, input: &[u8]) -> bool {
        (self.run)(parts::split(input))
    }

    /// Inputs that are played, made by this build's own encoders.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        (self.seeds)()
    }
}

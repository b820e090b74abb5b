//! The five targets.

mod maps;
mod packets;
mod replays;
mod shell;

use crate::parts::{self, Kind, Part};

/// How far an input got. Either is right: a fault is a panic, a hang, or too much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It was refused, or came to nothing.
    Refused,
    /// It was decoded and played.
    Played,
}

impl Reach {
    fn played_if(is_played: bool) -> Self {
        if is_played { Self::Played } else { Self::Refused }
    }
}

/// Some decoders, with what uses their results.
#[derive(Clone, Copy)]
pub struct Target {
    /// As the script `run` takes it.
    pub name: &'static str,
    /// The parts that most mutations go to.
    pub(crate) aims_at: &'static [Kind],
    run: fn(Vec<Part>) -> Reach,
    seeds: fn() -> Vec<Vec<u8>>,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 5] =
        [packets::SNAPSHOTS, packets::INPUTS, packets::CONTROL, maps::MAPS, replays::REPLAYS];

    /// Takes any bytes.
    pub fn run(&self, input: &[u8]) -> Reach {
        (self.run)(parts::split(input))
    }

    /// Inputs that are played, made by this build's own encoders.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        (self.seeds)()
    }
}

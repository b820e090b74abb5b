//! Cinderkeep's rules, maps and bots. Nothing here knows of networks or pixels.
//!
//! Units are tiles and seconds. +y is down, and tile (x, y) covers [x, x+1) × [y, y+1). [`Cinderkeep`] lists
//! the networked types, `rules/mod.rs` has the execution order, `modes` what is particular to each game mode,
//! and [`tuning`] the numbers.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod bot;
pub mod control;
mod game;
mod interest;
mod map;
mod match_rules;
mod modes;
mod physics;
mod presentation;
mod rules;
mod sanitize;
mod state;
#[cfg(test)]
mod test_maps;
pub mod tuning;

pub use bot::{Bot, Skill};
pub use cinderkeep_assets::{DEFAULT_MAP, MAP_TEMPLATE};
pub use game::{Cinderkeep, Setup};
pub use map::{
    FlagStand, Goal, JumpPad, Map, MapError, MapReport, MapSketch, MapSource, Reachability, Surface, Tile,
    TileShape, art,
};
pub use match_rules::MatchRules;
pub use modes::Mode;
pub use modes::ctf::{Flag, FlagEvent, FlagEventKind, FlagState};
pub use modes::goals::Scored;
pub use modes::survival::{Survival, SurvivalPhase};
pub use physics::{Motion, PropKind};
pub use presentation::*;
pub use rules::{ChatRelay, resuming::keep_places, sessions::nickname_for};
pub use state::*;
pub use tuning::weapons::WeaponKind;

/// A list that stays on the stack up to 32 items, so that a usual tick allocates nothing.
type Few<T> = smallvec::SmallVec<[T; 32]>;

/// Parses `text` as one of `choices`, in any letter case. The error lists them all.
fn choose<T: std::fmt::Display + Copy>(
    text: &str,
    choices: impl IntoIterator<Item = T>,
) -> Result<T, String> {
    let named: Vec<_> = choices.into_iter().map(|choice| (choice.to_string(), choice)).collect();
    let found = named.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        format!("write one of: {}", named.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "))
    })
}

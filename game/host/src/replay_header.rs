//! Cinderkeep's part of a replay's header.

use cinderkeep_sim::{Cinderkeep, DrawingTuning, Map, MatchRules};
use serde::{Deserialize, Serialize};

/// Stored by field name. A field that is added here, or within one, must be an `Option` or have a
/// `#[serde(default)]`.
#[derive(Serialize, Deserialize)]
pub struct GameHeader {
    /// Also in the package, which a list of replays does not read.
    pub map: String,
    /// Milliseconds since 1970.
    pub started_ms: u64,
    #[serde(rename = "terms")]
    pub rules: MatchRules,
    next_map: Option<String>,
    pub tuning: DrawingTuning,
}

impl GameHeader {
    pub fn new(game: &Cinderkeep, started_ms: u64) -> Self {
        Self {
            map: game.map().name().to_owned(),
            started_ms,
            rules: game.rules(),
            next_map: game.next_map().map(str::to_owned),
            tuning: DrawingTuning::current().clone(),
        }
    }

    pub fn game(&self, map: Map) -> Cinderkeep {
        let game = Cinderkeep::on(map).with_rules(self.rules);
        match &self.next_map {
            Some(next) => game.with_next_map(next),
            None => game,
        }
    }
}

//! A match's mode and limits.

use crate::tuning::match_phases;
use crate::{Mode, PlayerSession};
use cinderkeep_engine::World;
use serde::{Deserialize, Serialize};

/// The default is a deathmatch that begins at once and never ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchRules {
    pub mode: Mode,
    /// In a mode with a choice of sides, how many. With `None` the mode and the map decide.
    pub sides: Option<u8>,
    /// The score with which a player or a side wins.
    pub score_limit: Option<u32>,
    /// After this time the leader wins.
    pub time_limit_s: Option<u32>,
    /// How long the warm-up goes on once enough players are there. With `None` there is none.
    pub warm_up_s: Option<u32>,
    /// How many people the warm-up waits for. With `None` it waits for two players, bots included.
    pub least_players: Option<u32>,
    /// In a mode with sides, whether all people play on the first and all bots on the others.
    #[serde(default)]
    pub people_against_bots: bool,
    /// Everyone has the lance, any hit kills, and there are no pickups.
    #[serde(default)]
    pub instagib: bool,
}

impl MatchRules {
    /// The usual warm-up and limits of `mode`.
    pub fn standard(mode: Mode) -> Self {
        Self {
            mode,
            score_limit: Some(mode.definition().score_limit),
            time_limit_s: Some(match_phases::TIME_LIMIT_S),
            warm_up_s: Some(match_phases::WARM_UP_S),
            ..Self::default()
        }
    }

    /// How many more players must join or return before the warm-up can end.
    pub fn missing_players(&self, world: &World) -> u32 {
        let counts =
            |session: &PlayerSession| !session.is_away && (self.least_players.is_none() || !session.is_bot);
        let present = world.iter::<PlayerSession>().filter(|(_, session)| counts(session)).count();
        self.least_players.unwrap_or(match_phases::PLAYERS_TO_START).saturating_sub(present as u32)
    }
}

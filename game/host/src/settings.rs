//! From settings to a running match.

use crate::HostError;
use crate::bots::BotDirector;
use cinderkeep_engine::{Server, ServerConfig};
use cinderkeep_sim::{Cinderkeep, DEFAULT_MAP};

/// What to play. The default is `keep` with no bots.
#[derive(Clone, Debug)]
pub struct MatchSettings {
    /// The name of a built-in map.
    pub map: String,
    /// How many bots play, as far as people leave seats free.
    pub bots: u32,
    /// Whether people's clients report their own hits.
    pub reported_hits: bool,
    /// Rates, seats and the seed, which decides the bots' play too.
    pub server: ServerConfig,
}

impl Default for MatchSettings {
    fn default() -> Self {
        Self { map: DEFAULT_MAP.to_owned(), bots: 0, reported_hits: false, server: ServerConfig::default() }
    }
}

impl MatchSettings {
    /// The match's authority, ready for a listener or a sandbox to drive.
    ///
    /// # Errors
    /// If the map is unknown or a setting is out of range.
    pub fn start(&self) -> Result<Server<Cinderkeep>, HostError> {
        let game = Cinderkeep::on_built_in(&self.map)?;
        let game = if self.reported_hits { game.with_reported_hits() } else { game };
        let mut server = Server::new(game, self.server.clone())?;
        if self.bots > 0 {
            server.game().prepare_for_bots();
            server.set_director(BotDirector::new(self.bots, self.server.seed));
        }
        Ok(server)
    }
}

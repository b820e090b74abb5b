//! From settings to a running match.

use crate::recording::{Recorder, Recording};
use crate::{HostError, bots::Bots, pings, rotation::Rotation};
use cinderkeep_engine::{Netcode, Server, ServerConfig, Stage};
use cinderkeep_sim::{Cinderkeep, DEFAULT_MAP, Skill, Terms};

/// What to play. The default is an endless deathmatch on `keep` with no bots.
#[derive(Clone, Debug)]
pub struct MatchSettings {
    /// The name of a built-in map.
    pub map: String,
    /// The maps that follow it, round and round. With none, the built-in ones of about its size do.
    pub rotation: Vec<String>,
    /// The mode and the limits.
    pub terms: Terms,
    /// How many bots play, as far as people leave seats free.
    pub bots: u32,
    /// How well they play.
    pub skill: Skill,
    /// Whether people's clients report their own hits.
    pub reported_hits: bool,
    /// Rates, seats and the seed, which decides the bots' play too.
    pub server: ServerConfig,
    /// Where every match is saved, if anywhere.
    pub record: Option<Recording>,
}

impl Default for MatchSettings {
    fn default() -> Self {
        Self {
            map: DEFAULT_MAP.to_owned(),
            rotation: Vec::new(),
            terms: Terms::default(),
            bots: 0,
            skill: Skill::default(),
            reported_hits: false,
            server: ServerConfig::default(),
            record: None,
        }
    }
}

impl MatchSettings {
    /// Finds the faults that need no map to be loaded.
    ///
    /// # Errors
    /// If a setting is out of range or does not go with the netcode.
    pub fn check(&self) -> Result<(), HostError> {
        let netcode = self.server.netcode();
        if self.reported_hits && netcode != Netcode::Snapshots {
            return Err(HostError::OtherNetcode { flag: "--reported-hits", netcode: netcode.name() });
        }
        Ok(self.server.validate()?)
    }

    /// The match's authority, ready for a listener or a sandbox to drive.
    ///
    /// # Errors
    /// If a map is unknown or a setting is out of range or does not go with the netcode.
    pub fn start(&self) -> Result<Server<Cinderkeep>, HostError> {
        self.check()?;
        let (first, mut rotation) = Rotation::plan(&self.map, &self.rotation, self.bots > 0, |map| {
            let game = Cinderkeep::on(map).with_terms(self.terms);
            if self.reported_hits { game.with_reported_hits() } else { game }
        })?;
        let mut server = Server::new(first, self.server.clone())?;
        if self.bots > 0 {
            server.game().prepare_for_bots();
        }
        let mut bots = Bots::new(self.bots, self.skill, self.server.seed);
        server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
            bots.before_tick(stage);
            rotation.before_tick(stage);
            pings::announce(stage);
        });
        if let Some(recording) = &self.record {
            Recorder::new(recording)?.attach(&mut server);
        }
        Ok(server)
    }
}

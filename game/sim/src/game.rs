//! The game as the engine sees it: its types, its execution order and what a client must know.

use crate::bot::Routes;
use crate::rules::{
    self, Characters, Damage, Hazards, Movement, Respawns, Sessions, ShotKeeping, Trails, Weapons,
};
use crate::state::{OpenShots, Trail};
use crate::{ChatLine, HitReport, Rename, Respawn, Say, sight, tuning};
use crate::{Hit, Input, Kill, Map, MapError, PlayerCharacter, PlayerSession, Shot};
use cinderkeep_engine::{Area, Game, PlayerId, Prediction, Schedule, Schema, Viewer, World};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// What stays the same for a whole match.
#[derive(Clone, Debug)]
pub struct Cinderkeep {
    map: Map,
    harmless: bool,
    reported_hits: bool,
    /// Worked out when a bot first needs them.
    routes: OnceLock<Routes>,
}

/// What a joining client is told, to build the same [`Cinderkeep`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    map_name: String,
    map_hash: u64,
    harmless: bool,
    reported_hits: bool,
}

impl Cinderkeep {
    /// A match on `map`. Clients can join only if they have the same map built in.
    pub fn on(map: Map) -> Self {
        Self { map, harmless: false, reported_hits: false, routes: OnceLock::new() }
    }

    /// A match on the built-in map of that name.
    ///
    /// # Errors
    /// If there is none.
    pub fn on_built_in(map: &str) -> Result<Self, MapError> {
        Map::built_in(map).map(Self::on)
    }

    /// The same match for measuring: every hit emits a [`Hit`] of no damage, nobody is protected,
    /// and hazards do nothing.
    #[must_use]
    pub fn harmless(self) -> Self {
        Self { harmless: true, ..self }
    }

    /// The same match for friends who trust each other: a person's shot hits what their client says
    /// it hit, if the server finds that possible.
    #[must_use]
    pub fn with_reported_hits(self) -> Self {
        Self { reported_hits: true, ..self }
    }

    /// Whether people report their own hits.
    pub fn has_reported_hits(&self) -> bool {
        self.reported_hits
    }

    /// The map being played.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Works out the bots' routes now, which would otherwise delay the first tick that has a bot.
    pub fn prepare_for_bots(&self) {
        self.routes();
    }

    pub(crate) fn is_harmless(&self) -> bool {
        self.harmless
    }

    pub(crate) fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::survey(&self.map))
    }
}

impl Game for Cinderkeep {
    const NAME: &'static str = "cinderkeep/1";

    type Input = Input;
    type Setup = Setup;

    fn schema(schema: &mut Schema) {
        schema.grid_cell_size(tuning::sight::CELL_TILES);
        schema.object::<PlayerSession>();
        schema
            .object::<PlayerCharacter>()
            .predicted_by(Prediction::Owner)
            .in_grid(|character| Area::spanning(character.position, character.position))
            .hit_shape(|character| Some(character.hit_shape()));
        schema.object::<OpenShots>().filter(|_, _, _| false);
        schema.object::<Trail>().filter(|_, _, _| false);
        schema.event::<Shot>().in_grid(|shot| Area::spanning(shot.origin, shot.end));
        schema.event::<Hit>().in_grid(|hit| Area::spanning(hit.point, hit.point));
        schema.event::<Kill>();
        schema.rpc::<ChatLine>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new()
            .authority_at(-100, Sessions)
            .authority_at(-99, Characters)
            .at(0, Movement)
            .at(10, Weapons)
            .authority_at(11, ShotKeeping)
            .authority_at(12, Trails)
            .authority_at(20, Damage)
            .authority_at(21, Hazards)
            .authority_at(30, Respawns)
            .on_rpc(Rename::LIMIT, rules::rename)
            .on_rpc(Respawn::LIMIT, rules::respawn_early)
            .on_rpc(Say::LIMIT, rules::say)
            .on_rpc(HitReport::LIMIT, rules::judge_report)
    }

    fn viewer(&self, world: &World, player: PlayerId) -> Viewer {
        sight::viewer(&self.map, world, player)
    }

    fn setup(&self) -> Setup {
        Setup {
            map_name: self.map.name().to_owned(),
            map_hash: self.map.content_hash(),
            harmless: self.harmless,
            reported_hits: self.reported_hits,
        }
    }

    fn from_setup(setup: Setup) -> Result<Self, String> {
        const ADVICE: &str = "use the same version of Cinderkeep as the server";
        let name: String = setup.map_name.chars().take(40).collect();
        match Map::built_in(&setup.map_name) {
            Ok(map) if map.content_hash() == setup.map_hash => {
                Ok(Self { harmless: setup.harmless, reported_hits: setup.reported_hits, ..Self::on(map) })
            }
            Ok(_) => Err(format!("the server's map {name:?} differs from the one in this build: {ADVICE}")),
            Err(MapError::Unknown { .. }) => {
                Err(format!("the server plays the map {name:?}, which this build does not have: {ADVICE}"))
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

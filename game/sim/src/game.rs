//! The game as the engine sees it: its types, and what a client must know.

use crate::bot::Routes;
use crate::state::{OpenShots, Trail};
use crate::{BecameSpectator, ChatLine, Pings};
use crate::{Blast, Collected, Hit, Kill, Pickup, PlayerCharacter, PlayerSession, Round, Shot};
use crate::{Input, Map, MapError, Terms, rules, sight, tuning};
use crate::{Mode, Prop, Scored, Team};
use cinderkeep_engine::internal::AttachmentId;
use cinderkeep_engine::{Area, Bytes, Game, PlayerId, Prediction, Schedule, Schema, World};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// What stays the same for a whole match.
#[derive(Clone, Debug)]
pub struct Cinderkeep {
    map: Map,
    terms: Terms,
    next_map: Option<String>,
    harmless: bool,
    reported_hits: bool,
    /// Worked out when a bot first needs them, once for all clones.
    routes: Arc<OnceLock<Routes>>,
}

/// What a joining client is told, to build the same [`Cinderkeep`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    map_name: String,
    map_hash: u64,
    terms: Terms,
    next_map: Option<String>,
    harmless: bool,
    reported_hits: bool,
}

impl Cinderkeep {
    /// An endless deathmatch on `map`. One that is not built in is sent to the clients.
    pub fn on(map: Map) -> Self {
        Self {
            map,
            terms: Terms::default(),
            next_map: None,
            harmless: false,
            reported_hits: false,
            routes: Arc::default(),
        }
    }

    /// A match on the built-in map of that name.
    ///
    /// # Errors
    /// If there is none.
    pub fn on_built_in(map: &str) -> Result<Self, MapError> {
        Map::built_in(map).map(Self::on)
    }

    /// The same match in another mode, or with other limits.
    #[must_use]
    pub fn with_terms(self, terms: Terms) -> Self {
        Self { terms, ..self }
    }

    /// The same match, with the name of the map that players are told comes next.
    #[must_use]
    pub fn followed_by(self, map: &str) -> Self {
        Self { next_map: Some(Map::clean_name(map)), ..self }
    }

    /// The same match for measuring: every hit emits a [`Hit`] of no damage, nobody is protected,
    /// hazards do nothing and there are no pickups.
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

    /// The mode and the limits.
    pub fn terms(&self) -> Terms {
        self.terms
    }

    /// The sides that players are put on: none in a deathmatch.
    pub fn sides(&self) -> impl Iterator<Item = Team> {
        let count = match self.terms.mode {
            Mode::Deathmatch => 0,
            Mode::Teams => 2,
            Mode::Goals => self.terms.sides.map_or(Team::SIDES.len(), usize::from),
        };
        Team::SIDES
            .into_iter()
            .filter(|side| self.terms.mode != Mode::Goals || self.map.sides().any(|it| it == *side))
            .take(count)
    }

    /// The name of the map that comes next, if the host has said.
    pub fn next_map(&self) -> Option<&str> {
        self.next_map.as_deref()
    }

    /// The map being played.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Works out the bots' routes now, which would otherwise delay the first tick that has a bot.
    pub fn prepare_for_bots(&self) {
        self.routes();
    }

    /// Whether the bots' routes have been worked out.
    pub fn is_prepared_for_bots(&self) -> bool {
        self.routes.get().is_some()
    }

    /// This map, with all else as in `current`.
    #[must_use]
    pub fn in_place_of(self, current: &Self) -> Self {
        Self { map: self.map, routes: self.routes, ..current.clone() }
    }

    fn as_set_up(map: Map, setup: Setup) -> Self {
        let Setup { terms, harmless, reported_hits, .. } = setup;
        let game = Self { terms, harmless, reported_hits, ..Self::on(map) };
        match setup.next_map {
            Some(next) => game.followed_by(&next),
            None => game,
        }
    }

    pub(crate) fn is_harmless(&self) -> bool {
        self.harmless
    }

    pub(crate) fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::survey(&self.map))
    }
}

impl Game for Cinderkeep {
    const NAME: &'static str = "cinderkeep/6";

    type Input = Input;
    type Setup = Setup;

    fn schema(schema: &mut Schema) {
        schema.grid_cell_size(tuning::sight::CELL_TILES);
        schema.object::<Round>();
        schema.object::<PlayerSession>().lasting();
        schema
            .object::<PlayerCharacter>()
            .predicted_by(Prediction::Owner)
            .in_grid(|character| Area::spanning(character.position, character.position))
            .hit_shape(|character| Some(character.hit_shape()));
        rules::declare_weapons(schema);
        schema.object::<Pickup>().in_grid(|pickup| Area::spanning(pickup.position, pickup.position));
        schema
            .object::<Prop>()
            .predicted_by(Prediction::Owner)
            .in_grid(|prop| Area::spanning(prop.motion.position, prop.motion.position))
            .hit_shape(|prop| Some(prop.hit_shape()))
            .priority_by(Prop::priority);
        schema.object::<OpenShots>().unsent().unrecorded();
        schema.object::<Trail>().unsent().unrecorded();
        schema.event::<Shot>().in_grid(|shot| Area::spanning(shot.origin, shot.end));
        schema.event::<Hit>().in_grid(|hit| Area::spanning(hit.point, hit.point));
        schema.event::<Blast>().in_grid(|blast| Area::spanning(blast.position, blast.position));
        schema.event::<Collected>().in_grid(|taken| Area::spanning(taken.position, taken.position));
        schema.event::<Kill>();
        schema.event::<Scored>();
        schema.event::<BecameSpectator>();
        schema.rpc::<ChatLine>();
        schema.rpc::<Pings>();
    }

    fn schedule() -> Schedule<Self> {
        rules::schedule()
    }

    fn view(&self, world: &World, player: PlayerId) -> Option<Area> {
        Some(sight::view(&self.map, world, player))
    }

    fn setup(&self) -> Setup {
        Setup {
            map_name: self.map.name().to_owned(),
            map_hash: self.map.content_hash(),
            terms: self.terms,
            next_map: self.next_map.clone(),
            harmless: self.harmless,
            reported_hits: self.reported_hits,
        }
    }

    fn from_setup(setup: Setup) -> Result<Self, String> {
        const ADVICE: &str = "use the same version of Cinderkeep as the server";
        let name = Map::clean_name(&setup.map_name);
        match Map::built_in(&setup.map_name) {
            Ok(map) if map.content_hash() == setup.map_hash => Ok(Self::as_set_up(map, setup)),
            Ok(_) => Err(format!("the server's map {name:?} differs from the one in this build: {ADVICE}")),
            Err(MapError::Unknown { .. }) => {
                Err(format!("the server plays the map {name:?}, which this build does not have: {ADVICE}"))
            }
            Err(error) => Err(error.to_string()),
        }
    }

    fn attachment(&self) -> Option<Bytes> {
        (!self.map.is_built_in()).then(|| Bytes::from_owner(self.map.package().clone()))
    }

    fn attachment_id(&self, _: &[u8]) -> AttachmentId {
        self.map.package_id()
    }

    /// The package is the whole map, so the server's name for it plays no part.
    fn from_setup_and_attachment(setup: Setup, package: Bytes) -> Result<Self, String> {
        let map =
            Map::from_package(&package).map_err(|error| format!("cannot play the server's map: {error}"))?;
        Ok(Self::as_set_up(map, setup))
    }
}

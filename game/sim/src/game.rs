//! The engine's `Game` for Cinderkeep: its networked types, and the setup that a joining client needs.

use crate::bot::NavGraph;
use crate::modes::ModeDefinition;
use crate::state::{KegRespawn, OpenShots, ResumePoint, Trail};
use crate::{BecameSpectator, ChatLine, RoundTrips, Say};
use crate::{Blast, Collected, Hit, Kill, MatchState, Pickup, PlayerCharacter, PlayerSession, Shot};
use crate::{FuryAnnounced, HookImpact, KegBlast, Parry, Prop, Slash, Team};
use crate::{Input, Map, MapError, MatchRules, Mode, interest, rules, tuning};
use cinderkeep_engine::transport::AttachmentId;
use cinderkeep_engine::{Area, Bytes, Game, PlayerId, Prediction, Schedule, Schema, Vec2, World};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// The map and the settings, which stay the same for a whole match.
#[derive(Clone, Debug)]
pub struct Cinderkeep {
    map: Map,
    setup: Setup,
    /// The places of the map's pickups, from left to right.
    pickup_places: Arc<[Vec2]>,
    /// Built when a bot first needs it, and shared by all clones.
    nav_graph: Arc<OnceLock<NavGraph>>,
}

/// What a joining client is told, to build the same [`Cinderkeep`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    map_name: String,
    map_hash: u64,
    rules: MatchRules,
    next_map: Option<String>,
    harmless: bool,
    reported_hits: bool,
    seats: Option<u32>,
}

impl Cinderkeep {
    /// An endless deathmatch on `map`. One that is not built in is sent to the clients.
    pub fn on(map: Map) -> Self {
        let mut places = Vec::from_iter(map.pickups().iter().map(|it| it.position));
        places.sort_by(|first, second| first.x.total_cmp(&second.x));
        let setup =
            Setup { map_name: map.name().to_owned(), map_hash: map.content_hash(), ..Setup::default() };
        Self { map, setup, pickup_places: places.into(), nav_graph: Arc::default() }
    }

    /// Takes all of `setup` but the map that it names.
    fn with_setup(self, setup: Setup) -> Self {
        let Setup { map_name, map_hash, .. } = self.setup;
        let next_map = setup.next_map.as_deref().map(Map::clean_name);
        Self { setup: Setup { map_name, map_hash, next_map, ..setup }, ..self }
    }

    /// A match on the built-in map of that name.
    ///
    /// # Errors
    /// If there is none.
    pub fn on_built_in(map: &str) -> Result<Self, MapError> {
        Map::built_in(map).map(Self::on)
    }

    #[must_use]
    pub fn with_rules(self, rules: MatchRules) -> Self {
        Self { setup: Setup { rules, ..self.setup }, ..self }
    }

    /// Sets the name of the map that players are told comes next.
    #[must_use]
    pub fn with_next_map(self, map: &str) -> Self {
        Self { setup: Setup { next_map: Some(Map::clean_name(map)), ..self.setup }, ..self }
    }

    /// Turns damage off, for measurements: every hit emits a [`Hit`] of no damage, nobody is protected,
    /// hazards do nothing and there are no pickups.
    #[must_use]
    pub fn harmless(self) -> Self {
        Self { setup: Setup { harmless: true, ..self.setup }, ..self }
    }

    /// Turns on client-side hit detection, for friends who trust each other: a person's shot hits what their
    /// client reports, if the server finds that plausible.
    #[must_use]
    pub fn with_reported_hits(self) -> Self {
        Self { setup: Setup { reported_hits: true, ..self.setup }, ..self }
    }

    /// Sets how many players the room holds, so that no side can take every seat.
    #[must_use]
    pub fn with_seats(self, seats: u32) -> Self {
        Self { setup: Setup { seats: Some(seats), ..self.setup }, ..self }
    }

    pub fn has_reported_hits(&self) -> bool {
        self.setup.reported_hits
    }

    pub(crate) fn is_harmless(&self) -> bool {
        self.setup.harmless
    }

    pub(crate) fn seats(&self) -> Option<u32> {
        self.setup.seats
    }

    pub fn rules(&self) -> MatchRules {
        self.setup.rules
    }

    /// The sides that players are put on: none in a deathmatch.
    pub fn sides(&self) -> impl Iterator<Item = Team> {
        (self.mode().sides)(&self.setup.rules, &self.map).into_iter()
    }

    /// Whether a side wins, rather than a player.
    pub fn is_team_game(&self) -> bool {
        self.sides().next().is_some()
    }

    /// If not, the dead wait however long ago they died.
    pub fn allows_spawns(&self, world: &World) -> bool {
        self.mode().rules.allows_spawns(world)
    }

    pub(crate) fn is_carrier(&self, world: &World, player: PlayerId) -> bool {
        self.mode().rules.is_carrier(world, player)
    }

    pub(crate) fn mode(&self) -> &'static ModeDefinition {
        self.setup.rules.mode.definition()
    }

    /// The name of the map that comes next, if the host has said.
    pub fn next_map(&self) -> Option<&str> {
        self.setup.next_map.as_deref()
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Builds the navigation graph now. Otherwise that delays the first tick that has a bot.
    pub fn prepare_for_bots(&self) {
        self.nav_graph();
    }

    pub fn is_prepared_for_bots(&self) -> bool {
        self.nav_graph.get().is_some()
    }

    /// Keeps this map and its navigation graph, and takes every other setting from `current`.
    #[must_use]
    pub fn with_settings_of(self, current: &Self) -> Self {
        self.with_setup(current.setup())
    }

    /// Whether the map has a pickup within `reach` of `place` along each axis.
    pub(crate) fn has_pickup_near(&self, place: Vec2, reach: Vec2) -> bool {
        let onward = &self.pickup_places[self.pickup_places.partition_point(|it| it.x < place.x - reach.x)..];
        onward.iter().take_while(|it| it.x <= place.x + reach.x).any(|it| (it.y - place.y).abs() <= reach.y)
    }

    pub(crate) fn nav_graph(&self) -> &NavGraph {
        self.nav_graph.get_or_init(|| NavGraph::build(&self.map))
    }
}

impl Game for Cinderkeep {
    const NAME: &'static str = "cinderkeep/11";

    type Input = Input;
    type Setup = Setup;

    fn schema(schema: &mut Schema) {
        schema.grid_cell_size(tuning::view::CELL_TILES);
        schema.object::<MatchState>();
        schema.object::<PlayerSession>().lasting().limit_updates(
            tuning::crowd::SESSION_UPDATES_PER_S,
            PlayerSession::update_weight,
            PlayerSession::urgent_fields,
        );
        schema
            .object::<PlayerCharacter>()
            .predicted_by(Prediction::Owner)
            .in_grid(|character| {
                Area::spanning(character.position, character.position + interest::lead(character))
            })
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
        schema.object::<KegRespawn>().unsent();
        schema.object::<ResumePoint>().lasting().unrecorded();
        schema.event::<Shot>().in_grid(|shot| Area::spanning(shot.origin, shot.end));
        schema.event::<Hit>().in_grid(|hit| Area::spanning(hit.point, hit.point));
        schema.event::<Blast>().in_grid(|blast| Area::spanning(blast.position, blast.position));
        schema.event::<Collected>().in_grid(|taken| Area::spanning(taken.position, taken.position));
        schema.event::<HookImpact>().in_grid(|impact| Area::spanning(impact.position, impact.position));
        schema.event::<KegBlast>().in_grid(|blast| Area::spanning(blast.position, blast.position));
        schema.event::<Slash>().in_grid(|slash| Area::spanning(slash.origin, slash.origin));
        schema.event::<Parry>().in_grid(|parry| Area::spanning(parry.position, parry.position));
        schema.event::<FuryAnnounced>();
        schema.event::<Kill>().in_grid(interest::kill_area);
        schema.event::<BecameSpectator>();
        Mode::ALL.into_iter().for_each(|mode| mode.definition().rules.declare(schema));
        schema.host_rpc::<Say>();
        schema.rpc::<ChatLine>();
        schema.rpc::<RoundTrips>();
        crate::control::declare(schema);
    }

    fn schedule() -> Schedule<Self> {
        rules::schedule()
    }

    fn view(&self, world: &World, player: PlayerId) -> Option<Area> {
        Some(interest::view(&self.map, world, player))
    }

    fn is_waiting(&self, world: &World, player: PlayerId) -> bool {
        !self.allows_spawns(world) && world.owned_by::<PlayerCharacter>(player).is_none()
    }

    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn from_setup(setup: Setup) -> Result<Self, String> {
        const ADVICE: &str = "use the same version of Cinderkeep as the server";
        let name = Map::clean_name(&setup.map_name);
        match Map::built_in(&setup.map_name) {
            Ok(map) if map.content_hash() == setup.map_hash => Ok(Self::on(map).with_setup(setup)),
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

    /// The package includes the map's name, so the name in `setup` is ignored.
    fn from_setup_and_attachment(setup: Setup, package: Bytes) -> Result<Self, String> {
        let map =
            Map::from_package(&package).map_err(|error| format!("cannot play the server's map: {error}"))?;
        Ok(Self::on(map).with_setup(setup))
    }
}

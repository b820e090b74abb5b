//! A saved world, as JSON. Like a replay it holds its own types, and later builds match them by name.

use super::header::{MAX_NAME_CHARACTERS, Types, check_types, describe_types, unversioned};
use super::translation::TypeMapping;
use crate::simulation::state::{IdCounters, SimulationState};
use crate::state::schema::TypeIndex;
use crate::state::state_list::StateList;
use crate::{ConfigError, Game, NetId, PlayerId, Tick};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const VERSION: u32 = 1;

/// Why [`Server::restore`](crate::Server::restore) failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// As from [`Server::new`](crate::Server::new).
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The bytes are not a whole saved world.
    #[error("the saved world is damaged: {0}")]
    Damaged(String),
    /// It has this later version of the format.
    #[error(
        "the saved world has version {0} of the format, and this build reads up to {VERSION}: update to open it"
    )]
    Newer(u32),
    /// It is of the game with this name.
    #[error("the saved world is of another game, {0:?}")]
    OtherGame(String),
    /// Its timers count ticks at this other rate.
    #[error("the world was saved at {0} ticks a second, and its timers need that rate")]
    OtherTickRate(u32),
}

/// The players whom the rules know, and the highest id that they have known.
#[derive(Clone, Default)]
pub(crate) struct Roster {
    pub players: BTreeSet<PlayerId>,
    pub last_id: u32,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedWorld {
    version: u32,
    game: String,
    tick_rate: u32,
    pub tick: u32,
    last_object: u32,
    last_event: u32,
    last_player: u32,
    players: Vec<u32>,
    types: Types,
    /// The two halves of its id, its type's index and its words, in id order.
    objects: Vec<([u32; 2], TypeIndex, Vec<i32>)>,
}

impl SavedWorld {
    pub fn write<G: Game>(state: &SimulationState<G>, roster: &Roster) -> Vec<u8> {
        let mut objects = Vec::from_iter(state.world.entries().map(|(kind, entry)| {
            let mut words = Vec::new();
            state.world.tables[usize::from(kind)].append_words(entry, &mut words);
            ([entry.id.root, entry.id.path], kind, words)
        }));
        objects.sort_unstable();
        let saved = Self {
            version: VERSION,
            game: G::NAME.to_owned(),
            tick_rate: state.rate.hz(),
            tick: state.tick.0,
            last_object: state.counters.objects,
            last_event: state.counters.events,
            last_player: roster.last_id,
            players: roster.players.iter().map(|it| it.0).collect(),
            types: describe_types(&state.world.schema.objects),
            objects,
        };
        serde_json::to_vec(&saved).expect("it holds only numbers and text")
    }

    pub fn read<G: Game>(bytes: &[u8], tick_rate: u32) -> Result<Self, RestoreError> {
        let damaged = |error: serde_json::Error| RestoreError::Damaged(error.to_string());
        let Versioned { version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if version > VERSION {
            return Err(RestoreError::Newer(version));
        }
        let saved: Self = serde_json::from_slice(bytes).map_err(damaged)?;
        if unversioned(&saved.game) != unversioned(G::NAME) {
            return Err(RestoreError::OtherGame(saved.game.chars().take(MAX_NAME_CHARACTERS).collect()));
        } else if saved.tick_rate != tick_rate {
            return Err(RestoreError::OtherTickRate(saved.tick_rate));
        }
        saved.check().map_err(|reason| RestoreError::Damaged(reason.into()))?;
        Ok(saved)
    }

    fn check(&self) -> Result<(), &'static str> {
        check_types(&self.types)?;
        let sizes = Vec::from_iter(self.types.iter().map(|(_, shape)| shape.words()));
        if self.objects.iter().any(|(_, kind, words)| sizes.get(usize::from(*kind)) != Some(&words.len())) {
            Err("an object does not fit its type")
        } else if !self.objects.is_sorted_by(|first, second| first.0 < second.0)
            || self.objects.iter().any(|([root, _], ..)| !(1..=self.last_object).contains(root))
            || self.players.iter().any(|id| !(1..=self.last_player).contains(id))
        {
            Err("its ids make no sense")
        } else {
            Ok(())
        }
    }

    /// Fills an empty world.
    pub fn load_into<G: Game>(self, state: &mut SimulationState<G>) -> Roster {
        let (mut saved, mut translated) = (StateList::default(), StateList::default());
        for ([root, path], kind, words) in self.objects {
            saved.push(NetId { root, path }, kind, |out| out.extend(words));
        }
        TypeMapping::new(&self.types, &state.world.schema.objects).apply(&saved, &mut translated);
        translated.iter().for_each(|(id, kind, words)| _ = state.world.set(kind, id, words, &[]));
        (state.tick, state.counters) =
            (Tick(self.tick), IdCounters { objects: self.last_object, events: self.last_event });
        Roster { players: self.players.into_iter().map(PlayerId).collect(), last_id: self.last_player }
    }
}

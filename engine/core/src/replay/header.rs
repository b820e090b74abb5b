//! A replay's header, as JSON: the game, the tick rate, the match's description and the schema.

use super::ReplayError;
use super::error::{Reason, damaged_at};
use crate::networked::shape::Shape;
use crate::state::schema::TypeInfo;
use crate::{Game, Schema, TickRate};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MAX_BYTES: usize = 1 << 20;
const MAX_TYPES: usize = 1 << 10;
const MAX_WORDS_IN_A_TYPE: usize = 1 << 10;
const MAX_WORDS_IN_ALL_TYPES: usize = 1 << 15;
pub(super) const MAX_NAME_CHARACTERS: usize = 40;

/// Types by name. Blocks refer to them by their indices here.
pub(super) type Types = Vec<(String, Shape)>;

#[derive(Serialize, Deserialize)]
pub(super) struct ReplayHeader {
    game: String,
    tick_rate: u32,
    /// The game's description of the match.
    about: serde_json::Value,
    pub objects: Types,
    pub events: Types,
}

/// A game's or an RPC's name, without the version that follows a slash.
pub(super) fn unversioned(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// For each type, the number of bits at which each of its words wraps.
pub(super) fn widths(types: &Types) -> Vec<Vec<u8>> {
    types.iter().map(|(_, shape)| shape.widths()).collect()
}

impl ReplayHeader {
    pub fn new<G: Game>(schema: &Schema, rate: TickRate, about: &impl Serialize) -> Result<Self, Reason> {
        let about = serde_json::to_value(about).map_err(|_| "its description has no form in JSON")?;
        let (objects, events) = (describe_types(&schema.objects), describe_types(&schema.events));
        let header = Self { game: G::NAME.to_owned(), tick_rate: rate.hz(), about, objects, events };
        header.check().map(|()| header)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Reason> {
        serde_json::to_vec(self).ok().filter(|it| it.len() <= MAX_BYTES).ok_or("its header is over 1 MiB")
    }

    /// The header in the chunk at `offset`, and the game's part of it.
    pub fn read<G: Game, A: DeserializeOwned>(offset: u64, bytes: &[u8]) -> Result<(Self, A), ReplayError> {
        let damaged = damaged_at(offset);
        let parsed =
            Some(bytes).filter(|it| it.len() <= MAX_BYTES).and_then(|it| serde_json::from_slice(it).ok());
        let mut header: Self = parsed.ok_or(damaged("its header makes no sense"))?;
        if unversioned(&header.game) != unversioned(G::NAME) {
            return Err(ReplayError::OtherGame(header.game.chars().take(MAX_NAME_CHARACTERS).collect()));
        }
        header.check().map_err(&damaged)?;
        const NEWER: &str =
            "another version described its match in terms that this one lacks: update to watch it";
        match serde_json::from_value(header.about.take()) {
            Ok(about) => Ok((header, about)),
            Err(_) if header.game == G::NAME => Err(damaged("its description of the match makes no sense")),
            Err(_) => Err(ReplayError::Unreadable(NEWER.into())),
        }
    }

    pub fn rate(&self) -> TickRate {
        TickRate::new(self.tick_rate).unwrap_or_default()
    }

    fn check(&self) -> Result<(), Reason> {
        TickRate::new(self.tick_rate).map_err(|_| "its tick rate is out of range")?;
        check_types(&self.objects).and_then(|()| check_types(&self.events))
    }
}

pub(super) fn describe_types(types: &[TypeInfo]) -> Types {
    types.iter().map(|it| (it.name.to_owned(), it.shape.clone())).collect()
}

pub(super) fn check_types(types: &Types) -> Result<(), Reason> {
    let sizes = || types.iter().map(|(_, shape)| shape.words());
    if types.len() > MAX_TYPES
        || sizes().any(|words| words > MAX_WORDS_IN_A_TYPE)
        || sizes().sum::<usize>() > MAX_WORDS_IN_ALL_TYPES
    {
        Err("its types are too many or too large")
    } else if types.iter().map(|(name, _)| name).collect::<BTreeSet<_>>().len() < types.len() {
        Err("two of its types have one name")
    } else {
        Ok(())
    }
}

//! Who is in the match.

use super::worlds::Loadable;
use crate::attachment::Attachment;
use crate::simulation::game::Command;
use crate::{Game, PlayerId};
use std::collections::BTreeMap;

/// The bots, and the joins and leaves that the next tick applies.
pub(super) struct Roster<G: Game> {
    last_player: u32,
    pub commands: Vec<Command>,
    pub bots: BTreeMap<PlayerId, G::Input>,
    pub next_world: Option<Loadable<G>>,
    /// What the director wants clients to fetch ahead of time.
    pub upcoming: Option<Attachment>,
    /// Whom the director sends away, and why.
    pub kicks: Vec<(PlayerId, String)>,
    pub words: Vec<i32>,
}

impl<G: Game> Roster<G> {
    pub fn new() -> Self {
        Self {
            last_player: 0,
            commands: Vec::new(),
            bots: BTreeMap::new(),
            next_world: None,
            upcoming: None,
            kicks: Vec::new(),
            words: Vec::new(),
        }
    }

    pub fn new_id(&mut self) -> PlayerId {
        self.last_player = self.last_player.wrapping_add(1).max(1);
        PlayerId(self.last_player)
    }
}

//! The names of those who kill and die in a replay, some of whom have left or are yet to join.

use crate::hud::{DIM, Span};
use cinderkeep_engine::PlayerId;
use cinderkeep_host::recording::Replay;
use cinderkeep_sim::PlayerSession;
use std::{collections::BTreeMap, time::Duration};

/// Each look finds everyone who is there then, so a real match takes a few.
const MOST_LOOKS: usize = 200;

pub struct Cast(BTreeMap<PlayerId, Span>);

impl Cast {
    /// Leaves `replay` at its start.
    pub fn of(replay: &mut Replay) -> Self {
        let (mut names, mut looks) = (BTreeMap::new(), 0);
        for kill in replay.kills().to_vec() {
            let is_known = kill.killer.iter().chain([&kill.victim]).all(|player| names.contains_key(player));
            if !is_known && looks < MOST_LOOKS {
                looks += 1;
                replay.seek(kill.time);
                let sessions = replay.advance(Duration::ZERO).world().iter::<PlayerSession>();
                names.extend(sessions.map(|(_, session)| (session.player, Span::player(session))));
            }
        }
        replay.seek(Duration::ZERO);
        Self(names)
    }

    pub fn name(&self, player: PlayerId) -> Span {
        self.0.get(&player).cloned().unwrap_or_else(|| Span::new("Someone", DIM))
    }
}

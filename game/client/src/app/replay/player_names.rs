//! The names of a replay's killers and victims, including those who are not in the match at the current time.

use crate::common::players::sessions;
use crate::ui::hud::{DIM, Span};
use cinderkeep_engine::PlayerId;
use cinderkeep_host::Replay;
use std::{collections::BTreeMap, time::Duration};

/// Each seek finds everyone who is in the match at that time, so a real replay needs only a few.
const MAX_SEEKS: usize = 200;

pub struct PlayerNames(BTreeMap<PlayerId, Span>);

impl PlayerNames {
    /// Leaves `replay` at its start.
    pub fn of(replay: &mut Replay) -> Self {
        let (mut names, mut seeks) = (BTreeMap::new(), 0);
        for kill in replay.kills().to_vec() {
            let is_known = kill.killer.iter().chain([&kill.victim]).all(|player| names.contains_key(player));
            if !is_known && seeks < MAX_SEEKS {
                seeks += 1;
                replay.seek(kill.time);
                let scene = replay.advance(Duration::ZERO);
                names.extend(sessions(scene).map(|session| (session.player, Span::player(session))));
            }
        }
        replay.seek(Duration::ZERO);
        Self(names)
    }

    pub fn name(&self, player: PlayerId) -> Span {
        self.0.get(&player).cloned().unwrap_or_else(|| Span::new("Someone", DIM))
    }
}

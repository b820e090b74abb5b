//! People's wins and kills over all the matches since their room was last empty.

use super::members::Members;
use crate::PlayerKey;
use cinderkeep_engine::{PlayerId, World};
use cinderkeep_sim::control::TallyLine;
use cinderkeep_sim::{Outcome, PlayerSession};
use std::cmp::Reverse;

const LINES_SHOWN: usize = 4;
/// Of those who were not in the last match, the best this many keep their line.
const MAX_ABSENT: usize = 100;

struct TallyEntry {
    /// With a key, a line outlasts leaving and coming back.
    key: Option<PlayerKey>,
    line: TallyLine,
}

/// The best first.
#[derive(Default)]
pub(super) struct Tally(Vec<TallyEntry>);

impl Tally {
    pub fn add_match(&mut self, world: &World, members: &Members, outcome: Outcome) {
        let is_present = |player| world.owned_by::<PlayerSession>(player).is_some();
        for (_, session) in world.iter::<PlayerSession>() {
            let (player, nickname) = (session.player, session.nickname);
            let Some(key) = members.all.get(&player).map(|it| it.identifiers.key) else { continue };
            let is_theirs = |it: &TallyEntry| {
                it.line.player == player || (key.is_some() && it.key == key && !is_present(it.line.player))
            };
            let before = self.0.iter().position(is_theirs).map(|at| self.0.swap_remove(at).line);
            let [matches, wins, kills] = before.map_or([0; 3], |it| [it.matches, it.wins, it.kills]);
            let has_won = outcome == Outcome::Player(player) || outcome == Outcome::Team(session.team);
            let (wins, kills) = (wins + u32::from(has_won), kills.saturating_add(session.kills));
            self.0.push(TallyEntry {
                key,
                line: TallyLine { player, nickname, matches: matches + 1, wins, kills },
            });
        }
        self.0.sort_by_key(|it| (Reverse((it.line.wins, it.line.kills)), it.line.player));
        let mut absent = 0..MAX_ABSENT;
        self.0.retain(|it| is_present(it.line.player) || absent.next().is_some());
    }

    pub fn lines_for(&self, player: PlayerId) -> Vec<TallyLine> {
        let shown =
            self.0.iter().enumerate().filter(|(rank, it)| *rank < LINES_SHOWN || it.line.player == player);
        shown.map(|(_, it)| it.line).collect()
    }
}

//! The players and the score of the replay that is selected on the Replays page.

use crate::common::text::capitalised;
use crate::platform::background::BackgroundTask;
use cinderkeep_native::recording::open_replay;
use cinderkeep_sim::{MatchState, PlayerSession};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// It takes reading a whole file, so only one is read at a time, in the background.
#[derive(Default)]
pub struct ReplayScores {
    known: BTreeMap<PathBuf, String>,
    reading: Option<BackgroundTask<(PathBuf, String)>>,
}

impl ReplayScores {
    /// Empty until the file has been read, and if it cannot be.
    pub fn of(&mut self, file: &Path) -> &str {
        if let Some((read, scores)) = self.reading.as_ref().and_then(BackgroundTask::poll) {
            self.known.insert(read, scores);
            self.reading = None;
        }
        if self.reading.is_none() && !self.known.contains_key(file) {
            let file = file.to_owned();
            self.reading =
                Some(BackgroundTask::spawn(move || (file.clone(), read(&file).unwrap_or_default())));
        }
        self.known.get(file).map_or("", String::as_str)
    }
}

/// The sides' scores if there are sides, and then the players', the best first.
fn read(file: &Path) -> Option<String> {
    let mut replay = open_replay(file).ok()?;
    let (sides, world) = (Vec::from_iter(replay.game().sides()), replay.seek_to_final_scores().world());
    let match_state = MatchState::of(world)?;
    let sides = Vec::from_iter(
        sides.into_iter().map(|it| format!("{} {}", capitalised(&it.to_string()), match_state.score(it))),
    );
    let mut players = Vec::from_iter(world.iter::<PlayerSession>().map(|(_, it)| it));
    players.sort_by_key(|it| Reverse(it.score));
    let players =
        Vec::from_iter(players.iter().map(|it| format!("{} {}", it.nickname, it.score))).join(" · ");
    Some(if sides.is_empty() { players } else { format!("{} · {players}", sides.join(" : ")) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_host::{MatchSettings, RecordingSettings};
    use cinderkeep_sim::{MatchRules, Mode};

    #[test]
    fn a_replay_gives_its_sides_and_players_with_their_final_scores() {
        let folder = tempfile::tempdir().unwrap();
        let (record, rules) = (
            Some(RecordingSettings::capped(folder.path().into(), 0)),
            MatchRules { mode: Mode::Teams, ..MatchRules::default() },
        );
        let mut server = cinderkeep_native::start_match(&MatchSettings {
            bots: 4,
            rules,
            record,
            ..MatchSettings::default()
        })
        .unwrap();
        (0..3_600).for_each(|_| server.advance(server.deadline()));
        let [red, blue, ..] = MatchState::of(server.world()).unwrap().scores;
        let players = Vec::from_iter(
            server.world().iter::<PlayerSession>().map(|(_, it)| format!("{} {}", it.nickname, it.score)),
        );
        drop(server);

        let scores = read(&cinderkeep_native::recording::list(folder.path()).replays[0].path).unwrap();
        assert!(red + blue > 0 && scores.starts_with(&format!("Red {red} : Blue {blue} · ")), "{scores}");
        assert!(players.iter().all(|player| scores.contains(player)), "{scores}");
    }
}

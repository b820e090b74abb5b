//! A replay, opened for watching.

use crate::GameHeader;
use cinderkeep_engine::replay::{Player, ReplayError};
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::{Cinderkeep, Kill, Map, PlayerSession};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Two a second for a week.
const MAX_KILL_MARKS: usize = 1 << 20;

/// Why a replay cannot be played, in one line that names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot play {path:?}: {reason}")]
pub struct OpenError {
    path: PathBuf,
    reason: String,
}

impl OpenError {
    pub fn new(path: &Path, reason: impl ToString) -> Self {
        Self { path: path.to_owned(), reason: reason.to_string() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong with it, such as `it is not a replay`.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// A death, for a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KillMark {
    /// From the replay's start.
    pub time: Duration,
    /// `None` if no enemy gets the credit.
    pub killer: Option<PlayerId>,
    pub victim: PlayerId,
}

/// A recorded match, and the playback position.
pub struct Replay {
    path: PathBuf,
    game: Cinderkeep,
    player: Player,
    kills: Vec<KillMark>,
}

impl Replay {
    /// Well above any file that a recorder makes.
    pub const MAX_BYTES: u64 = 256 << 20;
    pub const TOO_LARGE: &str = "it is over 256 MiB, which no replay is";

    /// Reads `source`, which errors call `path`, and starts at its beginning. A file that is cut off, damaged after its map, or still being
    /// written opens too.
    ///
    /// # Errors
    /// If it cannot be read, is damaged before its first tick, is no replay of Cinderkeep, or needs a newer version.
    pub fn read(source: impl Read + Seek, path: &Path) -> Result<Self, OpenError> {
        Self::decode(source, path).map_err(|reason| OpenError::new(path, reason))
    }

    fn decode(source: impl Read + Seek, path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let (player, game_header, package) = Player::open::<Cinderkeep, GameHeader>(source)?;
        let game = game_header.game(Map::from_recorded_package(&package)?);
        let mut kills = Vec::new();
        player.scan(|time, Kill { killer, victim, .. }| {
            kills.extend((kills.len() < MAX_KILL_MARKS).then_some(KillMark { time, killer, victim }));
        })?;
        Ok(Self { path: path.to_owned(), game, player: player.with_constants(game_header.tuning), kills })
    }

    /// The recorded map and rules.
    pub fn game(&self) -> &Cinderkeep {
        &self.game
    }

    pub fn ticks(&self) -> u32 {
        self.player.ticks()
    }

    /// When its tick of that index, from 0, is shown.
    pub fn time_of(&self, index: u32) -> Duration {
        self.player.time_of(index)
    }

    /// From the first tick to the last.
    pub fn duration(&self) -> Duration {
        self.player.duration()
    }

    pub fn position(&self) -> Duration {
        self.player.position()
    }

    /// Whether its recording was finished, and nothing of it is cut off or damaged.
    pub fn is_complete(&self) -> bool {
        self.player.is_complete()
    }

    /// The first damage in the file, which playback skips.
    pub fn damage(&self) -> Option<&ReplayError> {
        self.player.damage()
    }

    /// Whether the current position was lost to damage.
    pub fn is_in_gap(&self) -> bool {
        self.player.is_in_gap()
    }

    /// Every death, in order.
    pub fn kills(&self) -> &[KillMark] {
        &self.kills
    }

    /// Moves to where the scores are final: the end, or the last kill if players had left by the end.
    pub fn seek_to_final_scores(&mut self) -> &Scene {
        let end = self.duration();
        let last_kill = self.kills.last().map_or(end, |it| end.min(it.time + Duration::from_millis(100)));
        let players_at = |time: &Duration| {
            self.seek(*time);
            self.advance(Duration::ZERO).world().iter::<PlayerSession>().count()
        };
        let time = [last_kill, end].into_iter().max_by_key(players_at).unwrap_or(end);
        self.seek(time);
        self.advance(Duration::ZERO)
    }

    /// Jumps to `time`, or to the end. The next scene has none of the skipped events.
    pub fn seek(&mut self, time: Duration) {
        self.player.seek(time);
    }

    /// Moves on, as far as the end, and draws a frame. Its world has the recorded
    /// [`DrawingTuning`](cinderkeep_sim::DrawingTuning::of).
    pub fn advance(&mut self, by: Duration) -> &Scene {
        self.player.advance(by)
    }

    /// The frame that [`Self::advance`] drew last.
    pub fn scene(&self) -> &Scene {
        self.player.scene()
    }

    /// The error of a block that does not decode. Playback stops there until the next seek.
    pub fn fault(&self) -> Option<OpenError> {
        self.player.fault().map(|fault| OpenError::new(&self.path, fault))
    }
}

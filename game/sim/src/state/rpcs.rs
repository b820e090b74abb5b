//! The RPCs, in both directions.

use crate::sanitize::sanitize;
use crate::{Nickname, PlayerCharacter, Team, WeaponKind};
use cinderkeep_engine::{PlayerId, Ref, Rpc, Tick};
use serde::{Deserialize, Serialize};

/// Asks for another name, which is cleaned and kept distinct as at joining.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rename {
    pub name: String,
}

impl Rpc for Rename {
    const NAME: &'static str = "Rename";
    const PER_SECOND: f32 = 0.2;
    const BURST: u32 = 3;
}

/// Asks for another colour. One that is not below [`COLOURS`](crate::PlayerSession::COLOURS) is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChooseColour {
    pub colour: u8,
}

impl Rpc for ChooseColour {
    const NAME: &'static str = "ChooseColour";
    const PER_SECOND: f32 = 2.0;
    const BURST: u32 = 8;
}

/// Asks to play on a side, or with [`Team::None`] on any. One that is not [open](crate::Cinderkeep::is_open_to) is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChooseTeam(pub Team);

impl Rpc for ChooseTeam {
    const NAME: &'static str = "ChooseTeam";
    const PER_SECOND: f32 = 0.5;
    const BURST: u32 = 5;
}

/// Ends the sender's life, as for someone who is stuck. It costs what any death does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GiveUp;

impl Rpc for GiveUp {
    const NAME: &'static str = "GiveUp";
    const PER_SECOND: f32 = 0.2;
    const BURST: u32 = 2;
}

/// Asks to respawn now. It counts only while dead, and within
/// [`EARLY_RESPAWN_S`](crate::tuning::life::EARLY_RESPAWN_S) of the respawn that is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Respawn;

impl Rpc for Respawn {
    const NAME: &'static str = "Respawn";
    const PER_SECOND: f32 = 5.0;
    const BURST: u32 = 10;
}

/// A chat message, which the server relays as a [`ChatLine`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Say {
    /// A message with no visible character is dropped.
    pub text: String,
    /// Only for the sender's side. It is ignored in a deathmatch, and from a spectator.
    pub team_only: bool,
}

impl Say {
    /// The rest of a longer line is cut off.
    pub const MAX_CHARACTERS: usize = 120;
}

impl Rpc for Say {
    const NAME: &'static str = "Say";
    const PER_SECOND: f32 = 1.0;
    const BURST: u32 = 4;
}

/// What a player said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    pub player: PlayerId,
    /// Their name at the time.
    pub nickname: Nickname,
    /// One line with nothing invisible in it.
    pub text: String,
    /// Whether only the speaker's side got it.
    pub team_only: bool,
    /// Whether the speaker watches without a seat, and so has no session.
    #[serde(default)]
    pub by_spectator: bool,
}

impl ChatLine {
    /// Player ids begin at 1, so no player can pose as the server.
    const SERVER: PlayerId = PlayerId(0);

    /// A line from the server's operator, unless `text` is blank or over [`Say::MAX_CHARACTERS`].
    pub fn from_server(text: &str) -> Option<Self> {
        (1..=Say::MAX_CHARACTERS).contains(&sanitize(text).chars().count()).then(|| Self::notice(text))
    }

    /// A line from the server itself. What is over [`Say::MAX_CHARACTERS`] is cut off.
    pub fn notice(text: &str) -> Self {
        let (nickname, text) =
            (Nickname::truncated("Server"), sanitize(text).chars().take(Say::MAX_CHARACTERS).collect());
        Self { player: Self::SERVER, nickname, text, team_only: false, by_spectator: false }
    }

    pub fn is_from_server(&self) -> bool {
        self.player == Self::SERVER
    }
}

impl Rpc for ChatLine {
    const NAME: &'static str = "ChatLine";
}

/// Round-trip times in milliseconds, as the server measures them. A crowd is sent only the leaders', and each
/// player their own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundTrips(pub Vec<(PlayerId, u16)>);

impl Rpc for RoundTrips {
    // Replays know it by this name.
    const NAME: &'static str = "Pings";
    const RELIABLE: bool = false;
}

/// A client's claim that its shot hit, in a match with reported hits. The predicted rules send it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HitReport {
    pub tick: Tick,
    pub hits: Vec<HitscanHit>,
}

/// One ray hitting one character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HitscanHit {
    /// An index into the weapon's rays.
    pub ray: u8,
    pub target: Ref<PlayerCharacter>,
    pub point: [f32; 2],
}

impl Rpc for HitReport {
    const NAME: &'static str = "HitReport";
    /// Above the rate of fire, so that uneven frames cost no honest hit.
    const PER_SECOND: f32 = 1500.0 / WeaponKind::SHORTEST_INTERVAL_MS as f32;
    const BURST: u32 = 10;
}

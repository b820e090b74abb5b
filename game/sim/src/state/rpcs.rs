//! What players ask of the server, and what it tells them, besides input and state.

use crate::legible::legible;
use crate::{Nickname, PlayerCharacter, WeaponKind};
use cinderkeep_engine::{PlayerId, Ref, Rpc, Tick};
use serde::{Deserialize, Serialize};

/// Asks for another name, which is cleaned and kept distinct as at joining.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rename {
    /// The name wanted.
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
    /// The colour wanted.
    pub colour: u8,
}

impl Rpc for ChooseColour {
    const NAME: &'static str = "ChooseColour";
    const PER_SECOND: f32 = 2.0;
    const BURST: u32 = 8;
}

/// Asks to come back now. It counts only while dead, and within
/// [`EARLY_RESPAWN_S`](crate::tuning::life::EARLY_RESPAWN_S) of the respawn that is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Respawn;

impl Rpc for Respawn {
    const NAME: &'static str = "Respawn";
    const PER_SECOND: f32 = 5.0;
    const BURST: u32 = 10;
}

/// Says something, which arrives as a [`ChatLine`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Say {
    /// What to say. With nothing to see in it, it is dropped.
    pub text: String,
    /// For the own side alone. Outside teams, and from a spectator, everyone gets it.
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
    /// Who spoke.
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
    /// Players' ids begin at 1, so none can pass for it.
    const SERVER: PlayerId = PlayerId(0);

    /// A line from the server's operator, unless `text` is blank or over [`Say::MAX_CHARACTERS`].
    pub fn from_server(text: &str) -> Option<Self> {
        let (player, nickname, text) = (Self::SERVER, Nickname::truncated("Server"), legible(text));
        let fits = (1..=Say::MAX_CHARACTERS).contains(&text.chars().count());
        fits.then_some(Self { player, nickname, text, team_only: false, by_spectator: false })
    }

    /// Whether the server's operator said it.
    pub fn is_from_server(&self) -> bool {
        self.player == Self::SERVER
    }
}

impl Rpc for ChatLine {
    const NAME: &'static str = "ChatLine";
}

/// Some people's round trips in milliseconds, as the server measures them. Everyone's comes every few seconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pings(pub Vec<(PlayerId, u16)>);

impl Rpc for Pings {
    const NAME: &'static str = "Pings";
    const RELIABLE: bool = false;
}

/// A shooter's word that its shot hit, in a match with reported hits. The rules send it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HitReport {
    /// When the shot was fired.
    pub tick: Tick,
    /// Whom its rays met.
    pub strikes: Vec<Strike>,
}

/// One ray meeting one character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    /// Which of the weapon's rays.
    pub ray: u8,
    /// Whom it met.
    pub target: Ref<PlayerCharacter>,
    /// Where, as x and y.
    pub point: [f32; 2],
}

impl Rpc for HitReport {
    const NAME: &'static str = "HitReport";
    /// Above the rate of fire, so that uneven frames cost no honest hit.
    const PER_SECOND: f32 = 1500.0 / WeaponKind::SHORTEST_INTERVAL_MS as f32;
    const BURST: u32 = 10;
}

//! Chooses whom the camera follows for a spectator or in a replay.

mod hint_timer;
#[cfg(test)]
mod tests;

pub use hint_timer::HintTimer;

use crate::common::players::{characters, session_of, sessions};
use crate::input::{Intent, SpectatorCommand};
use cinderkeep_engine::{PlayerId, Scene, Vec2};
use cinderkeep_sim::{PlayerCharacter, PlayerSession};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraTarget {
    /// The local player. The camera leads toward their cursor.
    Player(PlayerId),
    Following(PlayerId),
    /// A free camera, with its direction of movement. Each axis is from -1 to 1.
    Free(Vec2),
}

impl CameraTarget {
    /// A player who waits for the next round watches another, and so does whoever follows them.
    pub fn redirected(self, scene: &Scene) -> Self {
        let (Self::Player(player) | Self::Following(player)) = self else { return self };
        session_of(player, scene).and_then(|it| it.watching).map_or(self, Self::Following)
    }

    /// The player that a spectator follows.
    pub fn followed(self) -> Option<PlayerId> {
        if let Self::Following(player) = self { Some(player) } else { None }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum FollowMode {
    /// Follows anyone until the spectator chooses, and prefers a person to a bot.
    #[default]
    Anyone,
    Chosen,
    Free,
}

#[derive(Default)]
pub struct SpectatorCamera {
    mode: FollowMode,
    /// Kept while the camera is free, to return to if no character is in view.
    followed: Option<PlayerId>,
}

impl SpectatorCamera {
    pub fn follow(&mut self, player: PlayerId) {
        (self.mode, self.followed) = (FollowMode::Chosen, Some(player));
    }

    /// Call once for every scene. `centre` is the middle of the last picture.
    pub fn update(&mut self, scene: &Scene, intent: &Intent, centre: Vec2) -> CameraTarget {
        if let Some(forward) = cycle_direction(intent) {
            self.followed = match self.mode {
                FollowMode::Free => nearest(scene, centre).or(self.followed),
                _ => neighbour(scene, self.followed, forward),
            };
            self.mode = FollowMode::Chosen;
        } else if intent.camera_move != Vec2::ZERO {
            self.mode = FollowMode::Free;
        }
        let current = self.followed.and_then(|player| session_of(player, scene));
        self.followed = match (self.mode, current) {
            (FollowMode::Free, _) => return CameraTarget::Free(intent.camera_move),
            (FollowMode::Anyone, _) => {
                let is_other = |it: &PlayerSession| Some(it.player) != self.followed;
                sessions(scene)
                    .min_by_key(|it| (it.is_away, it.is_bot, is_other(it), Reverse(it.score)))
                    .map(|it| it.player)
            }
            (FollowMode::Chosen, Some(_)) => self.followed,
            (FollowMode::Chosen, None) => neighbour(scene, self.followed, true),
        };
        self.followed.map_or(CameraTarget::Free(Vec2::ZERO), CameraTarget::Following)
    }
}

/// `Some(true)` asks for the next player, and `Some(false)` for the previous one.
fn cycle_direction(intent: &Intent) -> Option<bool> {
    let next = intent.command == Some(SpectatorCommand::NextPlayer)
        || intent.fire.pressed
        || intent.next_weapon.pressed;
    let previous = intent.command == Some(SpectatorCommand::PreviousPlayer) || intent.previous_weapon.pressed;
    (next != previous).then_some(next)
}

/// Steps in the order of joining, which unlike the ranking does not change meanwhile.
fn neighbour(scene: &Scene, of: Option<PlayerId>, forward: bool) -> Option<PlayerId> {
    let players = sessions(scene).map(|it| it.player);
    match forward {
        true => players.min_by_key(|&player| (Some(player) <= of, player)),
        false => players.max_by_key(|&player| (Some(player) < of, player)),
    }
}

fn nearest(scene: &Scene, place: Vec2) -> Option<PlayerId> {
    let distance = |character: &PlayerCharacter| character.position.distance(place);
    characters(scene).min_by(|one, other| distance(one).total_cmp(&distance(other))).map(|it| it.owner)
}

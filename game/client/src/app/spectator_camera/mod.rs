//! Whom a spectator or the viewer of a replay looks at.

mod reminder;
#[cfg(test)]
mod tests;

pub use reminder::Reminder;

use crate::input::{Command, Intent};
use crate::roster::session_of;
use cinderkeep_engine::{PlayerId, Scene, Vec2};
use cinderkeep_sim::{PlayerCharacter, PlayerSession};
use std::cmp::Reverse;

/// What the camera goes with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// One who plays at this computer, leading toward their cursor.
    Player(PlayerId),
    Following(PlayerId),
    /// With the way to fly, each axis from -1 to 1.
    Free(Vec2),
}

impl Framing {
    /// Whom a watcher follows.
    pub fn followed(self) -> Option<PlayerId> {
        if let Self::Following(player) = self { Some(player) } else { None }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Wish {
    /// Until the watcher has chosen, a person is preferred to a bot.
    #[default]
    Anyone,
    Chosen,
    Free,
}

#[derive(Default)]
pub struct Watcher {
    wish: Wish,
    /// Kept in free flight, for when nobody is in view to go back to.
    subject: Option<PlayerId>,
}

impl Watcher {
    pub fn follow(&mut self, player: PlayerId) {
        (self.wish, self.subject) = (Wish::Chosen, Some(player));
    }

    /// Call once for every scene. `centre` is the middle of the last picture.
    pub fn steer(&mut self, scene: &Scene, intent: &Intent, centre: Vec2) -> Framing {
        if let Some(forward) = step_of(intent) {
            self.subject = match self.wish {
                Wish::Free => nearest(scene, centre).or(self.subject),
                _ => neighbour(scene, self.subject, forward),
            };
            self.wish = Wish::Chosen;
        } else if intent.flight != Vec2::ZERO {
            self.wish = Wish::Free;
        }
        let current = self.subject.and_then(|player| session_of(player, scene));
        self.subject = match (self.wish, current) {
            (Wish::Free, _) => return Framing::Free(intent.flight),
            (Wish::Anyone, _) => {
                let sessions = scene.world().iter::<PlayerSession>().map(|(_, session)| session);
                let is_other = |it: &PlayerSession| Some(it.player) != self.subject;
                sessions
                    .min_by_key(|it| (it.is_away, it.is_bot, is_other(it), Reverse(it.score)))
                    .map(|it| it.player)
            }
            (Wish::Chosen, Some(_)) => self.subject,
            (Wish::Chosen, None) => neighbour(scene, self.subject, true),
        };
        self.subject.map_or(Framing::Free(Vec2::ZERO), Framing::Following)
    }
}

/// Whether the next player is asked for, or the previous one.
fn step_of(intent: &Intent) -> Option<bool> {
    let next =
        intent.command == Some(Command::NextPlayer) || intent.fire.pressed || intent.next_weapon.pressed;
    let previous = intent.command == Some(Command::PreviousPlayer) || intent.previous_weapon.pressed;
    (next != previous).then_some(next)
}

/// In the order of joining, which unlike the ranking stays put while one steps through it.
fn neighbour(scene: &Scene, of: Option<PlayerId>, forward: bool) -> Option<PlayerId> {
    let players = scene.world().iter::<PlayerSession>().map(|(_, session)| session.player);
    match forward {
        true => players.min_by_key(|&player| (Some(player) <= of, player)),
        false => players.max_by_key(|&player| (Some(player) < of, player)),
    }
}

fn nearest(scene: &Scene, place: Vec2) -> Option<PlayerId> {
    let characters = scene.world().iter::<PlayerCharacter>().map(|(_, character)| character);
    let distance = |character: &PlayerCharacter| character.position.distance(place);
    characters.min_by(|one, other| distance(one).total_cmp(&distance(other))).map(|it| it.owner)
}

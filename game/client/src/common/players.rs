use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::{Outcome, PlayerCharacter, PlayerSession};

pub fn sessions(scene: &Scene) -> impl Iterator<Item = &PlayerSession> {
    scene.world().iter().map(|(_, session)| session)
}

/// The characters in view.
pub fn characters(scene: &Scene) -> impl Iterator<Item = &PlayerCharacter> {
    scene.world().iter().map(|(_, character)| character)
}

pub fn session_of(player: PlayerId, scene: &Scene) -> Option<&PlayerSession> {
    scene.world().owned_by(player).map(|(_, session)| session)
}

/// `None` while the player is dead or out of view.
pub fn character_of(player: PlayerId, scene: &Scene) -> Option<&PlayerCharacter> {
    scene.world().owned_by(player).map(|(_, character)| character)
}

pub fn own_session(scene: &Scene) -> Option<&PlayerSession> {
    session_of(scene.local_player()?, scene)
}

pub fn own_character(scene: &Scene) -> Option<&PlayerCharacter> {
    character_of(scene.local_player()?, scene)
}

/// Whether the winner is the local player or their side.
pub fn has_won(outcome: Outcome, scene: &Scene) -> bool {
    own_session(scene)
        .is_some_and(|own| outcome == Outcome::Player(own.player) || outcome == Outcome::Team(own.team))
}

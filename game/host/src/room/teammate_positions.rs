//! Tells each side where its players are.

use super::members::people_on;
use cinderkeep_engine::Stage;
use cinderkeep_sim::control::TeammatePositions;
use cinderkeep_sim::{Cinderkeep, PlayerCharacter, PlayerSession, Team, tuning::crowd};

const POSITIONS_PER_SECOND: u32 = 2;

pub(super) fn send_teammate_positions(stage: &mut Stage<'_, Cinderkeep>) {
    if !stage.tick().0.is_multiple_of(stage.rate().hz() / POSITIONS_PER_SECOND) {
        return;
    }
    for team in Team::SIDES {
        let people = people_on(stage.world(), team);
        if !people.is_empty() {
            let side = stage.world().iter::<PlayerCharacter>().filter(|(_, it)| it.team == team);
            let tiles = side.map(|(_, it)| (it.owner, it.position.to_array().map(|it| it.floor() as i16)));
            // A few of a crowd would say nothing of where the side is.
            let most = if PlayerSession::is_crowd(stage.world()) { 0 } else { crowd::PLAYERS };
            let positions = TeammatePositions(tiles.take(most).collect());
            stage.send(people, &positions).expect("that many fit");
        }
    }
}

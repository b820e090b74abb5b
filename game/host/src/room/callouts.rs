//! Relays emotes and pings, and tells each side where its players are.

use cinderkeep_engine::host::HostContext;
use cinderkeep_engine::{PlayerId, Stage, Vec2, World};
use cinderkeep_sim::control::{Callout, CalloutShown, TeammatePositions};
use cinderkeep_sim::{Cinderkeep, PlayerCharacter, PlayerSession, Team, tuning::crowd};

const POSITIONS_PER_SECOND: u32 = 2;
/// More markers than this would hide the game.
const MAX_POSITIONS: usize = 16;

/// `everyone` is the room's people.
pub(super) fn relay(
    context: &mut HostContext<'_, Cinderkeep>,
    player: PlayerId,
    callout: Callout,
    everyone: impl Iterator<Item = PlayerId>,
) {
    let world = context.world();
    let Some((_, &PlayerSession { team, .. })) = world.owned_by(player) else { return };
    let mut recipients = match callout.kind.is_ping() {
        _ if !callout.position.is_finite() => return,
        true if team == Team::None => return,
        true => people_on(world, team),
        false => everyone.collect(),
    };
    if PlayerSession::is_crowd(world) {
        let Some(here) = PlayerSession::place_of(world, player) else { return };
        let is_near = |there: Vec2| here.distance(there) <= crowd::CALLOUT_TILES;
        recipients.retain(|it| PlayerSession::place_of(world, *it).is_none_or(is_near));
    }
    context.send(recipients, &CalloutShown { player, callout }).expect("it is small");
}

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
            let most = if PlayerSession::is_crowd(stage.world()) { 0 } else { MAX_POSITIONS };
            let positions = TeammatePositions(tiles.take(most).collect());
            stage.send(people, &positions).expect("that many fit");
        }
    }
}

fn people_on(world: &World, team: Team) -> Vec<PlayerId> {
    let side = world.iter::<PlayerSession>().filter(|(_, it)| it.team == team && !it.is_bot);
    side.map(|(_, it)| it.player).collect()
}

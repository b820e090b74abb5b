//! Relays emotes and team pings.

use super::members::people_on;
use cinderkeep_engine::host::HostContext;
use cinderkeep_engine::{PlayerId, Vec2};
use cinderkeep_sim::control::{Callout, CalloutShown};
use cinderkeep_sim::{Cinderkeep, PlayerSession, Team, tuning::crowd};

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

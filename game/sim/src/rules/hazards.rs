//! Spikes, lava, and what lies beyond an open map.

use super::damage::{Blow, hurt, lose};
use super::{Context, Few};
use crate::tuning::hazard::*;
use crate::{Cause, Cinderkeep, Map, PlayerCharacter, Prop, Tile};
use cinderkeep_engine::{Angle, Behaviour, Vec2};

pub(super) struct Hazards;

impl Behaviour<Cinderkeep> for Hazards {
    // `hurt` finds its target in the world, where a lent object is not.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        if context.game().map().is_open() {
            take_the_fallen(context);
        }
        if context.game().is_harmless() {
            return;
        }
        let (now, map) = (context.tick(), context.game().map());
        let due = context.world().iter::<PlayerCharacter>().filter(|(_, it)| now >= it.next_burn);
        let harmed: Few<_> =
            due.filter_map(|(id, it)| Some((id, it.feet(), hazard_at(map, it.position)?))).collect();
        for (id, point, cause) in harmed {
            let (damage, interval_s) = match cause {
                Cause::Spikes => (SPIKES_DAMAGE, SPIKES_INTERVAL_S),
                _ => (LAVA_DAMAGE, LAVA_INTERVAL_S),
            };
            let next_burn = context.after(interval_s);
            if let Some(character) = context.get_mut(id) {
                character.next_burn = next_burn;
            }
            hurt(
                context,
                id,
                Blow { attacker: None, cause, point, direction: Angle::of(Vec2::NEG_Y), damage },
            );
        }
    }
}

/// Characters die, and props go back to where they began. Firebombs have their fuses.
fn take_the_fallen(context: &mut Context<'_>) {
    let (map, world) = (context.game().map(), context.world());
    let characters: Few<_> = world
        .iter::<PlayerCharacter>()
        .filter(|(_, it)| map.has_lost(it.position))
        .map(|(id, _)| id)
        .collect();
    let props: Few<_> =
        world.iter::<Prop>().filter(|(_, it)| map.has_lost(it.motion.position)).map(|(id, _)| id).collect();
    characters.into_iter().for_each(|id| lose(context, id));
    props.into_iter().for_each(|id| context.get_mut(id).into_iter().for_each(Prop::send_home));
}

/// What hurts a character centred on `position`.
fn hazard_at(map: &Map, position: Vec2) -> Option<Cause> {
    let half_size = PlayerCharacter::HALF_SIZE - GRACE_TILES;
    // A body with shorter legs meets a tile as this one meets its lower part.
    let lift = Vec2::Y * (SPIKES_CLEARANCE_TILES - GRACE_TILES) / 2.0;
    let in_lava = map.overlaps(position, half_size, Tile::Lava).then_some(Cause::Lava);
    in_lava.or_else(|| map.overlaps(position - lift, half_size - lift, Tile::Spikes).then_some(Cause::Spikes))
}

/// Whether a character centred on `position` is hurt.
pub(crate) fn is_in_hazard(map: &Map, position: Vec2) -> bool {
    hazard_at(map, position).is_some()
}

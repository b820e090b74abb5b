//! Spikes, lava, and falling out of an open map.

use super::damage::{DamageInfo, hurt, kill};
use super::{Context, Few, ids_where};
use crate::tuning::hazard::*;
use crate::{Cause, Cinderkeep, Map, PlayerCharacter, Prop, Tile};
use cinderkeep_engine::{Angle, Behaviour, Ref, Vec2};

pub(super) struct Hazards;

impl Behaviour<Cinderkeep> for Hazards {
    // Not `PlayerCharacter`: `hurt` looks its target up in the world, which lacks the object that is being ticked.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        if context.game().map().is_open() {
            handle_out_of_bounds(context);
        }
        if context.game().is_harmless() {
            return;
        }
        let (now, map) = (context.tick(), context.game().map());
        let due = context.world().iter::<PlayerCharacter>().filter(|(_, it)| now >= it.next_burn);
        let harmed: Few<_> = due.filter_map(|(id, it)| Some((id, hazard_at(map, it.position)?))).collect();
        harmed.into_iter().for_each(|(id, cause)| burn(context, id, cause));
    }
}

/// Deals one interval's damage from spikes or lava.
pub(crate) fn burn(context: &mut Context<'_>, id: Ref<PlayerCharacter>, cause: Cause) {
    let (damage, interval_s) = match cause {
        Cause::Spikes => (SPIKES_DAMAGE, SPIKES_INTERVAL_S),
        _ => (LAVA_DAMAGE, LAVA_INTERVAL_S),
    };
    let next_burn = context.after(interval_s);
    let Some(character) = context.get_mut(id) else { return };
    character.next_burn = next_burn;
    let (point, direction) = (character.feet(), Angle::of(Vec2::NEG_Y));
    hurt(context, id, DamageInfo { attacker: None, cause, point, direction, damage });
}

/// Characters die, and props are sent home. Firebombs need nothing, since their fuses run out.
fn handle_out_of_bounds(context: &mut Context<'_>) {
    let map = context.game().map();
    let characters = ids_where(context, |it: &PlayerCharacter| map.is_out_of_bounds(it.position));
    let props = ids_where(context, |it: &Prop| map.is_out_of_bounds(it.motion.position));
    characters.into_iter().for_each(|id| kill(context, id, Cause::Fall));
    props.into_iter().for_each(|id| context.get_mut(id).into_iter().for_each(Prop::send_home));
}

/// What hurts a character centred on `position`.
fn hazard_at(map: &Map, position: Vec2) -> Option<Cause> {
    let half_size = PlayerCharacter::HALF_SIZE - GRACE_TILES;
    // Spikes fill only the lower part of their tile, which is the same as testing a box with shorter legs.
    let lift = Vec2::Y * (SPIKES_CLEARANCE_TILES - GRACE_TILES) / 2.0;
    let in_lava = map.overlaps(position, half_size, Tile::Lava).then_some(Cause::Lava);
    in_lava.or_else(|| map.overlaps(position - lift, half_size - lift, Tile::Spikes).then_some(Cause::Spikes))
}

/// Whether a character centred on `position` is hurt.
pub(crate) fn is_in_hazard(map: &Map, position: Vec2) -> bool {
    hazard_at(map, position).is_some()
}

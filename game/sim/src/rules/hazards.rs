//! Tiles that burn.

use super::Context;
use super::damage::{Blow, hurt};
use crate::tuning::hazard;
use crate::{Cinderkeep, Map, PlayerCharacter, Tile};
use cinderkeep_engine::{Angle, Behaviour, Vec2};

pub(crate) struct Hazards;

impl Behaviour<Cinderkeep> for Hazards {
    // `hurt` finds its target in the world, where a lent object is not.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        if context.game().is_harmless() {
            return;
        }
        let (now, next_burn) = (context.tick(), context.after(hazard::INTERVAL_S));
        let burning: Vec<_> = context
            .world()
            .iter::<PlayerCharacter>()
            .filter(|(_, it)| now >= it.next_burn && is_in_hazard(context.game().map(), it.position))
            .map(|(id, it)| (id, it.position + Vec2::Y * PlayerCharacter::HALF_SIZE.y))
            .collect();
        for (id, feet) in burning {
            if let Some(character) = context.get_mut(id) {
                character.next_burn = next_burn;
            }
            let direction = Angle::of(Vec2::NEG_Y);
            hurt(context, id, Blow { attacker: None, point: feet, direction, damage: hazard::DAMAGE });
        }
    }
}

/// Whether a character centred on `position` burns.
pub(crate) fn is_in_hazard(map: &Map, position: Vec2) -> bool {
    map.overlaps(position, PlayerCharacter::HALF_SIZE - hazard::GRACE_TILES, Tile::Hazard)
}

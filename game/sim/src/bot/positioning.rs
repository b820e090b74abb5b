//! Places to strafe to in a fight.

use super::Senses;
use super::eyes::Outlook;
use super::routes::Wish;
use crate::WeaponKind;
use crate::tuning::bot::errands::STANCE_S;
use crate::tuning::bot::stance::*;
use cinderkeep_engine::{Random, Vec2};

/// A few places to each side. Good ones suit the weapon, see the enemy and are far from a firebomb.
pub(super) fn consider(
    senses: &Senses<'_>,
    outlook: &Outlook<'_>,
    random: &mut Random,
) -> impl Iterator<Item = Wish> {
    let (map, footholds, weapon) = (senses.game.map(), &senses.routes.footholds, senses.me.weapon);
    // A rifle in hand may only mean that the range is wrong for something better.
    let mut kinds = [weapon.kind].into_iter().chain(WeaponKind::ALL);
    let favourite =
        kinds.find(|kind| *kind != WeaponKind::Rifle && weapon.carries(*kind)).unwrap_or_default();

    [-1.0, 1.0].into_iter().cycle().take(CANDIDATES).filter_map(move |side| {
        let offset = Vec2::new(side * random.range(ACROSS_TILES), -random.range(0.0..UP_TILES));
        let place = footholds.below(senses.me.position + offset)?;
        let position = footholds[place];
        let poor_shot_s = outlook.enemy.map_or(0.0, |enemy| {
            let off_range = (position.distance(enemy.position) - favourite.tuning().bots_keep_tiles).abs();
            let hidden_s = if map.is_clear_between(position, enemy.position) { 0.0 } else { HIDDEN_S };
            off_range * OFF_RANGE_S_PER_TILE + hidden_s
        });
        let exposure =
            outlook.danger.map_or(0.0, |danger| (REFUGE_TILES - danger.distance(position)).max(0.0));
        let reluctance_s = STANCE_S + poor_shot_s + exposure * DANGER_S_PER_TILE + random.range(0.0..WHIM_S);
        Some(Wish { place, reluctance_s })
    })
}

//! Collecting and respawning pickups.

use super::{Context, ids_where};
use crate::tuning::pickup::*;
use crate::{Cinderkeep, Collected, FuryAnnounced, Pickup, PickupKind, PlayerCharacter};
use cinderkeep_engine::{Behaviour, Tick};

/// Spawns the map's pickups, and respawns them.
pub(super) struct Pickups;

impl Behaviour<Cinderkeep> for Pickups {
    type Object = Pickup;

    fn world_loaded(&self, context: &mut Context<'_>) {
        if context.game().is_harmless() || context.game().rules().instagib {
            return;
        }
        for pickup in context.game().map().pickups().to_vec() {
            context.spawn(Pickup { returns_at: first_return(context, pickup.kind), ..pickup });
        }
    }

    fn tick(&self, context: &mut Context<'_>, this: &mut Pickup) {
        if this.returns_at.take_if(|at| *at <= context.tick()).is_some() && this.kind == PickupKind::Fury {
            context.emit(FuryAnnounced { taker: None });
        }
    }
}

/// When a pickup appears in a match that begins now. `None` is at once.
fn first_return(context: &Context<'_>, kind: PickupKind) -> Option<Tick> {
    (kind == PickupKind::Fury).then(|| context.after(FURY_RETURN_S))
}

pub(super) fn reset(context: &mut Context<'_>) {
    for id in ids_where(context, |_: &Pickup| true) {
        let returns_at = context.world().get(id).and_then(|it| first_return(context, it.kind));
        context.get_mut(id).into_iter().for_each(|it| it.returns_at = returns_at);
    }
}

/// Collects weapons. It is predicted, or a player who runs over one while firing would see the wrong shots
/// for a round trip.
pub(super) struct WeaponPickups;

impl Behaviour<Cinderkeep> for WeaponPickups {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let lacked = |kind| matches!(kind, PickupKind::Weapon(weapon) if !this.weapon.carries(weapon));
        if let Some(PickupKind::Weapon(weapon)) = take(context, this, lacked) {
            this.weapon.collect(weapon);
            this.weapon.draw(weapon, context.tick(), context.rate());
        }
    }
}

/// Collects health, armour and fury. It is not predicted, since only the server knows of damage.
pub(super) struct ServerPickups;

impl Behaviour<Cinderkeep> for ServerPickups {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let is_wanted = |kind| match kind {
            PickupKind::Health => this.health < PlayerCharacter::MAX_HEALTH,
            PickupKind::Armour => this.armour < ARMOUR,
            PickupKind::Fury => true,
            PickupKind::Weapon(_) => false,
        };
        match take(context, this, is_wanted) {
            Some(PickupKind::Health) => {
                this.health = this.health.saturating_add(HEALTH).min(PlayerCharacter::MAX_HEALTH)
            }
            Some(PickupKind::Armour) => this.armour = ARMOUR,
            Some(PickupKind::Fury) => {
                this.fury_until = context.after(FURY_S);
                context.emit(FuryAnnounced { taker: Some(this.owner) });
            }
            Some(PickupKind::Weapon(_)) | None => {}
        }
    }
}

/// Takes one pickup in reach that is `wanted`.
fn take(
    context: &mut Context<'_>,
    character: &PlayerCharacter,
    wanted: impl Fn(PickupKind) -> bool,
) -> Option<PickupKind> {
    let now = context.tick();
    if !context.game().has_pickup_near(character.position, PlayerCharacter::HALF_SIZE + 2.0 * REACH_TILES) {
        return None;
    }
    let (pickup, &Pickup { kind, position, .. }) = context.world().iter::<Pickup>().find(|(_, it)| {
        // Compare ticks, because a predicting client reaches the respawn before the server's state does.
        let is_there = it.returns_at.is_none_or(|at| at <= now);
        is_there
            && wanted(it.kind)
            && character.nearest_point(it.position).distance(it.position) <= REACH_TILES
    })?;
    context.get_mut(pickup)?.returns_at = Some(context.after(kind.return_s()));
    context.emit(Collected { player: character.owner, pickup, kind, position });
    Some(kind)
}

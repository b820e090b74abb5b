//! Taking, dropping, returning and capturing flags.

use super::{Flag, FlagEvent, FlagEventKind, FlagState, SIDES};
use crate::map::Platforms;
use crate::modes::ModeRules;
use crate::rules::{Context, despawn_all, ids_where, is_in_hazard, scores};
use crate::tuning::ctf::*;
use crate::{Few, MatchState, PlayerCharacter};
use cinderkeep_engine::{PlayerId, Ref, Schema, Vec2, World};

pub(super) struct CtfRules;

impl ModeRules for CtfRules {
    fn declare(&self, schema: &mut Schema) {
        schema.object::<Flag>();
        schema.event::<FlagEvent>();
    }

    fn start(&self, context: &mut Context<'_>) {
        despawn_all::<Flag>(context);
        let stands = context.game().map().flag_stands().iter().filter(|it| SIDES.contains(&it.team));
        for stand in stands.copied().collect::<Few<_>>() {
            context.spawn(Flag { team: stand.team, stand: stand.position, state: FlagState::AtStand });
        }
    }

    fn is_carrier(&self, world: &World, player: PlayerId) -> bool {
        Flag::all(world).any(|flag| flag.carrier() == Some(player))
    }

    /// Each step is made for both flags before the next, so that neither side wins a tie by its place in the list.
    fn tick(&self, context: &mut Context<'_>) {
        if MatchState::is_decided(context.world()) {
            return;
        }
        for step in [follow_or_fall, change_hands, capture] {
            for id in ids_where(context, |_: &Flag| true) {
                let state = context.world().get(id).copied().and_then(|flag| step(context, flag));
                context.get_mut(id).into_iter().zip(state).for_each(|(flag, state)| flag.state = state);
            }
        }
    }
}

fn follow_or_fall(context: &mut Context<'_>, flag: Flag) -> Option<FlagState> {
    match flag.state {
        FlagState::AtStand => None,
        FlagState::Carried { player, character, position } => match context.world().get(character) {
            Some(carrier) => Some(FlagState::Carried { player, character, position: carrier.position }),
            None => {
                announce(context, flag, FlagEventKind::Dropped, Some(player));
                Some(FlagState::Dropped { position, returns_at: context.after(RETURN_S) })
            }
        },
        FlagState::Dropped { position, returns_at } => {
            let (map, fall) = (context.game().map(), Vec2::Y * FALL_TILES_PER_S * context.dt());
            let half_size = PlayerCharacter::HALF_SIZE;
            if context.tick() >= returns_at || is_in_hazard(map, position) || map.is_out_of_bounds(position) {
                announce(context, flag, FlagEventKind::Returned, None);
                return Some(FlagState::AtStand);
            }
            // A sweep would slide it down a ramp.
            let is_resting = map.slope_under(position, half_size, Platforms::Block).is_some();
            let position = map.sweep(position, half_size, fall, Platforms::Block).centre;
            (!is_resting).then_some(FlagState::Dropped { position, returns_at })
        }
    }
}

/// The nearest who touches a flag takes it, or returns it if it is their own.
fn change_hands(context: &mut Context<'_>, flag: Flag) -> Option<FlagState> {
    if flag.carrier().is_some() {
        return None;
    }
    let may_touch = |it: &PlayerCharacter| it.team != flag.team || flag.state != FlagState::AtStand;
    let distance = |(_, it): &(Ref<_>, &PlayerCharacter)| it.position.distance(flag.position());
    let touching =
        context.world().iter().filter(|(_, it)| may_touch(it) && touches(context, it.position, &flag));
    let (character, &PlayerCharacter { owner: player, team, position, .. }) =
        touching.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    if team == flag.team {
        scores::add_to_player(context, player, RETURN_SCORE);
        announce(context, flag, FlagEventKind::Returned, Some(player));
        return Some(FlagState::AtStand);
    }
    let now = context.tick();
    context.get_mut(character)?.end_protection(now);
    announce(context, flag, FlagEventKind::Taken, Some(player));
    Some(FlagState::Carried { player, character, position })
}

/// A carrier captures by touching their own flag at its stand.
fn capture(context: &mut Context<'_>, flag: Flag) -> Option<FlagState> {
    let player = flag.carrier()?;
    let own =
        *Flag::all(context.world()).find(|it| it.team != flag.team && it.state == FlagState::AtStand)?;
    touches(context, flag.position(), &own).then(|| {
        scores::add_to_player(context, player, CAPTURE_SCORE);
        scores::add_to_side(context, own.team, 1);
        announce(context, flag, FlagEventKind::Captured, Some(player));
        FlagState::AtStand
    })
}

fn touches(context: &Context<'_>, position: Vec2, flag: &Flag) -> bool {
    (position - flag.position()).abs().cmple(REACH_TILES).all()
        && context.game().map().is_clear_between(position, flag.position())
}

fn announce(context: &mut Context<'_>, flag: Flag, kind: FlagEventKind, player: Option<PlayerId>) {
    context.emit(FlagEvent { kind, team: flag.team, player, position: flag.position() });
}

//! Kegs explode when their fuses end, and come back later.

use super::Context;
use crate::state::KegRespawn;
use crate::tuning::props::keg::RETURN_S;
use crate::{Cinderkeep, KegBlast, PlayerSession, Prop, PropKind, Team};
use cinderkeep_engine::Behaviour;

pub(super) struct Fuses;

impl Behaviour<Cinderkeep> for Fuses {
    type Object = Prop;

    fn tick(&self, context: &mut Context<'_>, this: &mut Prop) {
        let Some(owner) = this.fuse.filter(|it| it.ends <= context.tick()).map(|it| it.lit_by) else {
            return;
        };
        let team = context.world().owned_by::<PlayerSession>(owner).map_or(Team::None, |(_, it)| it.team);
        context.emit(KegBlast { owner, team, position: this.motion.position });
        context.despawn(context.id_of(this));
        context.spawn(KegRespawn { home: this.home, due: context.after(RETURN_S) });
    }
}

pub(super) struct KegRespawns;

impl Behaviour<Cinderkeep> for KegRespawns {
    type Object = KegRespawn;

    fn tick(&self, context: &mut Context<'_>, this: &mut KegRespawn) {
        if this.due <= context.tick() {
            context.despawn(context.id_of(this));
            context.spawn(Prop::new(PropKind::Keg, this.home));
        }
    }
}

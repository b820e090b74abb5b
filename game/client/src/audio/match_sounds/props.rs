//! The sounds of props and goals.

use super::hearing::Hearing;
use crate::prop_tracks::{Deed, Happening};
use crate::roster::own_session;
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::Scene;
use cinderkeep_sim::{Map, PropKind, Scored};

/// The softest knock's share of the hardest one's volume.
const SOFTEST_KNOCK: f32 = 0.35;

pub fn hear_props(hearing: &mut Hearing, scene: &Scene, map: &Map, dt: f32) {
    for Happening { deed, kind, position } in hearing.props.follow(scene.world(), map, dt) {
        match deed {
            Deed::Grabbed(player) => hearing.by(player, Sound::Grab, position, scene),
            Deed::Released(player) => hearing.by(player, Sound::Throw, position, scene),
            Deed::Knocked { force, .. } => {
                let sound = if kind == PropKind::Orb { Sound::OrbKnock } else { Sound::CrateKnock };
                hearing.softly_at(sound, position, SOFTEST_KNOCK + (1.0 - SOFTEST_KNOCK) * force);
            }
            Deed::Returned { .. } => {}
        }
    }
}

pub fn hear_goal(hearing: &mut Hearing, scored: &Scored, scene: &Scene) {
    hearing.centred(match own_session(scene).map(|session| session.team) {
        Some(side) if side == scored.team => Sound::GoalFor,
        Some(side) if side == scored.against => Sound::GoalAgainst,
        _ => Sound::GoalElsewhere,
    });
}

use super::collector::SoundCollector;
use crate::world::prop_tracker::{PropAction, PropEvent};
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::Scene;
use cinderkeep_sim::{Map, PropKind};

/// The softest knock's share of the hardest one's volume.
const SOFTEST_KNOCK: f32 = 0.35;

pub fn hear_props(collector: &mut SoundCollector, scene: &Scene, map: &Map, dt: f32) {
    for PropEvent { action, kind, position } in collector.props.update(scene.world(), map, dt) {
        match action {
            PropAction::Grabbed(player) => collector.play_from(player, Sound::Grab, position, scene),
            PropAction::Released(player) => collector.play_from(player, Sound::Throw, position, scene),
            PropAction::Knocked { force, .. } => {
                let sound = if kind == PropKind::Orb { Sound::OrbKnock } else { Sound::CrateKnock };
                collector.play_with_volume(sound, position, SOFTEST_KNOCK + (1.0 - SOFTEST_KNOCK) * force);
            }
            PropAction::Returned { .. } => {}
        }
    }
}

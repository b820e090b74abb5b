//! Every change and event that the player sees something of.

use super::{View, camera::Camera, puppet::Puppet};
use crate::paint::colour;
use cinderkeep_engine::{Scene, Vec2, Watch};
use cinderkeep_sim::{Hit, Kill, PlayerCharacter, Shot};

pub fn watch() -> Watch<View> {
    let mut watch = Watch::<View>::new();
    watch.on_world_loaded(|view, _| {
        view.camera = Some(Camera::new(view.scenery.size()));
    });

    watch_characters(&mut watch);

    watch.on_event::<Shot>(show_shot).on_event::<Hit>(show_hit).on_event::<Kill>(show_kill);
    watch
}

fn watch_characters(watch: &mut Watch<View>) {
    watch.on_start::<PlayerCharacter>(|view, seen| {
        let character = seen.object;
        view.puppets.insert(seen.id, Puppet::default());
        // One that was in the fight before we joined did not just appear.
        if character.is_protected(seen.scene.tick()) {
            view.spawned.push(seen.id);
        }
    });
    watch.on_enter::<PlayerCharacter>(|view, seen| {
        // The own first character enters too, having spawned before the first snapshot.
        if seen.scene.local_player() != Some(seen.object.owner) {
            view.spawned.retain(|&id| id != seen.id);
        }
    });
    // It may only have left the view. A death shows through its `Kill`.
    watch.on_destroy::<PlayerCharacter>(|view, seen| {
        view.puppets.remove(&seen.id);
    });
    watch.on_change(PlayerCharacter::HEALTH, |view, change| {
        if let Some(puppet) = view.puppets.get_mut(&change.id).filter(|_| change.new < change.previous) {
            puppet.flinch();
        }
    });
    watch.on_change(PlayerCharacter::GROUNDED, |view, change| {
        if let Some(puppet) = view.puppets.get_mut(&change.id).filter(|_| change.new) {
            puppet.land();
            view.effects.dust(feet(change.object));
        }
    });
    watch.on_change(PlayerCharacter::AIR_JUMPS, |view, change| {
        if change.new < change.previous {
            view.effects.air_jump(feet(change.object));
        }
    });
}

fn feet(character: &PlayerCharacter) -> Vec2 {
    character.position + Vec2::Y * PlayerCharacter::HALF_SIZE.y
}

fn show_shot(view: &mut View, shot: &Shot, scene: &Scene) {
    let shooter = scene.world().owned_by::<PlayerCharacter>(shot.shooter);
    if let Some(puppet) = shooter.and_then(|(id, _)| view.puppets.get_mut(&id)) {
        puppet.fire();
    }
    let direction = (shot.end - shot.origin).normalize_or_zero();
    let barrel = direction * Puppet::RIFLE_TILES.min(shot.origin.distance(shot.end));
    view.effects.tracer(shot.origin + barrel, shot.end, colour::of_player(shot.shooter));
    if shot.target.is_none() {
        view.effects.sparks(shot.end, -direction);
    }
}

fn show_hit(view: &mut View, hit: &Hit, scene: &Scene) {
    view.effects.blood(hit.point, hit.direction.direction());
    let (Some(me), Some(camera)) = (scene.local_player(), &mut view.camera) else {
        return;
    };
    if hit.victim == me {
        view.effects.hurt();
        camera.shake(0.1);
    }
}

fn show_kill(view: &mut View, kill: &Kill, scene: &Scene) {
    view.effects.death(kill.position, colour::of_player(kill.victim));

    if let Some(camera) = view.camera.as_mut().filter(|_| scene.local_player() == Some(kill.victim)) {
        camera.shake(0.4);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::effects::Effects;
    use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox};
    use cinderkeep_host::MatchSettings;
    use cinderkeep_sim::Input;
    use std::time::Duration;

    #[test]
    fn a_character_that_leaves_the_view_and_returns_shielded_neither_dies_nor_spawns() {
        let mut sandbox = Sandbox::new(MatchSettings::default().start().unwrap(), 1);
        let [viewer, _] =
            ["Viewer", "Walker"].map(|name| sandbox.join(JoinRequest::new(name), LinkProfile::default()));
        let map = sandbox.server().game().map().clone();
        let (mut watch, mut view) = (watch(), View::new(&map));
        // The characters in view at the end, and whether any effect began.
        let mut hold_walker_at = |x: f32| {
            view.effects = Effects::new();
            for _ in 0..60 {
                let me = sandbox.client(viewer).player();
                sandbox.server_mut().edit(|context| {
                    let ids: Vec<_> = context.world().iter::<PlayerCharacter>().map(|(id, _)| id).collect();
                    let shield = context.after(10.0);
                    for id in ids {
                        let character = context.get_mut(id).unwrap();
                        // In the air, where no landing raises dust.
                        character.position =
                            Vec2::new(if Some(character.owner) == me { 1.5 } else { x }, 2.5);
                        (character.velocity, character.protected_until) = (Vec2::ZERO, shield);
                    }
                });
                sandbox.advance(Duration::from_millis(16));
                if let Some(scene) = sandbox.frame(viewer, &Input::default()) {
                    watch.dispatch(scene, &mut view);
                    view.animate(scene, &map, me, Vec2::ZERO, 0.0);
                }
            }
            (view.puppets.len(), !view.effects.is_idle())
        };
        assert_eq!(hold_walker_at(3.5), (2, true), "spawning");
        assert_eq!(hold_walker_at(map.width() as f32 - 1.5), (1, false), "leaving");
        assert_eq!(hold_walker_at(3.5), (2, false), "entering");
    }
}

//! Every change and event that the player sees something of.

use super::figure::{Fallen, Figure, knight::Livery};
use super::{View, camera::Camera, gates::Gate, pickups::Stand};
use cinderkeep_engine::{PlayerId, Scene, Vec2, Watch};
use cinderkeep_sim::{Blast, Cause, Collected, Flights, Hit, Kill, Pickup, PlayerCharacter, Scored, Shot};

/// The own character goes when the snapshot arrives, but its `Kill` waits for the picture.
const KILL_WAIT_S: f32 = 1.0;

pub fn watch() -> Watch<View> {
    let mut watch = Watch::<View>::new();
    watch.on_world_loaded(|view, _| {
        view.camera
            .get_or_insert_with(|| Camera::new(view.scenery.size()).with_open_edges(view.scenery.is_open()));
    });
    watch_characters(&mut watch);
    watch_movement(&mut watch);
    watch_pickups(&mut watch);
    Flights::attach(&mut watch, |view| &mut view.flights);
    watch.on_event::<Shot>(|view, shot, _| view.shots.push(*shot));
    watch.on_event::<Blast>(show_blast).on_event::<Hit>(show_hit).on_event::<Kill>(show_kill);
    watch.on_event::<Scored>(show_goal);
    watch
}

fn watch_characters(watch: &mut Watch<View>) {
    watch.on_start::<PlayerCharacter>(|view, seen| {
        view.figures.insert(seen.id, Figure::default());
        // One that was in the fight before we joined did not just appear.
        let was_there = seen.scene.is_first() && seen.scene.local_player().is_none();
        if seen.object.is_protected(seen.scene.tick()) && !was_there {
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
        view.figures.remove(&seen.id);
        view.departed.add(Fallen::of(seen.object), KILL_WAIT_S);
    });
    watch.on_change(PlayerCharacter::HEALTH, |view, change| {
        if let Some(figure) = view.figures.get_mut(&change.id).filter(|_| change.new < change.previous) {
            figure.flinch();
        }
    });
    watch.on_change(PlayerCharacter::WEAPON, |view, change| {
        let switched = change.new.kind != change.previous.kind;
        if let Some(figure) = view.figures.get_mut(&change.id).filter(|_| switched) {
            figure.hand.switch();
        }
    });
}

fn watch_movement(watch: &mut Watch<View>) {
    watch.on_change(PlayerCharacter::GROUNDED, |view, change| match view.figures.get_mut(&change.id) {
        Some(figure) if change.new => figure.land(change.object, &mut view.effects),
        Some(figure) if change.object.velocity.y < 0.0 => figure.take_off(&mut view.effects),
        _ => {}
    });
    watch.on_change(PlayerCharacter::AIR_JUMPS, |view, change| {
        if let Some(figure) = view.figures.get_mut(&change.id).filter(|_| change.new < change.previous) {
            figure.jump_again(change.object, &mut view.effects);
        }
    });
}

fn watch_pickups(watch: &mut Watch<View>) {
    watch.on_start::<Pickup>(|view, seen| {
        view.stands.insert(seen.id, Stand::default());
    });
    watch.on_destroy::<Pickup>(|view, seen| {
        view.stands.remove(&seen.id);
    });
    watch.on_event::<Collected>(|view, collected, scene| {
        let id = collected.pickup;
        if let (Some(stand), Some(pickup)) = (view.stands.get_mut(&id), scene.world().get(id)) {
            stand.collect(pickup, &mut view.effects);
        }
    });
}

fn show_blast(view: &mut View, blast: &Blast, _: &Scene) {
    view.effects.blast(blast.position);
    if let Some(camera) = &mut view.camera {
        camera.shake_from(blast.position);
    }
}

fn show_goal(view: &mut View, scored: &Scored, _: &Scene) {
    view.effects.goal(scored.position, Livery::of_side(scored.team).colour);
    view.gates.iter_mut().filter(|gate| gate.goal.team == scored.against).for_each(Gate::flare);
    if let Some(camera) = &mut view.camera {
        camera.shake_from(scored.position);
    }
}

fn show_hit(view: &mut View, hit: &Hit, scene: &Scene) {
    view.last_hit = Some(*hit);
    if hit.cause != Cause::Lava {
        view.effects.blood(hit.point, hit.direction.direction(), hit.damage);
    } else if let Some(figure) = view.figure_of(hit.victim, scene) {
        figure.ignite();
    }
    if scene.local_player() == Some(hit.victim) {
        view.effects.own_pain();
    }
    shake_for(view, hit.victim, scene, 0.08 + f32::from(hit.damage) * 0.003);
}

fn show_kill(view: &mut View, kill: &Kill, scene: &Scene) {
    let last_seen = view.departed.iter().rev().map(|(fallen, _)| *fallen).find(|it| it.owner == kill.victim);
    // Everyone hears of a kill, but one out of view leaves no corpse.
    if let Some(fallen) = last_seen {
        let blow = view.last_hit.filter(|hit| hit.victim == kill.victim);
        let direction = blow.map_or(Vec2::ZERO, |hit| hit.direction.direction());
        view.effects.death(fallen, Livery::of(kill.victim, scene.world()), kill.cause, direction);
    }
    shake_for(view, kill.victim, scene, 0.4);
}

/// Shakes the camera if `player` is the own one.
fn shake_for(view: &mut View, player: PlayerId, scene: &Scene, tiles: f32) {
    if let Some(camera) = view.camera.as_mut().filter(|_| scene.local_player() == Some(player)) {
        camera.shake(tiles);
    }
}
